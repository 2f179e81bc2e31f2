"""Documents in parts, which may lie on other machines."""

from collections.abc import Callable, Iterable, Sequence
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
        return list(self._results(function, shared, each))

    def sum_by_term(
        self,
        n_terms: int,
        function: Callable[..., Any],
        *shared: Any,
        each: Sequence[Any] = (),
    ) -> Array:
        """Add up results that are some terms, or a slice for all, and a row for each."""
        total = None
        for terms, rows in self._results(function, shared, each):
            if len(self.parts) == 1 and isinstance(terms, slice):
                return np.asarray(rows)
            if total is None:
                total = np.zeros((n_terms, *rows.shape[1:]), rows.dtype)
            total[terms] += rows
        return np.asarray(total)

    def _results(
        self, function: Callable[..., Any], shared: tuple[Any, ...], each: Sequence[Any]
    ) -> Iterable[Any]:
        rows = zip(self.parts, *map(self.split, each), strict=True)
        return (function(*own, *shared) for own in rows)
