"""Matching entries such as ``safe*``, once per distinct word."""

from collections.abc import Sequence

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.text._tables import StringTable, encode, pack, split
from sklearn_emolex.text._terms import NEGATION_PREFIX, is_wildcard


class Wildcards:
    """The wildcard entries among some terms; ``rows`` may say where they are."""

    def __init__(self, terms: Sequence[str], rows: list[int] | None = None) -> None:
        if rows is None:
            rows = [row for row, term in enumerate(terms) if is_wildcard(term)]
        negated = [int(terms[row].startswith(NEGATION_PREFIX)) for row in rows]
        self._starts = StringTable()
        numbers = self._starts.number(
            pack([terms[row].removeprefix(NEGATION_PREFIX)[:-1] for row in rows])
        )
        # The last row serves the words that no wildcard matches.
        self._columns = np.full((self._starts.size + 1, 2), -1, np.int32)
        self._columns[numbers, negated] = rows
        self._lengths = np.unique(self._starts.lengths()).tolist()

    def columns(self, words: str) -> Array:
        """Return the longest match of each packed word, plain and negated, or -1."""
        data = encode(words)
        spans = split(data)
        found = np.full((len(spans), 2), -1, np.int32)
        for length in self._lengths:
            rows = np.flatnonzero(spans[:, 1] - spans[:, 0] >= length)
            beginnings = spans[rows]
            beginnings[:, 1] = beginnings[:, 0] + length
            columns = self._columns[self._starts.number_spans(data, beginnings, add=False)]
            found[rows] = np.where(columns >= 0, columns, found[rows])
        return found
