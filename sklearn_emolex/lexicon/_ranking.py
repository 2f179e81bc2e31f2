"""The one ranking of terms behind ``top_n``, ``select`` and ``top_terms``."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from sklearn_emolex._types import Array

Cutoff = float | tuple[Any, int] | None


def evidence(weights: Array, counts: Array | None, power: float) -> Array:
    """Return what terms are ranked by: weight times a power of the count."""
    return weights if counts is None or not power else weights * counts**power


def best(weights: Array, strengths: Array, n: int) -> Array:
    """Return the rows of one emotion's ``n`` strongest terms of positive weight."""
    rows = np.flatnonzero(weights > 0)
    # Single precision is blind to the order in which counts were summed.
    keys = -strengths[rows].astype(np.float32)
    if n < len(rows):
        close = keys <= np.partition(keys, n - 1)[n - 1]
        rows, keys = rows[close], keys[close]
    # Terms with no count, such as a prior's, follow the others in order of weight.
    uncounted = np.where(keys == 0, -weights[rows], 0)
    return rows[np.lexsort((uncounted, keys))[:n]]


def emotion_index(emotions: tuple[Any, ...], emotion: Any) -> int:
    """Return an emotion's column."""
    if emotion not in emotions:
        raise ValueError(f"Unknown emotion {emotion!r}; the emotions are {list(emotions)}.")
    return emotions.index(emotion)


def check_selection(top_n: Any, cutoff: Any) -> None:
    """Check the parameters that select terms."""
    if top_n is not None:
        check_scalar(top_n, "top_n", Integral, min_val=1)
    if isinstance(cutoff, tuple) and len(cutoff) == 2:
        check_scalar(cutoff[1], "The rank in cutoff", Integral, min_val=1)
    elif cutoff is not None and np.isnan(check_scalar(cutoff, "cutoff", Real)):
        raise ValueError("cutoff must be a number, not NaN.")


def cutoff_weight(
    cutoff: Cutoff, weights: Array, strengths: Array, emotions: tuple[Any, ...]
) -> float:
    """Return the lowest weight that a cutoff keeps."""
    if not isinstance(cutoff, tuple):
        return -np.inf if cutoff is None else cutoff
    column = emotion_index(emotions, cutoff[0])
    rows = best(weights[:, column], strengths[:, column], cutoff[1])
    return float(weights[rows[-1], column]) if len(rows) else 0.0


def selected(
    weights: Array,
    strengths: Array,
    emotions: tuple[Any, ...],
    top_n: int | None,
    cutoff: Cutoff,
) -> Array:
    """Return the weights with zeros wherever an emotion does not keep a term."""
    check_selection(top_n, cutoff)
    if cutoff is not None:
        lowest = cutoff_weight(cutoff, weights, strengths, emotions)
        weights = np.where(weights >= lowest, weights, 0.0)
    if top_n is None:
        return weights
    kept = np.zeros(weights.shape)
    for column in range(len(emotions)):
        rows = best(weights[:, column], strengths[:, column], top_n)
        kept[rows, column] = weights[rows, column]
    return kept
