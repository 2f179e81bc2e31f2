"""Running long work in threads, with a progress bar."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

from sklearn_emolex._extras import require

_Result = TypeVar("_Result")
_MIN_ROWS = 100_000  # per thread; each builds its own index, and meets each word anew
_TASK_ROWS = 25_000  # more leave one thread idle for longer at the end, and fewer cost time


def in_threads(
    function: Callable[..., _Result], tasks: Iterable[tuple[Any, ...]], n_jobs: int | None
) -> list[_Result]:
    """Call ``function`` on each task. The compiled loops and SciPy release the GIL."""
    tasks = list(tasks)
    if len(tasks) == 1 or n_jobs in (None, 1):
        return [function(*task) for task in tasks]
    with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
        return list(pool.map(lambda task: function(*task), tasks))


def overlapped(
    function: Callable[[Any], _Result], items: Iterable[Any]
) -> Iterator[_Result]:
    """Map in order, in a thread that works on one item while the next is being made."""
    with ThreadPoolExecutor(1) as pool:
        pending: list[Future[_Result]] = []
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 1:
                yield pending.pop(0).result()
        yield from (future.result() for future in pending)


def count_threads(n_rows: int, n_jobs: int | None) -> int:
    """Return how many threads are worth starting for so many rows."""
    if n_jobs is None or n_rows < 2 * _MIN_ROWS:
        return 1
    return int(min(effective_n_jobs(n_jobs), n_rows // _MIN_ROWS))


def row_ranges(size: int) -> list[tuple[int, int]]:
    """Divide rows into tasks. A thread that is held up then takes fewer of them."""
    return list(pairwise([*range(0, size, _TASK_ROWS), size]))


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread. On our small products, more only wait for each other."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def silent(steps: int) -> None:
    """Stand in for a progress bar."""


def progress(
    verbose: int, total: int, title: str, unit: str
) -> AbstractContextManager[Callable[[int], Any]]:
    """Give a function that advances a bar on standard error, if ``verbose``."""
    return _bar(total, title, unit) if verbose else nullcontext(silent)


@contextmanager
def _bar(total: int, title: str, unit: str) -> Iterator[Callable[[int], Any]]:
    tqdm = require("tqdm.auto", "progress").tqdm
    with tqdm(total=total, desc=title, unit=f" {unit}", unit_scale=total > 9999) as bar:
        yield bar.update
