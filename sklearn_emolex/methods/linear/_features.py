"""What the linear model knows of terms: their fragments, and which may be listed."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import find_fragments, fragment_scales
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.text._public_words import public_words
from sklearn_emolex.text._tables import StringTable, pack, unpack
from sklearn_emolex.text._terms import NEGATION_PREFIX

# Of fragments. Shorter ones reach more unseen words, and say less of them. A Hangul
# character is a whole syllable.
_SIZES, _SYLLABLE_SIZES = (3, 6), (1, 4)
_LEAST_COVER = 0.1  # of a text, by its own word list; low, to err on the side of privacy
_PRIVATE_HOLDERS = 3  # so many private words are unlikely to be forms of one name
# In a large corpus most words are private, and their fragments would take most of the time
# and memory. They only teach the back-off, which gains little from more of them.
_MOST_PRIVATE_WORDS = 50_000


@dataclass(frozen=True)
class Features:
    """What all the folds of a fit share."""

    fragments: sparse.csr_matrix  # terms x fragments
    fragment_names: list[str]
    sizes: tuple[int, int]
    negated: Array  # whether each term is
    plain: Array  # for a negated word, the row of the word itself, or -1
    needs_two: Array  # whether a term counts only if two different documents hold it
    listed: Array  # whether a term may stand in the lexicon

    @classmethod
    def of(
        cls, counts: TermCounts, holders: Array, *, backoff: bool, dtype: type
    ) -> "Features":
        """Describe the terms, which ``holders`` different documents hold."""
        terms, settings = counts.terms, counts.settings
        negated = np.array([term.startswith(NEGATION_PREFIX) for term in terms])
        phrases = np.array([" " in term for term in terms])
        bare = list(terms)
        for row in np.flatnonzero(negated).tolist():
            bare[row] = terms[row].removeprefix(NEGATION_PREFIX)
        words = np.flatnonzero(~phrases).tolist()
        rows = {terms[row]: row for row in words}
        plain = np.full(len(terms), -1)
        for row in np.flatnonzero(negated & ~phrases).tolist():
            plain[row] = rows.get(bare[row], -1)

        needs_two = phrases & bool(settings and settings.n_bigrams == "repeated")
        listed = (holders > 1) | ~needs_two
        rare = np.flatnonzero(listed & (holders < 2))
        listed[rare] = ~_are_private(counts, rare, words)
        words = words if backoff and settings else []
        fragments, names, sizes = _fragments(bare, words, listed, dtype)
        return cls(fragments, names, sizes, negated, plain, needs_two, listed)


def with_fewer_private_words(counts: TermCounts) -> TermCounts:
    """Keep only an even sample of the words that the lexicon could not list anyway."""
    lone = counts.documents == 1
    if lone.sum() <= _MOST_PRIVATE_WORDS:
        return counts
    is_word = np.array([" " not in term for term in counts.terms])
    rows = np.flatnonzero(lone & is_word)
    rows = rows[_are_private(counts, rows, np.flatnonzero(is_word).tolist())]
    if len(rows) <= _MOST_PRIVATE_WORDS:
        return counts
    kept = np.ones(len(lone), bool)
    kept[rows] = False
    kept[rows[np.linspace(0, len(rows) - 1, _MOST_PRIVATE_WORDS, dtype=int)]] = True
    return _only(counts, kept)


def _only(counts: TermCounts, kept: Array) -> TermCounts:
    new_rows = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
    return replace(
        counts,
        terms=list(compress(counts.terms, kept.tolist())),
        positions=np.where(counts.positions >= 0, new_rows[counts.positions], -1),
        by_emotion=counts.by_emotion[kept],
        extra=counts.extra[kept],
        occurrences=counts.occurrences[kept],
        presence=counts.presence[kept],
        documents=counts.documents[kept],
    )


def _covers(known: dict[str, int], counts: TermCounts, words: list[int]) -> bool:
    """Tell whether a list of words is of the texts' language, as the user says."""
    terms, spellings = counts.terms, counts.spellings
    common = [row for row in words if spellings.get(terms[row], terms[row]) in known]
    return bool(counts.presence[common].sum() > _LEAST_COVER * counts.presence[words].sum())


def _are_private(counts: TermCounts, rare: Array, words: list[int]) -> Array:
    """Tell which of the ``rare`` terms could give away something of their document."""
    settings = counts.settings
    if settings is None or not len(rare):
        return np.zeros(len(rare), bool)
    known = public_words(settings.language)
    if not _covers(known, counts, words):
        return np.zeros(len(rare), bool)
    concepts = {word for _, name in settings.concepts for word in name.casefold().split()}

    def is_public(stem: str) -> bool:
        word = counts.spellings.get(stem, stem)
        # One character, an emoji or an emoticon names nobody.
        symbol = len(word) < 2 or sum(map(str.isalnum, word)) < 2
        return word in known or word in concepts or symbol

    terms = (counts.terms[row].removeprefix(NEGATION_PREFIX) for row in rare.tolist())
    return ~np.array([t in known or all(map(is_public, t.split(" "))) for t in terms])


def _fragments(
    bare: list[str], words: list[int], listed: Array, dtype: type
) -> tuple[sparse.csr_matrix, list[str], tuple[int, int]]:
    """Split the terms at ``words`` into the fragments that some of them share."""
    hangul = sum("가" <= bare[row][:1] <= "힣" for row in words)
    sizes = _SYLLABLE_SIZES if 2 * hangul > len(words) else _SIZES
    table = StringTable()
    numbers, _, totals = find_fragments(pack([bare[row] for row in words]), sizes, table)
    lengths = np.zeros(len(bare) + 1, np.int64)
    lengths[np.array(words, np.intp) + 1] = totals
    shares: Array = fragment_scales(totals).astype(dtype).repeat(totals)
    matrix = sparse.csr_matrix((shares, numbers, lengths.cumsum()), (len(bare), table.size))
    by_fragment = matrix.tocsc()
    by_fragment.sum_duplicates()
    n_holders = np.diff(by_fragment.indptr)
    # The fragments of a private word would spell it out.
    public = (matrix.T @ listed.astype(dtype) > 0) | (n_holders >= _PRIVATE_HOLDERS)
    shared = np.flatnonzero((n_holders > 1) & public)
    return by_fragment[:, shared].tocsr(), unpack(table.take(shared)), sizes
