"""Parts of the documents that stay on the workers."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from sklearn_emolex._extras import require
from sklearn_emolex.methods.linear._partitions import Partitions


def send(value: Any) -> Any:
    """Return a stand-in for a value, which then travels to each worker at most once."""
    if "distributed" in sys.modules:
        try:
            return sys.modules["distributed"].get_client().scatter([value], hash=False)[0]
        except ValueError:  # there is no client
            pass
    return require("dask", "dask").delayed(value, traverse=False)


class DaskPartitions(Partitions):
    """Partitions whose ``parts`` are Dask's delayed values."""

    def __init__(self, parts: Sequence[Any], sizes: Sequence[int], retries: int) -> None:
        super().__init__(parts, sizes)
        self._retries = retries

    def map(
        self, function: Callable[..., Any], *shared: Any, each: Sequence[Any] = ()
    ) -> "DaskPartitions":
        """Start a task for each part, and keep its result on its worker."""
        tasks = self._tasks(function, shared, each)
        parts = require("dask", "dask").persist(*tasks, retries=self._retries)
        return DaskPartitions(parts, self.sizes, self._retries)

    def _results(
        self, function: Callable[..., Any], shared: tuple[Any, ...], each: Sequence[Any]
    ) -> list[Any]:
        tasks = self._tasks(function, shared, each)
        return list(require("dask", "dask").compute(*tasks, retries=self._retries))

    def _tasks(
        self, function: Callable[..., Any], shared: tuple[Any, ...], each: Sequence[Any]
    ) -> list[Any]:
        task, sent = require("dask", "dask").delayed(_call), send(shared)
        rows = zip(self.parts, *map(self.split, each), strict=True)
        return [task(function, part, send(own) if own else (), sent) for part, *own in rows]


def _call(function: Callable[..., Any], part: Any, own: Any, shared: Any) -> Any:
    return function(part, *own, *shared)
