"""simplemma's dictionaries, for the languages that it has."""

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES


def has_dictionary(language: str) -> bool:
    """Return whether there is a dictionary."""
    return language in SUPPORTED_LANGUAGES


def lemma(word: str, language: str) -> str:
    """Return a word's lemma, or with no dictionary the word."""
    return simplemma.lemmatize(word, language) if has_dictionary(language) else word


def in_dictionary(word: str, language: str) -> bool:
    """Return whether the dictionary has the word, if only as a name."""
    return has_dictionary(language) and simplemma.is_known(word, language)


def is_word(word: str, language: str) -> bool:
    """Return whether the dictionary has the word, and not just as a name."""
    if language == "de":  # every noun has a capital, and wordfreq writes ß as ss
        spellings = (word, word.replace("ss", "ß"))
        return any(in_dictionary(spelling, language) for spelling in spellings)
    return in_dictionary(word, language) and lemma(word, language).islower()
