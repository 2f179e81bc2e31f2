"""Counting terms under emotions."""

from sklearn_emolex._kernels.jit import (
    FloatRowsOut,
    Floats,
    Ints,
    Longs,
    index,
    kernel,
)
from sklearn_emolex._kernels.memory import ahead, prefetch

# A table of counts has a row per term: these columns, then its occurrences under each
# emotion, and then perhaps an extra count under each emotion.
LAST_SEEN, DOCUMENTS, OCCURRENCES, PRESENCE, N_TOTALS = range(5)
NO_EXTRA, EXTRA_PRESENCE, EXTRA_SHARES = range(3)


@kernel
def count_terms(
    columns: Ints,
    values: Floats,
    bounds: Longs,
    first: int,
    weights: Floats,
    label_bounds: Longs,
    labels: Ints,
    strengths: Floats,
    n_emotions: int,
    extra: int,
    table: FloatRowsOut,
) -> None:
    """Add sparse rows, which are the documents from number ``first`` on, to a table.

    Text comes with no ``values``: each entry is then one occurrence, and a column may
    repeat in a row.
    """
    for d in range(len(bounds) - 1):
        row, start, end = first + d, bounds[d], bounds[d + 1]
        weight = weights[row]
        if not weight:
            continue
        length = 0.0
        for p in range(start, end if extra == EXTRA_SHARES else start):
            length += values[p] if len(values) else 1.0
        n_labels = label_bounds[row + 1] - label_bounds[row]
        for k in range(n_labels if n_labels else 1):  # totals count unlabelled rows too
            at = label_bounds[row] + k
            emotion = index(N_TOTALS + (labels[at] if n_labels else 0))
            strength = weight * strengths[at] if n_labels else 0.0
            stamp = row * n_emotions + k + 1.0
            for p in range(start, end):
                coming = ahead(columns, p)  # its row spans several cache lines
                prefetch(table, coming, LAST_SEEN)
                prefetch(table, coming, N_TOTALS + n_emotions // 2)
                prefetch(table, coming, table.shape[1] - 1)
                term = index(columns[index(p)])
                value = values[index(p)] if len(values) else 1.0
                new = table[term, LAST_SEEN] != stamp
                table[term, LAST_SEEN] = stamp
                table[term, emotion] += strength * value
                if extra:
                    amount = new if extra == EXTRA_PRESENCE else value / length
                    table[term, emotion + index(n_emotions)] += strength * amount
                if not k:
                    table[term, DOCUMENTS] += new
                    table[term, OCCURRENCES] += weight * value
                    table[term, PRESENCE] += weight * new
