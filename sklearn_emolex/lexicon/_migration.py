"""Bringing a saved lexicon's terms into the form that text takes today."""

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from sklearn_emolex._numbering import distinct_places
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._data import PER_TERM
from sklearn_emolex.lexicon._editing import AnyLexicon
from sklearn_emolex.lexicon._entries import merge_rows, swap_words
from sklearn_emolex.text._folding import fold, respell
from sklearn_emolex.text._languages import language_code
from sklearn_emolex.text._settings import TextSettings, build_stemmer
from sklearn_emolex.text._tables import StringTable, pack, unpack
from sklearn_emolex.text._terms import NEGATION_PREFIX
from sklearn_emolex.text._words import WordCoder

# Version 1 scored a document of any length as one passage. This keeps sentences as they
# were, and is short enough for a long neutral text to stay neutral.
_PASSAGE_LENGTH = 32
_N_PROBES = 2000  # stems that are checked on loading


def from_version_1(lexicon: AnyLexicon) -> AnyLexicon:
    """Return a lexicon that version 1 of the format held, as version 2 holds it."""
    old = lexicon.require_settings("be loaded")
    try:
        language = language_code(old.language)
    except ValueError:  # it was taken for a language without rules
        language = None
    settings = replace(
        old,
        language=language,
        stop_words=tuple(sorted(set(unpack(fold(pack(old.stop_words), language))) - {""})),
        longest_match=lexicon.counts is None,
    )
    lexicon = replace(lexicon, settings=settings)
    if lexicon.normalize:
        lexicon = replace(lexicon, passage_length=_PASSAGE_LENGTH)
    if lexicon.backoff:
        lexicon = replace(lexicon, backoff=_refolded(lexicon.backoff, language))
    return _respelled(lexicon)


def with_current_stems(lexicon: AnyLexicon) -> AnyLexicon:
    """Stem the terms again, if the stemmer has changed since the lexicon was made."""
    settings = lexicon.require_settings("be loaded")
    if settings.stemmer in (None, "prefix") or not lexicon.spellings:
        return lexicon
    step = 1 + len(lexicon.spellings) // _N_PROBES
    probes = dict(islice(lexicon.spellings.items(), 0, None, step))
    stems, words = list(probes), list(probes.values())
    if not _has_stemmer(settings) or _spell(words, settings) == stems:
        return lexicon
    if callable(settings.stemmer):
        raise ValueError("it was made with another stemmer function than the one given.")
    return _respelled(lexicon)


def _has_stemmer(settings: TextSettings) -> bool:
    try:
        build_stemmer(settings.stemmer, settings.language)
    except ImportError:  # the terms can still be read, and scoring will ask for the extra
        return False
    return True


def _spell(words: list[str], settings: TextSettings) -> list[str]:
    """Return the term of each word. One that is no longer a term stays as it is."""
    found = WordCoder(settings, StringTable()).terms_of(words)
    return [new or old for old, new in zip(words, found, strict=True)]


def _respelled(lexicon: AnyLexicon) -> AnyLexicon:
    """Spell each word of each term anew: a stem from its real word, if that is known."""
    settings = lexicon.require_settings("be loaded")
    unstemmed = replace(settings, stemmer=None)
    split = [term.removeprefix(NEGATION_PREFIX).split(" ") for term in lexicon.terms]
    words = list({word: None for parts in split for word in parts})
    new = dict(zip(words, _spell(words, unstemmed), strict=True))
    spellings = dict(lexicon.spellings)
    if spellings and _has_stemmer(settings):
        real = _spell(list(spellings.values()), unstemmed)
        stems = _spell(real, settings)
        new |= dict(zip(spellings, stems, strict=True))
        spellings = dict(zip(stems, real, strict=True))
    names = [swap_words(term, new) for term in lexicon.terms]
    return _renamed(lexicon, names, spellings)


def _renamed(
    lexicon: AnyLexicon, names: list[str], spellings: dict[str, str]
) -> AnyLexicon:
    terms, rows = distinct_places(names)
    arrays: dict[str, Any] = {
        name: merge_rows(array, rows, len(terms), PER_TERM[name])
        for name, array in lexicon.per_term().items()
    }
    if lexicon.document_counts is not None:
        # Of learned terms that merge, the best attested stands: "sooo" gives way to "so".
        order = np.lexsort((-lexicon.document_counts, rows))
        best = order[np.searchsorted(rows[order], np.arange(len(terms)))]
        arrays["weights"] = lexicon.weights[best]
        arrays["neutral"] = None if lexicon.neutral is None else lexicon.neutral[best]
    return replace(lexicon, terms=tuple(terms), spellings=spellings, **arrays)


def _refolded(backoff: Backoff, language: str | None) -> Backoff:
    """Respell the fragments; the weights of two that become one are added."""
    fragments, rows = distinct_places(unpack(respell(pack(backoff.fragments), language)))
    weights = merge_rows(backoff.weights, rows, len(fragments), np.add)
    return replace(backoff, fragments=tuple(fragments), weights=weights)
