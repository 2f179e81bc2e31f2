"""What held-out scores decide: thresholds and the temperature.

The targets' weights must be numbers of documents.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy  # its slow modules load on first use
from scipy.special import expit, log_softmax

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.methods._measures import macro_f1
from sklearn_emolex.methods._targets import INDICATORS, Targets

_GRID = np.linspace(-3, 3, 121)  # the thresholds to try
# The peak of a jagged curve is mostly luck. Wider smoothing, in grid steps, and a stronger
# pull to the default, in documents, trust it less.
_LABEL_SMOOTHING, _LABEL_PULL = 1.5, 20
_INDICATOR_SMOOTHING, _INDICATOR_PULL = 3, 2
_MAX_ROWS = 50_000  # plenty for a few numbers


def best_thresholds(scores: Array, targets: Targets) -> Array:
    """Return what to subtract from each emotion's score, for the best macro-F1."""
    truth, weights = targets.dense, targets.weights
    choose = _multilabel_thresholds if targets.kind == INDICATORS else _label_thresholds
    return choose(scores, truth, weights)


def _label_thresholds(scores: Array, truth: Array, weights: Array) -> Array:
    """Tune one number, how far the classes' frequencies count: more would overfit."""
    totals, powers = weights @ truth, np.linspace(-1, 1, 21)
    logs = np.log(totals + 1) - np.log(totals + 1).mean()
    labels = truth.argmax(axis=1)
    f1 = [
        macro_f1(labels, (scores + power * logs).argmax(axis=1), weights)
        for power in powers
    ]
    smooth = scipy.ndimage.gaussian_filter1d(f1, _LABEL_SMOOTHING)
    gains = smooth - _LABEL_PULL * powers**2 / (weights.sum() + 1)
    return np.asarray(-powers[gains.argmax()] * logs)


def _multilabel_thresholds(scores: Array, truth: Array, weights: Array) -> Array:
    """Return the threshold per emotion that gives the best F1.

    Each is drawn to the best common one, the more so the rarer its emotion is.
    """
    bins = np.searchsorted(_GRID, scores) + (len(_GRID) + 1) * np.arange(scores.shape[1])

    def above(amounts: Array) -> Array:
        shape = scores.shape[1], len(_GRID) + 1
        counts = np.bincount(bins.ravel(), amounts.ravel(), np.prod(shape)).reshape(shape)
        return np.asarray(counts[:, :0:-1].cumsum(axis=1)[:, ::-1])

    positives = (weights @ truth)[:, None]
    predicted = above(np.broadcast_to(weights[:, None], truth.shape))
    f1 = 2 * above(truth * weights[:, None]) / np.maximum(positives + predicted, 1e-12)
    f1 = scipy.ndimage.gaussian_filter1d(f1, _INDICATOR_SMOOTHING, axis=1)
    common = _GRID[(f1.mean(axis=0) - _GRID**2 / (positives.sum() + 1)).argmax()]
    gains = f1 - _INDICATOR_PULL * (_GRID - common) ** 2 / (positives + 1)
    return np.asarray(_GRID[gains.argmax(axis=1)])


def calibrated(decision: Decision, scores: Array, targets: Targets) -> Decision:
    """Return the rule with the temperature that suits these held-out scores."""
    rows = slice(None, None, 1 + len(scores) // _MAX_ROWS)
    data = scores[rows], targets.dense[rows], targets.weights[rows]
    if not decision.multilabel:
        return replace(decision, temperature=_temperature(*data))
    temperature, offsets = _temperature_and_offsets(*data)
    return replace(decision, temperature=temperature, offsets=offsets)


def _temperature(scores: Array, shares: Array, weights: Array) -> float:
    """Return the temperature at which the softmax of ``scores`` fits best."""

    def loss(point: Array) -> tuple[float, Array]:
        logs = log_softmax(scores * np.exp(point[0]), axis=1)
        errors = np.exp(logs) * shares.sum(axis=1, keepdims=True) - shares
        slope = weights @ (errors * scores).sum(axis=1) * np.exp(point[0])
        return -weights @ (shares * logs).sum(axis=1), np.array([slope])

    return float(np.exp(-_minimise(loss, 1)[0]).round(4))


def _temperature_and_offsets(
    scores: Array, truth: Array, weights: Array
) -> tuple[float, tuple[float, ...]]:
    """Return the temperature, and an offset per emotion, of the best-fitting sigmoid."""

    def loss(point: Array) -> tuple[float, Array]:
        scaled = scores * np.exp(point[0])
        odds = scaled + point[1:]
        errors = weights[:, None] * (expit(odds) - truth)
        value = weights @ (np.logaddexp(0, odds) - truth * odds).sum(axis=1)
        return value, np.append((errors * scaled).sum(), errors.sum(axis=0))

    point = _minimise(loss, 1 + scores.shape[1])
    return float(np.exp(-point[0]).round(4)), tuple(point[1:].round(4).tolist())


def _minimise(loss: Callable[[Array], tuple[float, Array]], size: int) -> Array:
    def penalised(point: Array) -> tuple[float, Array]:  # keeps a tiny sample finite
        value, gradient = loss(point)
        return value + point @ point / 2, gradient + point

    bounds = [(-5, 5)] + [(None, None)] * (size - 1)
    return np.asarray(
        scipy.optimize.minimize(penalised, np.zeros(size), jac=True, bounds=bounds).x
    )
