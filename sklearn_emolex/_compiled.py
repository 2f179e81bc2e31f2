"""Every compiled loop of the package.

Text passes through ``scan`` (bytes to tokens), ``intern`` (tokens to numbers),
``mark`` (concepts and negation), ``pair_up`` and ``emit`` (words and phrases) and
``assign`` (their columns), then through ``tally`` to learn or ``accumulate`` to score.
The loops check no bounds: their callers own the memory and make room first.

Waiting for memory and wrongly guessed branches take most of the time. So the loops ask
for memory early, and keep an item by writing it and then adding a condition to a count.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy import uint64 as u64
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Classes of characters. Those up to MARK continue a word.
LETTER, MARK, APOSTROPHE, UNSPACED, EMOJI, FLAG, SYMBOL, SPACE, END = range(9)

# Roles of a token, kept in the low bits of its code, under its word's number.
DROPPED = 1  # is no term
BREAKS = 2  # no phrase crosses it
ENDS_CLAUSE = 4  # no negation reaches or crosses it
NEGATES_NEXT = 8
NEGATES_PREVIOUS = 16
GLUED = 32  # a character of a script without spaces
NEGATED = 64
ABSORBED = 128  # a later word of a concept's phrase
LAST = 256  # ends its document
NEGATOR = NEGATES_NEXT | NEGATES_PREVIOUS
PUNCTUATION = BREAKS | ENDS_CLAUSE
ROLE_BITS = 9
REACH_AHEAD, REACH_BACK = 3, 2  # words that a negator reaches

# What ``pair_up`` and ``assign`` may add to a vocabulary.
ADD_WORDS, ADD_GLUED_PAIRS, ADD_PAIRS = 1, 2, 4

# Leading columns of a table of counts, and what ``tally`` adds after the first block.
LAST_SEEN, DOCUMENTS, OCCURRENCES, PRESENCE, N_TOTALS = range(5)
NO_EXTRA, EXTRA_PRESENCE, EXTRA_SHARES = range(3)

# What ``accumulate`` knows of a term: that it has weight, and is in the present document.
WEIGHTED, _SEEN = 1, 2

PADDING = 16  # bytes after a buffer's end, since we read eight at a time
_INLINE = 11  # a key of up to this many bytes fits whole in its slot
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], dtype=np.uint64)
_AHEAD = 256  # how many items early their memory is asked for
_PLAIN = np.array([bytes([byte]).isalnum() for byte in range(256)])  # in ASCII


_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic  # it drops the first parameter


def _compiled(function: _Function) -> _Function:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(_Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # neither the install folder nor the user's cache is writable
        return cast(_Function, numba.njit(function, **options))


def _inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(function, forceinline=True))


@_intrinsic
def _prefetch(context: Any, address: Any) -> Any:
    """Start loading an address into the cache."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(
            arguments[0], context.get_value_type(numba.types.voidptr)
        )
        values = [pointer, *map(ir.IntType(32), (0, 3, 1))]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), values)

    return numba.void(numba.uintp), build


@_inlined
def _fetch(array: Array, row: Any, byte: Any = 0) -> None:
    _prefetch(array.ctypes.data + u64(row) * u64(array.strides[0]) + u64(byte))


@_inlined
def _soon(items: Array, p: int) -> Any:
    """Return the item whose memory to ask for while working on item ``p``."""
    return items[u64(min(p + _AHEAD, len(items) - 1))]


