"""How a word is spelled as a term."""

import re
import unicodedata
from functools import cache

import numpy as np
import regex

from sklearn_emolex._types import Array
from sklearn_emolex.text._languages import rules
from sklearn_emolex.text._public_words import public_words

APOSTROPHES = "'’‘ʼ`´＇"
INVISIBLE = r"\p{Default_Ignorable_Code_Point}\u0640"  # the last stretches Arabic
_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
_EVERYDAY = 1000  # of words up to this rank the longer wins: "tooo" is "too", not "to"
_ALPHABETS = 0x800  # code points; the Latin, Greek, Cyrillic and Arabic letters lie below
_MAX_STRETCHES = 4  # in one word; each doubles the spellings to try


@cache
def _patterns() -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    # Joiners and tags shape an emoji, so they stay there.
    shaping = r"\u200d\p{Extended_Pictographic}|[\U000e0020-\U000e007f]"
    return regex.compile(f"[{INVISIBLE}](?<!(?={shaping}).)"), regex.compile(r"σ(?!\w)")


@cache
def _respellings(language: str | None) -> list[tuple[regex.Pattern[str], str]]:
    pairs = rules(language).get("respell", ())
    kept = "|".join(rules(language).get("keep_spelling", "").split())
    outside_kept = rf"(?<!\b(?=(?:{kept})\b)\w*)" if kept else ""
    return [(regex.compile(pattern + outside_kept), new) for pattern, new in pairs]


def fold(words: str, language: str | None) -> str:
    """Spell words, any number at once, in one case, one Unicode form and one variant."""
    if rules(language).get("dotless"):
        words = unicodedata.normalize("NFKC", _visible(words)).replace("I", "ı")
    elif words.isascii() and not _respellings(language):
        return words.lower().replace("`", "'")
    else:
        words = unicodedata.normalize("NFKC", _visible(words))
    words = unicodedata.normalize("NFC", words.casefold().replace("i\u0307", "i"))
    if "σ" in words:
        words = _patterns()[1].sub("ς", words)
    return respell(words, language)


@cache
def simple_folds(language: str | None) -> Array:
    """Return what :func:`fold` makes of each code point, in a word that has only such.

    That is its lower case, or else the entry is 0. Most new words need no more, and sparing
    them Python takes about a twentieth off a prediction in Russian or Turkish.
    """
    characters = list(map(chr, range(1, _ALPHABETS)))
    folded = fold("\0".join(characters), language).split("\0")
    patterns = "".join(pattern for pattern, _ in rules(language).get("respell", ()))
    # What becomes of these depends on their neighbours.
    in_context = {*patterns, "ς", *filter(unicodedata.combining, characters)}
    in_context.update(filter(str.isspace, characters))
    folds = np.zeros(_ALPHABETS + 1, np.int32)
    for old, new in zip(characters, folded, strict=True):
        same_size = len(new.encode()) == len(old.encode())
        if new == old.lower() and same_size and new not in in_context:
            folds[ord(old)] = ord(new)
    return folds


def respell(words: str, language: str | None) -> str:
    """Give words in lower case the one variant of each spelling that a language has."""
    for pattern, new in _respellings(language):
        words = pattern.sub(new, words)
    return words


def _visible(words: str) -> str:
    for apostrophe in APOSTROPHES[1:]:
        words = words.replace(apostrophe, "'")
    return str(_patterns()[0].sub("", words))


def unstretched(word: str, language: str | None) -> str:
    """Shorten each run of three letters or more: "saaad" is "sad", and "goood" "good".

    A run becomes one letter or two, whichever gives the more frequent word. If neither
    gives a word that we know, it becomes one.
    """
    parts = _STRETCH.split(word)  # every second one is a run's letter
    short, n_runs = "".join(parts), len(parts) // 2
    if len(short) == 1:
        return word[:3]  # "zzz" is not "z"
    ranks = public_words(language)
    if not (ranks and 1 <= n_runs <= _MAX_STRETCHES):
        return short
    spellings = parts[:1]
    for k in range(1, len(parts), 2):
        letter, rest = parts[k], parts[k + 1]
        spellings = [start + letter * n + rest for start in spellings for n in (1, 2)]
    # Two letters are an abbreviation, unless they are an everyday word: "grrr" is not "gr".
    known = [
        each
        for each in (*spellings, word)
        if each in ranks and (len(each) > 2 or ranks[each] < _EVERYDAY)
    ]
    if not known:
        return _STRETCH.sub(r"\1\1\1", word) if len(short) < 3 else short
    return min(known, key=lambda each: (max(ranks[each], _EVERYDAY), -len(each)))


def is_stretched(word: str) -> bool:
    """Tell whether a letter stands three times in a row."""
    return _STRETCH.search(word) is not None


def word_list(language: str | None, name: str) -> list[str]:
    """Return one of a language's lists; it is empty where we have no rules."""
    return fold(rules(language).get(name, ""), language).split()
