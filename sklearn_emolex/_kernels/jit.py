"""Compiling a loop on first use, for the types that its annotations name."""

import sys
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from pickle import UnpicklingError
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba.core import event
from numba.extending import is_jitted, lower_builtin, register_jitable, type_callable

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
# Arithmetic on a narrow number would overflow when the loops run uncompiled.
wide: Callable[[Any], Any] = np.int64


def helper(function: _Function) -> _Function:
    """Let the loops call a function, which Python and NumPy can still call too."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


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
        with event.install_listener("numba:compile", _Notice()):
            return _compile(function, signature)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    # numba's cache, which goes by this name, misses changes to a loop's other files.
    function.__qualname__ = f"{function.__name__}_{_checksum()}"
    return cast(_Function, call)


def _compile(function: Any, signature: tuple[Any, ...]) -> Any:
    try:
        loop = numba.njit(function, cache=True, **_OPTIONS)
        try:
            loop.compile(signature)
        except (EOFError, UnpicklingError):
            loop.recompile()  # this replaces the damaged index of the cache
            loop.compile(signature)
    except (OSError, RuntimeError):  # the disk is full, or no folder is writable
        loop = numba.njit(function, **_OPTIONS)
        loop.compile(signature)
    loop.disable_compile()
    return loop


@cache
def _checksum() -> str:
    sources = b"".join(
        path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))
    )
    return f"{zlib.crc32(sources):08x}"


class _Notice(event.Listener):
    """Tells a person at a terminal why the first call is slow."""

    def on_start(self, event: Any) -> None:
        _announce()

    def on_end(self, event: Any) -> None:
        pass


@cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        message = "sklearn-emolex is compiling its loops. This takes a few seconds, once."
        print(message, file=sys.stderr, flush=True)
