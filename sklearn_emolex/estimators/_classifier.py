"""The classifier over a learner, a ready lexicon, or the scores of the step before."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._discriminative import DiscriminativeLexiconLearner
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.estimators._model import LexiconModel, Model, ScoresModel
from sklearn_emolex.estimators._ready import adapted_to, ready_model, with_fallback
from sklearn_emolex.lexicon._decision import Decider, share_for
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._reading_targets import read_training_targets
from sklearn_emolex.methods.linear._calibration import calibrated
from sklearn_emolex.text._documents import as_documents, column_names
from sklearn_emolex.text._vectorizer import check_compatible

# The parameters that a learner takes from the classifier, unless they have these values.
_PASSED_ON = {
    "vectorizer": None,
    "target": "auto",
    "cv": None,
    "n_jobs": None,
    "verbose": 0,
}


@dataclass(kw_only=True, repr=False, eq=False)
class KeywordSpottingClassifier(LexiconEstimator):
    """Classify texts by adding up the weights of the terms spotted in them.

    Read more in the :doc:`user guide </guide/learners>`. It also takes the parameters
    of :class:`LexiconEstimator`, and passes those that are set on to its learner (``cv`` is
    None here).

    Parameters
    ----------
    lexicon : Lexicon, learner or None, default=None
        A ready lexicon or a frozen learner is used as it is, and needs no fit. A learner
        is cloned and fitted. None stands for :class:`DiscriminativeLexiconLearner`;
        but a dense matrix with one column per class is then taken as the scores of the
        step before, and there is no ``lexicon_``.
    fallback : label or "auto", default="auto"
        The label of a text with no match. "auto" lets the lexicon's bias decide; without
        one it is the most frequent training label, or "neutral" if there was no training.
        A label that is no emotion joins ``classes_``.

    Examples
    --------
    >>> from sklearn_emolex import KeywordSpottingClassifier, Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "fed up": {"anger": 1}})
    >>> KeywordSpottingClassifier(lexicon).predict(["I'm FED UP", "A bus"]).tolist()
    ['anger', 'neutral']
    """

    lexicon: Any = field(default=None, kw_only=False)
    fallback: Any = "auto"
    cv: Any = None  # leaves the learner its own

    def fit(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from ``X`` and ``y``. With a ready lexicon, both may be None."""
        if (learner := self._fit_without_learner(X, y, sample_weight)) is not None:
            self.adopt(learner.fit(X, y, sample_weight))
        if isinstance(self._model, LexiconModel):
            self._model.scorer.prepare(self.n_jobs)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Array:
        """Fit, and return the features of the training documents.

        A learner gives them out of fold; see :meth:`LexiconLearner.fit_transform`.
        """
        if (learner := self._fit_without_learner(X, y, sample_weight)) is None:
            return self.transform(X)
        features = learner.fit_transform(X, y, sample_weight)
        self.adopt(learner)
        return features

    def _is_calibrated(self) -> bool:
        if self._model is not None:
            return self._model.decider.decision.temperature is not None
        if (ready := self._ready_lexicon()) is not None:
            return ready.decision.temperature is not None
        return self.lexicon is None or hasattr(self.lexicon, "predict_proba")

    @available_if(_is_calibrated)
    def predict_proba(self, X: Any) -> Array:
        """Return calibrated probabilities.

        A discriminative lexicon has them. Over the scores of the step before, they are
        calibrated on the training scores.
        """
        return self.fitted_model().decider.probabilities(self.emotion_scores(X))

    def fitted_model(self) -> Model:
        """Return what the classifier predicts with. A ready lexicon needs no fit.

        :meta private:
        """
        if self._model is None:
            if (ready := self._ready_lexicon()) is not None:
                return self._ready_model(ready)
            self.make_learner()  # a file's name in place of a lexicon is a likely mistake
        return super().fitted_model()

    def make_learner(self) -> LexiconLearner:
        """Return the unfitted learner that a fit would use.

        :meta private:
        """
        if isinstance(self.lexicon, Lexicon | FrozenEstimator):
            raise _NoLexiconError(
                "This needs a learner, but the classifier holds a ready lexicon or a "
                "frozen learner, which learns nothing."
            )
        if self.lexicon is not None and not isinstance(self.lexicon, LexiconLearner):
            raise _NoLexiconError(
                "lexicon must be a Lexicon, a learner, a frozen learner or None; got "
                f"{self.lexicon!r}. To use a file, pass Lexicon.load(path)."
            )
        learner: LexiconLearner = DiscriminativeLexiconLearner()
        if self.lexicon is not None:
            learner = clone(self.lexicon)
        if self.vectorizer is not None and learner.vectorizer is not None:
            raise _NoLexiconError(
                "Give a vectorizer to the classifier or to its learner, not both."
            )
        for name, unset in _PASSED_ON.items():
            value = getattr(self, name)
            if type(value) is not type(unset) or value != unset:
                learner.set_params(**{name: value})
        # The learner's out-of-fold features must be those of our own transform.
        learner.set_params(features=self.features, include_neutral=self.include_neutral)
        learner.set_output(transform="default")
        return learner

    def adopt(self, learner: LexiconLearner) -> Self:
        """Take over the model of a fitted learner.

        :meta private:
        """
        self._forget()
        model = learner.fitted_model()
        assert isinstance(model, LexiconModel)
        decision = with_fallback(model.lexicon.decision, self.fallback)
        self._model = model.with_decision(decision)
        self._take_columns_from(learner)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = (
            isinstance(self.lexicon, LexiconLearner)
            and get_tags(self.lexicon).input_tags.positive_only
        )
        return tags

    def _defaults(self) -> dict[str, Callable[[], Any]]:
        return super()._defaults() | {"lexicon": DiscriminativeLexiconLearner}

    def _fit_without_learner(
        self, X: Any, y: Any, sample_weight: Any
    ) -> LexiconLearner | None:
        """Fit to a ready lexicon or to scores; else return the learner that is needed."""
        self.check_parameters()
        self._forget()
        if (ready := self._ready_lexicon()) is not None:
            self._check_vectorizer(ready)
            if y is not None:
                targets = read_training_targets(
                    y, np.shape(y)[0], sample_weight, self.target
                )
                ready = adapted_to(ready, targets, named=column_names(y) is not None)
            self._model = self._ready_model(ready)
            self._take_columns_from(self.lexicon)
        elif self.lexicon is None and _is_dense_matrix(X):
            self._model = self._scores_model(X, y, sample_weight)
        return self.make_learner() if self._model is None else None

    def _ready_lexicon(self) -> Lexicon | None:
        if isinstance(self.lexicon, FrozenEstimator):
            check_is_fitted(self.lexicon)
            lexicon: Lexicon = self.lexicon.lexicon_
            return lexicon
        return self.lexicon if isinstance(self.lexicon, Lexicon) else None

    def _check_vectorizer(self, lexicon: Lexicon) -> None:
        if self.vectorizer is not None:
            check_compatible(self.vectorizer, lexicon.require_settings("take a vectorizer"))

    def _ready_model(self, lexicon: Lexicon) -> LexiconModel:
        try:
            self.check_parameters()
            self._check_vectorizer(lexicon)
            return ready_model(lexicon, self.fallback, self.features, self.include_neutral)
        except (TypeError, ValueError) as error:
            raise _NoLexiconError(str(error)) from error

    def _scores_model(self, X: Any, y: Any, sample_weight: Any) -> ScoresModel | None:
        """Learn only the decision rule, if ``X`` is a learner's output."""
        scores = validate_data(self, X)
        targets = read_training_targets(y, len(scores), sample_weight, self.target)
        emotions = list(map(str, targets.emotions))
        # A learner's include_neutral adds a last column, which plays no part in labels.
        with_neutral = scores.shape[1] == len(emotions) + 1 and scores.dtype.kind == "f"
        if scores.shape[1] != len(emotions) and not with_neutral:
            return None
        names = list(map(str, column_names(X) or []))[: len(emotions)]
        if names != emotions and sorted(names) == sorted(emotions):
            raise ValueError(
                f"The score columns must be in the order {emotions}; got {names}."
            )
        scores = scores[:, : len(emotions)].astype(float)
        decision = replace(targets.summary().decision(), share=share_for(scores))
        targets = targets.with_weights(targets.weights * targets.summary().scale)
        decision = with_fallback(calibrated(decision, scores, targets), self.fallback)
        return ScoresModel(Decider(decision))


class _NoLexiconError(TypeError, ValueError, AttributeError):
    """The parameters give no lexicon. As for NotFittedError, ``hasattr`` is then False."""


def _is_dense_matrix(X: Any) -> bool:
    # Looking into an iterator would use it up, and only texts come that way.
    sized = hasattr(X, "__len__") or hasattr(X, "__array__")
    return sized and not sparse.issparse(X) and as_documents(X) is None
