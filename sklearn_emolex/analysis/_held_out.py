"""Predictions for every text, from a model that has not seen that text's label."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from sklearn_emolex._types import Array
from sklearn_emolex.analysis._inputs import BATCH, Labels, Texts, pick
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._familiarity import has_learned_from
from sklearn_emolex.methods._folds import can_learn, folds, holds_each_out_once, same_terms

# Up to this many labels, a fold's model is worth nine tenths of them; beyond it, two
# thirds do nearly as well in a fraction of the time.
_FEW_LABELS = 2000
_ENOUGH_TO_RECOGNISE = 5000  # texts; reading more would only take longer


class SampleWarning(UserWarning):
    """The labelled texts are no fair test of the model."""


def as_model(model: Any, *, has_labels: bool) -> Any:
    """Return an estimator for a lexicon, or for None, which is the default learner."""
    if model is None and not has_labels:
        raise ValueError('With no labels, pass a lexicon, such as load_lexicon("en").')
    if model is None or isinstance(model, Lexicon):
        return KeywordSpottingClassifier(model)
    if not hasattr(model, "predict") and not isinstance(model, HeldOut):
        raise TypeError(
            f"model must be a classifier or a Lexicon; got {model!r:.60}. To use a file, "
            "pass Lexicon.load(path)."
        )
    return model


def is_ready(model: Any) -> bool:
    """Tell whether a model keeps what it knows when it is cloned."""
    if isinstance(model, Pipeline):
        return is_ready(model[-1]) and all(
            is_ready(step) or not hasattr(step, "predict") for _, step in model.steps
        )
    ready = FrozenEstimator | Lexicon
    return isinstance(model, ready) or isinstance(getattr(model, "lexicon", None), ready)


@dataclass(frozen=True)
class HeldOut:
    """Fitted models, and the one that may predict each text."""

    models: list[Any]
    fold: Array

    @classmethod
    def of_fitted(cls, model: Any, texts: Texts) -> "HeldOut":
        """Let one model predict all the texts."""
        if isinstance(model, cls):
            return model
        return cls([model], np.zeros(len(texts), np.int8))

    def saw_labels(self, texts: Texts, labels: Labels) -> bool:
        """Tell whether our one model, made beforehand, learned from the labelled texts."""
        lexicon = getattr(self.models[0], "lexicon_", None)
        if len(self.models) > 1 or lexicon is None or texts.documents is None:
            return False
        rows = labels.rows[:: 1 + len(labels.rows) // _ENOUGH_TO_RECOGNISE]
        return has_learned_from(lexicon, list(pick(texts.documents, rows)))

    def parts(self, rows: Array) -> Iterator[tuple[Any, Array]]:
        """Yield each model with the places in ``rows`` of the texts that are its own."""
        fold = self.fold[rows]
        for k, model in enumerate(self.models):
            if len(places := np.flatnonzero(fold == k)):
                yield model, places

    def batches(self, rows: Array) -> Iterator[tuple[Any, Array]]:
        """Yield the same as :meth:`parts`, in pieces of a size to predict at once."""
        for model, places in self.parts(rows):
            for start in range(0, len(places), BATCH):
                yield model, places[start : start + BATCH]


def cross_fit(model: Any, texts: Texts, labels: Labels, cv: Any = None) -> HeldOut:
    """Fit a clone without each fold of the labelled texts. A ready model needs none.

    The unlabelled texts are dealt among the same clones, so that their predictions err
    as the labelled texts' do, and each is predicted once.
    """
    if is_ready(model) or isinstance(model, HeldOut):
        return HeldOut.of_fitted(model, texts)
    if cv is None:
        cv = 10 if len(labels.rows) <= _FEW_LABELS else 3
    copies = _copies(texts, model)
    splits = folds(cv, labels.targets, copies[labels.rows])
    if not all(len(train) for train, _ in splits):
        raise ValueError(
            f"The {len(labels.rows)} labelled texts are too few, or too alike, to learn "
            "from. Label more, or pass a ready lexicon as the model."
        )
    if not holds_each_out_once(splits, len(labels.rows)):
        raise ValueError("cv must hold each labelled text out exactly once.")

    models = []
    for train, _ in splits:
        # Without its one text of a rare emotion, a fold may have nothing to tell apart.
        learner = clone(model) if can_learn(labels.targets[train]) else DummyClassifier()
        models.append(learner.fit(texts.take(labels.rows[train]), labels.take(train)))
    return HeldOut(models, _deal(copies, [labels.rows[test] for _, test in splits]))


def _deal(copies: Array, held: list[Array]) -> Array:
    """Return each text's fold, given the labelled rows that each fold holds out."""
    distinct, kinds = np.unique(copies, return_inverse=True)
    sizes = np.array([len(np.unique(kinds[rows])) for rows in held])
    dealt = np.random.default_rng(0).choice(len(held), len(distinct), p=sizes / sizes.sum())
    for k, rows in enumerate(held):
        dealt[kinds[rows]] = k  # a copy of a labelled text goes where that is held out
    fold: Array = dealt[kinds]
    for k, rows in enumerate(held):
        fold[rows] = k  # explicit splits may part two copies
    return fold


def _copies(texts: Texts, model: Any) -> Array:
    """Return a number per text, which texts with the same terms share."""
    copies = np.arange(len(texts), dtype=np.uint64)
    if texts.documents is not None:
        filled = np.flatnonzero(texts.filled)
        copies[filled] = same_terms(pick(texts.documents, filled), model)
    return copies


def predicted_table(model: Any, X: Any) -> tuple[list[Any], Array]:
    """Return the classes, and a column of 0 and 1 for each."""
    predicted = model.predict(X)
    predicted = predicted.toarray() if hasattr(predicted, "toarray") else predicted
    if predicted.ndim == 2:
        return _columns(model, predicted), np.asarray(predicted, float)
    classes = np.asarray(model.classes_)
    order = np.argsort(classes.astype(str))
    places = order[np.searchsorted(classes.astype(str)[order], predicted.astype(str))]
    return classes.tolist(), np.eye(len(classes))[places]


def evidence(model: Any, X: Any) -> tuple[list[Any], Array]:
    """Return the classes with their probabilities or, failing those, the predictions."""
    if not hasattr(model, "predict_proba"):
        return predicted_table(model, X)
    chances = model.predict_proba(X)
    if isinstance(chances, list):  # scikit-learn's forests give a table per label
        return predicted_table(model, X)
    return _columns(model, chances), chances


def _columns(model: Any, table: Array) -> list[Any]:
    classes = getattr(model, "classes_", None)
    if isinstance(classes, np.ndarray) and classes.shape == table.shape[1:]:
        return list(classes.tolist())
    return list(range(table.shape[1]))
