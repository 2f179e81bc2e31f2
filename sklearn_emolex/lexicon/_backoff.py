"""Weights for unseen words, from the character n-grams that they share with others."""

from dataclasses import dataclass

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._sums import NO_VALUES, Rows, add_up, in_lanes, length_scales
from sklearn_emolex.text._fragments import FragmentIndex, Fragments, add_fragments
from sklearn_emolex.text._tables import StringTable, pack

_MARKS = b"<>"  # around a word, so that its ends have fragments of their own


def find_fragments(words: str, sizes: tuple[int, int], table: StringTable) -> Fragments:
    """Add packed words' fragments to a table, and return them."""
    known = StringTable()
    return add_fragments(known.gather(known.number(words), _MARKS), sizes, table)


def fragment_scales(totals: Array) -> Array:
    """Return each word's factor, which keeps long words from outweighing short ones."""
    return length_scales(totals)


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
        # A table finds its first strings soonest, and words hold the short ones most often.
        fragments, table = backoff.fragments, StringTable()
        order = np.argsort(list(map(len, fragments)), kind="stable")
        table.number(pack([fragments[row] for row in order.tolist()]))
        self._index = FragmentIndex(table, backoff.sizes)
        # The first row serves the fragments that we lack.
        zeros = np.zeros((1, backoff.weights.shape[1]))
        self._lanes = in_lanes(np.vstack([zeros, backoff.weights[order]]))
        self._no_bias = np.zeros(self._lanes.shape[1])

    def weigh(self, table: StringTable, words: Array, negated: Array) -> Array:
        """Return the weights of some of a table's words, in lanes."""
        numbers, bounds, totals = self._index.find(table.gather(words, _MARKS))
        scales = fragment_scales(totals)
        scales[negated] *= self._backoff.negated
        rows = Rows(numbers + 1, NO_VALUES, bounds)
        return add_up(rows, self._lanes, self._no_bias, scales)
