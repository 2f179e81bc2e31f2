"""The one policy for holding documents out: copies share a fold."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import scipy  # its slow modules load on first use
import sklearn
from sklearn.utils import check_scalar

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.methods._targets import LABELS, Targets
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, in_chunks, to_list
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import scramble
from sklearn_emolex.text._vectorizer import TermVectorizer, resolve

Split = tuple[Array, Array]  # the training rows, and the held-out ones
# Copies up to this share of a fold can be moved, and the folds stay balanced enough.
_FEW_COPIES = 0.25
_CHUNK = 100_000  # documents; more take more memory, and meet fewer words anew


def same_terms(documents: Documents, *estimators: Any) -> Array:
    """Return a number per document, which copies share.

    Copies have the same words by default, or under the text settings of some estimator.
    """
    every = [TextSettings()]
    for estimator in estimators:
        every += _settings_in(estimator)
    distinct = {repr(s.matching()): replace(s, n_bigrams=0) for s in every}.values()
    copies, *more = (_fingerprints(documents, settings) for settings in distinct)
    for other in more:
        copies = scramble(_connected(_first_rows(other), _first_rows(copies)))
    return copies


def _fingerprints(documents: Documents, settings: TextSettings) -> Array:
    corpora = (Corpus.read(chunk, settings) for chunk in in_chunks(documents, _CHUNK))
    return np.concatenate([np.zeros(0, np.uint64), *map(Corpus.fingerprints, corpora)])


def _settings_in(estimator: Any) -> Iterator[TextSettings]:
    parts = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    for part in (estimator, *parts):
        if isinstance(part, TermVectorizer):
            yield resolve(part)
        elif isinstance(part, LexiconData) and part.settings is not None:
            yield part.settings


def folds(
    cv: Any, targets: Targets, copies: Array, groups: Any = None, *, shuffle: bool = True
) -> list[Split]:
    """Return the splits that ``cv`` asks for.

    A splitter or a list of splits is used as given. With a number, rows that have the
    same value in ``copies``, or in ``groups``, share a fold. Without ``shuffle`` and with
    no such rows, the folds are those of scikit-learn's searches.
    """
    cv = 5 if cv is None else cv
    strata = targets.dominant()
    if not isinstance(cv, Integral):
        splitter = sklearn.model_selection.check_cv(cv)
        splits = splitter.split(np.zeros((len(strata), 1)), strata, groups)
        return [(np.asarray(train), np.asarray(test)) for train, test in splits]

    n_folds = check_scalar(cv, "cv", Integral, min_val=2)
    leaders = _first_rows(copies)
    if groups is not None:
        leaders = _joined(leaders, _group_leaders(groups, len(strata)), n_folds)
    rows = np.flatnonzero(leaders == np.arange(len(leaders)))
    n_folds = min(n_folds, len(rows))
    fold_of = np.empty(len(strata), np.intp)
    if shuffle or n_folds < 2:
        # Unlike StratifiedKFold, dealing takes ratings, and classes of one row.
        order = np.random.default_rng(0).permutation(len(strata))
        # A few copies must not change the folds of all the other rows.
        if len(order) - len(rows) > _FEW_COPIES * len(order) / max(n_folds, 1):
            order = order[leaders[order] == order]
        order = order[np.argsort(strata[order], kind="stable")]
        fold_of[order] = np.arange(len(order)) % n_folds
    else:
        stratified = targets.kind == LABELS
        splitter = sklearn.model_selection.check_cv(
            n_folds, strata[rows], classifier=stratified
        )
        for k, (_, test) in enumerate(splitter.split(rows, strata[rows])):
            fold_of[rows[test]] = k
    fold_of = fold_of[leaders]
    return [
        (np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(n_folds)
    ]


def holds_each_out_once(splits: list[Split], size: int) -> bool:
    """Tell whether each of ``size`` rows is held out by exactly one split."""
    tested = np.concatenate([test for _, test in splits])
    return np.array_equal(np.sort(tested), np.arange(size))


def can_learn(targets: Targets) -> bool:
    """Tell whether a fold holds two emotions."""
    return bool(np.count_nonzero(targets.summary().totals) > 1)


def _first_rows(values: Array) -> Array:
    """Return for each value the first row that holds it."""
    _, firsts, places = np.unique(values, return_index=True, return_inverse=True)
    return np.asarray(firsts[places])


def _group_leaders(groups: Any, size: int) -> Array:
    firsts: dict[Any, int] = {}
    leaders = [firsts.setdefault(group, row) for row, group in enumerate(to_list(groups))]
    if len(leaders) != size:
        raise ValueError(f"groups has {len(leaders)} rows, but X has {size}.")
    return np.array(leaders, np.intp)


def _connected(one: Array, other: Array) -> Array:
    """Return a number for each set of rows that two kinds of first rows tie together."""
    shape = len(other), len(other)
    links = scipy.sparse.coo_matrix((np.ones(len(other)), (other, other[one])), shape)
    parts = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    return np.asarray(parts[other])


def _joined(copies: Array, groups: Array, n_folds: int) -> Array:
    """Join the groups that share a text, unless that leaves too little to split."""
    parts = _connected(copies, groups)
    # A stock answer such as "fine" can tie nearly all authors together.
    largest = max(float(np.bincount(groups).max()), len(groups) / n_folds)
    return _first_rows(parts) if np.bincount(parts).max() <= largest else groups
