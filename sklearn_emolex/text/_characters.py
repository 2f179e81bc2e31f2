"""What each character is to the scanner, and how a word is spelled as a term."""

import unicodedata
from functools import cache
from itertools import product

import numpy as np
import regex

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array

_APOSTROPHES = "'’‘ʼ`´＇"
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}\u0640"  # the last stretches Arabic
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=Complex_Context}]&&[\p{L}\p{Nl}]]"
)
# Thai and Lao vowels that follow their consonant are letters, but never stand alone.
_MARKS = (
    rf"[\p{{M}}\p{{Grapheme_Extend}}\p{{Emoji_Modifier}}{_INVISIBLE}"
    r"\u0e30\u0e32\u0e33\u0eb0\u0eb2\u0eb3]"
)
# A later pattern overrides an earlier one.
_PATTERNS = (
    (c.SYMBOL, r"[\p{P}\p{S}\n\u2028\u2029]"),
    (c.SPACE, r"[‐‑_#*~\p{Quotation_Mark}]"),  # these divide words, and no more
    (c.LETTER, r"[\p{Alphabetic}\p{N}]"),
    (c.UNSPACED, _UNSPACED),
    (c.EMOJI, r"\p{Extended_Pictographic}"),
    (c.FLAG, r"\p{Regional_Indicator}"),
    (c.MARK, _MARKS),
    (c.APOSTROPHE, f"[{_APOSTROPHES}]"),
)
_ASSIGNED = ((0, 0xD800), (0xF900, 0x34000), (0xE0000, 0xE1000))

# These languages elide with an apostrophe, so "l'amour" is two words.
_ELIDING = {"ca", "fr", "it"}
_DOTLESS = {"az", "tr"}

EMOTICONS = (
    *map("".join, product(":;=", ("-", "'", ""), ")(][DdPpOo/\\|*")),
    *("</3", "<3", "^_^", "^^", ">_<", ">.<", "-_-", "..."),
)
# Each emoticon's bytes, its length, and whether a letter after it makes it none.
FACES = np.array(
    [
        (int.from_bytes(face.encode(), "little"), len(face), face[-1] not in ")(.")
        for face in EMOTICONS
    ],
    dtype=np.uint64,
)
NO_FACES = FACES[:0]
TOKEN_SEPARATOR = "\x1f"


@cache
def _unicode_classes() -> Array:
    classes = np.full(0x110000, c.SPACE, dtype=np.uint8)
    for start, stop in _ASSIGNED:
        characters = np.arange(start, stop, dtype="<u4").tobytes().decode("utf-32-le")
        for kind, pattern in _PATTERNS:
            for run in regex.finditer(f"(?V1){pattern}+", characters):
                classes[start + run.start() : start + run.end()] = kind
    classes[0] = c.END
    return classes


@cache
def text_classes(language: str | None) -> Array:
    """Return the class of each code point in running text."""
    classes = _unicode_classes()
    if language in _ELIDING:
        return np.where(classes == c.APOSTROPHE, np.uint8(c.SPACE), classes)
    return classes


@cache
def token_classes() -> Array:
    """Return classes under which only the token separator divides words."""
    classes = np.full(0x110000, c.LETTER, dtype=np.uint8)
    classes[ord(TOKEN_SEPARATOR)], classes[0] = c.SPACE, c.END
    return classes


@cache
def term_classes(unspaced: bool) -> Array:
    """Return classes that divide a term at spaces, and between ``unspaced`` letters."""
    classes = np.full(0x110000, c.LETTER, dtype=np.uint8)
    if unspaced:
        for kind in (c.UNSPACED, c.MARK):
            classes[_unicode_classes() == kind] = kind
    classes[ord(" ")], classes[0] = c.SPACE, c.END
    return classes


@cache
def _respellings() -> list[tuple[regex.Pattern[str], str]]:
    # Joiners and tags shape an emoji, so they stay there.
    shaping = r"\u200d\p{Extended_Pictographic}|[\U000e0020-\U000e007f]"
    patterns = [(f"(?!{shaping})[{_INVISIBLE}]", ""), (r"σ(?!\w)", "ς")]
    return [(regex.compile(pattern), new) for pattern, new in patterns]


def fold(words: str, language: str | None) -> str:
    """Spell words, any number at once, in one case and one Unicode form."""
    if language not in _DOTLESS and words.isascii():
        return words.lower().replace("`", "'")
    for apostrophe in _APOSTROPHES[1:]:
        words = words.replace(apostrophe, "'")
    (invisible, nothing), (sigma, final_sigma) = _respellings()
    if not words.isascii():
        words = unicodedata.normalize("NFKC", invisible.sub(nothing, words))
    if language in _DOTLESS:
        words = words.replace("I", "ı")
    words = unicodedata.normalize("NFC", words.casefold().replace("i\u0307", "i"))
    return sigma.sub(final_sigma, words) if "σ" in words else words
