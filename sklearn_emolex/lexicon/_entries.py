"""Bringing entries from outside into the form that text takes."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sklearn_emolex._kernels import layout
from sklearn_emolex._numbering import distinct_places
from sklearn_emolex._types import Array
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._scanning import unicode_classes
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import StringTable
from sklearn_emolex.text._terms import NEGATION_PREFIX, WILDCARD, is_wildcard
from sklearn_emolex.text._tokenizer import Tokenizer

# What may stand around an entry's words, and leaves them the same words.
_BEFORE, _AFTER = "#¡¿\"'‘’“”„«»", ".,!?…。！？\"'‘’“”«»"


def is_entry(entry: object) -> bool:
    """Tell whether something could be a word or a phrase."""
    return isinstance(entry, str) and bool(entry.strip()) and "\0" not in entry


def normal_forms(entries: Sequence[str], settings: TextSettings) -> list[str | None]:
    """Return the term that each entry matches as, or None if it cannot match."""
    for entry in entries:
        if not is_entry(entry):
            raise ValueError(f"An entry must be a word or a phrase; got {entry!r}.")
    stripped = [entry.strip() for entry in entries]
    forms = _terms_of([entry.removeprefix(NEGATION_PREFIX) for entry in stripped], settings)
    starred = [k for k, entry in enumerate(stripped) if entry[-1] == WILDCARD]
    starred = [k for k in starred if is_wildcard(stripped[k]) or _is_glued(stripped[k])]
    if starred:
        bare = [stripped[k].removeprefix(NEGATION_PREFIX)[:-1] for k in starred]
        unstemmed = replace(settings, stemmer=None, stop_words=(), concepts=())
        for k, start in zip(starred, _terms_of(bare, unstemmed), strict=True):
            # In a script without spaces, a term matches whatever follows it anyway.
            forms[k] = start if _is_glued(stripped[k]) else start + WILDCARD
            if not (_is_glued(stripped[k]) or is_wildcard(forms[k])):
                forms[k] = ""
    return [
        NEGATION_PREFIX * entry.startswith(NEGATION_PREFIX) + form if form else None
        for entry, form in zip(stripped, forms, strict=True)
    ]


def _is_glued(starred: str) -> bool:
    return len(starred) > 1 and unicode_classes()[ord(starred[-2])] == layout.UNSPACED


def _terms_of(entries: list[str], settings: TextSettings) -> list[str]:
    """Return each entry's term, or "" if it has none or would become another word."""
    if not entries:
        return []
    cores = list(map(_core, entries))
    tokenizer = Tokenizer(
        replace(settings, punctuation=True), StringTable(), count_uses=False
    )
    tokens = tokenizer.tokenize(cores, 0, len(cores))
    codes, lengths = tokens.codes, np.diff(tokens.bounds)
    rows = np.repeat(np.arange(len(cores)), lengths)
    kept = np.flatnonzero(codes & layout.DROPPED == 0)
    names = tokenizer.spell(
        codes[kept], np.searchsorted(rows[kept], np.arange(len(cores) + 1))
    )

    # No phrase matches across a break, and "(8" without its bracket is just a number.
    alive = np.bincount(rows, codes & layout.BREAKS > 0, len(cores)) == 0
    alive |= np.bincount(rows, codes & layout.ABSORBED == 0, len(cores)) == 1
    filled = np.flatnonzero(lengths)
    first, last = tokens.bounds[filled], tokens.bounds[filled + 1] - 1
    edges = tokens.data[tokens.spans[first, 0] - 1] | tokens.data[tokens.spans[last, 1]]
    alive[filled] &= edges == 0
    # Nor is the face "8-D" the words "8 d".
    for k in np.flatnonzero(alive & (lengths > 1)).tolist():
        letters = len(names[k]) == 2 * lengths[k] - 1 and " " in names[k]
        alive[k] = not letters or len(cores[k].split()) == lengths[k]
    return [name if ok else "" for name, ok in zip(names, alive.tolist(), strict=True)]


def _core(entry: str) -> str:
    """Take the quotes and the full stop from around an entry, unless it is a face."""
    core = entry.lstrip(_BEFORE).rstrip(_AFTER).strip()
    return core if len(core) > 1 or (core and not core.isascii()) else entry


def wildcards_for(term: str) -> list[str]:
    """Return the wildcards that would match a term, the longest first."""
    if " " in term:
        return []
    # The prefix is no part of the word, so "no*" does not match "not_glad".
    start = len(NEGATION_PREFIX) if term.startswith(NEGATION_PREFIX) else 0
    return [term[:end] + WILDCARD for end in range(len(term), start, -1)]


def swap_words(term: str, swaps: Mapping[str, str]) -> str:
    """Return a term, negated or not, with some of its words swapped for others."""
    prefix = NEGATION_PREFIX if term.startswith(NEGATION_PREFIX) else ""
    words = term.removeprefix(prefix).split(" ")
    return prefix + " ".join([swaps.get(word, word) for word in words])


def stem_spellings(entries: Sequence[str], settings: TextSettings) -> dict[str, str]:
    """Return a word of the entries for each of their stems."""
    if settings.stemmer is None:
        return {}
    words = [entry.removeprefix(NEGATION_PREFIX) for entry in entries]
    vocabulary = Corpus.read(words, replace(settings, n_bigrams=0)).vocabulary
    assert vocabulary is not None
    return vocabulary.real_words()


def normalise(entries: Sequence[str], settings: TextSettings) -> tuple[list[str], Array]:
    """Return the distinct terms of entries, and each entry's place among them.

    An entry that cannot match is reported, and kept as it is.
    """
    forms = normal_forms(entries, settings)
    pairs = list(zip(entries, forms, strict=True))
    if dead := [entry for entry, form in pairs if form is None]:
        some = ", ".join(map(repr, dead[:10])) + ", ..." * (len(dead) > 10)
        warnings.warn(
            f"{len(dead)} of {len(entries)} entries can never match, being stop words, "
            f"links, long numbers, or words with punctuation: {some}",
            stacklevel=3,
        )
    return distinct_places(form or " ".join(entry.split()) for entry, form in pairs)


def merge_rows(values: Array, rows: Array, size: int, how: np.ufunc) -> Array:
    """Send ``values`` to their rows (-1: none), and combine those that share one."""
    sources = np.empty(size + 1, np.intp)
    sources[rows] = np.arange(len(rows))
    merged: Array = values.take(sources[:size], axis=0)
    others = np.flatnonzero((sources[rows] != np.arange(len(rows))) & (rows >= 0))
    how.at(merged, rows[others], values[others])
    return merged
