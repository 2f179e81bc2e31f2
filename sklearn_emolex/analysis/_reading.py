"""Reaching the lexicon within a model, for the analyses that speak of terms."""

from typing import Any

import numpy as np
from sklearn.utils import Bunch

from sklearn_emolex.analysis._held_out import as_model
from sklearn_emolex.analysis._inputs import Texts
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.estimators._unwrapping import lexicon_step, named_lexicon, through


def reader_of(model: Any) -> tuple[list[Any], Any]:
    """Return the steps that prepare texts, and an estimator that finds terms in them."""
    model = as_model(model, has_labels=False)
    before, step = lexicon_step(model)
    preparing, lexicon = named_lexicon(model)
    if len(preparing) < len(before):  # the step takes a vectorizer's counts
        step = KeywordSpottingClassifier(lexicon)
    return preparing, step


def span_reader(model: Any) -> Any:
    """Return an estimator whose spans point into the texts as they were given."""
    preparing, reader = reader_of(model)
    if preparing:
        raise ValueError(
            f"The pipeline changes the texts, in {type(preparing[0]).__name__}, before the "
            "lexicon reads them, so spans would point to the wrong place. Pass the changed "
            "texts and the later steps."
        )
    return reader


def documents_of(texts: Texts) -> list[Any]:
    """Return every row's document, with an empty one where it is missing."""
    if texts.documents is None:
        raise ValueError("texts must be one column of texts, not a table or numbers.")
    documents = list(texts.documents)
    empty = "" if isinstance(documents[texts.filled.argmax()], str) else []
    for row in np.flatnonzero(~texts.filled).tolist():
        documents[row] = empty
    return documents


def term_totals(model: Any, texts: Texts, rows: Any) -> Bunch:
    """Return the sums per term over some of the texts."""
    preparing, reader = reader_of(model)
    return reader.term_totals(through(preparing, texts.take(rows)))
