"""Spreading a few seed words to the words that lie near them."""

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.prior._vectors import unit_rows

_SHARPNESS = 3  # the higher, the less far the seeds reach
_AFFECT_FLOOR = 0.05  # lesser strengths are noise
_SMALLEST = 0.03  # of the weights that are kept; lower makes a longer lexicon


def spread(meaning: Array, affect: Array | None, seeds: list[Array]) -> Array:
    """Return a weight from 0 to 1 per word and emotion, given each emotion's seed rows.

    A word gains by its cosine with the seeds' mean, and by the affect that it shares with
    them. The latter finds situations, such as "funeral", whose meaning is far from "sad".
    """
    directions = unit_rows(meaning)
    centres = unit_rows(np.stack([directions[rows].mean(axis=0) for rows in seeds]))
    weights = np.maximum(directions @ centres.T, 0) ** _SHARPNESS
    if affect is not None:
        profiles = np.stack([affect[rows].mean(axis=0) for rows in seeds])
        shares = profiles**_SHARPNESS
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
        shared = affect @ shares.T * profiles.max(axis=1)
        weights += np.maximum(shared - _AFFECT_FLOOR, 0)
    weights[weights < _SMALLEST] = 0
    # Else an emotion whose seeds lie in a crowded region would win most texts.
    weights /= np.sqrt(np.maximum(weights.sum(axis=0), 1e-12))
    return np.asarray(weights / max(weights.max(), 1e-12))
