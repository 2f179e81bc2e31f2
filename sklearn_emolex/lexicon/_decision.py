"""From scores to labels, rankings and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from sklearn_emolex._kernels.sums import choose
from sklearn_emolex._types import Array

NEUTRAL = "neutral"
SHARE = 0.5  # lower gives more labels to a document, and higher fewer
_NUDGE = 1e-12  # breaks a tie, and is too small to show


def share_for(values: Array) -> float:
    """Return the ``share`` for these weights or scores. Signed ones are parted by 0."""
    return 0.0 if values.min(initial=0) < 0 else SHARE


def label_array(labels: Sequence[Any]) -> Array:
    """Return labels as an array, without turning numbers into strings."""
    return np.array(labels, dtype=None if len(set(map(type, labels))) == 1 else object)


def sorted_labels(labels: Sequence[Any]) -> list[Any]:
    """Sort labels as scikit-learn does. Numbers go before any strings."""
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


@dataclass(frozen=True)
class Decision:
    """The rule that turns a document's scores into labels, as a lexicon keeps it."""

    emotions: tuple[Any, ...]
    priors: tuple[float, ...] | None = None  # shares of the training labels
    fallback: Any = NEUTRAL  # the label where nothing matches; None lets a bias decide
    multilabel: bool = False
    share: float = SHARE  # of the top score, which a further label must exceed
    may_be_empty: bool = False  # whether a document may get no label
    temperature: float | None = None  # None: the scores are not log-odds
    offsets: tuple[float, ...] | None = None  # per emotion, for multi-label odds
    rated: bool = False  # whether the emotions are the columns of a table of ratings
    scale: bool = False  # whether the columns are scales, such as valence, and no classes

    def __post_init__(self) -> None:
        if not self.emotions or len(set(self.emotions)) < len(self.emotions):
            raise ValueError(
                f"Emotions must be distinct, and at least one: {self.emotions}."
            )
        for values in filter(None, (self.priors, self.offsets)):
            if np.array(values, float).shape != (len(self.emotions),):
                raise ValueError("There must be one prior and one offset per emotion.")

    @property
    def follows_table(self) -> bool:
        """Whether outputs keep the order of a 2-D y's columns, and so are not sorted."""
        return self.multilabel or self.rated or self.scale

    def regroup(self, emotions: tuple[Any, ...], groups: list[list[int]]) -> "Decision":
        """Return the rule for new emotions, each made of a group of the present ones."""
        priors = self.priors and tuple(sum(self.priors[i] for i in g) for g in groups)
        offsets = self.offsets and tuple(self.offsets[group[0]] for group in groups)
        fallback = self.fallback
        if fallback in self.emotions:
            old = self.emotions.index(fallback)
            heirs = [new for new, g in zip(emotions, groups, strict=True) if old in g]
            if heirs:
                fallback = heirs[0]
            elif priors:
                fallback = emotions[int(np.argmax(priors))]
        return replace(
            self, emotions=emotions, priors=priors, offsets=offsets, fallback=fallback
        )


