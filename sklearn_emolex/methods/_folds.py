"""Holding documents out."""

from numbers import Integral
from typing import Any

import numpy as np
import sklearn  # its slow modules load on first use
from sklearn.utils import check_scalar

from sklearn_emolex._types import Array
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._documents import to_list


def folds(cv: Any, targets: Targets, groups: Any = None) -> list[tuple[Array, Array]]:
    """Return the training and held-out rows of each fold.

    A number of folds deals each emotion's documents, or whole ``groups``, out in turn,
    in a fixed random order. Unlike ``StratifiedKFold``, that takes ratings, and classes
    of one row.
    """
    strata, cv = targets.dense.argmax(axis=1), 5 if cv is None else cv
    if not isinstance(cv, Integral):
        splitter = sklearn.model_selection.check_cv(cv)
        splits = splitter.split(np.zeros((len(strata), 1)), strata, groups)
        return [(np.asarray(train), np.asarray(test)) for train, test in splits]
    leaders = np.arange(len(strata)) if groups is None else _first_rows(groups)
    if len(leaders) != len(strata):
        raise ValueError(f"groups has {len(leaders)} rows, but X has {len(strata)}.")
    order = np.random.default_rng(0).permutation(len(strata))
    order = order[leaders[order] == order]
    order = order[np.argsort(strata[order], kind="stable")]
    n = min(check_scalar(cv, "cv", Integral, min_val=2), len(order))
    dealt = np.empty(len(strata), np.intp)
    dealt[order] = np.arange(len(order)) % n
    dealt = dealt[leaders]
    return [(np.flatnonzero(dealt != k), np.flatnonzero(dealt == k)) for k in range(n)]


def _first_rows(values: Any) -> Array:
    """Return for each value the first row that holds it."""
    firsts: dict[Any, int] = {}
    return np.array(
        [firsts.setdefault(v, row) for row, v in enumerate(to_list(values))], int
    )


def can_learn(targets: Targets) -> bool:
    """Tell whether a fold holds two emotions."""
    return bool(np.count_nonzero(targets.tally().totals) > 1)
