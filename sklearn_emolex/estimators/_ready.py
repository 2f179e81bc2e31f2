"""Classifying with a lexicon that is given, and not learned."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.lexicon._decision import NEUTRAL, Decision, sorted_labels
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._targets import INDICATORS, LABELS, RATINGS, Targets


def ready_model(
    lexicon: Lexicon, fallback: Any, features: str, include_neutral: bool
) -> LexiconModel:
    """Return the model of a lexicon, with its emotions sorted as scikit-learn assumes."""
    return _recent_model(id(lexicon), lexicon, fallback, features, include_neutral)


# A classifier that was never fitted has nowhere to keep its index between calls.
# ``identity`` is in the key to spare the cache a comparison of two whole lexicons.
@lru_cache(maxsize=4, typed=True)
def _recent_model(
    identity: int, lexicon: Lexicon, fallback: Any, features: str, include_neutral: bool
) -> LexiconModel:
    emotions = sorted_labels(lexicon.emotions)
    if not lexicon.decision.follows_table and emotions != list(lexicon.emotions):
        lexicon = lexicon.select(emotions=emotions)
    model = LexiconModel(lexicon, features, include_neutral)
    return model.with_decision(with_fallback(lexicon.decision, fallback))


def with_fallback(decision: Decision, fallback: Any) -> Decision:
    """Return the rule with the classifier's ``fallback``."""
    if fallback is None:
        raise ValueError('fallback must be a label or "auto"; got None.')
    return decision if fallback == "auto" else replace(decision, fallback=fallback)


def adapted_to(lexicon: Lexicon, targets: Targets, *, named: bool) -> Lexicon:
    """Fit a lexicon's decision rule to the form of ``y``, whose columns may be named."""
    if targets.kind == LABELS:
        _check_labels(list(targets.emotions), lexicon)
    elif named:
        lexicon = lexicon.select(emotions=targets.emotions)
    elif len(targets.emotions) != len(lexicon.emotions):
        raise ValueError(f"y needs a column for each of {list(lexicon.emotions)}.")

    decision = replace(lexicon.decision, rated=targets.kind == RATINGS)
    if decision.fallback == NEUTRAL and decision.priors is None:
        names = targets.emotions if targets.kind == LABELS else lexicon.emotions
        decision = replace(decision, fallback=names[targets.summary().totals.argmax()])
    multilabel = targets.kind == INDICATORS
    if multilabel != decision.multilabel:  # the calibration was for the other form
        decision = replace(decision, multilabel=multilabel, temperature=None, offsets=None)
    return lexicon if decision == lexicon.decision else replace(lexicon, decision=decision)


def _check_labels(labels: list[Any], lexicon: Lexicon) -> None:
    if set(labels) & {*lexicon.emotions, lexicon.decision.fallback}:
        return
    advice = "Match them with lexicon.rename."
    if not isinstance(labels[0], str):
        advice = (
            "The labels are encoded as numbers: cross_val_predict with probabilities, "
            "VotingClassifier and StackingClassifier encode y as 0 to k-1. Encode the "
            "lexicon alike: lexicon.select(emotions=classes).rename({name: i for i, name "
            "in enumerate(classes)}), where classes = sorted(set(y))."
        )
    raise ValueError(
        f"No label of y, {labels}, is among the lexicon's emotions, "
        f"{list(lexicon.emotions)}. {advice}"
    )
