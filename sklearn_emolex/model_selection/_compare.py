"""Comparing estimators on shared folds."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import ttest_rel
from sklearn import ensemble
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import check_scoring, f1_score
from sklearn.model_selection import cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC, LinearSVR

from sklearn_emolex._extras import require
from sklearn_emolex._options import check_option
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._folds import can_learn, folds, same_terms
from sklearn_emolex.methods._reading_targets import read_training_targets, splittable
from sklearn_emolex.methods._targets import INDICATORS, RATINGS
from sklearn_emolex.metrics import mrr_scorer
from sklearn_emolex.prior._overlap import corpora_named, shared_corpus
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, as_documents, holds_tokens

BASELINES = ("svm", "random_forest", "naive_bayes")


def compare(
    estimators: Mapping[str, Any] | Iterable[Any],
    X: Any,
    y: Any,
    *,
    baselines: Iterable[str] = BASELINES,
    cv: Any = 5,
    groups: Any = None,
    scoring: Any = None,
    per_emotion: bool = False,
    n_jobs: int | None = None,
    verbose: int = 0,
) -> Any:
    """Cross-validate estimators and ready baselines on the same folds.

    A ready lexicon that was learned from these very texts, as the English one was from
    GoEmotions and XED, is refused.

    Parameters
    ----------
    estimators : dict or list
        The estimators, by name or named by their ``repr``; a repeated name gets a number.
        The first is tested against each of the others. A :class:`Lexicon` is used as it is.
    X, y : array-like
        Documents, and their labels, indicators or ratings.
    baselines : list of str, default=("svm", "random_forest", "naive_bayes")
        A class-balanced linear SVM on TF-IDF of words and characters, a random forest on
        TF-IDF of words, and complement naive Bayes on counts. None is tuned. For ratings
        the first two are regressors, and the third is left out.
    cv : int, splitter or list of splits, default=5
        A number gives shuffled, stratified folds.
    groups : array-like, default=None
        Each document's author or source. With a number for ``cv``, no group is split,
        and nor are texts with the same terms.
    scoring : str or callable, default=None
        By default macro-F1 over the emotions of ``y``, or the mean reciprocal rank for
        ratings. A 2-D ``y`` of 0 and 1 is ratings if an estimator has ``target="ratings"``.
    per_emotion : bool, default=False
        Whether to add each emotion's mean F1, in columns such as ``f1_joy``. Ratings have
        none.
    n_jobs : int, default=None
        How many folds run at once.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        A row per estimator: its mean ``score``, ``std``, ``fit_time`` and ``score_time``,
        then ``p_value``, and each fold's score. ``p_value`` is that of a paired one-tailed
        t-test that the first estimator is the better. Folds share training data, so it
        runs low.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner, compare
    >>> from sklearn_emolex.datasets import load_sample
    >>> texts, labels = load_sample(return_X_y=True)
    >>> table = compare({"UMM": UMMLexiconLearner()}, texts, labels, baselines=["svm"])
    >>> table.index.tolist(), table.columns.tolist()[:5]
    (['UMM', 'svm'], ['score', 'std', 'fit_time', 'score_time', 'p_value'])
    """
    pandas = require("pandas", "pandas")
    preparation = None  # what the baselines do before they count; None for a matrix
    if (documents := as_documents(X)) is not None:
        X = list(documents)
        preparation = _join if holds_tokens(X) else list
    entries = _entries(estimators)
    rated = any(getattr(each, "target", None) == RATINGS for _, each in entries)
    size = len(X) if documents is not None else np.shape(X)[0]
    targets = read_training_targets(y, size, kind=RATINGS if rated else "auto")
    y = splittable(y, targets)
    for name in [baselines] if isinstance(baselines, str) else baselines:
        check_option(name, "A baseline", BASELINES)
        if targets.kind != RATINGS or name != "naive_bayes":
            entries.append((name, _baseline(name, targets.kind, preparation)))
    if not entries:
        raise ValueError("There is nothing to compare: no estimator, and no baseline.")
    named = _by_unique_name(entries)
    if scoring is None:
        macro_f1 = partial(_macro_f1, targets.emotions)
        scoring = mrr_scorer if targets.kind == RATINGS else macro_f1
    if documents is not None:
        copies = same_terms(documents, *named.values())
        _check_unseen(named, documents)
    else:
        copies = Corpus(sparse.csr_matrix(X)).fingerprints()
    splits = folds(cv, targets, copies, groups)
    if not all(can_learn(targets[train]) for train, _ in splits):
        raise ValueError(
            "A fold would be left with under two emotions to learn from. There are too "
            "few distinct texts, or too few groups."
        )

    emotions = targets.emotions if per_emotion and targets.kind != RATINGS else ()
    results = {}
    with progress(verbose, len(named), "Comparing", "estimators") as advance:
        for name, estimator in named.items():
            results[name] = cross_validate(
                estimator,
                X,
                y,
                cv=splits,
                scoring=partial(_scores, check_scoring(estimator, scoring), emotions),
                n_jobs=n_jobs,
                error_score="raise",
            )
            advance(1)
    first = next(iter(results.values()))["test_score"]
    rows = {
        name: {
            "score": result["test_score"].mean(),
            "std": result["test_score"].std(),
            "fit_time": result["fit_time"].mean(),
            "score_time": result["score_time"].mean(),
            "p_value": _p_value(first, result["test_score"]),
            **{f"split{k}": score for k, score in enumerate(result["test_score"])},
            **{f"f1_{e}": result[f"test_f1_{e}"].mean() for e in emotions},
        }
        for name, result in results.items()
    }
    return pandas.DataFrame.from_dict(rows, orient="index")


def _entries(estimators: Any) -> list[tuple[str, Any]]:
    """Return each estimator after its name. A lexicon becomes a classifier."""
    if hasattr(estimators, "fit") or isinstance(estimators, Lexicon):
        estimators = [estimators]
    if isinstance(estimators, Mapping):
        entries = list(estimators.items())
    else:
        entries = [(" ".join(repr(each).split()), each) for each in estimators]
    return [
        (name, KeywordSpottingClassifier(each) if isinstance(each, Lexicon) else each)
        for name, each in entries
    ]


def _by_unique_name(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, estimator in entries:
        unique, number = name, 1
        while unique in named:
            number += 1
            unique = f"{name} ({number})"
        named[unique] = estimator
    return named


def _check_unseen(estimators: dict[str, Any], documents: Documents) -> None:
    """Refuse a ready lexicon that was learned from these texts. A prior sees to itself."""
    sources = {name: _corpora_behind(each) for name, each in estimators.items()}
    if not any(sources.values()):
        return
    # Their texts are known as the default settings read them, not the estimators'.
    marks = same_terms(documents)
    for name, corpora in sources.items():
        if corpus := shared_corpus(corpora, marks):
            raise ValueError(
                f"The lexicon of {name!r} was learned from {corpus}, which holds some "
                "of these texts, so its score would be too high. Use other texts."
            )


def _corpora_behind(estimator: Any) -> list[str]:
    corpora = []
    for key, value in estimator.get_params().items():
        if isinstance(value, Lexicon) and not key.endswith("prior"):
            corpora += corpora_named(value.notes)
    return corpora


def _macro_f1(emotions: tuple[Any, ...], estimator: Any, X: Any, y: Any) -> float:
    """Return a fold's macro-F1. A label beyond ``emotions`` is a miss, but no class.

    A ready lexicon predicts such labels, and each would add a 0 to the mean.
    """
    predicted, labels = estimator.predict(X), None
    if np.ndim(y) == 1:
        labels = [label for label in np.union1d(y, predicted) if label in emotions]
    return float(f1_score(y, predicted, labels=labels, average="macro", zero_division=0))


def _scores(
    scorer: Any, emotions: tuple[Any, ...], estimator: Any, X: Any, y: Any
) -> dict[str, float]:
    """Return a fold's score, and the F1 of each of ``emotions``."""
    scores = {"score": scorer(estimator, X, y)}
    if emotions:
        labels = list(emotions) if np.ndim(y) == 1 else None
        each = f1_score(
            y, estimator.predict(X), labels=labels, average=None, zero_division=0
        )
        scores |= {f"f1_{e}": f1 for e, f1 in zip(emotions, each, strict=True)}
    return scores


