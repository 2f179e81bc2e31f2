"""The settings that decide which terms a text holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import cast

from sklearn_emolex._extras import require
from sklearn_emolex.text._folding import fold, word_list
from sklearn_emolex.text._languages import all_rules

Stemmer = str | Callable[[str], str] | None
STEMMERS = ("prefix", "snowball", "lemma")
_PREFIX_LENGTH = 5  # shorter joins more forms of a word, and more unrelated words
# Where a library knows a language under another code.
_LIBRARY_CODES = {
    ("lemma", "no"): "nb",
    ("snowball", "nn"): "no",
    ("stopwordsiso", "nn"): "no",
}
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
    longest_match: bool = False  # without spaces, a match hides those that lie within it
    plain_words: bool = False  # text is divided as scikit-learn's vectorizers divide it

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


def _library_code(library: str, language: str | None) -> str:
    return _LIBRARY_CODES.get((library, str(language)), str(language))


def default_stop_words(language: str | None) -> set[str]:
    """Return the language's stop words, less negators and emotion words."""
    stopwordsiso = require("stopwordsiso", "text")
    code = _library_code("stopwordsiso", language)
    if not word_list(language, "conjunctions") or not stopwordsiso.has_lang(code):
        # Without knowing the negators, we would delete them.
        known = [code for code, own in all_rules().items() if "conjunctions" in own]
        known = sorted(filter(stopwordsiso.has_lang, known))
        raise ValueError(
            f'stop_words="auto" has no list for language={language!r}, only for '
            f"{', '.join(known)}. Pass a list of your own."
        )
    damaged = set("".join(word_list(language, "misencoded")))
    words = {fold(word, language) for word in stopwordsiso.stopwords(code)}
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
            snowball = require("Stemmer", "text").Stemmer(
                _library_code(stemmer, language), 0
            )
            return cast("Callable[[str], str]", snowball.stemWord)
        lemmatize = require("simplemma", "text").lemmatize
        lemmatize("a", code := _library_code(stemmer, language))
        return lambda word: str(lemmatize(word, code))
    except (KeyError, ValueError) as error:
        raise ValueError(
            f"stemmer={stemmer!r} does not support language={language!r}. "
            'Use "prefix" or a function of your own.'
        ) from error
