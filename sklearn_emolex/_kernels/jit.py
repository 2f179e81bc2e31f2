"""Compiling a loop on first use, for the types that its annotations name."""

from collections.abc import Callable
from functools import cache, cached_property, wraps
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba.extending import is_jitted, lower_builtin, type_callable, typeof_impl

from sklearn_emolex._kernels.caching import load_or_compile
from sklearn_emolex._kernels.compiler import QuickCompiler
from sklearn_emolex._types import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # The loops allocate nothing, and counting references would slow a scan by a quarter.
    "_nrt": False,
    "no_cfunc_wrapper": True,  # no C code calls them, and compiling is a tenth quicker
    "pipeline_class": QuickCompiler,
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
        return load_or_compile(function, signature, **_OPTIONS)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    call.compiled = compiled  # type: ignore[attr-defined]  # for first_use.py
    return cast(_Function, call)
