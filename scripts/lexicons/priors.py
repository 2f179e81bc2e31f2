"""Writing the files that sklearn_emolex.prior reads."""

import numpy as np

from lexicons import written
from lexicons.affect import BROAD
from lexicons.ready import EKMAN
from lexicons.table import FUNCTION_WORDS, Table
from sklearn_emolex import Lexicon
from sklearn_emolex.prior._overlap import FINGERPRINTS, fingerprints
from sklearn_emolex.prior._shipped import DATA, STEP
from sklearn_emolex.prior._vectors import TermVectors
from sklearn_emolex.text._tables import pack

# A term needs this strength for some emotion. Lower makes every fitted lexicon longer.
WEAKEST_TERM = 0.11
WEAKEST_STRENGTH = 0.04  # lesser ones are noise, which does not compress
# The fine emotions of another language rest on the encoder alone, and so count for less.
CARRIED_SHARE = 0.6
LEARNED_SCALE = 0.1  # brings the English lexicon's weights to the size of strengths


def save_prior(language: str, table: Table, lexicon: Lexicon) -> None:
    """Write a language's prior."""
    affect = table.fine
    if language != "en":
        finer = ~np.isin(written.fine_emotions(), list(BROAD))
        affect = np.hstack([table.broad, CARRIED_SHARE * table.fine[:, finer]])
    weighted = (affect.max(axis=1) > WEAKEST_TERM) & ~table.silent
    if language in ("zh", "ja"):  # a learner counts the characters within a name too
        names = " ".join(written.group_names(language))
        weighted &= [term not in names for term in table.terms]
    arrays = {"affect": affect * (affect > WEAKEST_STRENGTH) * weighted[:, None]}
    if language == "en":
        function_words = table.silent & (np.arange(len(affect)) < 2 * FUNCTION_WORDS)
        arrays["meaning"] = table.meaning * ~(table.names | function_words)[:, None]
        learned = lexicon.select(emotions=list(EKMAN))
        weights = TermVectors(learned.terms, learned.weights).of(table.terms.tolist())
        arrays["learned"] = LEARNED_SCALE * weights

    rows = np.flatnonzero(np.hstack(list(arrays.values())).any(axis=1))
    rows = rows[np.argsort(table.terms[rows])]
    np.savez_compressed(
        DATA / f"{language}.npz",
        terms=np.frombuffer(pack(table.terms[rows]).encode(), np.uint8),
        **{
            name: np.ascontiguousarray(np.rint(array[rows].T / STEP), np.int8)
            for name, array in arrays.items()
        },
    )


def save_fingerprints(corpora: dict[str, list[str]]) -> None:
    """Record the texts of each corpus, so that a learner can recognise them."""
    marks = {name: np.unique(fingerprints(texts)) for name, texts in corpora.items()}
    np.savez_compressed(FINGERPRINTS, **marks)
