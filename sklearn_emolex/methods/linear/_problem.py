"""The features, penalties and costs of one fit.

The constants were chosen by cross-validation on the benchmarks' training files.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import find_fragments, fragment_scales
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._targets import RATINGS, Targets
from sklearn_emolex.methods.linear._solver import Solution, solve
from sklearn_emolex.text._corpus import Corpus, move_columns
from sklearn_emolex.text._tables import StringTable, pack, unpack
from sklearn_emolex.text._terms import NEGATION_PREFIX

_SIZES, _SYLLABLE_SIZES = (3, 6), (1, 4)  # of fragments; a Hangul character is a syllable
_SMOOTHING = 0.7  # of the naive Bayes ratios
_AGAINST = 0.6  # the scale of evidence against an emotion, beside evidence for it
_POOLING = 0.4  # the part of a feature's scale that all emotions share
_INITIAL, _INNER, _FINAL = 2.25, 1.5, 1.0  # a fragment's scale by its place in the word
_COMPACT = 1.6  # in a short list, one fragment can stand for many words


@dataclass(frozen=True)
class Features:
    """What all the folds of a fit share."""

    presence: sparse.csr_matrix  # documents x terms
    fragments: sparse.csr_matrix  # terms x fragments
    fragment_names: list[str]
    sizes: tuple[int, int]
    negated: Array  # whether each term is
    plain: Array  # for a negated word, the row of the word itself, or -1
    least: Array  # the fewest documents that make a term count

    @classmethod
    def of(cls, corpus: Corpus, counts: TermCounts, backoff: bool) -> "Features":
        """Find the selected terms in documents, and split the words into fragments."""
        terms, settings = counts.terms, counts.settings
        matrix = move_columns(corpus.matrix, counts.positions, len(terms))
        # Single precision is twice as quick; on a small problem we can afford double.
        dtype = np.float32 if settings and matrix.nnz > 5000 else np.float64
        matrix.data = np.ones(matrix.nnz, dtype)
        bare = [term.removeprefix(NEGATION_PREFIX) for term in terms]
        negated = np.array([term.startswith(NEGATION_PREFIX) for term in terms])
        phrases = np.array([" " in term for term in terms])
        rows = {term: row for row, term in enumerate(terms)}
        plain = np.where(negated & ~phrases, [rows.get(word, -1) for word in bare], -1)

        words = np.flatnonzero(~phrases & bool(backoff and settings))
        hangul = sum("가" <= bare[row][:1] <= "힣" for row in words)
        sizes = _SYLLABLE_SIZES if 2 * hangul > len(words) else _SIZES
        table, lengths = StringTable(), np.zeros(len(terms) + 1, np.int64)
        numbers, bounds = find_fragments(
            pack([bare[row] for row in words]), sizes, table, add=True
        )
        shares = fragment_scales(bounds).repeat(np.diff(bounds))
        lengths[words + 1] = np.diff(bounds)
        entries = shares.astype(dtype), numbers, lengths.cumsum()
        fragments = sparse.csr_matrix(entries, shape=(len(terms), table.size))
        fragments.sum_duplicates()
        shared = np.flatnonzero(fragments.getnnz(axis=0) > 1)  # else it is the word's own
        least = (
            np.where(phrases, 2, 1)
            if settings and settings.n_bigrams == "repeated"
            else np.ones(len(terms))
        )
        names = unpack(table.take(shared))
        return cls(matrix, fragments[:, shared], names, sizes, negated, plain, least)


class Problem:
    """The fit of some rows. Terms that they lack count as unseen."""

    def __init__(
        self,
        features: Features,
        rows: Array,
        targets: Targets,
        C: float | str,
        balanced: bool,
        compact: bool,
    ) -> None:
        self._presence = presence = features.presence[rows]
        self.n_terms, dtype = presence.shape[1], presence.dtype
        targets = targets[rows]
        weights, truth = targets.weights * targets.summary().scale, targets.dense
        if targets.kind == RATINGS:  # the top rating counts as certain
            truth = truth / np.maximum(truth.max(axis=1, keepdims=True), 1e-12)
        seen = presence.T @ (weights > 0).astype(dtype) >= features.least
        inside = presence.T @ (truth * weights[:, None]) * seen[:, None]
        total = presence.T @ weights * seen

        self.negated_share = _negated_share(features, inside, total)
        kept = np.where(features.negated, self.negated_share, 1).astype(dtype)
        self._fragments = sparse.csr_matrix(features.fragments.multiply(kept[:, None]))
        self._fragments.eliminate_zeros()
        holders = self._fragments.sign().T
        places = [
            _INITIAL if f[0] == "<" else _FINAL if f[-1] == ">" else _INNER
            for f in features.fragment_names
        ]
        places = (holders @ seen.astype(dtype) > 1) * np.array(places)
        places = places * (_COMPACT if compact else 1)
        size = weights.sum()
        self._scales = np.vstack([
            _scales(inside, total, size, 0.5) * seen[:, None],
            _scales(holders @ inside, holders @ total, size, 0.3) * places[:, None],
        ]).astype(dtype)  # fmt: skip
        self.spread = np.sqrt(np.append(total, self._fragments.power(2).T @ total))

        if isinstance(C, str):  # fewer documents must each pull harder
            C = (8 if targets.kind == RATINGS else 1) * 1.5 * (size / 10_000) ** -0.25
        costs = np.ones_like(truth)
        if balanced and targets.kind != RATINGS:
            priors = np.clip(weights @ truth, 0.5, size - 0.5) / size
            costs = np.where(truth > 0, 0.5 / priors, 0.5 / (1 - priors))
        self._truth = truth.astype(dtype)
        self._costs = (C * costs * weights[:, None]).astype(dtype)

    def solve(self, allowed: Array | None = None, *, listing: bool = False) -> Solution:
        """Fit the ``allowed`` cells. With ``listing``, an allowed term has no fragments."""
        scales, fragments = self._scales, self._fragments
        scales = scales if allowed is None else scales * allowed
        own, shared = np.split(scales.any(axis=1), [self.n_terms])
        if listing:
            fragments = sparse.csr_matrix(fragments.multiply(~own[:, None]))
        # The solver need not carry the cells that stay at zero.
        fragments = fragments[:, shared]
        terms = own | (fragments @ np.ones(fragments.shape[1], scales.dtype) > 0)
        used = np.append(terms, shared)
        documents = normalised(self._presence[:, terms])
        found = solve(documents, fragments[terms], scales[used], self._truth, self._costs)
        parts, weights = np.zeros(scales.shape), np.zeros((self.n_terms, scales.shape[1]))
        parts[used], weights[terms] = found.parts, found.weights
        return Solution(parts, weights, found.bias.astype(float))


def normalised(presence: sparse.csr_matrix) -> sparse.csr_matrix:
    """Divide each row by the root of its number of terms, as a lexicon's scores are."""
    lengths = np.diff(presence.indptr)
    presence.data = (np.maximum(lengths, 1) ** -0.5).astype(presence.dtype).repeat(lengths)
    return presence


