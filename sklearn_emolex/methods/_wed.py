"""The word-emotion dictionary, a baseline of Bandhakavi et al. (2017)."""

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts


def wed_weights(counts: TermCounts) -> Array:
    """Return the sum of P(w | d) times d's rating, scaled to 1 over the emotions.

    ``counts.extra`` must hold shares.
    """
    totals = counts.extra.sum(axis=1, keepdims=True)
    return np.asarray(counts.extra / np.where(totals > 0, totals, 1))
