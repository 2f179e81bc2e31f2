"""Matching entries such as ``safe*``, once per distinct word."""

from collections.abc import Sequence

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.text._fragments import FragmentIndex
from sklearn_emolex.text._tables import StringTable, pack
from sklearn_emolex.text._terms import NEGATION_PREFIX, is_wildcard


class Wildcards:
    """The wildcard entries among some terms; ``rows`` may say where they are."""

    def __init__(self, terms: Sequence[str], rows: list[int] | None = None) -> None:
        if rows is None:
            rows = [row for row, term in enumerate(terms) if is_wildcard(term)]
        negated = [int(terms[row].startswith(NEGATION_PREFIX)) for row in rows]
        stems = [terms[row].removeprefix(NEGATION_PREFIX)[:-1] for row in rows]
        table = StringTable()
        numbers = table.number(pack(stems))
        sizes = 1, max(map(len, stems), default=1)
        self._index = FragmentIndex(table, sizes, beginnings=True)
        # Plain and negated. The last column serves the beginnings that are no stem.
        self._columns = np.full((2, table.size + 1), -1, np.int32)
        self._columns[negated, numbers] = rows

    def columns(self, data: Array) -> Array:
        """Return the longest match of each encoded word, plain and negated, or -1."""
        numbers, bounds, totals = self._index.find(data)
        owners = np.arange(len(totals)).repeat(np.diff(bounds))
        found = np.full((len(totals), 2), -1, np.int32)
        for negated in (0, 1):
            columns = self._columns[negated].take(numbers)
            matched, columns = owners[columns >= 0], columns[columns >= 0]
            longest = np.diff(matched, append=len(totals)) > 0
            found[matched[longest], negated] = columns[longest]
        return found