def _p_value(first: Any, other: Any) -> float:
    if np.ptp(first - other) < 1e-12:  # the test is undefined with no variance
        return np.nan
    return float(ttest_rel(first, other, alternative="greater").pvalue)


def _join(documents: Documents) -> list[str]:
    return list(map(" ".join, documents))


def _baseline(name: str, kind: str, preparation: Any) -> Any:
    rated = kind == RATINGS
    if name == "naive_bayes":
        features, model = CountVectorizer(), ComplementNB()
    elif name == "random_forest":
        forest = (
            ensemble.RandomForestRegressor if rated else ensemble.RandomForestClassifier
        )
        features, model = TfidfVectorizer(sublinear_tf=True), forest(random_state=0)
    else:
        features = make_union(
            TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)),
            TfidfVectorizer(
                sublinear_tf=True, ngram_range=(1, 5), analyzer="char_wb", min_df=2
            ),
        )
        regressor = LinearSVR(loss="squared_epsilon_insensitive", random_state=0)
        classifier = LinearSVC(C=0.3, class_weight="balanced", random_state=0)
        model = MultiOutputRegressor(regressor) if rated else classifier
    model = OneVsRestClassifier(model) if kind == INDICATORS else model
    if preparation is None:
        return model
    return make_pipeline(FunctionTransformer(preparation), features, model)
