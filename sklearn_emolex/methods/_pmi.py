"""Pointwise mutual information, a baseline of Bandhakavi et al. (2017)."""

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts


def pmi_weights(counts: TermCounts, smoothing: float) -> Array:
    """Return log2 of f(w, e) f(¬e) / (f(e) f(w, ¬e)), smoothed towards 0."""
    inside = counts.by_emotion
    outside = np.maximum(counts.occurrences[:, None] - inside, 0)
    shares = inside.sum(axis=0) / (counts.occurrences.sum() or 1)
    defined = (shares > 0) & (shares < 1 - 1e-12)
    shares = np.where(defined, shares, 0.5)
    added = smoothing / counts.summary.scale
    ratio = (inside / shares + added) / (outside / (1 - shares) + added)
    return np.asarray(np.log2(ratio) * defined)
