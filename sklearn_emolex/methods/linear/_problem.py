"""The penalties and costs of one fit.

The constants were chosen by cross-validation on the benchmarks' training files.
"""

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.methods._targets import RATINGS
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._features import Features
from sklearn_emolex.methods.linear._prior import Vectors
from sklearn_emolex.methods.linear._sample import Sample, first_copies, relative_weights
from sklearn_emolex.methods.linear._solver import Basis, Solution, solve

_SMOOTHING = 0.7  # of the naive Bayes ratios; more trusts a rare term's counts less
_AGAINST = 0.6  # the scale of evidence against an emotion, beside evidence for it
_POOLING = 0.4  # the part of a feature's scale that all emotions share, against noise
# A fragment's scale by its place in the word: stems say more than endings.
_INITIAL, _INNER, _FINAL = 2.25, 1.5, 1.0
_COMPACT = 1.6  # in a short list, one fragment can stand for many words
# How much more freedom rare terms and rare fragments get, as a power of their IDF.
_TERM_RARITY, _FRAGMENT_RARITY = 0.5, 0.3
# C="auto" at 10,000 documents. Larger fits them more closely, and new text less so.
_C, _C_FOR_RATINGS = 1.5, 12.0
_LEAN_SMOOTHING = 5  # documents; more discounts what rare words say about negation
_OVERLOOKED = 0.75  # the slope from which negated words are taken to act as plain ones
# A document counts as its passages to this power: they tell more than one, and overlap.
_PASSAGE_POWER = 0.75


class Problem:
    """The fit of some rows. Terms that they lack count as unseen."""

    def __init__(
        self,
        sample: Sample,
        features: Features,
        vectors: Vectors,
        rows: Array,
        *,
        C: float | str,
        balanced: bool,
        compact: bool,
    ) -> None:
        targets, dtype = sample.targets, sample.dtype
        self._parts, self.n_terms = sample.parts, len(features.listed)
        self.listed = features.listed
        weights: Array = np.bincount(rows, minlength=len(targets)) * targets.weights
        distinct = first_copies(sample.copies, weights)
        weights = relative_weights(weights, distinct) * sample.passages**_PASSAGE_POWER
        truth, size = targets.matrix.astype(dtype).toarray(), weights.sum()
        if targets.kind == RATINGS:  # the top rating counts as certain
            truth /= np.maximum(truth.max(axis=1, keepdims=True), 1e-12)

        amounts = np.column_stack([truth, np.ones(len(truth), dtype)])
        amounts *= weights[:, None].astype(dtype)
        sums = self._parts.sum_by_term(
            self.n_terms, _documents.sum_over_documents, each=[amounts]
        )
        sums[features.needs_two & (sample.holders(distinct) < 2)] = 0
        inside, total = sums[:, :-1], sums[:, -1]

        self.negated_share = _negated_share(features, inside, total)
        kept = np.where(features.negated, self.negated_share, 1)
        self._fragments = _scale_rows(features.fragments, kept)
        self._scales: Array = np.vstack([
            _scales(inside, total, size, _TERM_RARITY) * (total > 0)[:, None],
            self._fragment_scales(features, sums, size) * (_COMPACT if compact else 1),
        ]).astype(dtype)  # fmt: skip
        self._total = total
        self.vectors = vectors.scaled(inside, total, weights @ truth / size, size)

        if isinstance(C, str):  # fewer documents must each pull harder
            usual = _C_FOR_RATINGS if targets.kind == RATINGS else _C
            C = usual * (size / 10_000) ** -0.25
        costs = np.ones_like(truth)
        if balanced and targets.kind != RATINGS:
            priors = (np.clip(weights @ truth, 0.5, size - 0.5) / size).astype(dtype)
            costs = np.where(truth > 0, 0.5 / priors, 0.5 / (1 - priors))
        costs *= (C * weights[:, None]).astype(dtype)
        self._truth, self._costs = truth, costs

    def spread(self) -> Array:
        """Return how far a weight of 1 on each part moves the training scores."""
        return np.sqrt(np.append(self._total, self._fragments.power(2).T @ self._total))

    def solve(self, start: Solution | None = None) -> Solution:
        """Fit all the parts, and the prior's matrix."""
        origins = np.zeros_like(self._scales)
        return self._solve(self._scales, origins, self._fragments, self.vectors, start)

    def refit(
        self, allowed: Array, guesses: Array, *, whole_terms: bool = False
    ) -> Solution:
        """Fit only the ``allowed`` cells, and draw the terms' own parts to ``guesses``.

        With ``whole_terms``, a term that has such a cell has no fragments.
        """
        scales, origins = self._scales * allowed, np.zeros_like(self._scales)
        origins[: self.n_terms] = guesses * allowed[: self.n_terms]
        fragments = self._fragments
        if whole_terms:
            fragments = _scale_rows(fragments, ~allowed[: self.n_terms].any(axis=1))
        return self._solve(scales, origins, fragments, self.vectors.none(), None)

    def _solve(
        self,
        scales: Array,
        origins: Array,
        fragments: sparse.csr_matrix,
        vectors: Vectors,
        start: Solution | None,
    ) -> Solution:
        own, shared = np.split((scales + np.abs(origins)).any(axis=1), [self.n_terms])
        # The solver need not carry the cells that stay at zero.
        fragments = fragments[:, shared]
        terms = own | (np.diff(fragments.indptr) > 0)
        terms[vectors.rows] = True
        used = np.append(terms, shared)
        if start is not None:
            start = start._replace(parts=start.parts[used])
        examples = self._parts.map(
            _documents.make_examples, terms, each=[self._truth, self._costs]
        )
        basis = Basis(
            fragments[terms],
            vectors.among(terms),
            np.vstack([scales[used], vectors.scales], dtype=scales.dtype),
            np.vstack([origins[used], vectors.start]),
        )
        found = solve(examples, basis, start)
        parts, weights = np.zeros(scales.shape), np.zeros((self.n_terms, scales.shape[1]))
        parts[used], weights[terms] = found.parts, found.weights
        return Solution(
            parts, found.matrix.astype(float), weights, found.bias.astype(float)
        )

    def _fragment_scales(self, features: Features, sums: Array, size: float) -> Array:
        holders = self._fragments.sign().T
        places = [
            _INITIAL if name[0] == "<" else _FINAL if name[-1] == ">" else _INNER
            for name in features.fragment_names
        ]
        is_shared = holders @ (sums[:, -1] > 0).astype(sums.dtype) > 1
        sums = holders @ sums
        scales = _scales(sums[:, :-1], sums[:, -1], size, _FRAGMENT_RARITY)
        return np.asarray(scales * (is_shared * np.array(places, sums.dtype))[:, None])


