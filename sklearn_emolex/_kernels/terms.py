"""From tokens to the columns of their words and phrases.

``columns`` maps a term's key to its column plus 1, or to 0, and ``keys`` maps back.
"""

from typing import Any

from sklearn_emolex._kernels.hashing import pair_slot
from sklearn_emolex._kernels.jit import (
    Bytes,
    FloatsOut,
    Ints,
    IntsOut,
    Keys,
    Longs,
    LongsOut,
    helper,
    index,
    kernel,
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


@helper
def _word_key(code: Any) -> Any:
    return term_key(word_node(word_of(code)), code & NEGATED > 0)


@helper
def _phrase_key(phrase: Any, roles: Any) -> Any:
    # A phrase that holds its negator says so itself.
    return term_key(phrase_node(phrase), roles & (NEGATED | NEGATOR) == NEGATED)


@kernel
def add_columns(
    codes: Longs, pairs: Ints, columns: IntsOut, keys: LongsOut, size: int
) -> int:
    """Give each new word a column, and each new one of ``pairs``. Return their number."""
    for t in range(len(codes)):
        key = _word_key(codes[t])
        if (columns[index(key)] == 0) & (codes[t] & DROPPED == 0):
            keys[size] = key
            size += 1
            columns[key] = size
    for t in range(len(pairs)):
        if pairs[t] >= 0:
            key = _phrase_key(pairs[t], codes[t] | codes[t + 1])
            if not columns[key]:
                keys[size] = key
                size += 1
                columns[key] = size
    return size


@kernel
def list_terms(
    codes: Longs,
    pairs: Ints,
    longest: int,
    slots: Ints,
    phrases: Keys,
    seed: int,
    columns: Ints,
    found: IntsOut,
    lasts: IntsOut,
    starts: IntsOut,
) -> None:
    """List the columns of all words and phrases of up to ``longest`` words.

    ``pairs`` has the number of each token paired with the next, or -1. ``lasts`` gets each
    entry's last token, and ``starts`` each token's first entry.
    """
    n = 0
    for t in range(len(codes)):
        code, starts[t] = codes[t], n
        column = columns[index(_word_key(code))]
        found[index(n)], lasts[index(n)] = column - 1, t
        n += (column > 0) & (code & DROPPED == 0)
        if longest == 1:
            continue
        phrase, last, roles = pairs[t], t + 1, code
        while True:
            # With no phrase, any column will do: a branch would be guessed wrongly.
            roles |= codes[index(last if phrase >= 0 else t)]
            column = columns[index(_phrase_key(phrase if phrase >= 0 else 0, roles))]
            found[index(n)], lasts[index(n)] = column - 1, last
            n += (column > 0) & (phrase >= 0)
            if last - t + 1 == longest or phrase < 0 or codes[last] & LAST:
                break
            last += 1
            if codes[last] & (DROPPED | BREAKS):
                break
            key = pair_key(phrase_node(phrase), word_of(codes[last]))
            phrase = slots[pair_slot(slots, phrases, seed, key)] - 1
    starts[len(codes)] = n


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
