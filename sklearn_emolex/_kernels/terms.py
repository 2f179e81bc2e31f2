"""From tokens to the columns of their words and phrases.

``columns`` maps a term's key to its column plus 1, or to 0, and ``keys`` maps back.
The keys of no term map to -1, so that they never get a column.
"""

from typing import Any

from sklearn_emolex._kernels.jit import (
    Bytes,
    FloatsOut,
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
from sklearn_emolex._kernels.memory import BLOCK, ahead, prefetch
from sklearn_emolex._kernels.pairs import pair_slot
from sklearn_emolex._types import Array

SCRATCH_SHAPE = 2, BLOCK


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
    add_words: bool,
    add_pairs: bool,
    columns: IntsOut,
    keys: LongsOut,
    size: int,
    longest: int,
    continues: Bytes,
    slots: Ints,
    phrases: Keys,
    scratch: IntRowsOut,
    entries: IntsOut,
    lasts: IntsOut,
    starts: IntsOut,
    bounds: LongsOut,
) -> int:
    """List the columns of words, and of phrases of up to ``longest`` words.

    ``pairs`` has the number of each token paired with the next, or is empty. ``continues``
    tells, from its second item on, which pairs start a longer phrase. ``lasts`` gets each
    entry's last token, and ``starts`` each token's first entry. The documents' ``bounds``
    turn from tokens to entries. Return the new number of columns.
    """
    n, of_words, of_pairs = 0, scratch[0], scratch[1]
    for first in range(0, len(codes), BLOCK):
        left, right, own = codes[first:], codes[first + 1 :], pairs[first:]
        n_tokens, paired = min(BLOCK, len(left)), False
        for k in range(n_tokens):
            of_words[k] = 0 if left[k] & DROPPED else _word_key(left[k])
        of_pairs[n_tokens - 1] = 0
        for k in range(min(BLOCK, len(own) - 1)):
            of_pairs[k] = _phrase_key(own[k], left[k] | right[k])
            paired |= own[k] >= 0
        size = _look_up(of_words, n_tokens, add_words, columns, keys, size)
        size = _look_up(of_pairs, n_tokens * paired, add_pairs, columns, keys, size)

        for k in range(n_tokens):
            t, word, pair = first + k, of_words[k], of_pairs[k]
            starts[index(t)], entries[index(n)], lasts[index(n)] = n, word, t
            n += word >= 0
            if not paired:
                continue
            entries[index(n)], lasts[index(n)] = pair, t + 1
            n += pair >= 0
            if longest == 2 or not continues[index(own[k] + 1)]:
                continue
            phrase, roles = wide(own[k]), left[k] | right[k]
            for last in range(t + 2, t + longest):
                if codes[last - 1] & LAST or codes[last] & (DROPPED | BREAKS):
                    break
                key = pair_key(phrase_node(phrase), word_of(codes[last]))
                phrase = wide(slots[pair_slot(slots, phrases, key)]) - 1
                if phrase < 0:
                    break
                roles |= codes[last]
                entries[n], lasts[n] = columns[_phrase_key(phrase, roles)] - 1, last
                n += entries[n] >= 0
    starts[len(codes)] = n
    for d in range(len(bounds)):
        bounds[d] = starts[bounds[d]]
    return size


@helper
def _look_up(
    found: Array, n: int, add: bool, columns: Array, keys: Array, size: int
) -> int:
    """Replace the first ``n`` keys by their columns; below 0 is none."""
    for k in range(n):
        prefetch(columns, ahead(found, k))
        key = index(found[k])
        if add and not columns[key]:
            keys[size] = key
            size += 1
            columns[key] = size
        found[k] = columns[key] - 1
    return size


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
