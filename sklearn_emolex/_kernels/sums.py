"""From sparse rows to scores, and from scores to winners.

Text comes with no ``values``: each entry is then one occurrence, and a column may repeat
in a row.
"""

from typing import Any

import numpy as np

from sklearn_emolex._kernels.jit import (
    FloatRows,
    FloatRowsOut,
    Floats,
    FloatsOut,
    Ints,
    IntsOut,
    Longs,
    LongsOut,
    SingleRows,
    SingleRowsOut,
    Singles,
    helper,
    index,
    kernel,
)
from sklearn_emolex._kernels.lanes import LANES, filled, load, plus_product, store
from sklearn_emolex._kernels.memory import ahead, prefetch
from sklearn_emolex._types import Array


@kernel
def count_once(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    rates: Floats,
    weighted: IntsOut,
    factors: FloatsOut,
    masses: FloatsOut,
) -> None:
    """Give each term's first entry in a row its count times the row's rate, at most 1.

    Its other entries get 0. ``masses`` gets each row's sum over the terms that have a 1 in
    ``weighted``, and not a 0. The loop counts a term by adding 2 there, and later undoes
    that: it is slower to fetch a count from an array of its own.
    """
    for d in range(len(bounds) - 1):
        start, end, mass = bounds[d], bounds[d + 1], 0.0
        _count_terms(columns, start, end, weighted)
        for p in range(start, end):
            factor, has_weight = _take_factor(columns, values, p, rates[d], weighted)
            factors[index(p)] = factor
            mass += factor * has_weight
        masses[d] = mass


@kernel
def add_rows_once(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    rates: Floats,
    weighted: IntsOut,
    weights: FloatRows,
    sums: FloatRowsOut,
    masses: FloatsOut,
) -> None:
    """Do ``count_once`` and ``add_rows`` at once, for up to eight columns of weights.

    That takes a twentieth off a prediction.
    """
    assert weights.shape[1] == LANES
    for d in range(len(bounds) - 1):
        start, end, rate, mass = bounds[d], bounds[d + 1], rates[d], 0.0
        _count_terms(columns, start, end, weighted)
        total = filled(0.0)
        for p in range(start, end):
            prefetch(weights, ahead(columns, p))
            factor, has_weight = _take_factor(columns, values, p, rate, weighted)
            total = plus_product(total, factor, load(weights, columns[index(p)], 0))
            mass += factor * has_weight
        store(sums, d, 0, total)
        masses[d] = mass


@helper
def _count_terms(columns: Array, start: Any, end: Any, weighted: Array) -> None:
    for p in range(start, end):
        weighted[index(columns[index(p)])] += 2


@helper
def _take_factor(
    columns: Array, values: Array, p: Any, rate: float, weighted: Array
) -> tuple[Any, Any]:
    """Return a term's count times ``rate``, at most 1, and whether it has weight.

    This leaves a count of 0 for the term's next entry.
    """
    prefetch(weighted, ahead(columns, p))
    term = index(columns[index(p)])
    count, has_weight = np.float64(weighted[term] >> 1), weighted[term] & 1
    if len(values) and values[p] > 1:
        count = values[p]
    weighted[term] = has_weight
    return count * rate if count * rate < 1 else 1.0, has_weight


def _add_rows(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    weights: FloatRows,
    sums: FloatRowsOut,
) -> None:
    """Multiply sparse rows by ``weights``."""
    for d in range(len(bounds) - 1):
        for lane in range(0, weights.shape[1], LANES):
            total = filled(weights.dtype.type(0))
            for p in range(bounds[d], bounds[d + 1]):
                prefetch(weights, ahead(columns, p), lane)
                value = values[index(p)] if len(values) else weights.dtype.type(1)
                total = plus_product(total, value, load(weights, columns[index(p)], lane))
            store(sums, d, lane, total)


def _spread_rows(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    weights: FloatRows,
    sums: FloatRowsOut,
) -> None:
    """Add the transpose of sparse rows, times ``weights``, to ``sums``."""
    for d in range(len(bounds) - 1):
        for lane in range(0, weights.shape[1], LANES):
            own = load(weights, d, lane)
            for p in range(bounds[d], bounds[d + 1]):
                prefetch(sums, ahead(columns, p), lane)
                term = columns[index(p)]
                total = plus_product(load(sums, term, lane), values[index(p)], own)
                store(sums, term, lane, total)


_SINGLE = {"values": Singles, "weights": SingleRows, "sums": SingleRowsOut}
add_rows, add_single_rows = kernel(_add_rows), kernel(_add_rows, _SINGLE)
spread_rows, spread_single_rows = kernel(_spread_rows), kernel(_spread_rows, _SINGLE)


@kernel
def finish_scores(
    sums: FloatRows, scales: Floats, bias: Floats, scores: FloatRowsOut
) -> None:
    """Scale each row of sums, and add the bias. NumPy is slow over such short rows."""
    for d in range(len(scores)):
        scale = scales[d] if len(scales) else 1.0
        for e in range(scores.shape[1]):
            scores[d, e] = sums[d, e] * scale + bias[e]


@kernel
def choose(
    scores: FloatRows,
    order: Longs,
    classes: Longs,
    unmatched: Floats,
    fallback: int,
    best: LongsOut,
) -> None:
    """Find the class of each row's best column, the first in ``order`` among equals.

    A row that equals ``unmatched`` gets ``fallback``, unless that is negative.
    """
    for d in range(len(scores)):
        winner, top, matched = order[0], -np.inf, fallback < 0
        for k in range(len(order)):
            e = order[k]
            score = scores[d, index(e)]
            winner = e if score > top else winner
            top = score if score > top else top
        for e in range(len(order)):
            if matched or scores[d, e] != unmatched[e]:
                matched = True
                break
        best[d] = classes[index(winner)] if matched else fallback
