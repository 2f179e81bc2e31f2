"""The forms of emotional words that a language's public list is too short for."""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from itertools import product

import msgpack
import numpy as np
import wordfreq

from lexicons import written
from lexicons.dictionary import has_dictionary, lemma
from sklearn_emolex.text._terms import WILDCARD

SHORTEST_WORD = 5  # a shorter one, less its accents or plus a suffix, is often another
# Turkish suffixes. A and I follow the vowel before them, and D the consonant; (y) and (s)
# appear after a vowel, and (I) after a consonant.
_PAST = ["DI", "DIm", "DIn", "DIk", "DInIz", "DIlAr"]
_PERSONS = ["", "(y)Im", "sIn", "(y)Iz", "sInIz", "lAr", "DIr", *("(y)" + p for p in _PAST)]
_NOUN = [*_PERSONS, "(y)mIş", "(y)ken", "(y)lA", "DAn", "(y)I", "(y)A", "(s)I", "(s)InI"]
_NOUN += ["(I)m" + case for case in ("", "I", "A", "DAn", "DIr")]
_VERB = [*_PAST, "(y)IncA", "(y)Ip", "(y)ArAk", "(y)An", "mAk", "mAktAn", "mAyA"]
_VERB += ["DIğIm", "DIğImDA", "DIğI", "(y)AcAk", "(y)AcAğIm", "(y)AcAksIn", "(y)AcAktIm"]
_VERB += map("".join, product(["Iyor", "mIş", "AORIST"], _PERSONS))
_NEGATIVE = re.compile(r"..(m[ıiuü]yor|m[ae](d[ıi]|z|m[ıi]ş|y[ae][cn]|m$)|s[ıiuü]z)")
_VERB_FORM = re.compile(r"(\w{2,}[^y])(?:m[ae]k|[dt][ıiuü]m)")  # "to ..." or "I did ..."
_ADJECTIVE = re.compile(r"(l[ıiuü]|s[ıiuü]z|[gk][ıiuü]n|[ıiuü]c[ıiuü])$")
_VOWELS = dict(zip("aıâeiîouûöü", "ıııiiiuuuüü", strict=True))  # and the I after each


def inflections(terms: list[str], language: str) -> dict[str, str]:
    """Return more forms of some terms, each with the term that it follows."""
    if language == "tr":
        return _turkish(terms)
    if not has_dictionary(language) or language not in wordfreq.available_languages():
        return {}
    # Of a lemma's forms, the first is the most frequent.
    by_lemma = {lemma(term, language): term for term in reversed(terms)}
    found = {}
    for word in filter(str.isalpha, wordfreq.iter_wordlist(language)):
        if term := by_lemma.get(lemma(word, language)):
            found |= dict.fromkeys(written.as_terms([word], language), term)
    return found


def wildcards(terms: list[str], barred: list[str]) -> dict[str, str]:
    """Return the shortest entries such as "korkak*" that match none of the ``barred``."""
    unsafe = {word[:end] for word in barred for end in range(len(word) + 1)}
    stems: set[str] = set()
    for term in sorted(terms, key=len):
        is_covered = any(term[:end] in stems for end in range(len(term)))
        if (
            len(term) >= SHORTEST_WORD
            and term.isalpha()
            and not (is_covered or term in unsafe)
        ):
            stems.add(term)
    return {stem + WILDCARD: stem for stem in sorted(stems)}


def unaccented(terms: list[str]) -> dict[str, str]:
    """Return terms as they are typed on an English keyboard, each with its original."""
    found = {}
    for term in terms:
        letters = unicodedata.normalize("NFD", term.translate(str.maketrans("ıł", "il")))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if plain.isascii() and len(plain) >= SHORTEST_WORD:
            found[plain] = term
    return found


def traditional(terms: list[str]) -> dict[str, str]:
    """Return Chinese terms in traditional characters, each with its original."""
    with gzip.open(wordfreq.data_path("_chinese_mapping.msgpack.gz")) as file:
        simplified = msgpack.load(file, strict_map_key=False)
    choices: dict[str, list[str]] = {}
    for code, character in simplified.items():
        if chr(code).encode("big5", "ignore"):  # the others are rare variants
            choices.setdefault(character, []).append(chr(code))
    found = {}
    for term in reversed(terms):  # of two with the same form, the more frequent wins
        spellings = product(*(choices.get(character, [character]) for character in term))
        found |= dict.fromkeys(map("".join, spellings), term)
    return found


def are_negative(terms: list[str], language: str) -> np.ndarray:
    """Tell which words hold their own negation, as Turkish "korkmuyorum" does.

    They begin like a feeling, and deny it. A listed one, like "mutsuz", is a feeling.
    """
    if language != "tr":
        return np.zeros(len(terms), bool)
    listed = tuple(filter(_NEGATIVE.search, written.listed(language)))
    return np.array([bool(_NEGATIVE.search(t)) and not t.startswith(listed) for t in terms])


def _turkish(terms: list[str]) -> dict[str, str]:
    feelings = set(written.listed("tr", ("feelings",)))
    found: dict[str, str] = {}
    for term in terms:
        if term not in feelings or " " in term or len(term) < 3:
            continue
        verb = _VERB_FORM.fullmatch(term)
        # "Üzgündüm" is "I was sad", and no verb; "inanamadım" denies its verb.
        if verb and verb[1] not in feelings and not _NEGATIVE.search(term):
            found = dict.fromkeys(_suffixed(verb[1], _VERB), term) | found
        elif not verb and (term == lemma(term, "tr") or _ADJECTIVE.search(term)):
            found = dict.fromkeys(_suffixed(term, _NOUN), term) | found
    return found


def _suffixed(stem: str, suffixes: list[str]) -> Iterator[str]:
    if not _VOWELS.keys() & set(stem):
        return
    aorist = "(A)r" if sum(letter in _VOWELS for letter in stem) == 1 else "(I)r"
    softens = suffixes is _NOUN and len(stem) > 4 and stem[-1] == "k"  # before a vowel
    for suffix in suffixes:
        suffix = suffix.replace("AORIST", aorist)
        word = stem[:-1] if suffix.startswith("Iyor") and stem[-1] in _VOWELS else stem
        for optional, letter in re.findall(r"(\()?(\w)\)?", suffix):
            if optional and (word[-1] in _VOWELS) == (letter in "AI"):
                continue
            high = next((_VOWELS[v] for v in reversed(word) if v in _VOWELS), "i")
            sounds = {"I": high, "A": "a" if high in "ıu" else "e"}
            sounds["D"] = "t" if word[-1] in "çfhkpsşt" else "d"
            if softens and word == stem and letter in "AI":
                word = word[:-1] + "ğ"
            word += sounds.get(letter, letter)
        yield word
