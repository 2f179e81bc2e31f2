"""Growing hash tables that number strings and pairs for the compiled loops.

Many strings travel as one *pack*: a single string in which each ends with NUL. That
keeps Python's work per batch, not per word.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sklearn_emolex._kernels import hashing, layout, pairs
from sklearn_emolex._kernels import strings as string_loops
from sklearn_emolex._kernels.memory import BLOCK
from sklearn_emolex._types import Array

PADDING = bytes(layout.PADDING)
GROWTH = 3  # of a full array; less copies it more often, and more takes memory
_MAX_SHORTCUTS = 1 << 15  # more serve more words, and no longer fit in the cache


def pack(items: Sequence[str]) -> str:
    """Join strings, each ended by NUL."""
    return "\0".join([*items, ""])


def unpack(packed: str) -> list[str]:
    """Undo :func:`pack`."""
    items = packed.split("\0")
    items.pop()
    return items


def encode(packed: str) -> Array:
    """Return a pack as padded UTF-8."""
    return np.frombuffer(packed.encode("utf-8", "surrogatepass") + PADDING, np.uint8)


def split(data: Array) -> Array:
    """Return where each string of an encoded pack starts and ends."""
    ends = (data[: -layout.PADDING] == 0).nonzero()[0]
    spans = np.zeros((len(ends), 2), np.int32)
    spans[1:, 0], spans[:, 1] = ends[:-1] + 1, ends
    return spans


def strings(data: Array, spans: Array) -> list[str]:
    """Return the strings at some spans of bytes."""
    text, places = data.tobytes(), zip(*spans.T.tolist(), strict=True)
    return [text[start:end].decode("utf-8", "surrogatepass") for start, end in places]


def grown(array: Array, size: int) -> Array:
    """Return ``array`` with at least ``size`` rows; new ones are zero."""
    if size <= len(array):
        return array
    # Rows cost no memory until they are written, but each copy costs time.
    larger = np.zeros((max(size, GROWTH * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def scramble(numbers: Array) -> Array:
    """Map whole numbers to 64-bit hashes, the same on every machine (SplitMix64)."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


class _Table:
    def __init__(self, key_width: int) -> None:
        self.slots = np.zeros(8, np.int32)
        self.keys = np.full((1, key_width), hashing.NO_KEY, np.uint64)
        self.size = 0

    def _reserve(self, more: int) -> None:
        self.keys = grown(self.keys, self.size + more + 1)
        needed = hashing.SLOTS_PER_KEY * (self.size + more)
        if needed > len(self.slots):
            self.slots = np.zeros(1 << int(needed).bit_length(), np.int32)
            hashing.fill_slots(self.keys, self.size, self.slots)


