"""How bytes and bits are laid out. No other file shifts them.

The functions take numbers or arrays, in a compiled loop or outside one.
"""

from typing import Any

import numpy as np

from sklearn_emolex._kernels.jit import helper
from sklearn_emolex._types import Array

# Strings travel as UTF-8, each ended by NUL. Zeros follow, since we read past a word's end.
PADDING = 32
FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)  # masks of 0 to 8 bytes


@helper
def character(eight: Any) -> tuple[Any, int]:
    """Return the first code point in eight bytes of UTF-8, and its width."""
    x = np.int64(eight & np.uint64(0xFFFFFFFF))
    if not x & 0x80:
        return x & 0x7F, 1
    if not x & 0x20:
        return (x & 0x1F) << 6 | x >> 8 & 0x3F, 2
    middle = (x >> 8 & 0x3F) << 6 | x >> 16 & 0x3F
    if not x & 0x10:
        return (x & 0x0F) << 12 | middle, 3
    return (x & 0x07) << 18 | middle << 6 | x >> 24 & 0x3F, 4


@helper
def put_character(data: Array, i: Any, code: Any) -> None:
    """Write a code point that takes one or two bytes."""
    if code < 0x80:
        data[i] = code
    else:
        data[i], data[i + 1] = 0xC0 | code >> 6, 0x80 | code & 0x3F


@helper
def starts_character(byte: Any) -> Any:
    """Tell whether a byte of UTF-8 is the first of its character."""
    return byte & 0xC0 != 0x80


# The classes of characters. Those up to MARK continue a word.
LETTER, DIGIT, CAPITAL, MARK, APOSTROPHE = range(5)
UNSPACED, EMOJI, FLAG, SYMBOL, SPACE, END = range(5, 11)

# A token's code is its word's number above its roles, which are these bits.
DROPPED = 1  # is no term
BREAKS = 2  # no phrase crosses it
ENDS_CLAUSE = 4  # no negation reaches or crosses it
NEGATES_NEXT = 8
NEGATES_PREVIOUS = 16
OPENS_IDIOM = 32  # may start a phrase that has its own rule for negation
GLUED = 64  # a character of a script without spaces
NEGATED = 128
ABSORBED = 256  # a later word of a concept's phrase
LAST = 512  # ends its document
NEGATOR = NEGATES_NEXT | NEGATES_PREVIOUS
PUNCTUATION = BREAKS | ENDS_CLAUSE
_ROLE_BITS = 10


@helper
def token_code(word: Any, roles: Any) -> Any:
    """Return the code of a token."""
    return np.int64(word) << _ROLE_BITS | roles


@helper
def word_of(code: Any) -> Any:
    """Return the number of a token's word."""
    return code >> _ROLE_BITS


# A node is a word or a phrase, and a phrase is a pair: a node, and one more word.


@helper
def word_node(word: Any) -> Any:
    """Return the node of a word."""
    return 2 * np.int64(word)


@helper
def phrase_node(phrase: Any) -> Any:
    """Return the node of a phrase; that of the absent phrase, -1, is -1."""
    return 2 * np.int64(phrase) + 1


@helper
def pair_key(node: Any, word: Any) -> Any:
    """Return what the table of phrases holds for a pair."""
    return np.uint64(np.int64(node) << 32 | np.int64(word))


def node_of_pair(keys: Array) -> Array:
    """Return what pairs start with."""
    return keys.astype(np.int64) >> 32


def words_of_pairs(keys: Array) -> tuple[Array, Array]:
    """Return the words of two-word phrases."""
    signed = keys.astype(np.int64)
    return signed >> 33, signed & 0xFFFFFFFF


# A term's key is its node, and whether it is negated.
NO_TERM_KEYS = 2  # the keys below this are those of the absent phrase


@helper
def term_key(node: Any, negated: Any) -> Any:
    """Return the key of a term."""
    return 2 * node + negated + NO_TERM_KEYS


def count_keys(numbers: int) -> int:
    """Return how many keys there are with so many words, and as many phrases."""
    return NO_TERM_KEYS + 4 * numbers


def node_of(key: Array) -> Array:
    """Return the node of a term."""
    return np.asarray((key - NO_TERM_KEYS) >> 1)


def number_of(key: Array) -> Array:
    """Return the number of a term's word or phrase."""
    return node_of(key) >> 1


def is_phrase(key: Array) -> Array:
    """Tell whether a term is a phrase."""
    return node_of(key) & 1 > 0


def is_negated(key: Array) -> Array:
    """Tell whether a term is negated."""
    return key & 1 > 0
