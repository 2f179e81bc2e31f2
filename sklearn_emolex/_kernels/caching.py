"""Loading a loop from numba's cache on disk, or compiling it into there."""

import gc
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
from numba.core import event

from sklearn_emolex._kernels import first_use

# Two threads would each start a second process, and could leave the garbage collector off.
_ONE_AT_A_TIME = threading.Lock()


def load_or_compile(function: Any, signature: tuple[Any, ...], **options: Any) -> Any:
    """Return a loop that is compiled for one signature."""
    function = _named_for_cache(function, signature)
    with _ONE_AT_A_TIME, _on_compiling(first_use.announce), _no_collecting():
        try:
            loop = numba.njit(function, cache=True, **options)
            if not any(Path(loop.stats.cache_path).glob(f"*{function.__qualname__}*")):
                first_use.share_the_work()  # numba would take 0.2 s to notice the same
            try:
                # Files can also be there but stale, as after upgrading numba.
                with _on_compiling(first_use.share_the_work):
                    loop.compile(signature)
            except (EOFError, UnpicklingError):
                loop.recompile()  # this replaces the damaged index of the cache
                loop.compile(signature)
        except (OSError, RuntimeError):  # the disk is full, or no folder is writable
            loop = numba.njit(function, **options)
            loop.compile(signature)
    loop.disable_compile()
    return loop


# CPython asks the system for memory whenever a call passes the end of its stack, which
# numba's do 50,000 times. One large frame makes room for them all, and saves a twelfth.
load_or_compile.__code__ = load_or_compile.__code__.replace(co_stacksize=1 << 16)


def _named_for_cache(function: Any, signature: tuple[Any, ...]) -> FunctionType:
    """Return a copy whose name, by which numba's cache goes, stands for one compiled loop.

    numba would miss changes to a loop's other files. And two processes that stored two
    signatures under one name could mix them up.
    """
    checksum = zlib.crc32(str(signature).encode(), _checksum_of_sources())
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ = f"{function.__name__}_{checksum:08x}"
    return copy


@cache
def _checksum_of_sources() -> int:
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Hold back the garbage collector, which would take a twelfth of a compile."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _on_compiling(action: Callable[[], None]) -> Any:
    """Give a context that calls ``action`` if numba compiles, and not if it only loads."""

    class Listener(event.Listener):
        def on_start(self, event: Any) -> None:
            action()

        def on_end(self, event: Any) -> None:
            pass

    return event.install_listener("numba:compile", Listener())
