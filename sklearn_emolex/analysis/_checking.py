"""Checking a model against one's own labels."""

import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.analysis._held_out import (
    HeldOut,
    SampleWarning,
    as_model,
    cross_fit,
    is_ready,
    predicted_table,
)
from sklearn_emolex.analysis._inputs import Texts, read_labels, read_texts
from sklearn_emolex.analysis._reading import term_totals
from sklearn_emolex.methods._targets import LABELS


class UnmatchedEmotionsError(ValueError):
    """The model and the labels have no emotion in common."""


def scores_per_emotion(model: Any, texts: Any, y: Any, *, cv: Any = None) -> Any:
    """Return a model's precision, recall and F1 for each emotion.

    Parameters
    ----------
    model : classifier, Lexicon or None
        A fitted or ready one is checked as it is, so give it texts that it did not
        learn from. One that is not fitted, or None, is cross-fitted.
    texts : sequence of str
    y : array-like of shape (n_texts,) or (n_texts, n_emotions)
        Labels or label indicators. Texts with none, and blank texts, are left out.
    cv : int, splitter or list of splits, default=None
        As in :func:`emotion_shares`.

    Returns
    -------
    pandas.DataFrame
        A row per ``emotion``: ``precision``, ``recall``, ``f1``, ``n_labelled`` and
        ``n_predicted``. A ratio of no texts is NaN.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})
    >>> texts, y = ["glad", "glad to be alive", "eek"], ["joy", "fear", "fear"]
    >>> scores_per_emotion(lexicon, texts, y).round(2)
      emotion  precision  recall    f1  n_labelled  n_predicted
    0    fear        1.0     0.5  0.67           2            1
    1     joy        0.5     1.0  0.67           1            2
    """
    checked = _check(model, texts, y, cv)
    hits = checked.hits()
    labelled, predicted = checked.labelled.sum(axis=0), checked.predicted.sum(axis=0)
    with np.errstate(invalid="ignore"):
        columns = {
            "emotion": checked.emotions,
            "precision": hits / predicted,
            "recall": hits / labelled,
            "f1": 2 * hits / (labelled + predicted),
            "n_labelled": labelled,
            "n_predicted": predicted,
        }
    return require("pandas", "pandas").DataFrame(columns)


def confusion_table(model: Any, texts: Any, y: Any, *, cv: Any = None) -> Any:
    """Count the texts of each label that are given each prediction.

    With label indicators, the diagonal counts the hits, and another cell the texts whose
    row emotion was missed while its column emotion was wrongly predicted.

    Parameters
    ----------
    model, texts, y, cv
        As in :func:`scores_per_emotion`.

    Returns
    -------
    pandas.DataFrame
        A row per label, and a column per prediction.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})
    >>> texts, y = ["glad", "glad to be alive", "eek"], ["joy", "fear", "fear"]
    >>> confusion_table(lexicon, texts, y)
    predicted  fear  joy
    label
    fear          1    1
    joy           0    1
    """
    checked = _check(model, texts, y, cv)
    pandas = require("pandas", "pandas")
    counts = checked.confusions() + np.diag(checked.hits())
    table = pandas.DataFrame(counts, checked.emotions, checked.emotions)
    table = table.rename_axis(index="label", columns="predicted")
    return table[checked.labelled.any(axis=0)]


def mistake_terms(
    model: Any,
    texts: Any,
    y: Any,
    *,
    n_mistakes: int = 5,
    n_terms: int = 10,
    cv: Any = None,
) -> Any:
    """Return the terms behind the commonest mistakes.

    Parameters
    ----------
    model, texts, y, cv
        As in :func:`scores_per_emotion`. The model must hold a lexicon.
    n_mistakes : int, default=5
        How many cells of :func:`confusion_table` to explain.
    n_terms : int, default=10
        The most terms for each.

    Returns
    -------
    pandas.DataFrame
        For each mistake, which is a ``label``, what was ``predicted`` and the number
        ``n_texts``: each ``term``, the number ``n_with_term`` of those texts that hold
        it, and its ``push``, which is how far it lifts the prediction's score over the
        label's, as a mean over the mistake's texts. A mistake that no term pushes, as
        when nothing matches, has one row with no term.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})
    >>> texts, y = ["glad", "glad to be alive", "eek"], ["joy", "fear", "fear"]
    >>> mistake_terms(lexicon, texts, y)
      label predicted  n_texts  term  n_with_term  push
    0  fear       joy        1  glad            1   1.0
    """
    check_scalar(n_mistakes, "n_mistakes", Integral, min_val=1)
    check_scalar(n_terms, "n_terms", Integral, min_val=1)
    checked = _check(model, texts, y, cv)
    counts = checked.confusions()
    commonest = np.argsort(-counts, axis=None, kind="stable")[:n_mistakes]
    rows = []
    for label, predicted in zip(*np.unravel_index(commonest, counts.shape), strict=True):
        if count := counts[label, predicted]:
            mistake = checked.emotions[label], checked.emotions[predicted], count
            terms = _pushes(checked, label, predicted).nlargest(n_terms, "push")
            found = list(terms[terms["push"] > 0].itertuples()) or [(None, 0, 0.0)]
            rows += [(*mistake, *term) for term in found]
    columns = ["label", "predicted", "n_texts", "term", "n_with_term", "push"]
    return require("pandas", "pandas").DataFrame(rows, columns=columns)


