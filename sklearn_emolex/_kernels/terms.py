"""From tokens to the columns of their words and phrases.

``columns`` maps a term's key to its column plus 1, or to 0, and ``keys`` maps back.
The keys of no term map to -1, so that they never get a column.
"""

from typing import Any

import numpy as np

from sklearn_emolex._kernels.jit import (
    Bytes,
    FloatsOut,
    IntRows,
    IntRowsOut,
    Ints,
    IntsOut,
    Keys,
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
    NEGATED,
    NEGATOR,
    PUNCTUATION,
    pair_key,
    phrase_node,
    term_key,
    word_node,
    word_of,
)
from sklearn_emolex._kernels.memory import AHEAD, BLOCK, prefetch
from sklearn_emolex._kernels.pairs import pair_slot
from sklearn_emolex._types import Array

SCRATCH_SHAPE = 2, BLOCK + AHEAD  # what lies past a block is only ever prefetched
# A row for a phrase of three words or more has its first and last token, and its column.
_FIRST, _LAST, _COLUMN = range(3)
# The last row starts after every token, so that no loop needs to count the rows.
NO_PHRASES = np.full((1, 3), np.iinfo(np.int32).max, np.int32)


@helper
def _word_key(code: Any) -> Any:
    return term_key(word_node(word_of(code)), code & NEGATED > 0)


@helper
def _phrase_key(phrase: Any, roles: Any) -> Any:
    # A phrase that holds its negator says so itself.
    return term_key(phrase_node(phrase), roles & (NEGATED | NEGATOR) == NEGATED)


@kernel
def list_terms(
    codes: Longs,
    pairs: Ints,
    phrases: IntRows,
    add_words: bool,
    add_pairs: bool,
    columns: IntsOut,
    keys: LongsOut,
    size: int,
    scratch: IntRowsOut,
    entries: IntsOut,
    lasts: IntsOut,
    starts: IntsOut,
    bounds: LongsOut,
) -> int:
    """List the columns of words, pairs and longer ``phrases``. Return the new ``size``.

    ``pairs`` has the number of each token paired with the next, or is empty, and
    ``phrases`` comes from ``find_phrases``. ``lasts`` gets each entry's last token, and
    ``starts`` each token's first entry. The documents' ``bounds`` turn from tokens to
    entries.
    """
    of_words, of_pairs = scratch[0], scratch[1]
    first = n = row = 0
    while first < len(codes):
        left, right, own = codes[first:], codes[first + 1 :], pairs[first:]
        # A block ends where a longer phrase starts, which keeps those out of its loops.
        n_tokens = min(BLOCK, len(left), wide(phrases[row, _FIRST]) + 1 - first)
        for k in range(n_tokens):
            of_words[k] = 0 if left[k] & DROPPED else _word_key(left[k])
        of_pairs[n_tokens - 1], paired = 0, False
        for k in range(min(n_tokens, len(own) - 1)):
            of_pairs[k] = _phrase_key(own[k], left[k] | right[k])
            paired |= own[k] >= 0
        size = _to_columns(of_words, n_tokens, add_words, columns, keys, size)
        size = _to_columns(of_pairs, n_tokens * paired, add_pairs, columns, keys, size)

        for k in range(n_tokens):
            t, word = first + k, of_words[k]
            starts[index(t)], entries[index(n)], lasts[index(n)] = n, word, t
            n += word >= 0
            if paired:
                pair = of_pairs[k]
                entries[index(n)], lasts[index(n)] = pair, t + 1
                n += pair >= 0
        first += n_tokens
        while phrases[row, _FIRST] < first:
            entries[n], lasts[n] = phrases[row, _COLUMN], phrases[row, _LAST]
            n, row = n + 1, row + 1
    starts[len(codes)] = n
    for d in range(len(bounds)):
        bounds[d] = starts[index(bounds[d])]
    return size


@helper
def _to_columns(
    wanted: Array, n: int, add: bool, columns: Array, keys: Array, size: int
) -> int:
    """Replace the first ``n`` keys by their columns; below 0 is none. Return ``size``."""
    for k in range(n):
        prefetch(columns, wanted[index(k + AHEAD)])
        key = index(wanted[k])
        if add and not columns[key]:
            keys[size] = key
            size += 1
            columns[key] = size
        wanted[k] = columns[key] - 1
    return size


@kernel
def find_phrases(
    codes: Longs,
    pairs: Ints,
    continues: Bytes,
    slots: Ints,
    keys: Keys,
    columns: Ints,
    phrases: IntRowsOut,
) -> None:
    """Give ``phrases`` a row for each term of three words or more, then one of no phrase.

    ``continues`` tells, from its second item on, which phrases start a longer one.
    """
    n = 0
    for t in range(len(pairs)):
        if not continues[index(pairs[t] + 1)]:
            continue
        phrase, roles, last = wide(pairs[t]), codes[t] | codes[t + 1], t + 2
        while not (codes[last - 1] & LAST or codes[last] & (DROPPED | BREAKS)):
            key = pair_key(phrase_node(phrase), word_of(codes[last]))
            phrase = wide(slots[pair_slot(slots, keys, key)]) - 1
            if phrase < 0:
                break
            roles |= codes[last]
            column = columns[_phrase_key(phrase, roles)] - 1
            phrases[n, _FIRST], phrases[n, _LAST], phrases[n, _COLUMN] = t, last, column
            n += column >= 0
            last += 1
    phrases[n, _FIRST] = NO_PHRASES[0, _FIRST]


@kernel
def cover(
    codes: Longs,
    bounds: Longs,
    starts: Ints,
    lasts: Ints,
    counted: Bytes,
    shares: FloatsOut,
) -> None:
    """Find the share of each document's words that lie within a ``counted`` entry."""
    covered_to = -1
    for d in range(len(shares)):
        words = hits = 0
        for t in range(bounds[d], bounds[d + 1]):
            for p in range(starts[t], starts[t + 1]):
                covered_to = max(covered_to, lasts[p] if counted[p] else -1)
            word = not codes[t] & DROPPED and codes[t] & PUNCTUATION != PUNCTUATION
            words += word
            hits += word and t <= covered_to
        shares[d] = hits / words if words else 0.0