class Decider:
    """Applies a :class:`Decision` to scores, which have a column per emotion.

    ``bias`` is the score of a document with no match.
    """

    def __init__(self, decision: Decision, bias: Array | None = None) -> None:
        self.decision = decision
        emotions, fallback = list(decision.emotions), decision.fallback
        classes = emotions
        if not (fallback is None or fallback in emotions or decision.multilabel):
            classes = [*emotions, fallback]
        if not decision.follows_table:
            classes = sorted_labels(classes)
        self.classes = label_array(classes)
        self._class_of_emotion = np.array([classes.index(e) for e in emotions])
        self._fallback = classes.index(fallback) if fallback in classes else -1
        self._unmatched_scores = np.zeros(len(emotions)) if bias is None else bias.copy()
        # Single precision is blind to the order in which the labels were counted.
        priors = np.array(decision.priors or np.zeros(len(emotions)), np.float32)
        self._tie_order = np.argsort(-priors, kind="stable")

    def winners(self, scores: Array) -> Array:
        """Return each document's best class, as an index."""
        if self.decision.scale:
            raise ValueError(
                f"This lexicon rates words on scales, {list(self.decision.emotions)}, and "
                "has no classes to predict. Use transform for the scores."
            )
        scores, best = self.demote_untrained(scores), np.empty(len(scores), np.int64)
        rule = self._tie_order, self._class_of_emotion, self._unmatched_scores
        choose(scores, *rule, self._fallback, best)
        return best

    def predict(self, scores: Array) -> Array:
        """Return labels, or label indicators."""
        if self.decision.multilabel:
            return (self.margins(scores) > 0).astype(np.int64)
        return self.classes.take(self.winners(scores))

    def margins(self, scores: Array) -> Array:
        """Return a value per class whose order and sign give the predictions."""
        if self.decision.multilabel:
            return self._multilabel_margins(scores)
        demoted = self.demote_untrained(scores)
        margins = np.empty((len(scores), len(self.classes)))
        if len(self.classes) > demoted.shape[1]:
            margins[:, self._fallback] = np.minimum(demoted.min(axis=1), 0) - 1
        margins[:, self._class_of_emotion] = demoted
        # Lift each tied class just over the next, so that argsort agrees with rank.
        order = self._ranking(margins, self.winners(scores))
        ranked = np.take_along_axis(margins, order, axis=1)
        for k in range(ranked.shape[1] - 2, -1, -1):
            below = ranked[:, k + 1]
            lifted = below + np.maximum(np.abs(below) * 1e-15, 1e-300)
            ranked[:, k] = np.where(ranked[:, k] > below, ranked[:, k], lifted)
        np.put_along_axis(margins, order, ranked, axis=1)
        return margins

    def decision_values(self, scores: Array) -> Array:
        """Return the margins in the shape of scikit-learn's ``decision_function``."""
        margins = self.margins(scores)
        if margins.shape[1] == 2 and not self.decision.multilabel:
            return np.asarray(margins[:, 1] - margins[:, 0])
        return margins

    def rank(self, scores: Array) -> Array:
        """Return each document's classes, best first."""
        order = self._ranking(self.margins(scores), self.winners(scores))
        return self.classes.take(order)

    def probabilities(self, scores: Array) -> Array:
        """Return each class's probability."""
        assert self.decision.temperature is not None
        odds = self.demote_untrained(scores) / self.decision.temperature
        if self.decision.multilabel:
            return np.asarray(expit(odds + np.array(self.decision.offsets)))
        chances = np.zeros((len(scores), len(self.classes)))
        chances[:, self._class_of_emotion] = softmax(odds, axis=1)
        winners = self.winners(scores)
        tied = np.flatnonzero(chances.argmax(axis=1) != winners)
        chances[tied, winners[tied]] = chances[tied].max(axis=1) + _NUDGE
        chances[tied] /= chances[tied].sum(axis=1, keepdims=True)
        return chances

    def demote_untrained(self, scores: Array) -> Array:
        """Keep the 0 of an emotion that had no documents from beating negative scores."""
        priors = self.decision.priors
        if not priors or all(priors):
            return scores
        lowest = scores.min(axis=1, keepdims=True)
        return np.where((scores == 0) & (np.array(priors) == 0), 2 * lowest, scores)

    def _multilabel_margins(self, scores: Array) -> Array:
        rows, winners = np.arange(len(scores)), self.winners(scores)
        top = np.maximum(scores.max(axis=1, keepdims=True), 0)
        margins = self.demote_untrained(scores) - self.decision.share * top
        needs_label = np.full(len(scores), not self.decision.may_be_empty)
        if self.decision.fallback is not None:
            unmatched = (scores == self._unmatched_scores).all(axis=1)
            margins[unmatched] = np.minimum(margins[unmatched], 0)
            needs_label[unmatched] &= self._fallback >= 0
        forced = needs_label & (margins[rows, winners] <= 0)
        margins[rows[forced], winners[forced]] = _NUDGE
        return np.asarray(margins)

    def _ranking(self, margins: Array, winners: Array) -> Array:
        order = self._class_of_emotion[self._tie_order]
        if len(self.classes) > len(order):
            order = np.append(order, self._fallback)
        keys = np.where(order == winners[:, None], -np.inf, -margins[:, order])
        return np.asarray(order[np.argsort(keys, axis=1, kind="stable")])
