"""The unigram mixture model of Bandhakavi, Wiratunga, Massie and Padmanabhan (2017).

An emotion's documents are drawn from λ θ + (1 − λ) N. Equation numbers are the paper's.
"""

import warnings
from collections.abc import Callable, Iterable

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._language_models import LanguageModels, background

# From an emotion's counts and N (1 − λ) / λ, to θ and the number of steps taken.
Solver = Callable[[Array, Array], tuple[Array, int]]
# The paper also tries 0, where θ is undefined. With no evidence, the first one wins.
_CANDIDATES = np.array([9, 8, 10, 7, 6, 5, 4, 3, 2, 1]) / 10


def fit_models(counts: TermCounts, mixture: Array, solver: Solver) -> LanguageModels:
    """Return each emotion's θ, given its λ."""
    neutral = background(counts)
    models, most_steps = np.zeros(counts.by_emotion.shape[::-1]), 1
    for model, column, weight in zip(models, counts.by_emotion.T, mixture, strict=True):
        seen = np.flatnonzero(column > 0)
        if len(seen):
            noise = neutral[seen] * (1 - weight) / weight
            model[seen], steps = solver(column[seen], noise)
            most_steps = max(most_steps, steps)
    return LanguageModels(counts.terms, models, neutral, mixture, most_steps)


def lexicon_weights(models: LanguageModels) -> tuple[Array, Array]:
    """Return the weights per emotion (Eq. 11), and the neutral ones (Eq. 12)."""
    total = models.emotions.sum(axis=0) + models.background
    total[total == 0] = 1
    weights = np.divide(models.emotions.T, total[:, None], order="C")
    return weights, models.background / total


def solve_by_em(
    counts: Array, noise: Array, max_iter: int, tol: float
) -> tuple[Array, int]:
    """Run the paper's expectation maximisation."""
    model = counts / counts.sum()  # Eq. 9
    for step in range(1, max_iter + 1):
        expected = counts * model / (model + noise)  # Eq. 5
        previous, model = model, expected / expected.sum()  # Eq. 8
        if np.abs(model - previous).sum() < tol:
            return model, step
    warnings.warn(
        f'EM did not converge in {max_iter} steps. Raise max_iter, or use solver="exact".',
        ConvergenceWarning,
        stacklevel=2,
    )
    return model, max_iter


def solve_exactly(counts: Array, noise: Array) -> tuple[Array, int]:
    """Return EM's limit, max(0, c/μ − noise), with μ such that it sums to 1.

    Dropping the terms that come out negative only raises μ, so none comes back. A few
    such passes are quicker than a sort.
    """
    active, steps = np.ones(len(counts), bool), 1
    while True:
        # Not dot products: their threads would stall whenever the cores are busy.
        mu = (counts * active).sum() / (1 + (noise * active).sum())
        model = counts / mu - noise
        kept = active & (model > 0)
        if np.array_equal(kept, active):
            return np.where(active, model, 0.0), steps
        active, steps = kept, steps + 1


def most_likely_mixture(
    folds: Iterable[tuple[TermCounts, Array]], n_emotions: int, solver: Solver
) -> Array:
    """Choose each λ by Eq. 2, on held-out words that training has seen.

    A fold is its training counts, and the held-out counts of the same terms per emotion.
    """
    likelihoods = np.zeros((len(_CANDIDATES), n_emotions))
    for counts, held_out in folds:
        terms, emotions = np.nonzero(held_out * background(counts)[:, None])
        for row, weight in zip(likelihoods, _CANDIDATES, strict=True):
            models = fit_models(counts, np.full(n_emotions, weight), solver)
            with np.errstate(divide="ignore"):  # at λ = 1 a word can be impossible
                logs = np.log(models.mixed()[terms, emotions])
            row += np.bincount(emotions, held_out[terms, emotions] * logs, n_emotions)
    return np.asarray(_CANDIDATES[likelihoods.astype(np.float32).argmax(axis=0)])
