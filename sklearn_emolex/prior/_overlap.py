"""Noticing that a lexicon was learned from the very texts that it is to be tested on."""

from functools import cache

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.prior._shipped import DATA
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings

FINGERPRINTS = DATA / "corpora.npz"  # those of each corpus behind the English lexicon
_FEWEST_TERMS = 6  # shorter texts, such as "thank you so much", recur in any corpus
_TOLERATED = 0.005  # this share of known texts cannot move a score noticeably


def fingerprints(documents: Documents) -> Array:
    """Return a number for each document that is long enough to be recognised."""
    corpus = Corpus.read(documents, TextSettings())
    long = np.diff(corpus.matrix.indptr) >= _FEWEST_TERMS
    return np.asarray(corpus.fingerprints()[long].astype(np.uint32))


def can_recognise(settings: TextSettings) -> bool:
    """Tell whether texts that are read under these settings have our fingerprints."""
    return settings.matching() == TextSettings().matching()


def known_corpora() -> list[str]:
    """Return the names of the corpora whose texts we can recognise."""
    return list(_known())


def corpora_named(notes: str) -> list[str]:
    """Return the known corpora that a lexicon's notes credit."""
    return [name for name in _known() if name in notes]


def shared_corpus(names: list[str], marks: Array) -> str | None:
    """Return the first of some corpora that holds the texts with these fingerprints."""
    for name in names:
        if np.isin(marks.astype(np.uint32), _known()[name]).sum() > _TOLERATED * len(marks):
            return name
    return None


@cache
def _known() -> dict[str, Array]:
    with np.load(FINGERPRINTS) as arrays:
        return dict(arrays)