@_intrinsic
def _borrowed(context: Any, array: Any) -> Any:
    """View an argument without the reference count that each helper's call would update."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        field = context.data_model_manager[array].get_field_position("meminfo")
        null = arguments[0].type.elements[field](None)
        return builder.insert_value(arguments[0], null, field)

    return array(array), build


@_inlined
def _eights(data: Array) -> Array:
    """View bytes so that item ``i`` holds the eight that start at ``i``."""
    return as_strided(data[:8].view(np.uint64), (len(data) - 7,), (1,))


@_inlined
def _character(eight: Any) -> tuple[Any, int]:
    """Return the first code point in eight bytes of UTF-8, and its width."""
    x = np.int64(eight)
    if not x & 0x80:
        return x & 0x7F, 1
    if not x & 0x20:
        return (x & 0x1F) << 6 | x >> 8 & 0x3F, 2
    tail = (x >> 8 & 0x3F) << 6 | x >> 16 & 0x3F
    if not x & 0x10:
        return (x & 0x0F) << 12 | tail, 3
    return (x & 0x07) << 18 | tail << 6 | x >> 24 & 0x3F, 4


@_inlined
def _in_address(byte: Any) -> bool:
    return _PLAIN[byte] or byte in (43, 45, 46, 64, 95)  # + - . @ _


@_inlined
def _starts_link(data: Array, start: int, end: int) -> Any:
    """Tell whether the word at ``start:end`` opens a link or an e-mail address."""
    if data[end] == 58:  # scheme://
        return data[end + 1] == 47 and data[end + 2] == 47
    www = data[start] | 32 == data[start + 1] | 32 == data[start + 2] | 32 == 119
    if www and end - start == 3 and data[end] == 46 and _PLAIN[data[end + 1]]:
        return True
    i, dot, at = end, -9, -1
    while i < end + 64 and _in_address(data[i]):
        at = i if data[i] == 64 else at
        dot = i if data[i] == 46 and 97 <= data[i + 1] <= 122 else dot
        i += 1
    return 0 <= at < dot or (data[i] == 47 and 3 <= i - dot <= 4)  # a@b.cd, a.bc/


@_compiled
def scan(data: Array, classes: Array, faces: Array, spans: Array, bounds: Array) -> int:
    """Find the tokens in NUL-ended documents, and return the number of documents.

    ``spans`` gets each token's bytes, and ``bounds`` each document's tokens. A link
    or a user's name leaves an empty token. With no ``faces`` (emoticons), the text is
    taken as tokenised, and ``classes`` alone divides it.
    """
    data = _borrowed(data)
    eights = _eights(data)
    size = len(data) - PADDING
    # Listing the bytes that are not plain takes no branch, and finds most words' ends.
    stops, n = np.empty(size + 1, np.int32), 0
    for i in range(size):
        stops[u64(n)] = i
        n += not _PLAIN[data[u64(i)]]
    i = n = stop = documents = 0
    spaced = classes[32] == SPACE
    while i < size:
        while stops[u64(stop)] < i:
            stop += 1
        while spaced and data[u64(stops[u64(stop)])] == 32:
            spans[u64(n), 0], spans[u64(n), 1] = i, stops[u64(stop)]
            n += stops[u64(stop)] > i
            i, stop = stops[u64(stop)] + 1, stop + 1
        start = i
        code, width = _character(eights[u64(i)])
        kind = classes[u64(code)]
        i += width
        if kind == END:
            documents += 1
            bounds[min(documents, len(bounds) - 1)] = n
            continue
        if kind in (SPACE, MARK, APOSTROPHE):
            continue
        hidden = False
        if kind == LETTER:
            i = max(i, stops[u64(stop)])
            while True:
                code, width = _character(eights[u64(i)])
                kind = classes[u64(code)]
                if kind > MARK and not (
                    kind == APOSTROPHE
                    and classes[_character(eights[i + width])[0]] == LETTER
                ):
                    break
                i += width
            if code != 32 and len(faces) and data[i + 1] > 32 and 42 < code < 96:
                hidden = _starts_link(data, start, i)
            if hidden:
                while 32 < data[i] < 127 or classes[_character(eights[i])[0]] <= MARK:
                    i += _character(eights[i])[1]
                while data[i - 1] in (33, 41, 44, 46, 59, 63):  # ! ) , . ; ? end a clause
                    i -= 1
        elif kind != SYMBOL:
            flag = kind == FLAG
            while True:
                joined = code == 0x200D and kind == EMOJI
                code, width = _character(eights[u64(i)])
                after = classes[u64(code)]
                if not (after == MARK or (after == kind and (flag or joined))):
                    break
                flag = False
                i += width
        elif code == 64:  # @
            unspaced = classes[_character(eights[i])[0]] == UNSPACED
            while True:
                code, width = _character(eights[i])
                inner = code == 95 or (code in (45, 46) and _PLAIN[data[i + 1]])  # _ - .
                if not (
                    inner
                    or classes[code] <= MARK
                    or (unspaced and classes[code] == UNSPACED)
                ):
                    break
                i += width
            hidden = True
        elif code == 45 and start and data[start - 1] > 32 and data[i] > 45:
            continue  # a hyphen, not a dash
        elif data[i] > 32:
            for k in range(len(faces)):
                end: Any = start + np.int64(faces[k, 1])
                if eights[start] & _LOW_BYTES[end - start] == faces[k, 0] and not (
                    faces[k, 2] and classes[_character(eights[end])[0]] == LETTER
                ):
                    i = end
                    break
        spans[u64(n), 0], spans[u64(n), 1] = start, start if hidden else i
        n += 1
    return documents


@_compiled
def scan_fragments(
    data: Array, shortest: int, longest: int, spans: Array, bounds: Array
) -> None:
    """Find the character n-grams of NUL-ended words, as ``scan`` finds tokens."""
    eights = _eights(data)
    n = words = 0
    for start in range(len(data) - PADDING):
        if data[start] == 0:
            words += 1
            bounds[words] = n
        elif data[start] & 0xC0 != 0x80:
            end = start
            for length in range(1, longest + 1):
                if data[end] == 0:
                    break
                end += _character(eights[u64(end)])[1]
                spans[u64(n), 0], spans[u64(n), 1] = start, end
                n += length >= shortest


@_compiled
def share_out(numbers: Array, bounds: Array) -> Array:
    """Return 1 over the root of each row's length; absent entries get 0, and number 0."""
    shares = np.empty(len(numbers))
    for row in range(len(bounds) - 1):
        share = 1 / np.sqrt(bounds[row + 1] - bounds[row])
        for p in range(bounds[row], bounds[row + 1]):
            shares[u64(p)] = share * (numbers[u64(p)] >= 0)
            numbers[u64(p)] = max(numbers[u64(p)], 0)
    return shares


