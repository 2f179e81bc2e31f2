"""Compact lexicons: choosing few weights, and refitting them."""

from math import ceil
from typing import Any

import numpy as np

from sklearn_emolex.lexicon._ranking import Cutoff, cutoff_weight, selected
from sklearn_emolex.methods.linear._problem import Problem
from sklearn_emolex.methods.linear._solver import Solution

_LEADING = 10  # terms per emotion; more would cost accuracy in a short list
# Pruning in steps lets the survivors take over from those that go. Each is a multiple of
# top_n; more steps take more time.
_STEPS = (16, 4, 2, 1)
_LEAST_WEIGHT = 1e-5


def fit_selected(
    problem: Problem,
    found: Solution,
    emotions: tuple[Any, ...],
    top_n: int | None,
    cutoff: Cutoff,
) -> Solution:
    """Refit, keeping for each emotion at most ``top_n`` weights, all from ``cutoff`` up.

    Only evidence for an emotion is kept, which also proved the more accurate.
    """
    # What the prior says of a term becomes a part of the term's own weights.
    matrix, parts = found.matrix, found.parts.copy()
    guesses = problem.vectors.weights(matrix, problem.n_terms)
    parts[: problem.n_terms] += guesses
    found = found._replace(parts=parts)

    spread = problem.spread()[:, None]
    spread[: problem.n_terms][~problem.listed] = 0
    strengths = found.weights * spread[: problem.n_terms]
    lowest = max(cutoff_weight(cutoff, found.weights, strengths, emotions), _LEAST_WEIGHT)
    if top_n is None:
        allowed = np.zeros(found.parts.shape, bool)
        allowed[: problem.n_terms] = (found.weights >= lowest) & problem.listed[:, None]
    else:
        for slack in _STEPS:
            strengths = found.parts * spread
            # Fragments would stand in for the very words that a reader looks for first.
            whole = found.weights * spread[: problem.n_terms]
            leading = selected(whole, whole, emotions, min(_LEADING, ceil(top_n / 2)), None)
            strengths[: problem.n_terms][leading > 0] = np.inf
            allowed = selected(strengths, strengths, emotions, slack * top_n, None) > 0
            if slack > 1:
                found = problem.refit(allowed, guesses)
    while True:
        found = problem.refit(allowed, guesses, whole_terms=True)
        weak = allowed & (found.parts < lowest)
        if not weak.any():
            return found._replace(matrix=matrix)
        allowed &= ~weak
