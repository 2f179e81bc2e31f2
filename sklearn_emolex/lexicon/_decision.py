"""From scores to labels, rankings and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array

NEUTRAL = "neutral"
SHARE = 0.5
_NUDGE = 1e-12


def share_for(values: Array) -> float:
    """Return the ``share`` for these weights or scores. Signed ones are parted by 0."""
    return 0.0 if values.min(initial=0) < 0 else SHARE


def label_array(labels: Sequence[Any]) -> Array:
    """Return labels as an array, without turning numbers into strings."""
    return np.array(labels, dtype=None if len(set(map(type, labels))) == 1 else object)


@dataclass(frozen=True)
class Decision:
    """The rule that turns a document's scores into labels."""

    emotions: tuple[Any, ...]
    priors: tuple[float, ...] | None = None  # shares of the training labels
    fallback: Any = NEUTRAL  # the label where all scores are zero; None for no such rule
    multilabel: bool = False
    share: float = SHARE  # of the top score, which a further label must exceed
    may_be_empty: bool = False  # whether a document may get no label
    temperature: float | None = None  # None: the scores are not log-odds
    offsets: tuple[float, ...] | None = None  # per emotion, for multi-label odds

    def __post_init__(self) -> None:
        if not self.emotions or len(set(self.emotions)) < len(self.emotions):
            raise ValueError(
                f"Emotions must be distinct, and at least one: {self.emotions}."
            )
        for values in filter(None, (self.priors, self.offsets)):
            if np.array(values, float).shape != (len(self.emotions),):
                raise ValueError("There must be one prior and one offset per emotion.")

    @cached_property
    def classes(self) -> Array:
        """The emotions, then the fallback if it is none of them."""
        extra = self.fallback is not None and self.fallback not in self.emotions
        added = (self.fallback,) if extra and not self.multilabel else ()
        return label_array(self.emotions + added)

    @cached_property
    def _order(self) -> Array:
        """The emotions in the order in which they win ties."""
        priors = np.array(self.priors or np.zeros(len(self.emotions)), np.float32)
        return np.argsort(-priors, kind="stable")

    @cached_property
    def _fallback(self) -> int:
        classes = self.classes.tolist()
        return classes.index(self.fallback) if self.fallback in classes else -1

    def winners(self, scores: Array) -> Array:
        """Return each document's best class, as an index."""
        return c.choose(self.sunk(scores), self._order, self._fallback)

    def predict(self, scores: Array) -> Array:
        """Return labels, or label indicators."""
        if self.multilabel:
            return (self.margins(scores) > 0).astype(np.int64)
        return self.classes[self.winners(scores)]

    def margins(self, scores: Array) -> Array:
        """Return a value per class whose order and sign give the predictions."""
        rows, winners = np.arange(len(scores)), self.winners(scores)
        margins = self.sunk(scores).copy()
        if self.multilabel:
            margins -= self.share * np.maximum(scores.max(axis=1, keepdims=True), 0)
            forced = margins[rows, winners] <= 0
            if self.fallback is not None and self._fallback < 0:
                forced &= scores.any(axis=1)
            if not self.may_be_empty:
                margins[rows[forced], winners[forced]] = _NUDGE
            return margins
        if len(self.classes) > len(self.emotions):
            margins = np.column_stack([margins, np.minimum(margins.min(axis=1), 0) - 1])
        # Lift each tied class just over the next, so that argsort agrees with rank.
        order = self._ranking(margins, winners)
        ranked = np.take_along_axis(margins, order, axis=1)
        for k in range(ranked.shape[1] - 2, -1, -1):
            below = ranked[:, k + 1]
            lifted = below + np.maximum(np.abs(below) * 1e-15, 1e-300)
            ranked[:, k] = np.where(ranked[:, k] > below, ranked[:, k], lifted)
        np.put_along_axis(margins, order, ranked, axis=1)
        return margins

    def rank(self, scores: Array) -> Array:
        """Return each document's classes, best first."""
        return self.classes[self._ranking(self.margins(scores), self.winners(scores))]

    def probabilities(self, scores: Array) -> Array:
        """Return each emotion's probability."""
        assert self.temperature is not None
        odds = self.sunk(scores) / self.temperature
        if self.multilabel:
            return np.asarray(expit(odds + np.array(self.offsets)))
        chances = np.zeros((len(scores), len(self.classes)))
        chances[:, : odds.shape[1]] = softmax(odds, axis=1)
        winners = self.winners(scores)
        tied = np.flatnonzero(chances.argmax(axis=1) != winners)
        chances[tied, winners[tied]] = chances[tied].max(axis=1) + _NUDGE
        chances[tied] /= chances[tied].sum(axis=1, keepdims=True)
        return chances

    def regroup(self, emotions: tuple[Any, ...], groups: list[list[int]]) -> "Decision":
        """Return the rule for new emotions, each made of a group of the present ones."""
        priors = self.priors and tuple(sum(self.priors[i] for i in g) for g in groups)
        offsets = self.offsets and tuple(self.offsets[group[0]] for group in groups)
        fallback = self.fallback
        if fallback in self.emotions:
            old = self.emotions.index(fallback)
            if priors:
                fallback = emotions[int(np.argmax(priors))]
            pairs = zip(emotions, groups, strict=True)
            fallback = next((name for name, group in pairs if old in group), fallback)
        return replace(
            self, emotions=emotions, priors=priors, offsets=offsets, fallback=fallback
        )

    def sunk(self, scores: Array) -> Array:
        """Keep the 0 of an emotion that had no documents from beating negative scores."""
        if not self.priors or all(self.priors):
            return scores
        lowest = scores.min(axis=1, keepdims=True)
        return np.where((scores == 0) & (np.array(self.priors) == 0), 2 * lowest, scores)

    def _ranking(self, margins: Array, winners: Array) -> Array:
        order = np.append(self._order, np.arange(len(self._order), margins.shape[1]))
        keys = np.where(order == winners[:, None], -np.inf, -margins[:, order])
        return np.asarray(order[np.argsort(keys, axis=1, kind="stable")])