@_compiled
def split(data: Array) -> Array:
    """Return the spans of NUL-ended strings."""
    spans = np.empty((len(data), 2), np.int32)
    n = start = 0
    for i in range(len(data) - PADDING):
        spans[u64(n), 0], spans[u64(n), 1] = start, i
        start = start if data[i] else i + 1
        n += data[i] == 0
    return spans[:n]


@_compiled
def classify(data: Array, spans: Array, classes: Array) -> Array:
    """Return each string's class: that of its first character, or LETTER for a word."""
    eights = _eights(data)
    kinds = np.empty(len(spans), np.uint8)
    for t in range(len(spans)):
        code, i = _character(eights[spans[t, 0]])
        kinds[t] = classes[code]
        i += spans[t, 0]
        while kinds[t] != LETTER and i < spans[t, 1]:
            code, width = _character(eights[i])
            kinds[t] = LETTER if classes[code] in (LETTER, UNSPACED) else kinds[t]
            i += width
    return kinds


@_compiled
def gather(store: Array, offsets: Array, numbers: Array) -> Array:
    """Join the stored strings that have these numbers."""
    size = n = 0
    for number in numbers:
        size += offsets[number + 1] - offsets[number]
    joined = np.empty(size, np.uint8)
    for number in numbers:
        for i in range(offsets[number], offsets[number + 1]):
            joined[u64(n)] = store[u64(i)]
            n += 1
    return joined


# A hash table is an array of slots, probed in line. A slot holds a key's head (its
# first eight bytes), then its tag (three more and the length) above its number plus 1.


@_inlined
def _home(head: Any, tag: Any, seed: Any) -> Any:
    mixed = (head ^ tag * u64(0xD6E8FEB86659FD93)) * seed
    return (mixed ^ mixed >> u64(32)) * seed >> u64(32)


@_inlined
def _differs(slots: Array, slot: Any, head: Any, tag: Any) -> Any:
    """Tell whether a slot holds another key."""
    other = slots[slot, 0] ^ head | slots[slot, 1] >> u64(32) ^ tag
    return (slots[slot, 1] != 0) & (other != 0)


@_inlined
def _probe(slots: Array, head: Any, tag: Any, slot: Any) -> Any:
    """Return the first slot from ``slot`` on that is empty or holds head and tag."""
    mask = u64(len(slots) - 1)
    slot &= mask
    while _differs(slots, slot, head, tag):
        slot = (slot + u64(1)) & mask
    return slot


@_inlined
def _number(slots: Array, slot: Any) -> Any:
    return np.int64(slots[slot, 1] & u64(0xFFFFFFFF)) - 1


