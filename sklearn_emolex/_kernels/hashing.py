"""Hash tables that number strings, and pairs.

A table's ``keys`` has a row for each item, in the order of their numbers and after a
first row that matches nothing. Its ``slots`` are probed in line, and hold rows of
``keys``, or 0. So the frequent words, which come first, lie close together in memory.

A look-up first tries one slot for every item, with no branch, and then settles the few
that are left.
"""

from typing import Any

import numpy as np
from numpy import uint64

from sklearn_emolex._kernels.jit import (
    Bytes,
    BytesOut,
    IntRows,
    Ints,
    IntsOut,
    Keys,
    KeysOut,
    Longs,
    LongsOut,
    helper,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import (
    BREAKS,
    DROPPED,
    LAST,
    pair_key,
    word_node,
    word_of,
)
from sklearn_emolex._kernels.memory import AHEAD, ahead, eight_at, prefetch
from sklearn_emolex._types import Array

# A string's key is its first bytes and then its length. That is all of a short string;
# a longer one has a hash in place of its later bytes, and is then compared in full.
STRING_KEY_WIDTH, PAIR_KEY_WIDTH = 3, 1
NO_KEY = uint64(np.iinfo(uint64).max)
_SHORT = 8 * STRING_KEY_WIDTH - 1
_UNSETTLED = -2
_LENGTH_SHIFT, _HALF = uint64(56), uint64(32)
_LONG = uint64(_SHORT + 1) << _LENGTH_SHIFT
# For each length, the bytes of a key that a string fills.
_FILLED = np.minimum(np.arange(_SHORT + 2), _SHORT)[:, None] > np.arange(_SHORT + 1)
_MASKS = np.where(_FILLED, 255, 0).astype(np.uint8).view("<u8")
_ODD = uint64(0xD6E8FEB86659FD93), uint64(0x9E3779B97F4A7C15)


@helper
def _hash(a: Any, b: Any, c: Any, seed: int) -> Any:
    mixed = (a ^ b * _ODD[0] ^ c * _ODD[1]) * uint64(seed)
    return (mixed ^ mixed >> _HALF) * uint64(seed) >> _HALF


@helper
def _read_slots(slots: Array, numbers: Array) -> None:
    """Replace slots by their rows."""
    for t in range(len(numbers)):
        prefetch(slots, ahead(numbers, t))
        numbers[t] = slots[index(numbers[t])]


@helper
def _number_or_unsettled(row: Any, unsettled: Any) -> Any:
    number = wide(row) - 1
    return number + unsettled * (_UNSETTLED - number)


@helper
def _list_unsettled(numbers: Array, pending: Array) -> int:
    n = 0
    for t in range(len(numbers)):
        pending[index(n)] = t
        n += numbers[t] == _UNSETTLED
    return n


@kernel
def try_strings(
    data: Bytes,
    spans: IntRows,
    slots: Ints,
    keys: Keys,
    seed: int,
    add: bool,
    wanted: KeysOut,
    numbers: IntsOut,
    pending: IntsOut,
) -> tuple[int, int]:
    """Try each string's first slot. Return how many are ``pending``, and their bytes.

    ``wanted`` gets a column with each one's key.
    """
    a, b, c = wanted[0], wanted[1], wanted[2]
    for t in range(len(spans)):
        start, length = wide(spans[t, 0]), wide(spans[t, 1] - spans[t, 0])
        kept = index(length if length <= _SHORT else _SHORT + 1)
        a[t] = eight_at(data, start) & _MASKS[kept, 0]
        b[t] = eight_at(data, start + 8) & _MASKS[kept, 1]
        c[t] = eight_at(data, start + 16) & _MASKS[kept, 2] | kept << _LENGTH_SHIFT
    mask = uint64(len(slots) - 1)
    for t in range(len(spans)):
        numbers[t] = _hash(a[t], b[t], c[t], seed) & mask
    _read_slots(slots, numbers)
    for t in range(len(spans)):
        prefetch(keys, ahead(numbers, t))
        row = index(numbers[t])
        differs = (keys[row, 0] ^ a[t] | keys[row, 1] ^ b[t] | keys[row, 2] ^ c[t]) != 0
        unsettled = differs & (add | (row != 0)) | (c[t] >= _LONG)
        numbers[t] = _number_or_unsettled(row, unsettled)
    n, n_bytes = _list_unsettled(numbers, pending), 0
    for k in range(n):
        n_bytes += wide(spans[pending[k], 1] - spans[pending[k], 0])
    return n, n_bytes


@kernel
def settle_strings(
    data: Bytes,
    spans: IntRows,
    wanted: Keys,
    pending: Ints,
    slots: IntsOut,
    keys: KeysOut,
    seed: int,
    store: BytesOut,
    offsets: LongsOut,
    size: int,
    add: bool,
    numbers: IntsOut,
) -> int:
    """Give the pending strings their numbers, or -1. Return the table's new size."""
    mask = uint64(len(slots) - 1)
    for k in range(len(pending)):
        t = index(ahead(pending, k))
        prefetch(slots, _hash(wanted[0, t], wanted[1, t], wanted[2, t], seed) & mask)
        t = index(pending[k])
        start, length = wide(spans[t, 0]), wide(spans[t, 1] - spans[t, 0])
        a, b, c = wanted[0, t], wanted[1, t], wanted[2, t]
        if length > _SHORT:
            c = _hash_of_rest(data, start, length, seed) | _LONG
        slot = _hash(a, b, c, seed) & mask
        while slots[slot]:
            row = index(slots[slot])
            same = keys[row, 0] == a and keys[row, 1] == b and keys[row, 2] == c
            if same and length > _SHORT:
                at = offsets[slots[slot] - 1]
                same = offsets[row] - at - 1 == length
                for i in range(length if same else 0):
                    same &= store[index(at + i)] == data[index(start + i)]
            if same:
                break
            slot = (slot + uint64(1)) & mask
        if add and not slots[slot]:
            at = offsets[size]
            for i in range(length):
                store[index(at + i)] = data[index(start + i)]
            size += 1
            slots[slot], offsets[size] = size, at + length + 1
            keys[size, 0], keys[size, 1], keys[size, 2] = a, b, c
        numbers[t] = slots[slot] - 1
    return size


@helper
def _hash_of_rest(data: Array, start: Any, length: Any, seed: int) -> Any:
    """Hash a long string from its seventeenth byte on."""
    mixed = eight_at(data, start + 16) & _MASKS[_SHORT, 2] | uint64(_SHORT) << _LENGTH_SHIFT
    for i in range(start + 16, start + length - 8, 8):
        mixed = _hash(eight_at(data, i), mixed, mixed, seed)
    return _hash(eight_at(data, start + length - 8), mixed, mixed, seed)


@kernel
def gather_strings(store: Bytes, offsets: Longs, numbers: Longs, joined: BytesOut) -> None:
    """Join the stored strings that have these numbers."""
    n = 0
    for k in range(len(numbers)):
        for i in range(offsets[numbers[k]], offsets[numbers[k] + 1]):
            joined[index(n)] = store[index(i)]
            n += 1


@helper
def _hash_of_row(keys: Array, row: Any, seed: int) -> Any:
    if keys.shape[1] == STRING_KEY_WIDTH:
        return _hash(keys[row, 0], keys[row, 1], keys[row, 2], seed)
    return _hash(keys[row, 0], uint64(0), uint64(0), seed)


@kernel
def fill_slots(keys: Keys, size: int, seed: int, slots: IntsOut) -> None:
    """Give every key a slot in an empty table."""
    mask = uint64(len(slots) - 1)
    for row in range(1, size + 1):
        prefetch(
            slots,
            _hash_of_row(keys, row + AHEAD if row + AHEAD <= size else row, seed) & mask,
        )
        slot = _hash_of_row(keys, row, seed) & mask
        while slots[slot]:
            slot = (slot + uint64(1)) & mask
        slots[slot] = row


@helper
def pair_slot(slots: Array, keys: Array, seed: int, key: Any) -> Any:
    """Return the slot that holds a pair, or the empty one that would."""
    mask = uint64(len(slots) - 1)
    slot = _hash(key, uint64(0), uint64(0), seed) & mask
    while slots[slot] and keys[index(slots[slot]), 0] != key:
        slot = (slot + uint64(1)) & mask
    return slot


@kernel
def try_neighbours(
    codes: Longs,
    slots: Ints,
    keys: Keys,
    seed: int,
    add: bool,
    scratch: KeysOut,
    numbers: IntsOut,
    pending: IntsOut,
) -> int:
    """Try the first slot of each token paired with the next.

    Return how many are ``pending``; the first row of ``scratch`` gets the keys.
    """
    mask, wanted, found = uint64(len(slots) - 1), scratch[0], scratch[1]
    for t in range(len(codes) - 1):
        first, second = codes[t], codes[t + 1]
        apart = (first | second) & (DROPPED | BREAKS) | first & LAST
        key = pair_key(word_node(word_of(first)), word_of(second))
        wanted[t] = NO_KEY if apart else key
    wanted[len(codes) - 1] = NO_KEY
    for t in range(len(codes)):
        numbers[t] = _hash(wanted[t], uint64(0), uint64(0), seed) & mask
    _read_slots(slots, numbers)
    for t in range(len(codes)):
        prefetch(keys, ahead(numbers, t))
        found[t] = keys[index(numbers[t]), 0]
    for t in range(len(codes)):
        row = numbers[t] if wanted[t] != NO_KEY else 0
        unsettled = (wanted[t] != NO_KEY) & (found[t] != wanted[t]) & (add | (row != 0))
        numbers[t] = _number_or_unsettled(row, unsettled)
    return _list_unsettled(numbers, pending)


@kernel
def settle_pairs(
    wanted: Keys,
    pending: Ints,
    slots: IntsOut,
    keys: KeysOut,
    seed: int,
    size: int,
    add: bool,
    numbers: IntsOut,
) -> int:
    """Give the pending pairs their numbers, or -1. Return the table's new size."""
    for k in range(len(pending)):
        t = index(pending[k])
        slot = pair_slot(slots, keys, seed, wanted[0, t])
        if add and not slots[slot]:
            size += 1
            slots[slot], keys[size, 0] = size, wanted[0, t]
        numbers[t] = slots[slot] - 1
    return size
