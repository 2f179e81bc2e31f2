"""The mutual information weights of Toçoğlu and Alpkoçak (2019)."""

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts


def mi_weights(counts: TermCounts, *, advanced: bool, positive: bool) -> Array:
    """Return the MI in bits of each term's presence with each emotion.

    ``advanced`` is the paper's Eq. 2. ``positive`` gives no weight where a term is rarer
    in the emotion than outside it. ``counts.extra`` must hold presence.
    """
    frequency = counts.by_emotion * counts.summary.scale
    # Most cells are known to be zero, and logarithms are slow.
    if advanced:
        terms, emotions = np.nonzero(frequency > 1)
    else:
        terms, emotions = np.nonzero(frequency > 0 if positive else frequency >= 0)

    total = counts.summary.weight
    both = counts.extra[terms, emotions] / total
    term = counts.presence[terms] / total
    emotion = counts.summary.totals[emotions] / total
    bits = (
        _cell(both, term * emotion)
        + _cell(term - both, term * (1 - emotion))
        + _cell(emotion - both, (1 - term) * emotion)
        + _cell(1 - term - emotion + both, (1 - term) * (1 - emotion))
    )
    excess = both - term * emotion
    excess = excess if positive else np.abs(excess)
    bits = np.maximum(bits, 0) * (excess > 1e-12 * both)  # rounding is no association
    if advanced:
        n_emotions = (frequency > 0) @ np.ones(frequency.shape[1])
        bits *= np.log2(frequency[terms, emotions]) / n_emotions[terms]
    weights = np.zeros(frequency.shape)
    weights[terms, emotions] = bits
    return weights


def _cell(joint: Array, independent: Array) -> Array:
    """Return what one cell of the 2 x 2 table adds."""
    possible = (joint > 0) & (independent > 0)
    ratio = np.divide(joint, independent, out=np.ones(len(joint)), where=possible)
    return np.asarray(joint * np.log2(ratio))
