"""Growing hash tables that number strings and pairs for the compiled loops.

Many strings travel as one *pack*: a single string in which each ends with NUL. That
keeps Python's work per batch, not per word.
"""

from collections.abc import Sequence

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array

_PADDING = bytes(c.PADDING)
_STEP = 1 << 17  # strings at a time, since a table must make room as if all were new


def pack(strings: Sequence[str]) -> str:
    """Join strings, each ended by NUL."""
    return "\0".join([*strings, ""])


def unpack(packed: str) -> list[str]:
    """Undo :func:`pack`."""
    strings = packed.split("\0")
    strings.pop()
    return strings


def encode(packed: str) -> Array:
    """Return a pack as padded UTF-8."""
    data = packed.encode("utf-8", "surrogatepass") + _PADDING
    return np.frombuffer(data, np.uint8)


def scan(data: Array, size: int, classes: Array, faces: Array) -> tuple[Array, Array]:
    """Return the tokens' spans, and their bounds per document.

    Both are empty if ``data`` holds more than ``size`` documents.
    """
    spans = np.empty((len(data), 2), np.int32)
    bounds = np.zeros(size + 1, np.int64)
    if c.scan(data, classes, faces, spans, bounds) > size:
        return spans[:0], bounds[:0]
    return spans[: bounds[size]], bounds


def grown(array: Array, size: int) -> Array:
    """Return ``array`` with at least ``size`` rows; new ones are zero."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def scramble(numbers: Array) -> Array:
    """Map whole numbers to 64-bit hashes, the same on every machine (SplitMix64)."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


class _Table:
    seed = 0x5851F42D4C957F2D

    def __init__(self) -> None:
        self.slots = np.zeros((8, 2), np.uint64)
        self.size = 0

    def reserve(self, more: int) -> None:
        """Make room for ``more`` keys. Half the slots stay empty, for short probes."""
        needed = 2 * (self.size + more)
        if needed > len(self.slots):
            old, self.slots = self.slots, np.zeros((1 << needed.bit_length(), 2), "u8")
            c.rehash(old, self.slots, self.seed)

    def _heads(self) -> Array:
        heads = np.empty(self.size + 1, np.uint64)  # empty slots all land on the first
        heads[self.slots[:, 1].astype(np.uint32)] = self.slots[:, 0]
        return heads[1:]


class StringTable(_Table):
    """Numbers strings in the order in which they were first added."""

    def __init__(self) -> None:
        super().__init__()
        self.store = np.zeros(c.PADDING, np.uint8)
        self.offsets = np.zeros(1, np.int64)

    def number_spans(
        self, data: Array, spans: Array, *, add: bool = True, overlap: int = 1
    ) -> Array:
        """Return the number of each span of bytes, or -1 for one that is absent.

        No byte may lie in more than ``overlap`` spans.
        """
        if add:
            self.offsets = grown(self.offsets, self.size + len(spans) + 1)
            room = len(spans) + overlap * len(data)
            self.store = grown(self.store, self.offsets.item(self.size) + room)
        numbers = np.empty(len(spans), np.int32)
        for start in range(0, len(spans), _STEP):
            some = spans[start : start + _STEP]
            self.reserve(len(some) * add)
            self.size = c.intern(
                data, some, self.slots, self.seed, self.store, self.offsets, self.size,
                add, numbers[start:],
            )  # fmt: skip
        return numbers

    def number(self, packed: str, *, add: bool = True) -> Array:
        """Return the number of each string in a pack, or -1 for one that is absent."""
        data = encode(packed)
        return self.number_spans(data, c.split(data), add=add)

    def packed(self, start: int = 0) -> str:
        """Return the strings from number ``start`` on."""
        stored = self.store[self.offsets[start] : self.offsets[self.size]]
        return stored.tobytes().decode("utf-8", "surrogatepass")

    def take(self, numbers: Array) -> str:
        """Return the strings with these numbers."""
        taken = c.gather(self.store, self.offsets, numbers.astype(np.int64))
        return taken.tobytes().decode("utf-8", "surrogatepass")

    def hashes(self) -> Array:
        """Return a hash of each string, which does not depend on the table."""
        offsets = self.offsets[: self.size + 1]
        places = np.arange(offsets[-1]) - offsets[:-1].repeat(np.diff(offsets))
        parts = scramble(256 * places + self.store[: offsets[-1]])
        return scramble(np.add.reduceat(parts, offsets[:-1]) if self.size else parts)

    def sorted_numbers(self) -> Array:
        """Return the numbers in the order of their strings."""
        # Eight bytes settle nearly all of the order, far quicker than Python would.
        heads = self._heads().byteswap()
        order = np.argsort(heads)
        same = np.diff(heads[order]) == 0
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        rest = unpack(self.take(order[tied]))
        order[tied] = order[tied][sorted(range(len(rest)), key=rest.__getitem__)]
        return order


class PhraseTable(_Table):
    """Numbers phrases, each a node (a word or a shorter phrase) and one more word."""

    def extend(self, nodes: Array, words: Array, *, add: bool = True) -> Array:
        """Return the node of each node followed by its word, or -1 if it is absent."""
        self.reserve(len(nodes) if add else 0)
        numbers = np.empty(len(nodes), np.int32)
        heads = (nodes.astype(np.int64) << 32 | words).view(np.uint64)
        self.size = c.intern_pairs(heads, self.slots, self.seed, self.size, add, numbers)
        return 2 * numbers.astype(np.int64) + 1

    def add(self, words: Array, bounds: Array) -> Array:
        """Return the node of each run of words between ``bounds``; none is empty."""
        starts, lengths = bounds[:-1], np.diff(bounds)
        nodes = 2 * words[starts].astype(np.int64)
        longer, length = np.flatnonzero(lengths > 1), 1
        while len(longer):
            nodes[longer] = self.extend(nodes[longer], words[starts[longer] + length])
            length += 1
            longer = longer[lengths[longer] > length]
        return nodes

    def pairs(self) -> tuple[Array, Array]:
        """Return each phrase's two words, in a table of two-word phrases."""
        heads = self._heads().view(np.int64)
        return heads >> 33, heads & 0xFFFFFFFF
