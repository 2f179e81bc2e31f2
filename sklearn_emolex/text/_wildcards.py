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
        self._columns = np.full((self._starts.size, 2), -1, np.int32)
        self._columns[numbers, negated] = rows
        self._lengths = np.unique(self._starts.lengths()).astype(np.int32)

    def columns(self, words: str) -> Array:
        """Return the longest match of each packed word, plain and negated, or -1."""
        data = encode(words)
        spans = split(data)
        # Each word's beginnings, from the shortest to the longest.
        rows, lengths = np.nonzero((spans[:, 1] - spans[:, 0])[:, None] >= self._lengths)
        beginnings = spans.take(rows, axis=0)
        beginnings[:, 1] = beginnings[:, 0] + self._lengths[lengths]
        numbers = self._starts.number_spans(data, beginnings, add=False)
        rows, columns = rows[numbers >= 0], self._columns[numbers[numbers >= 0]]
        found = np.full((len(spans), 2), -1, np.int32)
        for negated, own in enumerate(columns.T):
            matched, own = rows[own >= 0], own[own >= 0]
            longest = np.diff(matched, append=len(spans)) > 0
            found[matched[longest], negated] = own[longest]
        return found
