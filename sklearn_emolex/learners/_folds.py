"""Holding documents out."""

from numbers import Integral
from typing import Any

import numpy as np
import sklearn  # its slow modules load on first use
from sklearn.utils import check_scalar

from sklearn_emolex._compiled import Array
from sklearn_emolex.learners._targets import Targets


def folds(cv: Any, targets: Targets, groups: Any = None) -> list[tuple[Array, Array]]:
    """Return the training and held-out rows of each fold.

    A number of folds deals each emotion's documents out in turn, in a fixed random
    order. Unlike ``StratifiedKFold``, that takes ratings, and classes of one row.
    """
    strata = targets.dense.argmax(axis=1)
    cv = 5 if cv is None else cv
    if groups is not None and isinstance(cv, Integral):
        cv = sklearn.model_selection.StratifiedGroupKFold(cv)
    if not isinstance(cv, Integral):
        splitter = sklearn.model_selection.check_cv(cv)
        splits = splitter.split(np.zeros((len(strata), 1)), strata, groups)
        return [(np.asarray(train), np.asarray(test)) for train, test in splits]
    n = min(check_scalar(cv, "cv", Integral, min_val=2), len(strata))
    order = np.random.default_rng(0).permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    dealt = np.empty(len(strata), np.intp)
    dealt[order] = np.arange(len(strata)) % n
    return [(np.flatnonzero(dealt != k), np.flatnonzero(dealt == k)) for k in range(n)]


def can_learn(targets: Targets) -> bool:
    """Tell whether a fold holds two emotions."""
    return bool(np.count_nonzero(targets.tally().totals) > 1)
