"""From bytes to tokens."""

from typing import Any

import numpy as np

from sklearn_emolex._kernels.jit import (
    Bytes,
    IntsOut,
    Keys,
    LongsOut,
    helper,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import (
    APOSTROPHE,
    CAPITAL,
    EMOJI,
    FLAG,
    MARK,
    PADDING,
    SPACE,
    SYMBOL,
    UNSPACED,
    character,
    starts_character,
)
from sklearn_emolex._kernels.memory import eight_at, put_twice
from sklearn_emolex._types import Array

UNCLEAR = 4  # more than any number of edges between two bytes
# The columns of an emoticon's row: its bytes, a mask of them, their number, and whether
# it is no emoticon before a letter.
FACE_BYTES, FACE_MASK, FACE_LENGTH, FACE_NEEDS_GAP = range(4)

_AT, _COLON, _DOT, _HASH, _HYPHEN, _SLASH, _BLANK, _UNDERSCORE = b"@:.#-/ _"
_ZERO_WIDTH_JOINER = 0x200D
_WWW, _LOWER_CASE = int.from_bytes(b"www.", "little"), 0x202020
_TWO_BYTES = np.uint64(0xFFFF)
_MAX_ADDRESS = 64  # bytes in which to look for an @; more would slow long dotted runs


def _byte_set(members: bytes) -> Array:
    return np.isin(np.arange(256), list(members))


_SMALL = _byte_set(bytes(range(ord("a"), ord("z") + 1)))
_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])
_IN_ADDRESS = _ALPHANUMERIC | _byte_set(b"+-.@_")
_IN_LINK = _byte_set(bytes(range(ord("!"), ord("~") + 1)))
_ENDS_CLAUSE = _byte_set(b"!),.;?")


def edge_table(classes: Array, faces: Array) -> Array:
    """Return how many tokens end or start between two bytes, at ``byte + 256 * next``.

    Every byte outside ASCII counts as part of a word. ``UNCLEAR`` is added where the first
    byte needs the full rules, or ends a document.
    """
    following, byte = np.divmod(np.arange(1 << 16), 256)
    in_word = np.append(classes[:0x80] <= APOSTROPHE, np.ones(0x80, bool))
    is_symbol = np.append(classes[:0x80] == SYMBOL, np.zeros(0x80, bool))
    edges = (in_word[byte] != in_word[following]).astype(np.uint8)
    edges += is_symbol[byte]
    edges += is_symbol[following]

    two_bytes = (byte >= 0xC2) & (byte <= 0xDF)
    kind = classes[np.where(two_bytes, (byte & 0x1F) << 6 | following & 0x3F, byte)]
    ascii, before_gap = byte < 0x80, following <= _BLANK
    letter = (ascii | two_bytes) & (kind <= CAPITAL) | ~starts_character(byte)
    joins = (len(faces) > 0) & (_IN_ADDRESS | _byte_set(b"#:/"))[byte] & ~before_gap
    gap = ascii & (kind == SPACE) & ~joins
    lone_symbol = is_symbol[byte] & ~joins & (byte != _AT)
    lone_symbol[faces[:, FACE_BYTES] & _TWO_BYTES] = False
    edges[~(letter | gap | lone_symbol)] += UNCLEAR
    return np.asarray(edges)


@kernel
def scan(
    data: Bytes, table: Bytes, classes: Bytes, faces: Keys, edges: IntsOut, bounds: LongsOut
) -> int:
    """Find the tokens in NUL-ended documents, and return the number of documents.

    ``edges`` gets each token's start and end, and ``bounds`` each document's tokens. A link
    or a user's name leaves an empty token. With no ``faces`` (emoticons), the text is not
    running text, and ``classes`` alone divides it.
    """
    start = n = wide(0)
    documents = 0
    while start < len(data) - PADDING and documents < len(bounds):
        settled, edges[index(n)] = n, start
        # Whether a token starts here: the entry after a NUL is UNCLEAR plus that edge.
        n += table[wide(data[index(start)]) << 8] > UNCLEAR
        stop, n = _scan_by_table(data, table, start, edges, n)
        # While a token is open, n is odd. An apostrophe may lie within it.
        while n % 2 and edges[index(n - 1)] < stop and _joins_word(data, classes, stop):
            stop, n = _scan_by_table(data, table, stop + 1, edges, n)
        if data[index(stop)]:
            start, n = _take_back(edges, n, settled, stop)
            start, n = _scan_past(data, classes, faces, start, stop, edges, n)
        else:
            start, documents = stop + 1, documents + 1
            if documents < len(bounds):
                bounds[index(documents)] = n // 2
    return documents


@helper
def _scan_by_table(data: Array, table: Array, i: Any, edges: Array, n: Any) -> Any:
    """Note the edges after ``i``, up to an unclear byte. Return its place, and n.

    Settling most tokens in this way halves the time of a prediction.
    """
    while True:
        for _ in range(8):  # the compiler writes these out
            step = wide(table[eight_at(data, i) & _TWO_BYTES])
            if step >= UNCLEAR:
                return i, n
            i += 1
            put_twice(edges, n, i)
            n += step


@helper
def _take_back(edges: Array, n: Any, settled: Any, start: Any) -> tuple[Any, Any]:
    """Drop the tokens that reach ``start`` with no gap. Return the first's start, and n.

    They may prove to be the beginning of a link or an emoticon.
    """
    if n % 2:
        start, n = wide(edges[index(n - 1)]), n - 1
    while n > settled and edges[index(n - 1)] == start:
        start, n = wide(edges[index(n - 2)]), n - 2
    return start, n


