"""The one scoring routine."""

from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels import sums
from sklearn_emolex._kernels.lanes import LANES
from sklearn_emolex._types import Array

NO_VALUES: Array = np.zeros(0)
_CACHE_LINE = 64  # bytes


class Rows(NamedTuple):
    """Documents as the rows of a sparse matrix.

    Text has no ``values``: each entry is one occurrence, and a column may repeat in a row.
    """

    columns: Array
    values: Array
    bounds: Array
    lengths: Array | None = None  # in tokens, if known and needed


def in_lanes(weights: Array, n_rows: int = 0) -> Array:
    """Copy weights for the summing loop, adding zeros to the columns and to ``n_rows``."""
    width = -(-weights.shape[1] // LANES) * LANES
    shape = max(n_rows, len(weights)), width
    # A row that starts on a cache line takes one read from memory, and not two.
    room = np.zeros(shape[0] * width + _CACHE_LINE, weights.dtype)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    lanes = room[skip : skip + shape[0] * width].reshape(shape)
    lanes[: len(weights), : weights.shape[1]] = weights
    return lanes


def has_weight(lanes: Array) -> Array:
    """Return 1 for each row of lanes that is not all zeros."""
    packed = (lanes != 0).view(np.uint64)  # NumPy is slow over short rows
    return np.asarray(np.logical_or.reduce(packed, axis=1), np.int32)


def passage_rates(lengths: Array, passage_length: float) -> Array:
    """Return the part of each document that one passage makes up."""
    return np.asarray(passage_length / np.maximum(lengths, passage_length))


def count_once(rows: Rows, rates: Array, weighted: Array) -> tuple[Rows, Array]:
    """Count each term once in a passage. Also return each row's sum over weighted terms.

    In a longer document, a term counts by its occurrences per passage, up to 1.
    ``weighted`` is as :func:`has_weight` gives it, and no other thread may use it.
    """
    factors, masses = np.empty(len(rows.columns)), np.empty(len(rates))
    sums.count_once(
        rows.columns, rows.values, rows.bounds, rates, weighted, factors, masses
    )
    return Rows(rows.columns, factors, rows.bounds), masses


def length_scales(masses: Array) -> Array:
    """Return what a normalised lexicon multiplies each document's sum by."""
    return np.asarray(1.0 / np.sqrt(np.maximum(masses, 1.0)))


def add_up(rows: Rows, lanes: Array, bias: Array, scales: Array = NO_VALUES) -> Array:
    """Return each row's sum of weights, times its scale, plus ``bias``."""
    return finish(add_rows(rows, lanes), bias, scales)


def add_rows(rows: Rows, lanes: Array) -> Array:
    """Return each row's sum of weights."""
    found = np.empty((len(rows.bounds) - 1, lanes.shape[1]))
    sums.add_rows(rows.columns, rows.values, rows.bounds, lanes, found)
    return found


def add_rows_once(
    rows: Rows, rates: Array, weighted: Array, lanes: Array
) -> tuple[Array, Array]:
    """Return the sums of weights, and the masses, after :func:`count_once`."""
    if lanes.shape[1] > LANES:
        counted, masses = count_once(rows, rates, weighted)
        return add_rows(counted, lanes), masses
    found, masses = np.empty((len(rates), LANES)), np.empty(len(rates))
    sums.add_rows_once(
        rows.columns, rows.values, rows.bounds, rates, weighted, lanes, found, masses
    )
    return found, masses


def finish(found: Array, bias: Array, scales: Array) -> Array:
    """Return sums of weights, times their scales, plus ``bias``."""
    scores = np.empty((len(found), len(bias)))
    sums.finish_scores(found, scales, bias, scores)
    return scores


def largest(rows: Rows, weights: Array) -> Array:
    """Return the largest weight in each row, or 0 in an empty one."""
    scores = np.zeros((len(rows.bounds) - 1, weights.shape[1]))
    filled = np.flatnonzero(np.diff(rows.bounds))
    scores[filled] = np.maximum.reduceat(weights[rows.columns], rows.bounds[filled], axis=0)
    return scores