def _scale_rows(matrix: sparse.csr_matrix, factors: Array) -> sparse.csr_matrix:
    scaled = matrix.copy()
    scaled.data *= factors.astype(matrix.dtype).repeat(np.diff(matrix.indptr))
    scaled.eliminate_zeros()
    return scaled


def _scales(inside: Array, total: Array, size: float, rarity: float) -> Array:
    """Return how large each weight may be: more so if telling, and if rare."""
    if not total.any():
        return np.zeros_like(inside)
    inside = np.ascontiguousarray(inside.T)  # NumPy is slow over short rows
    within, outside = inside + _SMOOTHING, np.maximum(total - inside, 0) + _SMOOTHING
    seen = (total > 0).astype(inside.dtype)
    ratios = np.log(within / outside * ((outside @ seen) / (within @ seen))[:, None])
    squares = np.maximum(ratios, -_AGAINST * ratios) ** 2
    pooled = (1 - _POOLING) * squares + _POOLING * squares.mean(axis=0)
    idf = 1 + np.log((float(size) + 1) / (np.minimum(total, float(size)) + 1))
    return np.asarray(np.sqrt(pooled) * (idf / np.average(idf, weights=total)) ** rarity).T


def _negated_share(features: Features, inside: Array, total: Array) -> float:
    """Return 1 if the labels overlook negation, else 0.

    In some corpora "not happy" is labelled as "happy" is, and only there may the two
    share fragments. We regress negated words' lean to each emotion on the plain words'.
    """
    rows = np.flatnonzero(features.plain >= 0)
    base = inside.sum(axis=0) / (total.sum() or 1)
    plain = features.plain[rows]
    lean = inside[plain] - np.outer(total[plain], base)
    lean /= total[plain, None] + _LEAN_SMOOTHING
    excess = inside[rows] - np.outer(total[rows], base)
    slope = (lean * excess).sum() / ((lean**2).T @ total[rows] + 1).sum()
    return float(slope > _OVERLOOKED)
