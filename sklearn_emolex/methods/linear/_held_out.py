"""Scoring the documents that the folds' fits did not see."""

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.methods._targets import INDICATORS, Targets
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._prior import Vectors
from sklearn_emolex.methods.linear._sample import Sample
from sklearn_emolex.methods.linear._solver import Solution

_ENOUGH_TO_JUDGE = 2000  # held-out documents; with fewer, luck could throw the prior out
_MOST_JUDGED = 20_000  # more would take time, and change no verdict
_RARE = 5  # documents in which a term's own counts come to matter as much as the prior
_SHARPNESSES = np.array([0.7, 0.85, 1, 1.2, 1.5, 2], np.float32)  # a fit gets its best one
_LARGEST_SCORE = 40  # beyond it, the exponential would overflow


class HeldOut:
    """The held-out rows of each fold, one after another."""

    def __init__(self, sample: Sample, targets: Targets, tests: list[Array]) -> None:
        self._parts = sample.parts
        self._masks = [np.bincount(test, minlength=len(targets)) > 0 for test in tests]
        self.targets = targets[np.concatenate([np.zeros(0, int), *tests])]

    def scores(self, trials: list[Solution]) -> Array:
        """Return the scores, given each fold's fit."""
        scores = [np.zeros((0, len(self.targets.emotions)))]
        for rows, found in zip(self._masks, trials, strict=True):
            scores += self._parts.collect(
                _documents.scores, found.weights, found.bias, each=[rows]
            )
        return np.vstack(scores)

    def loss(self, trials: list[Solution]) -> float:
        """Return the log loss, in which a rare emotion counts as much as a frequent one."""
        targets, step = self.targets, 1 + len(self.targets) // _MOST_JUDGED
        # With a row per emotion, NumPy's sums are quick.
        scores = np.ascontiguousarray(self.scores(trials)[::step].T, np.float32)
        truth, weights = targets.dense[::step].T, targets.weights[::step]
        present = _balanced(truth * weights)
        if targets.kind != INDICATORS:
            scores -= scores.max(axis=0)
            mass = present.sum(axis=0)
            totals = [mass @ np.log(np.exp(s * scores).sum(axis=0)) for s in _SHARPNESSES]
        else:
            mass = present + _balanced((1 - truth) * weights)
            scores = np.minimum(scores, _LARGEST_SCORE)
            totals = [np.vdot(mass, np.log1p(np.exp(s * scores))) for s in _SHARPNESSES]
        return float(np.min(totals - _SHARPNESSES * np.vdot(present, scores)))

    def doubts(self, vectors: Vectors, trials: list[Solution], holders: Array) -> bool:
        """Tell whether the fits do better without what the prior says of rare terms.

        That happens where labels follow a list of keywords. It is a cheap hint that a fit
        with no prior is worth trying.
        """
        if not len(vectors.rows) or len(self.targets) < _ENOUGH_TO_JUDGE:
            return False
        rarity = _RARE / (_RARE + holders[vectors.rows, None])
        rare = vectors._replace(values=vectors.values * rarity.astype(vectors.values.dtype))
        without = [
            found._replace(weights=found.weights - rare.weights(found.matrix, len(holders)))
            for found in trials
        ]
        return self.loss(without) < self.loss(trials)


def _balanced(amounts: Array) -> Array:
    return np.asarray(amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1))
