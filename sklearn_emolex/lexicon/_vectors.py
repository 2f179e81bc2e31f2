"""A user's word vectors, under the names that words have as terms."""

from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from sklearn_emolex.lexicon._entries import is_entry, normal_forms
from sklearn_emolex.prior._vectors import TermVectors, WordVectors, look_up, standardised
from sklearn_emolex.text._public_words import public_words
from sklearn_emolex.text._settings import TextSettings

_PUBLIC_WORDS = 30_000  # that a function is asked for; more take an encoder longer
_MAPPED_WORDS = 200_000  # that are taken from a mapping; more make a slow lexicon


def plain_settings(language: str | None) -> TextSettings:
    """Return the settings under which a word's term is the word itself."""
    return TextSettings(language=language)


def user_vectors(
    source: WordVectors,
    language: str | None,
    needed: Iterable[str],
    words: Iterable[str] | None = None,
) -> TermVectors:
    """Return the vectors of the ``needed`` words, and of the other ``words``.

    By default those are a mapping's keys, or for a function the language's public list.
    """
    if not callable(source) and not isinstance(source, Mapping):
        raise TypeError(
            "Word vectors must be a function from a list of words to a matrix, or a "
            f"mapping from words to vectors; got {type(source).__name__}."
        )
    if isinstance(words, str):
        raise TypeError("words must be a list of words, not one string.")
    if words is None and isinstance(source, Mapping):
        words = islice(source, _MAPPED_WORDS)
    elif words is None:
        words = islice(public_words(language), _PUBLIC_WORDS)
    asked = list(filter(is_entry, dict.fromkeys([*words, *needed])))
    if isinstance(source, Mapping):
        asked = [word for word in asked if word in source]
    if not asked:
        raise ValueError("The word vectors hold none of the words.")
    vectors = standardised(look_up(source, asked))
    known = TermVectors(tuple(asked), vectors).take(np.flatnonzero(vectors.any(axis=1)))
    return known.renamed(normal_forms(known.terms, plain_settings(language)))
