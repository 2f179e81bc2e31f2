"""The settings that decide which terms a text holds."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cache
from importlib.resources import files
from typing import cast

from sklearn_emolex._extras import require
from sklearn_emolex.text._characters import fold

Stemmer = str | Callable[[str], str] | None
STEMMERS = ("prefix", "snowball", "lemma")
_PREFIX_LENGTH = 5  # shorter joins more forms of a word, and more unrelated words
_PROBE_WORDS = ("unhappiness", "crying", "fears", "sevindiklerinde")


@dataclass(frozen=True)
class TextSettings:
    """A vectorizer's parameters with every "auto" resolved, as a lexicon keeps them."""

    language: str | None = "en"
    stemmer: Stemmer = None
    stop_words: tuple[str, ...] = ()
    negation: bool = True
    punctuation: bool = False
    concepts: tuple[tuple[str, str], ...] = ()
    n_bigrams: int | str = 0
    min_df: int = 1

    def matching(self) -> dict[str, object]:
        """Return the settings that decide how a text matches a ready lexicon."""
        names = ("language", "stemmer", "stop_words", "negation", "concepts")
        return {name: getattr(self, name) for name in names}

    def without_function(self) -> "TextSettings":
        """Return settings that can be compared: copies of a function are not equal."""
        return replace(self, stemmer="function") if callable(self.stemmer) else self

    def differences(self, other: "TextSettings", words: Iterable[str] = ()) -> list[str]:
        """Name the settings that differ. Stemmer functions are tried on ``words``."""
        ours, theirs = self.without_function(), other.without_function()
        names = [each.name for each in fields(self)]
        different = [name for name in names if getattr(ours, name) != getattr(theirs, name)]
        if callable(self.stemmer) and callable(other.stemmer):
            words = [*words, *_PROBE_WORDS]
            if list(map(self.stemmer, words)) != list(map(other.stemmer, words)):
                different.append("stemmer")
        return different


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "data/languages.toml").read_text("utf-8"))


def word_list(language: str | None, name: str) -> list[str]:
    """Return one of a language's lists; it is empty where we have no rules."""
    return fold(_languages().get(language or "", {}).get(name, ""), language).split()


def default_stop_words(language: str | None) -> set[str]:
    """Return the language's stop words, less negators and emotion words."""
    stopwordsiso = require("stopwordsiso", "text")
    if not word_list(language, "conjunctions") or not stopwordsiso.has_lang(language):
        # Without knowing the negators, we would delete them.
        known = sorted(code for code in _languages() if stopwordsiso.has_lang(code))
        raise ValueError(
            f'stop_words="auto" has no list for language={language!r}, only for '
            f"{', '.join(known)}. Pass a list of your own."
        )
    damaged = set("".join(word_list(language, "misencoded")))
    words = {fold(word, language) for word in stopwordsiso.stopwords(language)}
    words.update(word_list(language, "stop_words"))
    for name in ("negators_before", "negators_after", "feeling_words"):
        words.difference_update(word_list(language, name))
    return {word for word in words if damaged.isdisjoint(word)}


def build_stemmer(stemmer: Stemmer, language: str | None) -> Callable[[str], str] | None:
    """Make the function that a ``stemmer`` setting names. These do not pickle."""
    if not isinstance(stemmer, str):
        return stemmer
    if stemmer == "prefix":
        return lambda word: word[:_PREFIX_LENGTH]
    try:
        if stemmer == "snowball":
            snowball = require("Stemmer", "text").Stemmer(str(language), 0)
            return cast("Callable[[str], str]", snowball.stemWord)
        lemmatize = require("simplemma", "text").lemmatize
        lemmatize("a", str(language))
        return lambda word: str(lemmatize(word, language))
    except (KeyError, ValueError) as error:
        raise ValueError(
            f"stemmer={stemmer!r} does not support language={language!r}. "
            'Use "prefix" or a function of your own.'
        ) from error
