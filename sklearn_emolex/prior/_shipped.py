"""The tables in the package, which scripts/build_lexicons.py writes.

A language's file has its ``terms``, and their ``affect``: how strongly each stands for each
of some 30 emotions. English also has each term's ``meaning``, a sentence encoder's vector,
and the weights that the ready lexicon ``learned`` from public corpora.
"""

from functools import cache
from pathlib import Path

import numpy as np

from sklearn_emolex.prior._vectors import TermVectors
from sklearn_emolex.text._tables import unpack

DATA = Path(__file__).parent / "data"
STEP = 1 / 32  # numbers are stored as multiples of this; finer would compress worse
CREDIT = (
    "the prior of sklearn-emolex, made from model-written lists, the encoder "
    "paraphrase-multilingual-mpnet-base-v2 and the words of wordfreq (CC BY-SA 4.0)"
)


def has_table(language: str | None) -> bool:
    """Tell whether a prior is shipped for a language."""
    return (DATA / f"{language}.npz").exists()


@cache
def table(language: str, names: tuple[str, ...] = ("affect",)) -> TermVectors:
    """Return the terms that have a vector of some of these names, side by side."""
    with np.load(DATA / f"{language}.npz") as arrays:
        terms = unpack(arrays["terms"].tobytes().decode())
        # They are stored by column, whose numbers are alike and so compress better.
        steps = np.vstack([arrays[name] for name in names]).T
    found = TermVectors(tuple(terms), steps).take(np.flatnonzero(steps.any(axis=1)))
    vectors = np.ascontiguousarray(found.vectors, np.float32) * np.float32(STEP)
    vectors.flags.writeable = False
    return TermVectors(found.terms, vectors)