@helper
def _joins_word(data: Array, classes: Array, i: Any) -> Any:
    """Tell whether an apostrophe at ``i`` has more of a word after it."""
    code, width = character(eight_at(data, i))
    if classes[index(code)] != APOSTROPHE:
        return False
    return _class_at(data, classes, i + width) <= CAPITAL


@helper
def _scan_past(
    data: Array,
    classes: Array,
    faces: Array,
    start: Any,
    stop: Any,
    edges: Array,
    n: Any,
) -> tuple[Any, Any]:
    """Apply the full rules from ``start`` to beyond ``stop``. Return start and n."""
    running_text = len(faces) > 0
    in_hashtag: Any = np.False_  # for a plain False, numba would compile _word_end again
    while start <= stop or in_hashtag:
        code, width = character(eight_at(data, start))
        kind, end = classes[index(code)], start + width
        is_token, hidden = kind != SPACE and kind != MARK and kind != APOSTROPHE, False
        if kind <= CAPITAL:
            end = _word_end(data, classes, end, kind, in_hashtag)
            if running_text and _starts_link(data, start, end):
                end, hidden = _link_end(data, classes, end), True
        elif UNSPACED <= kind <= FLAG:
            end = _cluster_end(data, classes, end, kind)
        elif kind == SYMBOL and code == _AT:
            end, hidden = _name_end(data, classes, end), True
        elif (
            code == _HYPHEN
            and start > 0
            and data[start - 1] > _BLANK
            and data[end] > _HYPHEN
        ):
            is_token = False  # a hyphen, not a dash
        elif kind == SYMBOL:
            end = _emoticon_end(data, classes, faces, start, end)
        edges[index(n)], edges[index(n + 1)] = start, start if hidden else end
        n += 2 * is_token
        opens_hashtag = running_text and code == _HASH
        in_hashtag = (in_hashtag or opens_hashtag) and _class_at(
            data, classes, end
        ) <= CAPITAL
        start = end
    return start, n


@helper
def _class_at(data: Array, classes: Array, i: Any) -> Any:
    return classes[index(character(eight_at(data, i))[0])]


@helper
def _word_end(data: Array, classes: Array, i: Any, previous: Any, in_hashtag: bool) -> Any:
    """Return the end of a word. In a hashtag, a capital opens another: #IAmSad."""
    while True:
        code, width = character(eight_at(data, i))
        kind = classes[index(code)]
        if kind > MARK and not (kind == APOSTROPHE and _joins_word(data, classes, i)):
            return i
        if in_hashtag and kind == CAPITAL:
            following = _class_at(data, classes, i + width)
            if previous < CAPITAL or following < CAPITAL:
                return i
        previous = kind
        i += width


@helper
def _starts_link(data: Array, start: Any, end: Any) -> Any:
    """Tell whether the word at ``start:end`` opens a link or an e-mail address."""
    if data[end] == _COLON:  # scheme://
        return data[end + 1] == _SLASH and data[end + 2] == _SLASH
    if wide(eight_at(data, start) & np.uint64(0xFFFFFFFF)) | _LOWER_CASE == _WWW:
        return _ALPHANUMERIC[data[start + 4]]
    i, dot, at = end, -_MAX_ADDRESS, -1
    while i < end + _MAX_ADDRESS and _IN_ADDRESS[data[i]]:
        if data[i] == _AT:
            at = i
        if data[i] == _DOT and _SMALL[data[i + 1]]:
            dot = i
        i += 1
    return 0 <= at < dot or (data[i] == _SLASH and 3 <= i - dot <= 4)  # a@b.cd, a.bc/


@helper
def _link_end(data: Array, classes: Array, i: Any) -> Any:
    while _IN_LINK[data[i]] or _class_at(data, classes, i) <= MARK:
        i += character(eight_at(data, i))[1]
    while _ENDS_CLAUSE[data[i - 1]]:
        i -= 1
    return i


@helper
def _name_end(data: Array, classes: Array, i: Any) -> Any:
    """Return the end of the user's name that follows an @."""
    unspaced = _class_at(data, classes, i) == UNSPACED
    while True:
        code, width = character(eight_at(data, i))
        kind = classes[code]
        joins = _HYPHEN <= code <= _DOT and _ALPHANUMERIC[data[i + 1]]
        if not (
            kind <= MARK or joins or code == _UNDERSCORE or (unspaced and kind == UNSPACED)
        ):
            return i
        i += width


@helper
def _cluster_end(data: Array, classes: Array, i: Any, kind: Any) -> Any:
    """Return the end of a character with its marks, of a flag, or of joined emoji."""
    takes_another = kind == FLAG
    while True:
        code, width = character(eight_at(data, i))
        following = classes[index(code)]
        if not (following == MARK or (following == kind and takes_another)):
            return i
        takes_another = kind == EMOJI and code == _ZERO_WIDTH_JOINER
        i += width


@helper
def _emoticon_end(data: Array, classes: Array, faces: Array, start: Any, end: Any) -> Any:
    """Return the end of the emoticon at ``start``, or else ``end``."""
    for k in range(len(faces)):
        if eight_at(data, start) & faces[k, FACE_MASK] == faces[k, FACE_BYTES]:
            after = start + wide(faces[k, FACE_LENGTH])
            if not (
                faces[k, FACE_NEEDS_GAP] and _class_at(data, classes, after) <= CAPITAL
            ):
                return after
    return end
