"""Finding parts of words: the fragments of the back-off, and the stems of wildcards."""

from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels.fragments import NO_SIEVE, make_sieve, scan_fragments
from sklearn_emolex._kernels.layout import PADDING
from sklearn_emolex._types import Array
from sklearn_emolex.text._tables import StringTable


class Fragments(NamedTuple):
    """The fragments of some words, each word's from short to long."""

    numbers: Array  # in a table; -1 is one that it lacks
    bounds: Array  # each word's numbers
    totals: Array  # how many each word has, with those that were left out


def add_fragments(data: Array, sizes: tuple[int, int], table: StringTable) -> Fragments:
    """Add all the fragments of encoded words to a table; ``sizes`` are in characters."""
    spans, bounds, totals = _scan(data, sizes, False, NO_SIEVE)
    return Fragments(table.number_spans(data, spans), bounds, totals)


class FragmentIndex:
    """Finds the strings of a table in words, or only at their ``beginnings``."""

    def __init__(
        self, table: StringTable, sizes: tuple[int, int], *, beginnings: bool = False
    ) -> None:
        self._table, self._sizes, self._beginnings = table, sizes, beginnings
        self._sieve = make_sieve(table.first_bytes(), table.lengths(np.arange(table.size)))

    def find(self, data: Array) -> Fragments:
        """Return the fragments of encoded words, less most that the table lacks."""
        spans, bounds, totals = _scan(data, self._sizes, self._beginnings, self._sieve)
        return Fragments(self._table.number_spans(data, spans, add=False), bounds, totals)


def _scan(
    data: Array, sizes: tuple[int, int], beginnings: bool, sieve: Array
) -> tuple[Array, Array, Array]:
    n_words = len(data) - np.count_nonzero(data) - PADDING
    per_character = 1 if beginnings else sizes[1] - sizes[0] + 1
    spans = np.empty((len(data) * per_character, 2), np.int32)
    bounds, totals = np.zeros(n_words + 1, np.int64), np.empty(n_words, np.int64)
    starts = np.empty(len(data), np.int32)
    scan_fragments(data, *sizes, beginnings, sieve, starts, spans, bounds, totals)
    return spans[: bounds[-1]], bounds, totals