@_compiled
def _find(slots: Array, seed: int, heads: Array, tags: Array, numbers: Array) -> Array:
    """Probe for many keys, and return the slots. ``numbers`` gets theirs, or -1."""
    slots, mask, size = _borrowed(slots), u64(len(slots) - 1), len(heads)
    places, pending = np.zeros(size + _AHEAD, np.uint32), np.empty(size, np.uint32)
    for t in range(size):
        places[t] = _home(heads[t], u64(tags[t]), u64(seed)) & mask
    n = 0
    for t in range(size):
        _fetch(slots, places[t + _AHEAD])
        numbers[t], pending[u64(n)] = _number(slots, places[t]), t
        n += _differs(slots, places[t], heads[t], u64(tags[t]))
    while n:  # each round moves on the keys that met another
        size, n = n, 0
        for i in range(size):
            _fetch(slots, places[pending[min(i + 32, size - 1)]], 16)
            t = pending[i]
            slot = places[t] = (places[t] + u64(1)) & mask
            numbers[t], pending[u64(n)] = _number(slots, slot), t
            n += _differs(slots, slot, heads[t], u64(tags[t]))
    return places


@_inlined
def _pair(slots: Array, seed: int, node: Any, word: Any) -> Any:
    """Return the number of a pair, or -1 if it is absent."""
    head = u64(node << 32 | word)
    return _number(slots, _probe(slots, head, u64(0), _home(head, u64(0), u64(seed))))


@_compiled
def rehash(old: Array, slots: Array, seed: int) -> None:
    """Move every key into a larger table."""
    for k in range(len(old)):
        if old[k, 1]:
            home = _home(old[k, 0], old[k, 1] >> u64(32), u64(seed))
            slot = _probe(slots, u64(0), u64(1 << 32), home)  # no key has this tag
            slots[slot, 0], slots[slot, 1] = old[k, 0], old[k, 1]


@_compiled
def intern(
    data: Array,
    spans: Array,
    slots: Array,
    seed: int,
    store: Array,
    offsets: Array,
    size: int,
    add: bool,
    numbers: Array,
) -> int:
    """Give the strings at ``spans`` numbers, and return the table's new size."""
    eights, stored = _eights(_borrowed(data)), _eights(_borrowed(store))
    slots, doubtful = _borrowed(slots), np.empty(len(spans), np.uint32)
    heads, tags = np.empty(len(spans), np.uint64), np.empty(len(spans), np.uint32)
    for t in range(len(spans)):
        start, length = np.int64(spans[t, 0]), spans[t, 1] - spans[t, 0]
        heads[t] = eights[u64(start)] & _LOW_BYTES[u64(min(length, 8))]
        tag = eights[u64(start + 8)] & _LOW_BYTES[u64(min(max(length - 8, 0), 3))]
        if length > _INLINE:
            tag = _home(eights[u64(start + length - 8)], tag, u64(seed))
            for k in range(8, length - 8, 8):
                tag = _home(eights[u64(start + k)], tag, u64(seed))
        tags[t] = tag & u64(0xFFFFFF) | u64(min(length, 255)) << u64(24)
    places, n = _find(slots, seed, heads, tags, numbers), 0
    for t in range(len(spans)):
        doubtful[u64(n)] = t
        n += (tags[t] >> 24 > _INLINE) | (add & (numbers[t] < 0))
    for i in range(n):
        _fetch(offsets, numbers[doubtful[min(i + 32, n - 1)]])
        _fetch(store, offsets[max(numbers[doubtful[min(i + 16, n - 1)]], 0)])
        t = doubtful[i]
        start, length = np.int64(spans[t, 0]), spans[t, 1] - spans[t, 0]
        head, tag = heads[t], u64(tags[t])
        slot = _probe(slots, head, tag, u64(places[t]))  # it may have been added since
        while length > _INLINE and slots[slot, 1]:  # the tag is a hash: compare bytes
            at = offsets[u64(_number(slots, slot))]
            same = offsets[u64(_number(slots, slot) + 1)] - at - 1 == length
            for k in range(8, length if same else 0, 8):
                k = min(k, length - 8)
                same &= eights[u64(start + k)] == stored[u64(at + k)]
            if same:
                break
            slot = _probe(slots, head, tag, slot + u64(1))
        if add and not slots[slot, 1]:
            at = offsets[size]
            for k in range(length):
                store[u64(at + k)] = data[u64(start + k)]
            size += 1
            offsets[size] = at + length + 1
            slots[slot, 0], slots[slot, 1] = head, tag << u64(32) | u64(size)
        numbers[t] = _number(slots, slot)
    return size