def _scales(inside: Array, total: Array, size: float, rarity: float) -> Array:
    """Return how large each weight may be: more so if telling, and if rare."""
    if not total.any():
        return np.zeros(inside.shape)
    rates = inside + _SMOOTHING, np.maximum(total[:, None] - inside, 0) + _SMOOTHING
    within, outside = (rate / rate[total > 0].sum(axis=0) for rate in rates)
    ratios = np.log(within / outside)
    squares = np.where(ratios > 0, ratios, _AGAINST * ratios) ** 2
    pooled = (1 - _POOLING) * squares + _POOLING * squares.mean(axis=1, keepdims=True)
    idf = 1 + np.log((size + 1) / (np.minimum(total, size) + 1))
    return np.asarray(
        np.sqrt(pooled) * (idf[:, None] / np.average(idf, weights=total)) ** rarity
    )


def _negated_share(features: Features, inside: Array, total: Array) -> float:
    """Return 1 if the labels overlook negation, else 0.

    In some corpora "not happy" is labelled as "happy" is, and only there may the two
    share fragments. We regress negated words' lean to each emotion on the plain words'.
    """
    rows = np.flatnonzero(features.plain >= 0)
    base = inside.sum(axis=0) / (total.sum() or 1)
    plain = features.plain[rows]
    lean = (inside[plain] - np.outer(total[plain], base)) / (total[plain, None] + 5)
    excess = inside[rows] - np.outer(total[rows], base)
    slope = (lean * excess).sum() / ((lean**2).T @ total[rows] + 1).sum()
    return float(slope > 0.75)
