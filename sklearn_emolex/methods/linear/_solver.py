"""Logistic regression for all emotions at once, over terms and their fragments."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from sklearn_emolex._types import Array

_BIAS_SCALE = 0.3


class Solution(NamedTuple):
    """Fitted weights."""

    parts: Array  # each term's own weights, then each fragment's
    weights: Array  # each term's own weights plus its fragments'
    bias: Array


def solve(
    documents: sparse.csr_matrix,
    fragments: sparse.csr_matrix,
    scales: Array,
    truth: Array,
    costs: Array,
    tol: float = 1e-2,
) -> Solution:
    """Minimise ``costs`` times the log loss, plus half the squares of ``parts / scales``.

    This is Newton's method with SciPy's conjugate gradients. Multiplying by the two
    matrices in turn is several times quicker than by their product, as a ready-made
    classifier would have to.
    """
    n_terms, shape = documents.shape[1], (len(scales) + 1, truth.shape[1])
    transposed, fragments_transposed = documents.T, fragments.T

    def expand(point: Array) -> Solution:
        parts = point[:-1] * scales
        weights = fragments @ parts[n_terms:]
        weights += parts[:n_terms]
        return Solution(parts, weights, point[-1] * _BIAS_SCALE)

    def forward(point: Array) -> Array:
        _, weights, bias = expand(point)
        return np.asarray(documents @ weights + bias)

    def backward(errors: Array, point: Array) -> Array:
        result = np.empty(shape, scales.dtype)
        result[:n_terms] = by_term = transposed @ errors
        result[n_terms:-1] = fragments_transposed @ by_term
        result[:-1] *= scales
        result[-1] = errors.sum(axis=0, dtype=float) * _BIAS_SCALE
        result += point
        return result.ravel()

    def loss(point: Array, scores: Array) -> float:
        losses = np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0) - truth * scores
        return float((costs * losses).sum(dtype=float) + np.vdot(point, point) / 2)

    def curved(step: Array) -> Array:
        return backward(curvature * forward(step.reshape(shape)), step.reshape(shape))

    point, scores = np.zeros(shape, scales.dtype), np.zeros_like(truth)
    hessian = LinearOperator((point.size, point.size), curved, dtype=point.dtype)
    value = loss(point, scores)
    for _ in range(30):
        chances = expit(scores)
        curvature = costs * chances * (1 - chances)
        gradient = backward(costs * (chances - truth), point)
        step = cg(hessian, -gradient, rtol=0.15, maxiter=20)[0].reshape(shape)
        change, previous = forward(step), value
        for length in (0.5**k for k in range(12)):
            if (value := loss(point + length * step, scores + length * change)) <= previous:
                break
        point += length * step
        scores += length * change
        if previous - value <= tol * value:
            break
    return expand(point)