class StringTable(_Table):
    """Numbers strings in the order in which they were first added."""

    def __init__(self) -> None:
        super().__init__(hashing.STRING_KEY_WIDTH)
        self.store = np.zeros(0, np.uint8)
        self.offsets = np.zeros(1, np.int64)
        self._shortcuts = string_loops.no_shortcuts(1)

    def __getstate__(self) -> dict[str, Any]:
        # The table works without shortcuts, which would be most of a small pickle.
        return {**self.__dict__, "_shortcuts": string_loops.no_shortcuts(1)}

    def number_spans(self, data: Array, spans: Array, *, add: bool = True) -> Array:
        """Return the number of each span of bytes, or -1 for one that is absent."""
        numbers, done = np.empty(len(spans), np.int32), 0
        scratch = np.empty(string_loops.SCRATCH_SHAPE, np.uint64)
        while done < len(spans):
            table = self._shortcuts, self.slots, self.keys, self.store, self.offsets
            done, self.size, more, n_bytes = string_loops.number_strings(
                data, spans, done, add, *table, self.size, scratch, numbers
            )
            if more:
                self._reserve_strings(more, n_bytes)
        return numbers

    def number(self, packed: str, *, add: bool = True) -> Array:
        """Return the number of each string in a pack, or -1 for one that is absent."""
        data = encode(packed)
        spans = split(data)
        if add and not self.size:
            self._reserve_strings(len(spans), len(data))
        return self.number_spans(data, spans, add=add)

    def _reserve_strings(self, more: int, n_bytes: int) -> None:
        self._reserve(more)
        self.offsets = grown(self.offsets, len(self.keys))
        self.store = grown(self.store, self.offsets.item(self.size) + n_bytes)
        if not self.size:
            self._shortcuts = string_loops.no_shortcuts(_MAX_SHORTCUTS)

    def packed(self) -> str:
        """Return all the strings."""
        return self.stored(0).decode("utf-8", "surrogatepass")

    def encoded(self, start: int = 0) -> Array:
        """Return the strings from number ``start`` on, as an encoded pack."""
        return np.frombuffer(self.stored(start) + PADDING, np.uint8)

    def stored(self, start: int) -> bytes:
        """Return the strings from number ``start`` on, as UTF-8."""
        return self.store[self.offsets.item(start) : self.offsets.item(self.size)].tobytes()

    def lengths(self, numbers: Array) -> Array:
        """Return the number of bytes in some strings."""
        return np.asarray(self.offsets[1:][numbers] - self.offsets[numbers] - 1)

    def first_bytes(self) -> Array:
        """Return the first eight bytes of each string, as one number."""
        return self.keys[1 : self.size + 1, 0]

    def take(self, numbers: Array) -> str:
        """Return the strings with these numbers."""
        return str(self.gather(numbers)[: -len(PADDING)].data, "utf-8", "surrogatepass")

    def gather(self, numbers: Array, around: bytes = b"") -> Array:
        """Return some strings as an encoded pack, each between the two bytes ``around``."""
        numbers, (before, after) = numbers.astype(np.int64), around or (0, 0)
        size = np.add.reduce(self.lengths(numbers)) + len(numbers) * (len(around) + 1)
        data = np.zeros(size + len(PADDING), np.uint8)
        string_loops.gather_strings(self.store, self.offsets, numbers, before, after, data)
        return data

    def hashes(self) -> Array:
        """Return a hash of each string, which does not depend on the table."""
        a, b, c = self.keys[1 : self.size + 1].T
        return scramble(a ^ scramble(b ^ scramble(c)))

    def sorted_numbers(self) -> Array:
        """Return the numbers in the order of their strings."""
        # Sixteen bytes settle nearly all of the order, far quicker than Python would.
        first, second = self.keys[1 : self.size + 1, :2].byteswap().T
        order = np.argsort(first)
        tied = _in_runs(first[order])
        order[tied] = order[tied][np.lexsort((second[order[tied]], first[order[tied]]))]
        tied = _in_runs(first[order], second[order])
        rest = unpack(self.take(order[tied]))
        order[tied] = order[tied][sorted(range(len(rest)), key=rest.__getitem__)]
        return order


def _in_runs(*columns: Array) -> Array:
    """Return the places at which a neighbour is equal in all ``columns``."""
    same = np.logical_and.reduce([column[1:] == column[:-1] for column in columns])
    return np.flatnonzero(np.append(same, False) | np.append(False, same))


class PhraseTable(_Table):
    """Numbers phrases, each a node (a word or a shorter phrase) and one more word."""

    def __init__(self) -> None:
        super().__init__(hashing.PAIR_KEY_WIDTH)

    def extend(self, nodes: Array, words: Array, *, add: bool = True) -> Array:
        """Return the node of each node followed by its word, or -1 if it is absent."""
        wanted = layout.pair_key(nodes, words).reshape(-1, 1)
        numbers = np.empty(len(nodes), np.int32)
        if add:
            self._reserve(len(nodes))
        self.size = pairs.number_pairs(
            wanted, add, self.slots, self.keys, self.size, numbers
        )
        return np.asarray(layout.phrase_node(numbers))

    def number_neighbours(self, codes: Array, roles: int, *, add: bool) -> Array:
        """Return the number of each token paired with the next, if both have ``roles``."""
        numbers, done = np.empty(len(codes), np.int32), 0
        scratch = np.empty(pairs.SCRATCH_SHAPE, np.uint64)
        while done < len(codes):
            done, self.size = pairs.number_neighbours(
                codes, roles, done, add, self.slots, self.keys, self.size, scratch, numbers
            )
            if done < len(codes):
                self._reserve(BLOCK)
        return numbers

    def add(self, words: Array, bounds: Array) -> Array:
        """Return the node of each run of words between ``bounds``; none is empty."""
        starts, lengths = bounds[:-1], np.diff(bounds)
        nodes = np.array(layout.word_node(words[starts]))
        longer, length = np.flatnonzero(lengths > 1), 1
        while len(longer):
            nodes[longer] = self.extend(nodes[longer], words[starts[longer] + length])
            length += 1
            longer = longer[lengths[longer] > length]
        return nodes

    def pairs(self) -> tuple[Array, Array]:
        """Return each phrase's two words, in a table of two-word phrases."""
        return layout.words_of_pairs(self.keys[1 : self.size + 1, 0])

    def continued(self) -> Array:
        """Return the phrases with which a longer one starts."""
        keys = layout.term_key(layout.node_of_pair(self.keys[1 : self.size + 1, 0]), False)
        return layout.number_of(keys[layout.is_phrase(keys)])
