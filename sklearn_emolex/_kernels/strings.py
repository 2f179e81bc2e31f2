"""The hash table that numbers strings.

A string's key is its first bytes and then its length. That is all of most strings; a long
one has a hash in place of its later bytes, and is then compared in full.

Most words have up to eight bytes. The first of these to be added also get a row in
``shortcuts``, which is small enough to stay in the cache: their bytes, and their number.
That takes a tenth off a prediction.
"""

from typing import Any

import numpy as np
from numpy import uint64

from sklearn_emolex._kernels.hashing import (
    NO_KEY,
    STRING_KEY_WIDTH,
    has_room,
    mix,
    rough_hash,
)
from sklearn_emolex._kernels.jit import (
    Bytes,
    BytesOut,
    IntRows,
    IntsOut,
    KeysOut,
    Longs,
    LongsOut,
    helper,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import FIRST_BYTES
from sklearn_emolex._kernels.memory import BLOCK, eight_at, prefetch
from sklearn_emolex._types import Array

_WHOLE = 23  # bytes that a key can hold
_LENGTH_SHIFT = uint64(56)
_LONG = uint64(_WHOLE + 1) << _LENGTH_SHIFT
# For each length, the bytes of a key that a string fills.
_FILLED = np.minimum(np.arange(_WHOLE + 2), _WHOLE)[:, None] > np.arange(_WHOLE + 1)
_MASKS = np.where(_FILLED, 255, 0).astype(np.uint8).view("<u8")
_SHORTCUT_MASKS = np.append(FIRST_BYTES, uint64(0))  # a longer string has no shortcut
SCRATCH_SHAPE = 5, BLOCK


def no_shortcuts(size: int) -> Array:
    """Return empty ``shortcuts``, whose size is a power of two."""
    shortcuts = np.zeros((size, 2), uint64)
    shortcuts[0, 0] = NO_KEY  # a string with no shortcut looks for 0, and in this row
    return shortcuts


@kernel
def number_strings(
    data: Bytes,
    spans: IntRows,
    done: int,
    add: bool,
    shortcuts: KeysOut,
    slots: IntsOut,
    keys: KeysOut,
    store: BytesOut,
    offsets: LongsOut,
    size: int,
    scratch: KeysOut,
    numbers: IntsOut,
) -> tuple[int, int, int, int]:
    """Give the strings from ``done`` on their numbers, or -1, until the table is full.

    Return how many are done, the table's new size, and for how many more strings and
    bytes it needs room.
    """
    assert (spans.shape[1], shortcuts.shape[1], keys.shape[1]) == (2, 2, STRING_KEY_WIDTH)
    mask, places, homes = uint64(len(slots) - 1), scratch[3], scratch[4]
    for first in range(done, len(spans), BLOCK):
        block, found = spans[first : first + BLOCK], numbers[first:]
        n, n_bytes = _try_shortcuts(data, block, shortcuts, places, found), 0
        for k in range(n):
            start, length = _span(block, places[k])
            a, b, c = _key(data, start, length)
            scratch[0, k], scratch[1, k], scratch[2, k] = a, b, c
            homes[k] = mix(a, b, c) & mask
            prefetch(slots, homes[k])
            n_bytes += length + 1
        fits = has_room(slots, keys, size + n) and offsets[size] + n_bytes <= len(store)
        if add and not fits:
            return first, size, n, n_bytes
        for k in range(n):
            prefetch(keys, slots[homes[k]])
            prefetch(keys, slots[homes[k]] + 1)  # a row may span cache lines

        for k in range(n):
            a, b, c, slot = scratch[0, k], scratch[1, k], scratch[2, k], homes[k]
            start, length = _span(block, places[k])
            while slots[slot]:
                row = index(slots[slot])
                same = keys[row, 0] ^ a | keys[row, 1] ^ b | keys[row, 2] ^ c == 0
                if same and length > _WHOLE:
                    same = _is_stored(data, start, length, store, offsets, wide(row) - 1)
                if same:
                    break
                slot = (slot + uint64(1)) & mask
            if add and not slots[slot]:
                at = offsets[size]
                for i in range(length):
                    store[index(at + i)] = data[index(start + i)]
                shortcut = _shortcut_row(shortcuts, a)
                if length <= 8 and not shortcuts[shortcut, 0]:
                    shortcuts[shortcut, 0], shortcuts[shortcut, 1] = a, size
                size += 1
                slots[slot], offsets[size] = size, at + length + 1
                keys[size, 0], keys[size, 1], keys[size, 2] = a, b, c
            found[places[k]] = slots[slot] - 1
    return len(spans), size, 0, 0


@helper
def _try_shortcuts(
    data: Array, spans: Array, shortcuts: Array, places: Array, numbers: Array
) -> int:
    """Find the numbers that ``shortcuts`` has. Count the other strings, and list them."""
    for t in range(len(spans)):
        start, length = _span(spans, index(t))
        places[t] = eight_at(data, start) & _SHORTCUT_MASKS[index(min(length, 9))]
        prefetch(shortcuts, _shortcut_row(shortcuts, places[t]))
    n = 0
    for t in range(len(spans)):
        short = places[t]
        row = _shortcut_row(shortcuts, short)
        numbers[t], places[index(n)] = shortcuts[row, 1], t
        n += shortcuts[row, 0] != short
    return n


@helper
def _shortcut_row(shortcuts: Array, short: Any) -> Any:
    return rough_hash(short) & uint64(len(shortcuts) - 1)


@helper
def _span(spans: Array, t: Any) -> tuple[Any, Any]:
    """Return a string's start and length."""
    return wide(spans[t, 0]), wide(spans[t, 1]) - wide(spans[t, 0])


@helper
def _key(data: Array, start: Any, length: Any) -> tuple[Any, Any, Any]:
    kept = index(min(length, _WHOLE + 1))
    a = eight_at(data, start) & _MASKS[kept, 0]
    b = eight_at(data, start + 8) & _MASKS[kept, 1]
    c = eight_at(data, start + 16) & _MASKS[kept, 2] | kept << _LENGTH_SHIFT
    if length > _WHOLE:
        for i in range(start + 16, start + length - 8, 8):
            c = mix(eight_at(data, i), c)
        c = mix(eight_at(data, start + length - 8), c) | _LONG
    return a, b, c


@helper
def _is_stored(
    data: Array, start: Any, length: Any, store: Array, offsets: Array, number: Any
) -> Any:
    at = offsets[number]
    same = offsets[number + 1] - at - 1 == length
    for i in range(length if same else 0):
        same &= store[index(at + i)] == data[index(start + i)]
    return same


@kernel
def gather_strings(
    store: Bytes, offsets: Longs, numbers: Longs, before: int, after: int, joined: BytesOut
) -> None:
    """Join some stored strings over zeros. ``before`` and ``after`` are bytes, or 0."""
    n = 0
    for k in range(len(numbers)):
        joined[index(n)] = before
        n += before > 0
        for i in range(offsets[numbers[k]], offsets[numbers[k] + 1] - 1):
            joined[index(n)] = store[index(i)]
            n += 1
        joined[index(n)] = after
        n += 1 + (after > 0)
