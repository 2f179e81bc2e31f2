"""Cross-validating a grid from counts that are made once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid

from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._consolidated import ConsolidatedLexiconLearner
from sklearn_emolex.estimators._counting import CountingLearner, as_weights
from sklearn_emolex.estimators._estimator import default_score
from sklearn_emolex.lexicon._decision import Decider, share_for
from sklearn_emolex.lexicon._ranking import evidence, selected
from sklearn_emolex.lexicon._sums import Rows, add_up, in_lanes
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._folds import folds
from sklearn_emolex.methods._measures import macro_f1
from sklearn_emolex.methods._reading_targets import splittable
from sklearn_emolex.methods._targets import LABELS, Targets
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
        As for ``GridSearchCV``; but with a number of folds, texts with the same terms
        share one, and so does each group.
    scoring : str or callable, default=None
        One scorer. A name is quicker than a callable, which reads the held-out texts for
        each candidate. For labels, None, "accuracy" and "f1_macro" are the quickest.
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
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise ValueError(f"sweep takes one scorer; got {scoring!r}.")
    scorer = check_scoring(learner, scoring)
    documents = as_documents(X)
    reader = clone(learner)
    data = reader.training_data(X if documents is None else documents, y)
    corpus = data.corpus(reader.text_settings())
    y = splittable(y, data.targets)
    splits = folds(cv, data.targets, corpus.fingerprints(), groups, shuffle=False)

    scores = np.empty((len(grid), len(splits)))
    with progress(verbose, scores.size, "Sweeping", "fits") as advance:
        for fold, (train, test) in enumerate(splits):
            counts = reader.count(data.part(train))
            y_test, held_out = getattr(y, "iloc", y)[test], data.targets[test]
            if callable(scoring):  # it may ask anything of a fitted candidate
                X_test = [documents[i] for i in test] if documents else corpus.matrix[test]
                for i, candidate in enumerate(candidates):
                    scores[i, fold] = scorer(candidate.fit_counts(counts), X_test, y_test)
                    advance(1)
                continue
            selection = counts[0].select()
            for i, decider, found in _score_fold(candidates, grid, selection, corpus[test]):
                scores[i, fold] = _measure(
                    scoring, scorer, decider, found, held_out, y_test
                )
                advance(1)
    return _results(grid, scores)


def _candidates(learner: Any, grid: list[dict[str, Any]]) -> list[CountingLearner]:
    consolidated = isinstance(learner, ConsolidatedLexiconLearner)
    if consolidated or not isinstance(learner, CountingLearner):
        raise TypeError(
            f"sweep takes a UMM, MI, PMI or WED learner; use GridSearchCV for {learner!r}."
        )
    for name in {name for params in grid for name in params}:
        if name.startswith(("vectorizer", "target")):
            raise ValueError(f"{name} changes the counts, so search it with GridSearchCV.")
    candidates = [clone(learner).set_params(**params) for params in grid]
    for candidate in candidates:
        candidate.check_counts_suffice()
    return candidates


def _score_fold(
    candidates: list[CountingLearner],
    grid: list[dict[str, Any]],
    counts: TermCounts,
    test: Corpus,
) -> Iterator[tuple[int, Decider, Array]]:
    """Yield each candidate's number, decision rule and held-out scores."""
    matrix = move_columns(test.matrix, counts.positions, len(counts.terms))
    if not candidates[0].count_repeats:
        matrix = matrix.sign()
    rows, no_bias = Rows(*sparse_rows(matrix)), np.zeros(len(counts.emotions))
    groups: dict[str, list[int]] = {}  # candidates that differ only in selection
    for i, params in enumerate(grid):
        rest = {k: np.asarray(v).tolist() for k, v in params.items() if k not in _SELECTION}
        groups.setdefault(repr(rest), []).append(i)
    decision = counts.summary.decision()
    for members in groups.values():
        learner = candidates[members[0]]
        weights = as_weights(learner.weigh(counts), counts).values
        strengths = evidence(weights, counts.by_emotion, learner.count_power)
        for i in members:
            top_n, cutoff = candidates[i].top_n, candidates[i].cutoff
            kept = selected(weights, strengths, counts.emotions, top_n, cutoff)
            found = add_up(rows, in_lanes(kept), no_bias)
            yield i, Decider(replace(decision, share=share_for(kept))), found


def _measure(
    name: str | None, scorer: Any, decider: Decider, scores: Array, targets: Targets, y: Any
) -> float:
    """Return a named measure of held-out scores."""
    # scikit-learn's checks of its input would take most of a sweep's time.
    if targets.kind == LABELS and name in (None, "accuracy"):
        return float(np.mean(targets.dominant() == decider.winners(scores)))
    if targets.kind == LABELS and name == "f1_macro":
        return macro_f1(targets.dominant(), decider.winners(scores))
    if name is None:
        return default_score(decider, scores, y, None)
    return float(scorer(_ScoresClassifier(decider), scores, y))


class _ScoresClassifier(ClassifierMixin, BaseEstimator):
    """A decision rule as the classifier that scikit-learn's named scorers ask for."""

    def __init__(self, decider: Decider) -> None:
        self.decider, self.classes_ = decider, decider.classes

    def predict(self, scores: Array) -> Array:
        return self.decider.predict(scores)

    def decision_function(self, scores: Array) -> Array:
        return self.decider.decision_values(scores)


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
