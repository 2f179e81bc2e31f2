"""The arithmetic of the scores that the library itself needs.

Ranking scores average over all the orders of tied emotions.
"""

import numpy as np

from sklearn_emolex._types import Array


def macro_f1(labels: Array, predicted: Array, weights: Array | None = None) -> float:
    """Return scikit-learn's macro-F1 of class numbers, without its input checks.

    Searches call this hundreds of times, and the checks would take most of their time.
    """
    size = max(labels.max(initial=0), predicted.max(initial=0)) + 1
    table = np.bincount(labels * size + predicted, weights, size * size).reshape(size, size)
    totals = table.sum(axis=0) + table.sum(axis=1)
    f1 = 2 * table.diagonal()[totals > 0] / totals[totals > 0]
    return float(f1.sum() / max(len(f1), 1))


def _ties(relevant: Array, scores: Array) -> tuple[Array, Array, Array, Array]:
    """Sort by score. For each place, count what lies above its tie and within it."""
    order = np.argsort(-scores, axis=1)
    scores, relevant = (np.take_along_axis(a, order, axis=1) for a in (scores, relevant))
    n, k = scores.shape
    starts = np.column_stack([np.ones(n, bool), scores[:, 1:] != scores[:, :-1]])
    above = np.maximum.accumulate(np.where(starts, np.arange(k), 0), axis=1)
    groups = np.cumsum(starts).reshape(n, k)
    before = np.cumsum(relevant, axis=1) - relevant
    size, hits = np.bincount(groups.ravel()), np.bincount(groups.ravel(), relevant.ravel())
    return above, np.take_along_axis(before, above, axis=1), size[groups], hits[groups]


def average_precisions(ratings: Array, scores: Array) -> Array:
    """Return each document's average precision; emotions rated above 0 are relevant."""
    above, hits_above, size, hits = _ties(ratings > 0, scores)
    places = np.arange(1, scores.shape[1] + 1)
    # Given a hit at this place, the tie's other hits fall evenly on its other places.
    earlier = (places - above - 1) * (hits - 1) / np.maximum(size - 1, 1)
    precisions = hits / size * (hits_above + earlier + 1) / places
    return np.asarray(precisions.sum(axis=1) / (ratings > 0).sum(axis=1))


def reciprocal_ranks(ratings: Array, scores: Array) -> Array:
    """Return 1 over the best rank of a top-rated emotion, for each document."""
    above, _, size, hits = _ties(ratings == ratings.max(axis=1, keepdims=True), scores)
    places = np.arange(1, scores.shape[1] + 1)
    hit_here = np.minimum(hits / (size - (places - above - 1)), 1)  # if none came before
    none_yet = np.cumprod(np.column_stack([np.ones(len(scores)), 1 - hit_here[:, :-1]]), 1)
    return np.asarray((none_yet * hit_here / places).sum(axis=1))
