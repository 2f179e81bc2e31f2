"""Noticing that a lexicon was learned from some texts, by its counts of rare words.

A new text holds more words that the lexicon never saw than words that it saw once. A text
that it saw holds none of the first kind.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.prior._vectors import TermVectors
from sklearn_emolex.text._corpus import Corpus, move_columns
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._public_words import public_words
from sklearn_emolex.text._terms import NEGATION_PREFIX

# So many documents, and such a share of all, must look familiar. Fewer raise false alarms.
_FEWEST_FAMILIAR, _LEAST_FAMILIAR_SHARE = 10, 0.02


def rare_words(
    lexicon: Lexicon, terms: list[str], spellings: Mapping[str, str], language: str | None
) -> Array:
    """Return two columns that mark the terms which the lexicon saw once, and never."""
    assert lexicon.document_counts is not None
    known = TermVectors(lexicon.terms, lexicon.document_counts[:, None]).of(terms)
    # Any other word that only one document held may have been left out as private.
    public = public_words(language)
    bare = (term.removeprefix(NEGATION_PREFIX) for term in terms)
    counted = [spellings.get(t, t) in public if public else " " not in t for t in bare]
    return np.asarray((known == [1, 0]) * np.array(counted, float)[:, None])


def are_familiar(sums: Array) -> bool:
    """Judge each document's sums of the two columns. Over 1 takes two words or more."""
    once, never = sums.T
    familiar, strange = np.sum((once > 1) & (never == 0)), np.sum((never > 1) & (once == 0))
    needed = max(_FEWEST_FAMILIAR, _LEAST_FAMILIAR_SHARE * len(once))
    return bool(familiar > 2 * strange + needed)


def has_learned_from(lexicon: Lexicon, documents: Documents) -> bool:
    """Tell whether a lexicon seems to have been learned from many of the documents."""
    settings = lexicon.settings
    if lexicon.document_counts is None or settings is None:
        return False
    corpus = Corpus.read(documents, replace(settings, n_bigrams=0, min_df=1))
    if corpus.vocabulary is None or not corpus.matrix.nnz:
        return False
    terms, positions = corpus.select()
    kinds = rare_words(lexicon, terms, corpus.vocabulary.real_words(), settings.language)
    return are_familiar(move_columns(corpus.matrix, positions, len(terms)).sign() @ kinds)
