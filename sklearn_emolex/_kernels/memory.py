"""Reading and writing memory, which takes longer than all else that the loops do."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from sklearn_emolex._kernels.jit import compiled_as, helper, index
from sklearn_emolex._types import Array

AHEAD = 128  # items; enough for memory to answer, and few enough to stay in the cache
BLOCK = 2048  # items that pass through several steps together, while they are in the cache


@helper
def ahead(items: Array, p: Any) -> Any:
    """Return the item whose memory to ask for while working on item ``p``."""
    return items[index(min(p + AHEAD, len(items) - 1))]


def address(
    context: Any, builder: Any, signature: Any, arguments: Any, n_items: int
) -> Any:
    """Point to where a call's array and indices lead, to touch so many items from there."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    typed = list(zip(arguments, signature.args, strict=True))[1 : 1 + kind.ndim]
    place = [context.cast(builder, *number, numba.intp) for number in typed]
    place += [context.get_constant(numba.intp, 0)] * (kind.ndim - len(place))
    if n_items and context.enable_boundscheck:
        last = [*place[:-1], builder.add(place[-1], place[-1].type(n_items - 1))]
        cgutils.get_item_pointer(context, builder, kind, array, last, boundscheck=True)
    return cgutils.get_item_pointer(context, builder, kind, array, place)


def eight_at(data: Array, i: Any) -> Any:
    """Return the eight bytes that start at ``i``, as one number."""
    return data[i : i + 8].view("<u8")[0]


@compiled_as(eight_at, lambda data, i: numba.uint64)
def _eight_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = address(context, builder, signature, arguments, 8)
    return builder.load(builder.bitcast(pointer, ir.IntType(64).as_pointer()), align=1)


def put_twice(numbers: Array, i: Any, number: Any) -> None:
    """Write a number at ``i`` and the next place of a 32-bit array, in one step."""
    numbers[i : i + 2] = number


@compiled_as(put_twice, lambda numbers, i, number: numba.void)
def _put_twice(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    both = builder.mul(arguments[2], ir.IntType(64)(1 << 32 | 1))
    pointer = address(context, builder, signature, arguments, 2)
    builder.store(both, builder.bitcast(pointer, both.type.as_pointer()), align=1)


def prefetch(array: Array, row: Any, column: Any = 0) -> None:
    """Start loading a row into the cache, which takes a quarter off a prediction.

    Any row will do, even one out of bounds.
    """


@compiled_as(prefetch, lambda array, row, column=None: numba.void)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    pointer = address(context, builder, signature, arguments, 0)
    pointer = builder.bitcast(pointer, cgutils.voidptr_t)
    values = [pointer, *map(ir.IntType(32), (0, 3, 1))]  # to read, to keep, as data
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), values)
