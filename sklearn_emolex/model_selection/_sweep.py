"""Cross-validating a grid from counts that are made once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid, check_cv

from sklearn_emolex._measures import macro_f1
from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.lexicon._decision import Decision, share_for
from sklearn_emolex.lexicon._ranking import evidence, selected
from sklearn_emolex.lexicon._sums import add_up
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._targets import LABELS, splittable
from sklearn_emolex.text._corpus import Corpus, move_columns, sparse_rows
from sklearn_emolex.text._documents import as_documents

_SELECTION = ("top_n", "cutoff")


def sweep(
    learner: CountingLearner,
    param_grid: Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Sequence[Any]]],
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = None,
    groups: Any = None,
    verbose: int = 0,
) -> dict[str, Any]:
    """Get ``GridSearchCV``'s scores for a count-based learner, reading the text once.

    Parameters
    ----------
    learner : UMM, MI, PMI or WED learner
        It is not changed.
    param_grid : dict or list of dicts
        Values of ``mixture_weight``, ``top_n``, ``cutoff``, or any other parameter that
        leaves the counts as they are.
    X, y : array-like
        Documents, and their labels, indicators or ratings.
    cv, groups : object
        As for ``GridSearchCV``.
    scoring : str or callable, default=None
        One scorer. For labels, None, "accuracy" and "f1_macro" are much the quickest.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    dict
        The parameters and test scores, under the keys of ``cv_results_``.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner, sweep
    >>> from sklearn_emolex.datasets import load_sample
    >>> grid = {"mixture_weight": [0.5, 0.9], "top_n": [1, None]}
    >>> results = sweep(UMMLexiconLearner(), grid, *load_sample(return_X_y=True))
    >>> results["mean_test_score"].shape
    (4,)
    >>> best = results["params"][results["rank_test_score"].argmin()]
    """
    grid = list(ParameterGrid(param_grid))
    candidates = _candidates(learner, grid)
    first = candidates[0]
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise ValueError(f"sweep takes one scorer; got {scoring!r}.")
    scorer = check_scoring(first, scoring)
    documents = as_documents(X)
    corpus = first._matrix(X, reset=True) if documents is None else first._read(documents)
    targets = first._targets(y, corpus.matrix.shape[0], None)
    y = splittable(y, targets)
    splits = list(check_cv(cv, y, classifier=True).split(corpus.matrix, y, groups))

    scores = np.empty((len(grid), len(splits)))
    with progress(verbose, scores.size, "Sweeping", "fits") as advance:
        for fold, (train, test) in enumerate(splits):
            counts = first._count(corpus[train], targets[train])[0].select()
            labels = targets.dense[test].argmax(axis=1)
            X_test = [documents[i] for i in test] if documents else corpus.matrix[test]
            y_test = getattr(y, "iloc", y)[test]
            for i, found, decision in _score_fold(candidates, grid, counts, corpus[test]):
                if targets.kind == LABELS and scoring in (None, "accuracy", "f1_macro"):
                    predicted = decision.winners(found)
                    hits = np.mean(labels == predicted)
                    scores[i, fold] = (
                        macro_f1(labels, predicted) if scoring == "f1_macro" else hits
                    )
                else:
                    model = _Scored(candidates[i], counts, decision, X_test, found)
                    scores[i, fold] = scorer(model, X_test, y_test)
                advance(1)
    return _results(grid, scores)


def _candidates(learner: Any, grid: list[dict[str, Any]]) -> list[CountingLearner]:
    if not isinstance(learner, CountingLearner):
        raise TypeError(
            f"sweep takes a UMM, MI, PMI or WED learner; use GridSearchCV for {learner!r}."
        )
    for name in {name for params in grid for name in params}:
        if name.startswith(("vectorizer", "target")):
            raise ValueError(f"{name} changes the counts, so search it with GridSearchCV.")
    candidates = [clone(learner).set_params(**params) for params in grid]
    for candidate in candidates:
        candidate._check_parameters()
        candidate._check_incremental()
    return candidates


def _score_fold(
    candidates: list[CountingLearner],
    grid: list[dict[str, Any]],
    counts: TermCounts,
    test: Corpus,
) -> Iterator[tuple[int, Array, Decision]]:
    """Yield each candidate's number, held-out scores and decision rule."""
    rows = sparse_rows(move_columns(test.matrix, counts.positions, len(counts.terms)))
    groups: dict[str, list[int]] = {}  # candidates that differ only in selection
    for i, params in enumerate(grid):
        rest = {k: np.asarray(v).tolist() for k, v in params.items() if k not in _SELECTION}
        groups.setdefault(repr(rest), []).append(i)
    for members in groups.values():
        learner = candidates[members[0]]
        weights, _ = learner._weigh(counts)
        strengths = evidence(weights, counts.by_emotion, learner._count_power)
        flags = np.zeros(len(weights), np.uint8)
        for i in members:
            one = candidates[i]
            kept = selected(
                weights, strengths, counts.tally.emotions, one.top_n, one.cutoff
            )
            found, _ = add_up(*rows, kept, flags=flags, once=not learner._count_repeats)
            yield i, found, counts.tally.decision(share_for(kept))


@dataclass(repr=False, eq=False)
class _Scored(LexiconEstimator):
    """Stands in for a fitted candidate before a scorer, with the scores of ``X`` ready.

    Few scorers need more, so the lexicon is built only when one asks for it.
    """

    learner: CountingLearner
    counts: TermCounts
    decision: Decision
    X: Any
    scores: Array

    def __post_init__(self) -> None:
        self.classes_ = self.decision.classes

    def predict(self, X: Any) -> Array:
        return self.decision.predict(self._scores(X))

    def _decision(self) -> Decision:
        return self.decision

    def _scores(self, X: Any, features: str = "sum", neutral: bool = False) -> Array:
        return self.scores if X is self.X else self._fitted._scores(X)

    def _features(self, X: Any) -> Array:
        return self._fitted._features(X)

    @cached_property
    def _fitted(self) -> CountingLearner:
        self.learner._adopt(self.learner._from_selected(self.counts))
        return self.learner

    def __getattr__(self, name: str) -> Any:
        if name not in ("lexicon_", "log_likelihood"):
            raise AttributeError(name)
        return getattr(self._fitted, name)


def _results(grid: list[dict[str, Any]], scores: Array) -> dict[str, Any]:
    results: dict[str, Any] = {}
    for name in sorted({name for params in grid for name in params}):
        values = results[f"param_{name}"] = np.ma.masked_all(len(grid), dtype=object)
        for i, params in enumerate(grid):
            if name in params:
                values[i] = params[name]
    means = scores.mean(axis=1)
    return results | {
        "params": grid,
        **{f"split{k}_test_score": column for k, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": rankdata(-means, method="min").astype(np.int32),
    }
