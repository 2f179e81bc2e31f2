"""Logistic regression for all emotions at once, by Newton's method."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.exceptions import ConvergenceWarning

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._sums import in_lanes
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._partitions import Partitions
from sklearn_emolex.methods.linear._prior import Vectors
from sklearn_emolex.methods.linear._products import add_transposed_product, product, squared

_BIAS_SCALE = 0.3  # larger lets the bias follow the labels' frequencies more freely
_TOLERANCE = 1e-2  # of the loss; a tighter fit takes longer, and is no more accurate
_MAX_STEPS = 50
# Rough Newton steps are cheap, and more of them are needed.
_STEP_TOLERANCE, _MAX_PRODUCTS = 0.25, 15
_MAX_HALVINGS = 12
# How far the Hessian's diagonal preconditions a step. With none, a fit needs over twice the
# products; with all of it, rare terms' steps are too bold, and it needs more again.
_DIAGONAL_SHARE = 0.1


class Solution(NamedTuple):
    """Fitted weights."""

    parts: Array  # each term's own weights, then each fragment's
    matrix: Array  # what the prior's vectors are multiplied by
    weights: Array  # each term's own weights, plus its fragments', plus its vector's
    bias: Array


class Basis:
    """The map from the solver's unknowns to weights.

    The unknowns are the parts, the prior's matrix, and in a last row the bias, each as its
    distance from ``origins`` over its ``scales``. Multiplying by the fragments and by the
    documents in turn is several times quicker than by their product, as a ready-made
    classifier would have to.
    """

    def __init__(
        self, fragments: sparse.csr_matrix, vectors: Vectors, scales: Array, origins: Array
    ) -> None:
        self.n_terms, self._n_emotions = fragments.shape[0], scales.shape[1]
        self._n_parts = sum(fragments.shape)
        self._fragments = fragments
        self._vectors = vectors
        self._squares = squared(fragments), vectors.values**2
        bias = np.full((1, self._n_emotions), _BIAS_SCALE, scales.dtype)
        self._scales = in_lanes(np.vstack([scales, bias]))
        self._origins = in_lanes(origins.astype(scales.dtype), len(self._scales))

    def point(self, start: Solution | None) -> Array:
        """Return the unknowns of a solution, or zeros."""
        point = np.zeros_like(self._scales)
        if start is not None:
            given = in_lanes(np.vstack([start.parts, start.matrix, start.bias]))
            np.divide(
                given - self._origins, self._scales, out=point, where=self._scales > 0
            )
        return point

    def weights(self, point: Array) -> tuple[Array, Array]:
        """Return the terms' weights and the bias, in lanes."""
        return self._add_up(point * self._scales + self._origins)

    def change(self, step: Array) -> tuple[Array, Array]:
        """Return what a step adds to the weights and the bias."""
        return self._add_up(step * self._scales)

    def pull_back(self, by_weight: Array) -> Array:
        """Turn derivatives by the weights and the bias into those by the unknowns."""
        found = self._by_unknown(by_weight, self._fragments, self._vectors.values)
        found *= self._scales
        return found

    def pull_back_diagonal(self, by_weight: Array) -> Array:
        """Do the same for the Hessian's diagonal, as if no two terms shared a document."""
        return np.asarray(self._by_unknown(by_weight, *self._squares) * self._scales**2)

    def solution(self, point: Array) -> Solution:
        """Return what the unknowns stand for."""
        weights, bias = self.weights(point)
        k = self._n_emotions
        parts, matrix = np.split(
            (point * self._scales + self._origins)[:-1], [self._n_parts]
        )
        return Solution(parts[:, :k], matrix[:, :k], weights[:, :k], bias[:k])

    def _by_unknown(
        self, by_weight: Array, fragments: sparse.csr_matrix, vectors: Array
    ) -> Array:
        by_term = by_weight[:-1]
        found = np.zeros_like(self._scales)
        found[: self.n_terms], found[-1] = by_term, by_weight[-1]
        add_transposed_product(fragments, by_term, found[self.n_terms :])
        found[self._n_parts : -1] = vectors.T @ by_term.take(self._vectors.rows, axis=0)
        return found

    def _add_up(self, rows: Array) -> tuple[Array, Array]:
        weights = product(self._fragments, rows[self.n_terms : self._n_parts])
        weights += rows[: self.n_terms]
        weights[self._vectors.rows] += self._vectors.values @ rows[self._n_parts : -1]
        return weights, rows[-1]


def solve(
    examples: Partitions,
    basis: Basis,
    start: Solution | None = None,
    tol: float = _TOLERANCE,
) -> Solution:
    """Minimise the costs times the log loss, plus half the unknowns' squares."""

    def value_at(point: Array, tangents: Partitions) -> float:
        penalty = float(np.vdot(point, point)) / 2
        return float(sum(tangents.collect(_documents.loss))) + penalty

    point = basis.point(start)
    tangents = examples.map(_documents.tangent, *basis.weights(point))
    value = value_at(point, tangents)
    for _ in range(_MAX_STEPS):
        step = _newton_step(tangents, basis, point)
        previous, origin = value, point
        for halvings in range(_MAX_HALVINGS):
            del tangents  # or two sets would be in memory at once
            point = origin + step / 2**halvings
            tangents = examples.map(_documents.tangent, *basis.weights(point))
            value = value_at(point, tangents)
            if value <= previous:
                break
        if previous - value <= tol * value:
            return basis.solution(point)
    warnings.warn(
        f"The weights have not converged in {_MAX_STEPS} steps. A smaller C will help.",
        ConvergenceWarning,
        stacklevel=2,
    )
    return basis.solution(point)


def _newton_step(tangents: Partitions, basis: Basis, point: Array) -> Array:
    """Solve roughly for the step to the minimum of the quadratic approximation."""

    def curved(flat: Array) -> Array:
        step = flat.reshape(point.shape)
        by_weight = tangents.sum_by_term(
            basis.n_terms + 1, _documents.hessian_product, *basis.change(step)
        )
        found = basis.pull_back(by_weight)
        found += step
        return found.ravel()

    slopes = tangents.sum_by_term(basis.n_terms + 1, _documents.gradient)
    diagonal = tangents.sum_by_term(basis.n_terms + 1, _documents.hessian_diagonal)
    damping = 1 / (1 + _DIAGONAL_SHARE * basis.pull_back_diagonal(diagonal).ravel())
    shape = point.size, point.size
    step, _ = cg(
        LinearOperator(shape, curved, dtype=point.dtype),
        -(basis.pull_back(slopes) + point).ravel(),
        rtol=_STEP_TOLERANCE,
        maxiter=_MAX_PRODUCTS,
        M=LinearOperator(shape, lambda flat: flat * damping, dtype=point.dtype),
    )
    return np.asarray(step.reshape(point.shape))
