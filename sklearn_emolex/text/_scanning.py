"""What each character is to the scanner, and the ways in which text is divided."""

import re
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import regex

from sklearn_emolex._kernels import layout, scan, words
from sklearn_emolex._types import Array
from sklearn_emolex.text._folding import APOSTROPHES, INVISIBLE

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=Complex_Context}]&&[\p{L}\p{Nl}]]"
)
# Thai and Lao vowels that follow their consonant are letters, but never stand alone.
_MARKS = (
    rf"[\p{{M}}\p{{Grapheme_Extend}}\p{{Emoji_Modifier}}{INVISIBLE}"
    r"\u0e30\u0e32\u0e33\u0eb0\u0eb2\u0eb3]"
)
# A later pattern overrides an earlier one.
_PATTERNS = (
    (layout.SYMBOL, r"[\p{P}\p{S}\n\u2028\u2029]"),
    (layout.SPACE, r"[‐‑_#*~\p{Quotation_Mark}]"),  # these divide words, and no more
    (layout.LETTER, r"[\p{Alphabetic}\p{N}]"),
    (layout.DIGIT, r"\p{Nd}"),
    (layout.CAPITAL, r"\p{Lu}"),
    (layout.UNSPACED, _UNSPACED),
    (layout.EMOJI, r"\p{Extended_Pictographic}"),
    (layout.FLAG, r"\p{Regional_Indicator}"),
    (layout.MARK, _MARKS),
    (layout.APOSTROPHE, f"[{APOSTROPHES}]"),
)
_ASSIGNED = ((0, 0xD800), (0xF900, 0x34000), (0xE0000, 0xE1000))
_N_CODE_POINTS = 0x110000
_NO_FOLDS = np.zeros(1, np.int32)

EMOTICONS = (
    "...",  # by far the most frequent, so it is tried first
    *map("".join, product(":;=", ("-", "'", ""), ")(][DdPpOo/\\|*")),
    *("</3", "<3", "^_^", "^^", ">_<", ">.<", "-_-"),
)
TOKEN_SEPARATOR = "\x1f"


class Scanner(NamedTuple):
    """One way of dividing text into tokens."""

    edge_table: Array
    classes: Array
    faces: Array

    @classmethod
    def of(cls, classes: Array, *, running_text: bool = False) -> "Scanner":
        """Make a scanner. Only running text has links, hashtags and emoticons."""
        faces = np.zeros((len(EMOTICONS) * running_text, 4), np.uint64)
        for row, face in zip(faces, EMOTICONS, strict=False):
            row[scan.FACE_BYTES] = int.from_bytes(face.encode(), "little")
            row[scan.FACE_MASK], row[scan.FACE_LENGTH] = 256 ** len(face) - 1, len(face)
            row[scan.FACE_NEEDS_GAP] = face[-1] not in ")(."
        return cls(scan.edge_table(classes, faces), classes, faces)

    def scan(self, data: Array, n_documents: int) -> tuple[Array, Array]:
        """Return the tokens' spans, and their bounds per document.

        Both are empty if ``data`` holds more than ``n_documents``.
        """
        spans = np.empty((len(data), 2), np.int32)
        bounds = np.zeros(n_documents + 1, np.int64)
        if scan.scan(data, *self, spans.ravel(), bounds) > n_documents:
            return spans[:0], bounds[:0]
        spans.resize((bounds[n_documents], 2), refcheck=False)  # frees what is not used
        return spans, bounds


def _classes(patterns: list[tuple[int, re.Pattern[str] | regex.Pattern[str]]]) -> Array:
    classes = np.full(_N_CODE_POINTS, layout.SPACE, dtype=np.uint8)
    for start, stop in _ASSIGNED:
        characters = np.arange(start, stop, dtype="<u4").tobytes().decode("utf-32-le")
        for kind, pattern in patterns:
            for run in pattern.finditer(characters):
                classes[start + run.start() : start + run.end()] = kind
    classes[0] = layout.END
    return classes


@cache
def unicode_classes() -> Array:
    """Return the class of each code point in running text."""
    return _classes([(kind, regex.compile(f"(?V1){p}+")) for kind, p in _PATTERNS])


class Words(NamedTuple):
    """Words as UTF-8, and what the ``describe`` loop finds in them."""

    data: Array
    spans: Array
    facts: Array
    n_unusual: int
    n_odd: int


def describe(data: Array, size: int, folds: Array = _NO_FOLDS) -> Words:
    """Look at the ``size`` words of an encoded pack, and apply ``folds`` to a copy."""
    data = data.copy()
    spans, facts = np.empty((size, 2), np.int32), np.empty((words.N_FACTS, size), np.int32)
    n_unusual, n_odd = words.describe(data, unicode_classes(), folds, spans, facts)
    return Words(data, spans, facts, n_unusual, n_odd)


@cache
def text_scanner(*, elides: bool) -> Scanner:
    """Return the scanner for running text. If a language elides, "l'amour" is two words."""
    classes = unicode_classes().copy()
    if elides:
        classes[classes == layout.APOSTROPHE] = layout.SPACE
    return Scanner.of(classes, running_text=True)


@cache
def plain_scanner() -> Scanner:
    """Return the scanner that finds the words of scikit-learn's vectorizers."""
    return Scanner.of(_classes([(layout.LETTER, re.compile(r"\w+"))]))


@cache
def separator_scanner(separator: str, *, unspaced: bool = False) -> Scanner:
    """Return one that divides only at a separator, and between ``unspaced`` letters."""
    classes = np.full(_N_CODE_POINTS, layout.LETTER, dtype=np.uint8)
    if unspaced:
        for kind in (layout.UNSPACED, layout.MARK):
            classes[unicode_classes() == kind] = kind
    classes[ord(separator)], classes[0] = layout.SPACE, layout.END
    return Scanner.of(classes)
