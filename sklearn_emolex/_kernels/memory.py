"""Reading and writing memory, which takes longer than all else that the loops do."""

from typing import Any

import numba
from llvmlite import ir

from sklearn_emolex._kernels.jit import compiled_as, helper, index, instructions
from sklearn_emolex._types import Array

AHEAD = 128  # items; enough for memory to answer, and few enough to stay in the cache
BLOCK = 2048  # items that pass through several steps together, while they are in the cache


@helper
def ahead(items: Array, p: Any) -> Any:
    """Return the item whose memory to ask for while working on item ``p``."""
    return items[index(min(p + AHEAD, len(items) - 1))]


def eight_at(data: Array, i: Any) -> Any:
    """Return the eight bytes that start at ``i``, as one number."""
    return data[i : i + 8].view("<u8")[0]


@compiled_as(eight_at)
def _compiled_eight_at(data: Any, i: Any) -> Any:
    def read(data: Any, i: Any) -> Any:
        data[index(i + 7)]  # this does nothing, unless bounds are being checked
        return _read_address(data.ctypes.data + index(i))

    return read


@instructions
def _read_address(context: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], ir.IntType(64).as_pointer())
        return builder.load(pointer, align=1)

    return numba.uint64(numba.uintp), build


def put_twice(numbers: Array, i: Any, number: Any) -> None:
    """Write a number at ``i`` and the next place of a 32-bit array, in one step."""
    numbers[i : i + 2] = number


@compiled_as(put_twice)
def _compiled_put_twice(numbers: Any, i: Any, number: Any) -> Any:
    def write(numbers: Any, i: Any, number: Any) -> None:
        numbers[index(i + 1)]  # for a bounds check to see
        _write_address(numbers.ctypes.data + index(4 * i), number * (1 << 32 | 1))

    return write


@instructions
def _write_address(context: Any, address: Any, eight: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], ir.IntType(64).as_pointer())
        builder.store(arguments[1], pointer, align=1)

    return numba.void(numba.uintp, numba.int64), build


def prefetch(array: Array, row: Any, column: Any = 0) -> None:
    """Start loading a row into the cache, which takes a quarter off a prediction.

    Any row will do, even one out of bounds.
    """


@compiled_as(prefetch)
def _compiled_prefetch(array: Any, row: Any, column: Any = 0) -> Any:
    item_bytes, has_rows = array.dtype.bitwidth // 8, array.ndim > 1

    def ask(array: Any, row: Any, column: Any = 0) -> Any:
        item = index(row) * index(array.shape[-1] if has_rows else 1) + index(column)
        _prefetch_address(array.ctypes.data + item * index(item_bytes))

    return ask


@instructions
def _prefetch_address(context: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(
            arguments[0], context.get_value_type(numba.types.voidptr)
        )
        values = [pointer, *map(ir.IntType(32), (0, 3, 1))]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), values)

    return numba.void(numba.uintp), build
