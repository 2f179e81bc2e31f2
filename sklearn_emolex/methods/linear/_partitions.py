"""Documents in parts, which may lie on other machines."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sklearn_emolex._types import Array


class Partitions:
    """Something per part of the documents, here in memory. Dask has its own kind.

    Functions must leave their arguments as they are, since they may be run again.
    """

    def __init__(self, parts: Sequence[Any], sizes: Sequence[int]) -> None:
        self.parts, self.sizes = parts, sizes

    def split(self, rows: Any) -> list[Any]:
        """Divide something that has a row per document among the parts."""
        ends = np.cumsum(self.sizes)
        return [rows[end - size : end] for end, size in zip(ends, self.sizes, strict=True)]

    def map(
        self, function: Callable[..., Any], *shared: Any, each: Sequence[Any] = ()
    ) -> "Partitions":
        """Return ``function(part, *own, *shared)`` for each part, where the part lies.

        ``own`` are the part's rows of the arrays in ``each``.
        """
        return Partitions(self.collect(function, *shared, each=each), self.sizes)

    def collect(
        self, function: Callable[..., Any], *shared: Any, each: Sequence[Any] = ()
    ) -> list[Any]:
        """Do as :meth:`map` does, but bring the results here."""
        rows = zip(self.parts, *map(self.split, each), strict=True)
        return [function(*own, *shared) for own in rows]

    def sum_by_term(
        self,
        n_terms: int,
        function: Callable[..., Any],
        *shared: Any,
        each: Sequence[Any] = (),
    ) -> Array:
        """Add up results that are some terms, or a slice for all, and a row for each."""
        results = self.collect(function, *shared, each=each)
        if len(results) == 1 and isinstance(results[0][0], slice):
            return np.asarray(results[0][1])
        total = np.zeros((n_terms, *results[0][1].shape[1:]), results[0][1].dtype)
        for terms, rows in results:
            total[terms] += rows
        return total
