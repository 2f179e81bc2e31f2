"""Eight numbers that are added at once, which takes a sixth off the default fit.

numba does not do that by itself. Each function says in NumPy what it does, and is followed
by the machine instructions that the compiled loops use in its place.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import models, register_model

from sklearn_emolex._kernels.jit import compiled_as, index, instructions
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


@compiled_as(load)
def _compiled_load(rows: Any, row: Any, column: Any) -> Any:
    item_bytes = index(rows.dtype.bitwidth // 8)

    def read(rows: Any, row: Any, column: Any) -> Any:
        # Reading the last number gives the type, and lets a bounds check see the access.
        last = rows[index(row), index(column + LANES - 1)]
        offset = index(row) * index(rows.shape[1]) + index(column)
        return _load(rows.ctypes.data + offset * item_bytes, last)

    return read


@instructions
def _load(context: Any, address: Any, like: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(builder.inttoptr(arguments[0], vector.as_pointer()), align=1)

    return _Lanes(like)(numba.uintp, like), build


def store(rows: Array, row: Any, column: Any, lanes: Any) -> None:
    """Write eight numbers of a row."""
    rows[row, column : column + LANES] = lanes


@compiled_as(store)
def _compiled_store(rows: Any, row: Any, column: Any, lanes: Any) -> Any:
    def write(rows: Any, row: Any, column: Any, lanes: Any) -> None:
        rows[index(row), index(column + LANES - 1)]  # for a bounds check to see
        offset = index(row) * index(rows.strides[0]) + index(column * rows.itemsize)
        _store(rows.ctypes.data + offset, lanes)

    return write


@instructions
def _store(context: Any, address: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, vector = arguments
        builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=1)

    return numba.void(numba.uintp, lanes), build


def filled(number: Any) -> Any:
    """Return eight of a number."""
    return np.full(LANES, number)


@compiled_as(filled)
def _compiled_filled(number: Any) -> Any:
    def compute(number: Any) -> Any:
        return _filled(number)

    return compute


@instructions
def _filled(context: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        for k in range(LANES):
            lanes = builder.insert_element(lanes, arguments[0], ir.IntType(32)(k))
        return lanes

    return _Lanes(number)(number), build


def plus_product(total: Any, factor: Any, lanes: Any) -> Any:
    """Return ``total + factor * lanes``."""
    return total + factor * lanes


@compiled_as(plus_product)
def _compiled_plus_product(total: Any, factor: Any, lanes: Any) -> Any:
    def compute(total: Any, factor: Any, lanes: Any) -> Any:
        return _plus_product(total, _filled(factor), lanes)

    return compute


@instructions
def _plus_product(context: Any, total: Any, factors: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, factors, lanes = arguments
        return builder.fadd(total, builder.fmul(factors, lanes))

    return total(total, factors, lanes), build
