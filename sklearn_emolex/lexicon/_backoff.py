"""Weights for unseen words, from the character n-grams that they share with others."""

from dataclasses import dataclass

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._sums import add_up
from sklearn_emolex.text._tables import StringTable, encode, pack


def find_fragments(
    words: str, sizes: tuple[int, int], table: StringTable, *, add: bool
) -> tuple[Array, Array, Array]:
    """Return a sparse row per packed word: its fragments' numbers, shares and bounds.

    ``<`` and ``>`` mark a word's ends. The shares keep long words from outweighing
    short ones, and are 0 for fragments that ``table`` lacks.
    """
    data = encode(("<" + words.replace("\0", ">\0<"))[:-1])
    spans = np.empty((len(data) * (sizes[1] - sizes[0] + 1), 2), np.int32)
    bounds = np.zeros(words.count("\0") + 1, np.int64)
    c.scan_fragments(data, *sizes, spans, bounds)
    numbers = table.number_spans(data, spans[: bounds[-1]], add=add, overlap=sizes[1] ** 2)
    return numbers, c.share_out(numbers, bounds), bounds


@dataclass(frozen=True, eq=False)
class Backoff:
    """Fragments of words, with a weight per emotion."""

    fragments: tuple[str, ...]
    weights: Array
    sizes: tuple[int, int]  # of the shortest and the longest fragment, in characters
    negated: float  # the part of its fragments' weight that a negated word keeps

    def __post_init__(self) -> None:
        weights = np.ascontiguousarray(self.weights, float)
        if (
            weights.ndim != 2
            or len(weights) != len(self.fragments)
            or not np.isfinite(weights).all()
        ):
            raise ValueError("The back-off must have a row of finite weights per fragment.")
        weights.flags.writeable = False
        object.__setattr__(self, "weights", weights)


class BackoffIndex:
    """Finds the fragments of a :class:`Backoff` in words."""

    def __init__(self, backoff: Backoff) -> None:
        self._backoff = backoff
        self._table = StringTable()
        self._table.reserve(len(backoff.fragments))
        self._table.number(pack(backoff.fragments))

    def weigh(self, words: str, negated: Array) -> Array:
        """Return the weights of packed words."""
        rows = find_fragments(words, self._backoff.sizes, self._table, add=False)
        weights = add_up(*rows, self._backoff.weights)[0]
        if np.count_nonzero(negated):  # seldom, and indexing is slow for one document
            weights[negated > 0] *= self._backoff.negated
        return weights
