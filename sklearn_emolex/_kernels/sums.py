"""From sparse rows to scores, and from scores to winners.

Text comes with no ``values``: each entry is then one occurrence, and a column may repeat
in a row.
"""

import numpy as np

from sklearn_emolex._kernels.jit import (
    Bytes,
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
    index,
    kernel,
)
from sklearn_emolex._kernels.lanes import LANES, filled, load, plus_product, store
from sklearn_emolex._kernels.memory import ahead, prefetch


@kernel
def count_once(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    rates: Floats,
    weighted: Bytes,
    repeats: IntsOut,
    factors: FloatsOut,
    masses: FloatsOut,
) -> None:
    """Give each term's first entry in a row its count times the row's rate, at most 1.

    Its other entries get 0. ``masses`` gets each row's sum over the ``weighted`` terms.
    ``repeats`` has a 0 for every term, and is left so.
    """
    for d in range(len(bounds) - 1):
        start, end, rate, mass = bounds[d], bounds[d + 1], rates[d], 0.0
        for p in range(start, end):
            prefetch(repeats, ahead(columns, p))
            repeats[index(columns[index(p)])] += 1
        for p in range(start, end):
            term = index(columns[index(p)])
            count = np.float64(repeats[term])
            if len(values) and values[p] > 1:
                count = values[p]
            repeats[term] = 0
            factor = count * rate if count * rate < 1 else 1.0
            factors[index(p)] = factor
            mass += factor * weighted[term]
        masses[d] = mass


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
                prefetch(weights, ahead(columns, p))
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
                prefetch(sums, ahead(columns, p))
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
            matched |= score != unmatched[index(e)]
        best[d] = classes[index(winner)] if matched else fallback
