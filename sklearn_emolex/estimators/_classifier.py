"""The classifier over a learner, a ready lexicon, or the scores of the step before."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Self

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
from sklearn_emolex.lexicon._decision import NEUTRAL, Decision, share_for
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._targets import INDICATORS, LABELS
from sklearn_emolex.methods.linear._calibration import calibrated
from sklearn_emolex.text._documents import as_documents, column_names
from sklearn_emolex.text._vectorizer import check_compatible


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
        The label of a text with no match, unless the lexicon has a bias, which then
        decides. "auto" is the most frequent training label, or "neutral" if there was
        no training. A label that is no emotion is added to the end of ``classes_``.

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
        return super().fit(X, y, sample_weight)

    def _is_calibrated(self) -> bool:
        lexicon = vars(self).get("lexicon_", self._ready())
        if lexicon is not None:
            return lexicon.decision.temperature is not None
        return self.lexicon is None or isinstance(
            self.lexicon, DiscriminativeLexiconLearner
        )

    @available_if(_is_calibrated)
    def predict_proba(self, X: Any) -> Array:
        """Return calibrated probabilities.

        A discriminative lexicon has them. Over the scores of the step before, they are
        calibrated on the training scores.
        """
        return self._decision().probabilities(self._scores(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        learner = self.lexicon if isinstance(self.lexicon, LexiconLearner) else None
        tags.input_tags.positive_only = bool(
            learner and get_tags(learner).input_tags.positive_only
        )
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "classes_" in vars(self) or self._ready() is not None

    if not TYPE_CHECKING:  # or any misspelt attribute would pass

        def __getattr__(self, name: str) -> Any:
            if name == "classes_" and self._ready() is not None:  # scorers ask for them
                return self._decision().classes
            return object.__getattribute__(self, name)

    def _defaults(self) -> dict[str, Callable[[], Any]]:
        return super()._defaults() | {"lexicon": DiscriminativeLexiconLearner}

    def _ready(self) -> Lexicon | None:
        if isinstance(self.lexicon, FrozenEstimator):
            check_is_fitted(self.lexicon)
            lexicon: Lexicon = self.lexicon.lexicon_
            return lexicon
        return self.lexicon if isinstance(self.lexicon, Lexicon) else None

    def _fit(self, X: Any, y: Any, sample_weight: Any, transform: bool) -> Array | None:
        self._check_parameters()
        self._reset()
        self.__dict__.pop("_rule", None)
        if (ready := self._ready()) is not None:
            self._adopt(self._suited(ready, y, sample_weight))
            self._copy_inputs(self.lexicon)
            return None
        if (documents := as_documents(X)) is not None:
            X = documents
        elif (
            self.lexicon is None
            and not sparse.issparse(X)
            and self._fit_scores(X, y, sample_weight)
        ):
            return None
        learner = self._learner()
        features = learner._fit(X, y, sample_weight, transform)
        self._adopt(learner.lexicon_)
        self._copy_inputs(learner)
        return features

    def _learner(self) -> LexiconLearner:
        if self.lexicon is not None and not isinstance(self.lexicon, LexiconLearner):
            raise TypeError(
                "lexicon must be a Lexicon, a learner, a frozen learner or None; got "
                f"{self.lexicon!r}. To use a file, pass Lexicon.load(path)."
            )
        learner: LexiconLearner
        learner = (
            DiscriminativeLexiconLearner() if self.lexicon is None else clone(self.lexicon)
        )
        if self.vectorizer is not None and learner.vectorizer is not None:
            raise ValueError(
                "Give a vectorizer to the classifier or to its learner, not both."
            )
        for shared in fields(self)[: len(fields(LexiconEstimator))]:
            value = getattr(self, shared.name)
            if type(value) is not type(shared.default) or value != shared.default:
                learner.set_params(**{shared.name: value})
        # The learner's out-of-fold features must be those of our own transform.
        return learner.set_params(
            features=self.features, include_neutral=self.include_neutral
        )

    def _copy_inputs(self, learner: Any) -> None:
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(learner, name):
                setattr(self, name, getattr(learner, name))

    def _fit_scores(self, X: Any, y: Any, sample_weight: Any) -> bool:
        """Learn only the decision rule, if ``X`` has one column per class."""
        scores = validate_data(self, X, dtype=np.float64)
        targets = self._targets(y, len(scores), sample_weight)
        if scores.shape[1] != len(targets.emotions):
            self._reset()
            return False
        names, emotions = column_names(X) or [], list(map(str, targets.emotions))
        if names != emotions and sorted(map(str, names)) == sorted(emotions):
            raise ValueError(
                f"The score columns must be in the order {emotions}; got {names}."
            )
        decision = targets.tally().decision(share_for(scores))
        self._rule = self._fall_back(calibrated(decision, scores, targets))
        self.classes_ = self._rule.classes
        return True

    def _suited(self, lexicon: Lexicon, y: Any, sample_weight: Any) -> Lexicon:
        """Fit a ready lexicon's decision rule to the form of ``y``."""
        if self.vectorizer is not None:
            check_compatible(self.vectorizer, lexicon.require_settings("take a vectorizer"))
        if y is None:
            return lexicon
        targets = self._targets(y, np.shape(y)[0], sample_weight)
        if targets.kind == LABELS and not set(targets.emotions) & set(
            lexicon.decision.classes.tolist()
        ):
            raise ValueError(
                f"No label of y, {list(targets.emotions)}, is among the lexicon's "
                f"emotions, {list(lexicon.emotions)}. Match them with lexicon.rename."
            )
        if targets.kind != LABELS and column_names(y) is not None:
            lexicon = lexicon.select(emotions=targets.emotions)
        elif targets.kind != LABELS and len(targets.emotions) != len(lexicon.emotions):
            raise ValueError(f"y needs a column for each of {list(lexicon.emotions)}.")
        decision = lexicon.decision
        if decision.fallback == NEUTRAL and decision.priors is None:
            names = targets.emotions if targets.kind == LABELS else lexicon.emotions
            decision = replace(decision, fallback=names[targets.tally().totals.argmax()])
        if (multilabel := targets.kind == INDICATORS) != decision.multilabel:
            decision = replace(
                decision, multilabel=multilabel, temperature=None, offsets=None
            )
        return _with_decision(lexicon, decision)

    def _fall_back(self, decision: Decision) -> Decision:
        if self.fallback == "auto" or decision.fallback in (None, self.fallback):
            return decision
        if self.fallback is None:
            raise ValueError('fallback must be a label or "auto"; got None.')
        return replace(decision, fallback=self.fallback)

    def _adopt(self, lexicon: Lexicon) -> None:
        super()._adopt(_with_decision(lexicon, self._fall_back(lexicon.decision)))

    def _lexicon(self) -> Lexicon:
        state = vars(self)
        if "_rule" in state:
            raise ValueError(
                "This classifier was fitted on scores, so it has no lexicon to read texts "
                "with. Use the step before it."
            )
        if "lexicon_" not in state:
            if (ready := self._ready()) is not None:
                return self._suited(ready, None, None)
            self._learner()  # a file's name in place of a lexicon is the likelier mistake
        return super()._lexicon()

    def _decision(self) -> Decision:
        if "_rule" in vars(self):
            return self._rule
        return self._fall_back(super()._decision())  # a ready lexicon needs no fit

    def _scores(self, X: Any, features: str = "sum", neutral: bool = False) -> Array:
        if "_rule" in vars(self) and as_documents(X) is None:
            return np.array(validate_data(self, X, reset=False), float, order="C")
        return super()._scores(X, features, neutral)


def _with_decision(lexicon: Lexicon, decision: Decision) -> Lexicon:
    return lexicon if decision is lexicon.decision else replace(lexicon, decision=decision)