@dataclass(frozen=True)
class _Checked:
    """The labelled texts' labels and predictions, as masks of texts x emotions."""

    texts: Texts
    held_out: HeldOut
    rows: Array
    emotions: list[Any]
    labelled: Array
    predicted: Array

    def hits(self) -> Array:
        return np.asarray((self.labelled & self.predicted).sum(axis=0))

    def confusions(self) -> Array:
        missed = sparse.csr_matrix(self.labelled & ~self.predicted).astype(np.int64)
        wrong = sparse.csr_matrix(self.predicted & ~self.labelled).astype(np.int64)
        return np.asarray((missed.T @ wrong).toarray())


def _check(model: Any, texts: Any, y: Any, cv: Any) -> _Checked:
    model, texts = as_model(model, has_labels=True), read_texts(texts)
    labels = read_labels(y, texts)
    if _is_fitted(model):
        held_out = HeldOut.of_fitted(model, texts)
    else:
        held_out = cross_fit(model, texts, labels, cv)
    if held_out.saw_labels(texts, labels):
        warnings.warn(
            "The model has learned from these labelled texts, so it scores far better on "
            "them than it will on others. For a fair check, give no ready lexicon.",
            SampleWarning,
            stacklevel=3,
        )
    emotions = list(labels.targets.emotions)
    predicted = {emotion: np.zeros(len(labels.rows), bool) for emotion in emotions}
    for fitted, places in held_out.batches(labels.rows):
        classes, table = predicted_table(fitted, texts.take(labels.rows[places], fitted))
        classes = _matched(classes, emotions, labels.targets.kind)
        for name, column in zip(classes, table.T, strict=True):
            if column.any():
                mask = predicted.setdefault(name, np.zeros(len(labels.rows), bool))
                mask[places] = column
    labelled = labels.targets.matrix.astype(bool).toarray()
    labelled = np.pad(labelled, [(0, 0), (0, len(predicted) - len(emotions))])
    table = np.column_stack(list(predicted.values()))
    return _Checked(texts, held_out, labels.rows, list(predicted), labelled, table)


def _is_fitted(model: Any) -> bool:
    if isinstance(model, HeldOut) or is_ready(model):
        return True
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _matched(classes: list[Any], emotions: list[Any], kind: str) -> list[Any]:
    """Return the model's classes under the names that they have in ``y``."""
    nameless = classes == list(range(len(emotions)))  # as scikit-learn's indicators are
    if kind != LABELS and nameless:
        return emotions
    if set(emotions).isdisjoint(classes):
        hint = "" if kind == LABELS else ", and give y as a frame with named columns"
        raise UnmatchedEmotionsError(
            f"No emotion of y, {emotions}, is among the model's, {classes}. Spell the "
            f"labels as the model does, or match them with lexicon.rename{hint}."
        )
    return classes


def _pushes(checked: _Checked, label: int, predicted: int) -> Any:
    """Return each term's documents and push, among the texts with one mistake."""
    pandas = require("pandas", "pandas")
    missed = checked.labelled[:, label] & ~checked.predicted[:, label]
    wrong = checked.predicted[:, predicted] & ~checked.labelled[:, predicted]
    rows = checked.rows[missed & wrong]
    signs = {checked.emotions[predicted]: 1, checked.emotions[label]: -1}
    parts = [pandas.DataFrame({"n_with_term": np.zeros(0, int), "push": np.zeros(0)})]
    for model, places in checked.held_out.parts(rows):
        if isinstance(model, DummyClassifier):  # a fold with nothing to learn has no terms
            continue
        totals = term_totals(model, checked.texts, rows[places])
        gaps = totals.weights @ [signs.get(emotion, 0) for emotion in totals.emotions]
        columns = {
            "n_with_term": totals.documents,
            "push": gaps * totals.factor / len(rows),
        }
        parts.append(pandas.DataFrame(columns, totals.terms)[totals.documents > 0])
    return pandas.concat(parts).groupby(level=0).sum()
