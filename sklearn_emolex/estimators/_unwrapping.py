"""Finding our estimator within a search, a pipeline or a frozen estimator."""

from typing import Any

from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._naming import name_columns


def steps_of(estimator: Any) -> list[Any]:
    """Return the plain estimators that data passes through, in order."""
    if isinstance(estimator, FrozenEstimator):
        return steps_of(estimator.estimator)
    if isinstance(estimator, Pipeline):
        return [step for _, part in estimator.steps for step in steps_of(part)]
    if hasattr(estimator, "best_estimator_"):
        return steps_of(estimator.best_estimator_)
    return [] if estimator in (None, "passthrough") else [estimator]


def through(steps: list[Any], X: Any) -> Any:
    """Return ``X`` as these steps transform it."""
    for step in steps:
        X = step.transform(X)
    return X


def lexicon_step(estimator: Any) -> tuple[list[Any], Any]:
    """Return the first of our estimators, after the steps that come before it."""
    steps = steps_of(estimator)
    for k, step in enumerate(steps):
        if isinstance(step, LexiconEstimator):
            return steps[:k], step
    raise TypeError(
        f"{type(estimator).__name__} has no lexicon. Pass a fitted learner or classifier, "
        "or a fitted pipeline or search that holds one."
    )


def named_lexicon(estimator: Any) -> tuple[list[Any], Lexicon]:
    """Return an estimator's lexicon, after the steps that prepare the texts for it."""
    before, step = lexicon_step(estimator)
    lexicon = step.lexicon_
    vectorized = before and any(
        hasattr(before[-1], a) for a in ("settings_", "vocabulary_")
    )
    if lexicon.settings is None and vectorized:
        return before[:-1], name_columns(lexicon, before[-1], exact=False)
    return before, lexicon
