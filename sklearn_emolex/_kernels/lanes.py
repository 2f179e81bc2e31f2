"""Eight numbers that are added at once, which takes a sixth off the default fit.

numba does not do that by itself. Each function says in NumPy what it does, and is followed
by the machine instructions that the compiled loops use in its place.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import models, register_model

from sklearn_emolex._kernels.jit import compiled_as
from sklearn_emolex._kernels.memory import address
from sklearn_emolex._types import Array

LANES = 8  # weights have a multiple of this many columns


class _Lanes(numba.types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        vector = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), LANES)
        super().__init__(manager, kind, vector)  # type: ignore[no-untyped-call]


def load(rows: Array, row: Any, column: Any) -> Any:
    """Return eight numbers of a row."""
    return rows[row, column : column + LANES].copy()


@compiled_as(load, lambda rows, row, column: _Lanes(rows.dtype))
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = address(context, builder, signature, arguments, LANES)
    vector = context.get_value_type(signature.return_type)
    return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=1)


def store(rows: Array, row: Any, column: Any, lanes: Any) -> None:
    """Write eight numbers of a row."""
    rows[row, column : column + LANES] = lanes


@compiled_as(store, lambda rows, row, column, lanes: numba.void)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    pointer, vector = address(context, builder, signature, arguments, LANES), arguments[3]
    builder.store(vector, builder.bitcast(pointer, vector.type.as_pointer()), align=1)


def filled(number: Any) -> Any:
    """Return eight of a number."""
    return np.full(LANES, number)


@compiled_as(filled, lambda number: _Lanes(number))
def _filled(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    lanes = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
    for k in range(LANES):
        lanes = builder.insert_element(lanes, arguments[0], ir.IntType(32)(k))
    return lanes


def plus_product(total: Any, factor: Any, lanes: Any) -> Any:
    """Return ``total + factor * lanes``."""
    return total + factor * lanes


@compiled_as(plus_product, lambda total, factor, lanes: total)
def _plus_product(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    total, factor, lanes = arguments
    factors = _filled(context, builder, signature, [factor])
    return builder.fadd(total, builder.fmul(factors, lanes))