@_compiled
def intern_pairs(
    heads: Array, slots: Array, seed: int, size: int, add: bool, numbers: Array
) -> int:
    """Give pairs numbers, and return the table's new size.

    A pair's head is its node above its word. A head of all ones is no pair.
    """
    slots = _borrowed(slots)
    places = _find(slots, seed, heads, np.zeros(len(heads), np.uint32), numbers)
    for t in range(len(heads) if add else 0):
        _fetch(slots, places[t + _AHEAD])
        if numbers[t] < 0 and ~heads[t]:
            slot = _probe(slots, heads[t], u64(0), u64(places[t]))
            if not slots[slot, 1]:
                size += 1
                slots[slot, 0], slots[slot, 1] = heads[t], size
            numbers[t] = _number(slots, slot)
    return size


# A node is a word (twice its number) or a phrase (twice its number, plus 1), and a
# phrase is a node followed by a word. A term's key is twice its node, plus 1 if negated.


@_compiled
def mark(
    tokens: Array,
    bounds: Array,
    codes: Array,
    concepts: Array,
    seed: int,
    meanings: Array,
) -> Array:
    """Return the tokens' codes, with concepts replaced and negated words marked."""
    units, concepts = np.empty(len(tokens), np.int64), _borrowed(concepts)
    for t in range(len(tokens)):
        _fetch(codes, _soon(tokens, t))
        units[t] = codes[u64(tokens[t])]
    for end in bounds:
        if end:
            units[end - 1] |= LAST
    for t in range(len(units) if len(meanings) else 0):
        node, meaning, last = 2 * (units[t] >> ROLE_BITS), 0, -1
        if node >= len(meanings) or units[t] & ABSORBED:
            continue
        for j in range(t, len(units)):  # the longest match wins
            if meanings[node]:
                meaning, last = meanings[node], j
            if units[j] & LAST:
                break
            word = units[j + 1] >> ROLE_BITS
            node = 2 * _pair(concepts, seed, node, word) + 1
            if node < 0:
                break
        for j in range(t, last + 1):
            units[j] = units[j] & LAST | (meaning - 1 if j == t else DROPPED | ABSORBED)
    for t in range(len(units)):
        if units[t] & NEGATOR:
            ahead = units[t] & NEGATES_NEXT
            step, reach = (1, REACH_AHEAD) if ahead else (-1, REACH_BACK)
            j = t + step
            while reach and j >= 0 and not units[min(j, j - step)] & LAST:
                if units[j] & (ENDS_CLAUSE | NEGATOR):
                    break
                units[j] |= NEGATED
                reach -= not units[j] & ABSORBED
                j += step
    return units


@_compiled
def pair_up(
    units: Array, phrases: Array, seed: int, size: int, add: int, pairs: Array
) -> int:
    """Look up each word with the next, and return the table's new size.

    The rows of ``pairs`` get the next word's place and the pair's number, or -1.
    """
    heads, following = np.empty(len(units), np.uint64), -1
    for t in range(len(units) - 1, -1, -1):
        unit = units[u64(t)]
        pairs[0, u64(t)] = following = following | -(unit & LAST > 0)
        if unit & (DROPPED | BREAKS) != DROPPED:  # a phrase skips a mere stop word
            following = t | -(unit & BREAKS > 0)
    needed = GLUED if add & (ADD_GLUED_PAIRS | ADD_PAIRS) == ADD_GLUED_PAIRS else 0
    for t in range(len(units)):
        unit, after = units[t], units[u64(max(pairs[0, t], 0))]
        apart = unit & (DROPPED | BREAKS) | ~(unit & after) & needed | (pairs[0, t] < 0)
        heads[t] = 2 * (unit >> ROLE_BITS) << 32 | after >> ROLE_BITS | -(apart > 0)
    return intern_pairs(heads, phrases, seed, size, add > ADD_WORDS, pairs[1])


