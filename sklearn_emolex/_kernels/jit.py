"""Compiling a loop on first use, for the types that its annotations name."""

import gc
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, wraps
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba.core import event
from numba.extending import is_jitted, lower_builtin, type_callable, typeof_impl

from sklearn_emolex._kernels import first_use
from sklearn_emolex._types import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # The loops allocate nothing, and counting references would slow a scan by a quarter.
    # numba documents this option with register_jitable.
    "_nrt": False,
    "no_cfunc_wrapper": True,  # no C code calls them, and compiling is a tenth quicker
}
_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}


def _array(dtype: Any, ndim: int = 1, *, written: bool = False) -> Any:
    return numba.types.Array(dtype, ndim, "C", readonly=not written)


# A loop only reads an array, unless its type ends in Out. One version of each loop then
# serves read-only arrays too, which halves the time to compile.
Bytes = Annotated[Array, _array(numba.uint8)]
BytesOut = Annotated[Array, _array(numba.uint8, written=True)]
Ints = Annotated[Array, _array(numba.int32)]
IntsOut = Annotated[Array, _array(numba.int32, written=True)]
IntRows = Annotated[Array, _array(numba.int32, 2)]
IntRowsOut = Annotated[Array, _array(numba.int32, 2, written=True)]
Longs = Annotated[Array, _array(numba.int64)]
LongsOut = Annotated[Array, _array(numba.int64, written=True)]
Keys = Annotated[Array, _array(numba.uint64, 2)]
KeysOut = Annotated[Array, _array(numba.uint64, 2, written=True)]
Floats = Annotated[Array, _array(numba.float64)]
FloatsOut = Annotated[Array, _array(numba.float64, written=True)]
FloatRows = Annotated[Array, _array(numba.float64, 2)]
FloatRowsOut = Annotated[Array, _array(numba.float64, 2, written=True)]
Singles = Annotated[Array, _array(numba.float32)]
SingleRows = Annotated[Array, _array(numba.float32, 2)]
SingleRowsOut = Annotated[Array, _array(numba.float32, 2, written=True)]

# numba tests every signed index for being negative. Casting it saves a fifth of the time.
index = np.uintp
# Arithmetic on a narrow number would overflow when the loops run uncompiled. And
# numba would compile a helper once more for a count that starts as a plain 0.
wide: Callable[[Any], Any] = np.int64


def helper(function: _Function) -> _Function:
    """Let the loops call a function, which Python and NumPy can still call too."""
    return cast(_Function, _Helper(function))


class _Helper:
    """Unlike numba's ``register_jitable``, this compiles once for all its callers."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @cached_property
    def compiled(self) -> Any:
        options = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
        return numba.njit(self.function, **options)


@typeof_impl.register(_Helper)
def _type_of_helper(value: _Helper, context: Any) -> Any:
    return numba.typeof(value.compiled)


def compiled_as(function: Callable[..., Any], result: Callable[..., Any]) -> Any:
    """Decorate what writes the instructions that the loops use in place of ``function``.

    ``result`` maps the types of its arguments to the type that it returns.
    """
    type_callable(function)(lambda _: result)
    return lower_builtin(function, numba.types.VarArg(numba.types.Any))


def kernel(function: _Function, types: dict[str, Any] | None = None) -> _Function:
    """Compile a loop when it is first called. ``types`` overrides some annotations."""

    @cache
    def compiled() -> Any:
        if not is_jitted(numba.njit(function)):  # NUMBA_DISABLE_JIT is set
            return np.errstate(over="ignore")(function)  # hashes overflow by design
        hints = get_type_hints(function, include_extras=True) | (types or {})
        del hints["return"]
        signature = tuple(_SCALARS.get(t) or t.__metadata__[0] for t in hints.values())
        with _on_compiling(first_use.announce), _no_collecting():
            return _compile(_named_for_cache(function, signature), signature)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    call.compiled = compiled  # type: ignore[attr-defined]
    return cast(_Function, call)


def _compile(function: Any, signature: tuple[Any, ...]) -> Any:
    try:
        loop = numba.njit(function, cache=True, **_OPTIONS)
        try:
            with _on_compiling(first_use.share_the_work):
                loop.compile(signature)
        except (EOFError, UnpicklingError):
            loop.recompile()  # this replaces the damaged index of the cache
            loop.compile(signature)
    except (OSError, RuntimeError):  # the disk is full, or no folder is writable
        loop = numba.njit(function, **_OPTIONS)
        loop.compile(signature)
    loop.disable_compile()
    return loop


# CPython asks the system for memory whenever a call passes the end of its stack, which
# numba's do 50,000 times. One large frame makes room for them all, and saves a twelfth.
_compile.__code__ = _compile.__code__.replace(co_stacksize=1 << 16)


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
