"""Shares that a few labels correct, and their intervals. Arrays in, arrays out.

The estimate is prediction-powered (Angelopoulos et al., 2023), in the form that survey
sampling calls the regression estimator: the labelled texts' share, moved by how their
predictions differ from those of all the texts. The model's help is expressed as an
effective number of labels, so that score intervals for proportions apply. Unlike
intervals of two standard errors, those hold for small groups and rare emotions.
"""

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from sklearn_emolex._types import Array

# Ridge penalties to choose from. The last ignores the model, which a useless one deserves.
_PENALTIES = (0.1, 0.3, 1, 3, 10, 30, 1e9)
# A cell's own errors outweigh the expected ones once it has about this many labels of the
# emotion. Less makes small cells' widths erratic; more hides a cell where the model fails.
_BORROWED_LABELS = 2
_SUSPICIOUS = 4.5  # standard errors: chance gets this far in 1 of 100,000 tries
_EXACT = 1e12  # stands for an infinite sample, where arithmetic needs a number


def group_sums(values: Array, codes: Array, n_groups: int) -> Array:
    """Return the sum of each group's rows."""
    entries = np.ones(len(codes)), codes, np.arange(len(codes) + 1)
    members = sparse.csc_matrix(entries, shape=(n_groups, len(codes)))
    return np.asarray(members @ values)


def corrected_shares(
    labels: Array, predictions: Array, codes: Array, all_predictions: Array
) -> tuple[Array, Array]:
    """Return each group's shares, and the part of their variance that the model leaves.

    ``labels``, ``predictions`` and the group ``codes`` have a row per labelled text.
    ``all_predictions`` has a row per group: the mean over its texts, labelled or not.
    """
    n_groups = len(all_predictions)
    counts = np.bincount(codes, minlength=n_groups)[:, None]

    def means(values: Array) -> Array:
        own = group_sums(values, codes, n_groups) / np.maximum(counts, 1)
        return np.where(counts > 0, own, values.mean(axis=0))

    mean_labels, mean_predictions = means(labels), means(predictions)
    spread = labels - mean_labels[codes]
    slopes, errors = _ridge(predictions - mean_predictions[codes], spread)
    shares = mean_labels + (all_predictions - mean_predictions) @ slopes

    errors -= means(errors)[codes]
    unexplained = group_sums(errors**2, codes, n_groups)
    total = group_sums(spread**2, codes, n_groups)
    return shares.clip(0, 1), _share_left(unexplained, total)


def _share_left(unexplained: Array, total: Array) -> Array:
    """Return the ratio of two sums of squares, steadied where a cell has few labels.

    Such a cell leans on how hard its emotion is in all groups, times how hard its group
    is over all emotions. Without the second, a small group that the model cannot read
    would get the narrow intervals of the others.
    """
    # The ones credit the model with nothing for an emotion that was hardly seen.
    by_emotion = (unexplained.sum(axis=0) + 1) / (total.sum(axis=0) + 1)
    one_label = by_emotion.mean()  # keeps a group with hardly any labels near the others
    by_group = (unexplained.sum(axis=1) + one_label) / (total @ by_emotion + one_label)
    expected = np.outer(by_group, by_emotion)
    return np.asarray(
        (unexplained + _BORROWED_LABELS * expected) / (total + _BORROWED_LABELS)
    )


def _ridge(X: Array, y: Array) -> tuple[Array, Array]:
    """Return the slopes and leave-one-out errors of the best ridge regression."""
    basis, lengths, directions = np.linalg.svd(X, full_matrices=False)
    projected = basis.T @ y

    def errors(penalty: float) -> Array:
        kept = lengths**2 / (lengths**2 + penalty)
        leverage = basis**2 @ kept
        return np.asarray((y - (basis * kept) @ projected) / (1 - leverage[:, None]))

    best = min(_PENALTIES, key=lambda penalty: float(np.sum(errors(penalty) ** 2)))
    slopes = (directions.T * lengths / (lengths**2 + best)) @ projected
    return slopes, errors(best)


def looks_random(predictions: Array, codes: Array, all_predictions: Array) -> bool:
    """Tell whether the labelled texts are predicted like the rest of their groups."""
    gaps = predictions - all_predictions[codes]
    gap = np.abs(gaps.mean(axis=0))
    # The gap itself stands in for the variance of a class that few of them were given.
    error = np.sqrt((gaps.var(axis=0) + gap) / len(gaps))
    return bool(np.all(gap <= _SUSPICIOUS * error))


def effective_size(left: Array, n_labelled: Array, n_texts: Array, scope: str) -> Array:
    """Return how many labels alone would give each share as precisely."""
    with np.errstate(divide="ignore"):
        variance = left * (1 / n_labelled - 1 / n_texts)[:, None]
        if scope == "population":  # the texts are themselves a sample
            variance += 1 / n_texts[:, None]
        return np.asarray(1 / variance)


def share_interval(share: Array, size: Array, confidence: float) -> tuple[Array, Array]:
    """Return Wilson's (1927) interval. With a size of 0, it runs from 0 to 1."""
    z = ndtri(0.5 + confidence / 2)
    exact, size = np.isinf(size), np.minimum(size, _EXACT)
    centre = (size * share + z**2 / 2) / (size + z**2)
    half = z * np.sqrt(size * share * (1 - share) + z**2 / 4) / (size + z**2)
    centre, half = np.where(exact, share, centre), np.where(exact, 0, half)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def difference_interval(
    first: Array, first_size: Array, second: Array, second_size: Array, confidence: float
) -> tuple[Array, Array]:
    """Return Mee's (1984) score interval for ``first - second``."""
    z = ndtri(0.5 + confidence / 2)
    unknown = (first_size == 0) | (second_size == 0)
    first_size = np.clip(first_size, 1, _EXACT)
    second_size = np.clip(second_size, 1, _EXACT)
    observed = first - second

    def bound(end: int) -> Array:
        inside, outside = observed, np.full_like(observed, end)
        for _ in range(30):  # bisection, to nine decimals
            tried = (inside + outside) / 2
            p = _likeliest_first(first, second, second_size / first_size, tried)
            q = p - tried
            variance = p * (1 - p) / first_size + q * (1 - q) / second_size
            plausible = (observed - tried) ** 2 <= z**2 * variance
            inside = np.where(plausible, tried, inside)
            outside = np.where(plausible, outside, tried)
        return np.where(unknown, end, inside)

    return bound(-1), bound(1)


def _likeliest_first(first: Array, second: Array, ratio: Array, difference: Array) -> Array:
    """Return the first share's maximum-likelihood value, given the difference.

    It is a root of a cubic (Farrington and Manning, 1990), here in its monic form.
    """
    b = -(1 + ratio + first + ratio * second + difference * (ratio + 2)) / (1 + ratio)
    c = difference * (difference + 2 * first + ratio + 1) + first + ratio * second
    c /= 1 + ratio
    d = -first * difference * (1 + difference) / (1 + ratio)
    v = b**3 / 27 - b * c / 6 + d / 2
    u = np.sqrt(np.maximum(b**2 / 9 - c / 3, 1e-30))
    angle = (np.pi + np.arccos(np.clip(v / u**3, -1, 1))) / 3
    root = 2 * u * np.cos(angle) - b / 3
    return np.asarray(root.clip(np.maximum(difference, 0), np.minimum(1 + difference, 1)))