@_inlined
def _put(found: Array, n: int, item: Any, first: Any, last: Any) -> None:
    found[0, u64(n)], found[1, u64(n)], found[2, u64(n)] = item, first, last


@_inlined
def _phrase_key(phrase: Any, roles: Any) -> Any:
    # A phrase that holds its negator says so itself.
    return 4 * phrase + 2 + (roles & (NEGATED | NEGATOR) == NEGATED)


@_inlined
def _rebase(bounds: Array, starts: Array) -> None:
    for d in range(len(bounds)):
        bounds[d] = starts[u64(bounds[d])]


@_compiled
def emit(
    units: Array,
    pairs: Array,
    phrases: Array,
    seed: int,
    longest: int,
    found: Array,
    bounds: Array,
) -> None:
    """List the words and phrases, and turn ``bounds`` from tokens into these entries.

    The rows of ``found`` get each one's key, first token and last token.
    """
    phrases, found = _borrowed(phrases), _borrowed(found)
    starts, n = np.empty(len(units) + 1, np.int32), 0
    for t in range(len(units)):
        roles, starts[t] = units[t], n
        _put(found, n, 4 * (roles >> ROLE_BITS) + (roles & NEGATED > 0), t, t)
        n += ~roles & DROPPED
        if longest == 1:
            continue
        last: Any = np.int64(pairs[0, t])
        phrase = np.int64(pairs[1, t])
        roles |= units[u64(max(last, 0))]
        _put(found, n, _phrase_key(phrase, roles), t, last)
        n += phrase >= 0
        for _ in range(longest - 2):
            if phrase < 0 or pairs[0, last] < 0:
                break
            last = np.int64(pairs[0, last])
            roles |= units[last]
            phrase = _pair(phrases, seed, 2 * phrase + 1, units[last] >> ROLE_BITS)
            _put(found, n, _phrase_key(phrase, roles), t, last)
            n += phrase >= 0
    starts[-1] = n
    _rebase(bounds, starts)


@_compiled
def assign(
    found: Array, bounds: Array, add: int, columns: Array, keys: Array, n_columns: int
) -> int:
    """Turn the keys in ``found`` into columns, and return the new number of columns.

    Keys with no column are left out. ``columns`` maps a key to its column plus 1, and
    ``keys`` maps back.
    """
    found, size = _borrowed(found), bounds[-1]
    starts, n = np.empty(size + 1, np.int32), 0
    for p in range(size):
        _fetch(columns, found[0, u64(min(p + _AHEAD, size - 1))])
        key, starts[p] = found[0, p], n
        column = columns[u64(key)]
        if add and not column and (add > ADD_WORDS or not key & 2):
            keys[n_columns] = key
            column = columns[key] = n_columns = n_columns + 1
        _put(found, n, column - 1, found[1, p], found[2, p])
        n += column > 0
    starts[-1] = n
    _rebase(bounds, starts)
    return n_columns


# The last loops read documents as the rows of a sparse matrix. Text comes with no
# ``values``: each entry is then one occurrence, and a column may repeat in a row.


