"""From tokens to the columns of their words and phrases.

``columns`` maps a term's key to its column plus 1, or to 0, and ``keys`` maps back.
"""

from typing import Any

from sklearn_emolex._kernels.hashing import pair_slot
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
from sklearn_emolex._kernels.memory import ahead, prefetch


@helper
def _word_key(code: Any) -> Any:
    return term_key(word_node(word_of(code)), code & NEGATED > 0)


@helper
def _phrase_key(phrase: Any, roles: Any) -> Any:
    # A phrase that holds its negator says so itself.
    return term_key(phrase_node(phrase), roles & (NEGATED | NEGATOR) == NEGATED)


@kernel
def find_columns(
    codes: Longs,
    pairs: Ints,
    add_words: bool,
    add_pairs: bool,
    columns: IntsOut,
    keys: LongsOut,
    size: int,
    found: IntRowsOut,
) -> int:
    """Find each token's column, and that of its pair with the next; -1 is none.

    ``pairs`` has their numbers, or is empty. Return the new number of columns.
    """
    for t in range(len(codes)):
        prefetch(columns, _word_key(ahead(codes, t)))
        key, is_term = index(_word_key(codes[t])), codes[t] & DROPPED == 0
        if add_words & is_term & (columns[key] == 0):
            keys[size] = key
            size += 1
            columns[key] = size
        found[0, t] = columns[key] * is_term - 1
    for t in range(len(pairs) - 1):
        prefetch(columns, _phrase_key(ahead(pairs, t), 0))
        is_term = pairs[t] >= 0
        key = index(_phrase_key(pairs[t] * is_term, codes[t] | codes[t + 1]))
        if add_pairs & is_term & (columns[key] == 0):
            keys[size] = key
            size += 1
            columns[key] = size
        found[1, t] = columns[key] * is_term - 1
    return size


@kernel
def list_terms(
    codes: Longs,
    pairs: Ints,
    found: IntRows,
    longest: int,
    continues: Bytes,
    slots: Ints,
    phrases: Keys,
    seed: int,
    columns: Ints,
    entries: IntsOut,
    lasts: IntsOut,
    starts: IntsOut,
) -> None:
    """List the columns ``found``, and those of phrases of up to ``longest`` words.

    ``continues`` tells, from its second item on, which pairs start a longer phrase.
    ``lasts`` gets each entry's last token, and ``starts`` each token's first entry.
    """
    n = 0
    for t in range(len(codes)):
        word, pair = found[0, t], found[1, t] if t + 1 < len(pairs) else -1
        starts[t], entries[index(n)], lasts[index(n)] = n, word, t
        n += word >= 0
        entries[index(n)], lasts[index(n)] = pair, t + 1
        n += pair >= 0
        if longest <= 2 or not continues[index(pairs[t] + 1)]:
            continue
        phrase, roles = wide(pairs[t]), codes[t] | codes[t + 1]
        for last in range(t + 2, t + longest):
            if codes[last - 1] & LAST or codes[last] & (DROPPED | BREAKS):
                break
            key = pair_key(phrase_node(phrase), word_of(codes[last]))
            phrase = wide(slots[pair_slot(slots, phrases, seed, key)]) - 1
            if phrase < 0:
                break
            roles |= codes[last]
            entries[n], lasts[n] = columns[_phrase_key(phrase, roles)] - 1, last
            n += entries[n] >= 0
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
