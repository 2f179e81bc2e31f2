"""What the linear model knows of terms: their fragments, and which may be listed."""

from dataclasses import dataclass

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
        known = public_words(settings.language) if settings and len(rare) else {}
        if _covers(known, counts, words):
            listed[rare] = _are_public([bare[row] for row in rare.tolist()], counts, known)
        words = words if backoff and settings else []
        fragments, names, sizes = _fragments(bare, words, listed, dtype)
        return cls(fragments, names, sizes, negated, plain, needs_two, listed)


def _covers(known: dict[str, int], counts: TermCounts, words: list[int]) -> bool:
    """Tell whether a list of words is of the texts' language, as the user says."""
    terms, spellings = counts.terms, counts.spellings
    common = [row for row in words if spellings.get(terms[row], terms[row]) in known]
    return bool(counts.presence[common].sum() > _LEAST_COVER * counts.presence[words].sum())


def _are_public(terms: list[str], counts: TermCounts, known: dict[str, int]) -> Array:
    """Tell which terms give nothing away."""
    settings = counts.settings
    assert settings is not None
    concepts = {word for _, name in settings.concepts for word in name.casefold().split()}

    def is_public(stem: str) -> bool:
        word = counts.spellings.get(stem, stem)
        # One character, an emoji or an emoticon names nobody.
        symbol = len(word) < 2 or sum(map(str.isalnum, word)) < 2
        return word in known or word in concepts or symbol

    return np.array([t in known or all(map(is_public, t.split(" "))) for t in terms], bool)


def _fragments(
    bare: list[str], words: list[int], listed: Array, dtype: type
) -> tuple[sparse.csr_matrix, list[str], tuple[int, int]]:
    """Split the terms at ``words`` into the fragments that some of them share."""
    hangul = sum("가" <= bare[row][:1] <= "힣" for row in words)
    sizes = _SYLLABLE_SIZES if 2 * hangul > len(words) else _SIZES
    table = StringTable()
    numbers, bounds = find_fragments(
        pack([bare[row] for row in words]), sizes, table, add=True
    )
    lengths = np.zeros(len(bare) + 1, np.int64)
    lengths[np.array(words, np.intp) + 1] = np.diff(bounds)
    shares: Array = fragment_scales(bounds).astype(dtype).repeat(np.diff(bounds))
    matrix = sparse.csr_matrix((shares, numbers, lengths.cumsum()), (len(bare), table.size))
    by_fragment = matrix.tocsc()
    by_fragment.sum_duplicates()
    n_holders = np.diff(by_fragment.indptr)
    # The fragments of a private word would spell it out.
    public = (matrix.T @ listed.astype(dtype) > 0) | (n_holders >= _PRIVATE_HOLDERS)
    shared = np.flatnonzero((n_holders > 1) & public)
    return by_fragment[:, shared].tocsr(), unpack(table.take(shared)), sizes