@_compiled
def tally(
    columns: Array,
    values: Array,
    bounds: Array,
    first: int,
    weights: Array,
    label_bounds: Array,
    labels: Array,
    strengths: Array,
    n_emotions: int,
    extra: int,
    table: Array,
) -> None:
    """Add documents, numbered from ``first``, to a table of counts per term."""
    for d in range(len(bounds) - 1):
        row, start, end = first + d, bounds[d], bounds[d + 1]
        weight = weights[row]
        if not weight:
            continue
        length = 1.0
        if extra == EXTRA_SHARES:
            length = values[start:end].sum() if len(values) else end - start
        n_labels = label_bounds[row + 1] - label_bounds[row]
        for k in range(max(n_labels, 1)):  # totals count an unlabelled document too
            at = label_bounds[row] + k
            emotion = u64(N_TOTALS + (labels[at] if n_labels else 0))
            strength = weight * strengths[at] if n_labels else 0.0
            stamp = row * n_emotions + k + 1.0
            for p in range(start, end):
                for byte in (0, table.strides[0] // 2, table.strides[0] - 1):
                    _fetch(table, _soon(columns, p), byte)
                term = u64(columns[u64(p)])
                value = values[u64(p)] if len(values) else 1.0
                new = table[term, LAST_SEEN] != stamp
                table[term, LAST_SEEN] = stamp
                table[term, emotion] += strength * value
                if extra:
                    amount = new if extra == EXTRA_PRESENCE else value / length
                    table[term, emotion + u64(n_emotions)] += strength * amount
                if not k:
                    table[term, DOCUMENTS] += new
                    table[term, OCCURRENCES] += weight * value
                    table[term, PRESENCE] += weight * new


@_compiled
def accumulate(
    columns: Array,
    values: Array,
    bounds: Array,
    weights: Array,
    flags: Array,
    once: bool,
    normalize: bool,
    scores: Array,
    factors: Array,
) -> None:
    """Add up the weights of each document's terms.

    With ``once``, a term counts once in a document. With ``normalize``, scores are
    divided by the root of the number of weighted terms. Both need a flag for every term,
    and leave the ``flags`` as they found them. ``factors`` gets what each entry's weights
    were multiplied by.
    """
    last, flagged = weights.shape[1] - 1, once or normalize
    for e in range(0, last + 1, 6):  # six sums at a time, each in a register
        i, j, k = u64(e), u64(min(e + 1, last)), u64(min(e + 2, last))
        m, n, o = u64(min(e + 3, last)), u64(min(e + 4, last)), u64(min(e + 5, last))
        for d in range(len(bounds) - 1):
            mass = u = v = w = x = y = z = 0.0
            for p in range(bounds[d], bounds[d + 1]):
                term, soon = u64(columns[u64(p)]), _soon(columns, p)
                _fetch(weights, soon, 8 * i)
                _fetch(weights, soon, 8 * o)
                factor = values[u64(p)] if len(values) else 1.0
                if flagged:
                    _fetch(flags, soon)
                    flag = flags[term]
                    factor = 1.0 * (flag < _SEEN) if once else factor
                    flags[term] = flag | _SEEN
                    mass += factor * (flag & WEIGHTED)
                factors[u64(p)] = factor
                u, v = u + weights[term, i] * factor, v + weights[term, j] * factor
                w, x = w + weights[term, k] * factor, x + weights[term, m] * factor
                y, z = y + weights[term, n] * factor, z + weights[term, o] * factor
            scale = 1 / np.sqrt(mass) if normalize and mass else 1.0
            for p in range(bounds[d], bounds[d + 1] if flagged else 0):
                flags[u64(columns[u64(p)])] &= WEIGHTED
                factors[u64(p)] *= scale
            scores[d, i], scores[d, j], scores[d, k] = u * scale, v * scale, w * scale
            scores[d, m], scores[d, n], scores[d, o] = x * scale, y * scale, z * scale


@_compiled
def weighted_rows(weights: Array) -> Array:
    """Return 1 for each row that is not all zeros; NumPy is slow over short rows."""
    weighted = np.zeros(len(weights), np.uint8)
    for row in range(len(weights)):
        for e in range(weights.shape[1]):
            weighted[row] |= weights[row, e] != 0
    return weighted


@_compiled
def cover(units: Array, bounds: Array, first: Array, last: Array, valid: Array) -> Array:
    """Return the share of each document's words that lie within a ``valid`` entry."""
    covered = np.zeros(len(units), np.uint8)
    for p in range(len(first)):
        for t in range(first[p], last[p] + 1):
            covered[u64(t)] |= valid[p]
    shares = np.zeros(len(bounds) - 1)
    for d in range(len(shares)):
        words = hits = 0
        for t in range(bounds[d], bounds[d + 1]):
            roles = units[u64(t)]
            word = not roles & DROPPED and roles & PUNCTUATION != PUNCTUATION
            words += word
            hits += word & covered[u64(t)]
        shares[d] = hits / max(words, 1)
    return shares


@_compiled
def choose(scores: Array, order: Array, fallback: int) -> Array:
    """Return each row's best column: the first in ``order`` among equals.

    A row of zeros gets ``fallback``, unless that is negative.
    """
    best = np.empty(len(scores), np.int64)
    for d in range(len(scores)):
        winner, top, matched = order[0], -np.inf, fallback < 0
        for e in order:
            score = scores[d, u64(e)]
            winner = e if score > top else winner
            top = max(top, score)
            matched |= score != 0
        best[d] = winner if matched else fallback
    return best
