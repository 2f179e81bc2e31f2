"""The hash table that numbers pairs: a word or a phrase, and the word that follows it."""

from typing import Any

from numpy import uint64

from sklearn_emolex._kernels.hashing import NO_KEY, PAIR_KEY_WIDTH, has_room, mix
from sklearn_emolex._kernels.jit import (
    IntsOut,
    Keys,
    KeysOut,
    Longs,
    helper,
    index,
    kernel,
)
from sklearn_emolex._kernels.layout import (
    BREAKS,
    DROPPED,
    LAST,
    pair_key,
    word_node,
    word_of,
)
from sklearn_emolex._kernels.memory import AHEAD, BLOCK, prefetch
from sklearn_emolex._types import Array

SCRATCH_SHAPE = 4, BLOCK + AHEAD  # what lies past a block is only ever prefetched


@helper
def pair_slot(slots: Array, keys: Array, key: Any) -> Any:
    """Return the slot that holds a pair, or the empty one that would."""
    mask = uint64(len(slots) - 1)
    slot = mix(key) & mask
    while slots[slot] and keys[index(slots[slot]), 0] != key:
        slot = (slot + uint64(1)) & mask
    return slot


@helper
def _number(key: Any, add: bool, slots: Array, keys: Array, size: int) -> tuple[Any, int]:
    """Return a pair's number or -1, and the table's new size."""
    slot = pair_slot(slots, keys, key)
    if add and not slots[slot]:
        size += 1
        slots[slot], keys[size, 0] = size, key
    return slots[slot] - 1, size


@kernel
def number_pairs(
    wanted: Keys, add: bool, slots: IntsOut, keys: KeysOut, size: int, numbers: IntsOut
) -> int:
    """Give pairs their numbers, or -1. Return the table's new size."""
    for t in range(len(wanted)):
        numbers[t], size = _number(wanted[t, 0], add, slots, keys, size)
    return size


@kernel
def number_neighbours(
    codes: Longs,
    needed: int,
    done: int,
    add: bool,
    slots: IntsOut,
    keys: KeysOut,
    size: int,
    scratch: KeysOut,
    numbers: IntsOut,
) -> tuple[int, int]:
    """Give each token paired with the next a number, or -1, until the table is full.

    Start at ``done``, and pair only tokens that have the roles ``needed``. Return how many
    are done, and the table's new size.
    """
    assert keys.shape[1] == PAIR_KEY_WIDTH
    mask = uint64(len(slots) - 1)
    wanted, homes, found, pending = scratch[0], scratch[1], scratch[2], scratch[3]
    numbers[len(codes) - 1] = -1
    for first in range(done, len(codes) - 1, BLOCK):
        left, right = codes[first:], codes[first + 1 :]
        n, n_pairs = min(BLOCK, len(right)), 0
        rows = numbers[first : first + n]
        for t in range(n):
            apart = (left[t] | right[t]) & (DROPPED | BREAKS) | left[t] & LAST
            apart |= ~(left[t] & right[t]) & needed
            key = pair_key(word_node(word_of(left[t])), word_of(right[t]))
            wanted[t], rows[t] = NO_KEY if apart else key, -1
            n_pairs += apart == 0
        if not n_pairs:
            continue
        if add and not has_room(slots, keys, size + n_pairs):
            return first, size

        # Nearly every pair is settled by its first slot, which we try with no branch.
        for t in range(n):
            homes[t] = mix(wanted[t]) & mask
        for t in range(n):
            prefetch(slots, homes[t + AHEAD])
            rows[t] = slots[homes[t]]
            prefetch(keys, rows[t])
        for t in range(n):
            found[t] = keys[index(rows[t]), 0]
        for t in range(n):
            is_pair = wanted[t] != NO_KEY
            pending[t] = is_pair & (found[t] != wanted[t]) & (add | (rows[t] != 0))
            rows[t] = rows[t] * is_pair - 1

        n_pending = 0
        for t in range(n):
            is_pending, pending[index(n_pending)] = pending[t], t
            n_pending += is_pending != 0
        for t in pending[:n_pending]:
            rows[t], size = _number(wanted[t], add, slots, keys, size)
    return len(codes), size
