"""What the hash tables of strings and of pairs share.

A table's ``keys`` has a row for each item, in the order of their numbers and after a
first row that matches nothing. Its ``slots`` are probed in line, and hold rows of
``keys``, or 0. So the frequent words, which come first, lie close together in memory.
"""

from typing import Any

import numpy as np
from numpy import uint64

from sklearn_emolex._kernels.jit import IntsOut, Keys, helper, kernel
from sklearn_emolex._kernels.memory import AHEAD, prefetch
from sklearn_emolex._types import Array

STRING_KEY_WIDTH, PAIR_KEY_WIDTH = 3, 1
NO_KEY = uint64(np.iinfo(uint64).max)
SLOTS_PER_KEY = 4  # at least; more make for fewer collisions, and more cache misses
_HALF = uint64(32)
_ODD = uint64(0xD6E8FEB86659FD93), uint64(0x9E3779B97F4A7C15), uint64(0x5851F42D4C957F2D)


@helper
def mix(a: Any, b: Any = 0, c: Any = 0) -> Any:
    """Return a 32-bit hash of up to three 64-bit numbers."""
    mixed = (a ^ uint64(b) * _ODD[0] ^ uint64(c) * _ODD[1]) * _ODD[2]
    return (mixed ^ mixed >> _HALF) * _ODD[2] >> _HALF


@helper
def rough_hash(a: Any) -> Any:
    """Return a quicker hash of 24 bits, for where a collision costs only time."""
    return a * _ODD[1] >> uint64(40)


@helper
def has_room(slots: Array, keys: Array, size: Any) -> Any:
    """Tell whether a table can hold ``size`` items."""
    return size < len(keys) and SLOTS_PER_KEY * size <= len(slots)


@helper
def _hash_of_row(keys: Array, row: Any) -> Any:
    if keys.shape[1] == STRING_KEY_WIDTH:
        return mix(keys[row, 0], keys[row, 1], keys[row, 2])
    return mix(keys[row, 0])


@kernel
def fill_slots(keys: Keys, size: int, slots: IntsOut) -> None:
    """Give every key a slot in an empty table."""
    mask = uint64(len(slots) - 1)
    for row in range(1, size + 1):
        prefetch(slots, _hash_of_row(keys, min(row + AHEAD, size)) & mask)
        slot = _hash_of_row(keys, row) & mask
        while slots[slot]:
            slot = (slot + uint64(1)) & mask
        slots[slot] = row
