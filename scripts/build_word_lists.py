"""Write each language's public word list, most frequent word first.

Usage: python scripts/build_word_lists.py [LANGUAGE ...]

The words come from the wordfreq package. Its lists are counted from the web, so the
dictionaries of simplemma help to tell words from slips and names.
"""

import argparse
import lzma
from collections import Counter
from pathlib import Path

import regex
import wordfreq
from lexicons.dictionary import has_dictionary, in_dictionary, is_word

from sklearn_emolex.text._folding import fold

FOLDER = Path(__file__).parents[1] / "sklearn_emolex/text/data/words"
# The more a language inflects, the longer its list. Each word costs room in the wheel.
SIZES = {
    "en": 60_000,
    "tr": 60_000,
    "es": 70_000,
    "pt": 60_000,
    "fr": 60_000,
    "de": 80_000,
    "it": 70_000,
    "nl": 60_000,
    "pl": 100_000,
    "ru": 120_000,
    "hi": 30_000,
    "zh": 50_000,
}
DEFAULT_SIZE = 60_000
SCRIPTS = dict.fromkeys(SIZES, "Latin") | {
    "ru": "Cyrillic",
    "hi": "Devanagari",
    "zh": "Han",
}
# A word this frequent needs no dictionary. Lower keeps more slang, but more slips too.
COMMON = 1e-6
# A doubled letter is taken for emphasis if the word is this much commoner without it.
DOUBLING_ODDS = 20


def is_elongated(word: str, language: str, frequencies: dict[str, float]) -> bool:
    """Return whether a spelling repeats a letter for emphasis, as "sooo" and "yess" do."""
    if regex.search(r"(.)\1\1", word):
        # German compounds join a double letter to a third, as in "Schifffahrt".
        joined = language == "de" and regex.search(r"\w\w([^\Wh])\1\1(?!\1)\w\w", word)
        return not (joined and len(word) > 7 and in_dictionary(word, language))
    if language == "zh":
        return False
    doubles = regex.finditer(r"(.)\1", word)
    shorter = [word[: double.start()] + word[double.start() + 1 :] for double in doubles]
    commonest = max((frequencies.get(other, 0) for other in shorter), default=0)
    if commonest < DOUBLING_ODDS * frequencies[word]:
        return False
    return not in_dictionary(word, language)


def public_words(language: str) -> list[str]:
    """Return a language's words as the tokenizer spells them, most frequent first."""
    frequencies = wordfreq.get_frequency_dict(language)
    letter = rf"[\p{{{SCRIPTS.get(language, 'L')}}}&&\p{{L}}]\p{{M}}*"
    pattern = regex.compile(rf"(?V1)(?:{letter})+(?:'(?:{letter})+)?")
    size = SIZES.get(language, DEFAULT_SIZE)
    words: Counter[str] = Counter()
    for word, frequency in frequencies.items():
        if not pattern.fullmatch(word) or is_elongated(word, language, frequencies):
            continue
        if frequency >= COMMON or not has_dictionary(language) or is_word(word, language):
            words[fold(word, language)] += frequency
        if len(words) == size:
            break
    # Frequencies come in bands, and a band in alphabetical order compresses well.
    return sorted(words, key=lambda word: (-words[word], word))


def main() -> None:
    """Write the lists."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(SIZES))
    for language in parser.parse_args().languages:
        words = public_words(language)
        path = FOLDER / f"{language}.txt.xz"
        path.write_bytes(lzma.compress("".join(word + "\n" for word in words).encode()))
        print(f"{language}: {len(words):,} words, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
