"""The one scoring routine."""

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array

NO_VALUES = np.zeros(0)
_NO_FLAGS = np.zeros(0, np.uint8)


def add_up(
    columns: Array,
    values: Array,
    bounds: Array,
    weights: Array,
    *,
    flags: Array = _NO_FLAGS,
    once: bool = False,
    normalize: bool = False,
) -> tuple[Array, Array]:
    """Return the scores of sparse rows, and the factor that each entry got."""
    scores, factors = np.empty((len(bounds) - 1, weights.shape[1])), np.empty(len(columns))
    if weights.flags.writeable:  # numba would compile the loop a second time for these
        weights = weights.view()
        weights.flags.writeable = False
    c.accumulate(columns, values, bounds, weights, flags, once, normalize, scores, factors)
    return scores, factors


def largest(columns: Array, bounds: Array, weights: Array) -> Array:
    """Return the largest weight in each sparse row, or 0 in an empty one."""
    scores = np.zeros((len(bounds) - 1, weights.shape[1]))
    rows = np.flatnonzero(np.diff(bounds))
    scores[rows] = np.maximum.reduceat(weights[columns], bounds[rows], axis=0)
    return scores
