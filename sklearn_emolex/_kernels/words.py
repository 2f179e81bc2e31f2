"""The work on new words, which spares most of them any in Python."""

from sklearn_emolex._kernels.jit import (
    Bytes,
    BytesOut,
    IntRowsOut,
    Ints,
    IntsOut,
    Longs,
    LongsOut,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import (
    BREAKS,
    CAPITAL,
    DIGIT,
    DROPPED,
    END,
    GLUED,
    LETTER,
    UNSPACED,
    character,
    put_character,
    token_code,
)
from sklearn_emolex._kernels.memory import eight_at

MAX_WORD_BYTES = 255  # no word is longer, and folding a longer run can take very long
# Digits in a row from which a token may identify someone. Fewer would lose years.
PRIVATE_NUMBER = 5
# The rows of facts about words: the class, whether to fold it, whether to respell it
# after that, and the most digits in a row.
KIND, UNUSUAL, ODD, DIGITS, N_FACTS = range(5)


@kernel
def describe(
    data: BytesOut, classes: Bytes, folds: Ints, spans: IntRowsOut, facts: IntRowsOut
) -> tuple[int, int]:
    """Find the spans of NUL-ended words, and facts. Count the unusual ones, and the odd.

    Each character is replaced by its entry in ``folds``, which takes as many bytes; the
    last entry serves all beyond. An entry of 0 leaves the character, and makes its word
    unusual, as does being too long. A word is odd if it is stretched, or holds a long
    number. Its class is that of its first character, or LETTER if a later one is a letter.
    """
    i = n_unusual = n_odd = wide(0)
    for t in range(len(spans)):
        start, previous, kind, unusual, stretched = i, -1, END, False, False
        repeats = digits = most_digits = 0
        while data[index(i)]:
            code, width = character(eight_at(data, i))
            folded = wide(folds[index(min(code, len(folds) - 1))])
            if folded and folded != code:
                put_character(data, i, folded)
                code = folded
            own = wide(classes[index(code)])
            if own <= CAPITAL or (own == UNSPACED and previous >= 0):
                kind = LETTER
            elif previous < 0:
                kind = own
            repeats = repeats + 1 if code == previous else 1
            digits = digits + 1 if own == DIGIT else 0
            most_digits = max(most_digits, digits)
            stretched |= repeats > 2
            unusual |= folded == 0
            previous = code
            i += width
        unusual |= i - start > MAX_WORD_BYTES
        odd = stretched | (most_digits >= PRIVATE_NUMBER)
        spans[t, 0], spans[t, 1] = start, i
        facts[KIND, t], facts[DIGITS, t] = kind, most_digits
        facts[UNUSUAL, t], facts[ODD, t] = unusual, odd
        n_unusual += unusual
        n_odd += odd
        i += 1
    return n_unusual, n_odd


@kernel
def store_codes(
    words: Ints,
    unknown: int,
    roles: Longs,
    listed: Ints,
    idiom_table: Ints,
    start: int,
    codes: LongsOut,
    idiom_words: IntsOut,
) -> tuple[bool, bool]:
    """Store what the spellings from number ``start`` on stand for.

    A word of -1 becomes ``unknown``. Tell whether any is glued, and whether any is one
    that phrases skip.
    """
    glued = skips = False
    for k in range(len(words)):
        codes[start + k] = token_code(words[k] if words[k] >= 0 else unknown, roles[k])
        idiom_words[start + k] = idiom_table[listed[k]]
        glued |= roles[k] & GLUED != 0
        skips |= roles[k] & (DROPPED | BREAKS) == DROPPED
    return glued, skips
