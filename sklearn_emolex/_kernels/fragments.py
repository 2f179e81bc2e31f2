"""From words to their fragments, which are character n-grams.

Most fragments of an unseen word have no weight. A *sieve* has a bit set for each one that
has, and for a few others. Looking up only what passes takes a tenth off a prediction.
"""

from typing import Any

import numpy as np
from numpy import uint64

from sklearn_emolex._kernels.hashing import rough_hash
from sklearn_emolex._kernels.jit import (
    Bytes,
    IntRowsOut,
    IntsOut,
    LongsOut,
    helper,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import FIRST_BYTES, starts_character
from sklearn_emolex._kernels.memory import eight_at
from sklearn_emolex._types import Array

NO_SIEVE = np.full(1, 0xFF, np.uint8)
_BITS_PER_FRAGMENT = 16  # at least; more hold back more, and fill the cache


@helper
def _bit(eight: Any, length: Any, sieve: Array) -> Any:
    return rough_hash(eight + length) & uint64(8 * len(sieve) - 1)


def make_sieve(first_bytes: Array, lengths: Array) -> Array:
    """Return the sieve of fragments, given their first eight bytes and their lengths."""
    sieve = np.zeros(1 << (len(lengths) * _BITS_PER_FRAGMENT // 8).bit_length(), np.uint8)
    bits = np.zeros(8 * len(sieve), bool)
    bits[_bit(first_bytes, lengths.astype(uint64), sieve)] = True
    return np.packbits(bits, bitorder="little")


@kernel
def scan_fragments(
    data: Bytes,
    shortest: int,
    longest: int,
    beginnings: bool,
    sieve: Bytes,
    starts: IntsOut,
    spans: IntRowsOut,
    bounds: LongsOut,
    totals: LongsOut,
) -> None:
    """Find the fragments of NUL-ended words that pass, as ``scan`` finds tokens.

    They come from short to long, and may be only its ``beginnings``. ``totals`` gets each
    word's number of fragments, passed or not. ``starts`` is scratch space.
    """
    assert spans.shape[1] == 2
    # Finding the characters of all the words in one pass spares a branch for each byte.
    n_characters = 0
    for i in range(len(data)):
        starts[index(n_characters)] = i
        n_characters += starts_character(data[i])
    first = n = 0
    for word in range(len(totals)):
        stop, total = first, 0
        while data[index(starts[index(stop)])]:
            stop += 1
        for size in range(shortest, min(longest, stop - first) + 1):
            for k in range(first, first + 1 if beginnings else stop - size + 1):
                start, end = wide(starts[index(k)]), wide(starts[index(k + size)])
                eight = eight_at(data, start) & FIRST_BYTES[index(min(end - start, 8))]
                bit = _bit(eight, uint64(end - start), sieve)
                spans[index(n), 0], spans[index(n), 1] = start, end
                n += wide(sieve[bit >> uint64(3)]) >> wide(bit & uint64(7)) & 1
                total += 1
        bounds[word + 1], totals[word], first = n, total, stop + 1
