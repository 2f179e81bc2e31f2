"""The evaluation measures of the two papers, and scorers for searches.

For accuracy, F1 and confusion matrices of documents, use :mod:`sklearn.metrics`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.utils import check_array

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.estimators._unwrapping import (
    lexicon_step,
    named_lexicon,
    steps_of,
    through,
)
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._measures import average_precisions, reciprocal_ranks
from sklearn_emolex.methods._reading_targets import emotion_table
from sklearn_emolex.text._documents import column_names

__all__ = [
    "classify_words",
    "coverage",
    "coverage_scorer",
    "map_scorer",
    "mean_average_precision",
    "mean_reciprocal_rank",
    "mrr_scorer",
    "neg_perplexity_scorer",
    "perplexity",
    "word_f1_score",
]


def mean_average_precision(y_true: Any, y_score: Any) -> float:
    """Score how well each document's emotions are ranked, with all that are rated relevant.

    Tied scores get the mean over all their orders, so column order earns nothing.
    Documents with no rating above 0 are left out.

    Parameters
    ----------
    y_true, y_score : array-like of shape (n_documents, n_emotions)
        The ratings or label indicators, and the scores. Columns are matched by name if
        both are frames with the same names, and otherwise by position.

    Examples
    --------
    >>> mean_average_precision([[0, 80, 20]], [[0.5, 0.9, 0.1]])
    0.833...
    """
    return float(average_precisions(*_rated(y_true, y_score)).mean())


def mean_reciprocal_rank(y_true: Any, y_score: Any) -> float:
    """Return the mean of 1 over the best rank of a document's top-rated emotion.

    The parameters, and the rule for ties, are those of :func:`mean_average_precision`.

    Examples
    --------
    >>> mean_reciprocal_rank([[0, 80, 20]], [[0.9, 0.5, 0.1]])
    0.5
    """
    return float(reciprocal_ranks(*_rated(y_true, y_score)).mean())


def _rated(y_true: Any, y_score: Any) -> tuple[Array, Array]:
    ratings = check_array(
        y_true, dtype=float, ensure_non_negative=True, input_name="y_true"
    )
    scores = check_array(y_score, dtype=float, input_name="y_score")
    if ratings.shape != scores.shape:
        raise ValueError(
            f"y_true has shape {ratings.shape}, but y_score has {scores.shape}."
        )
    if (theirs := column_names(y_true)) and (ours := column_names(y_score)):
        theirs, ours = list(map(str, theirs)), list(map(str, ours))
        if set(theirs) == set(ours):
            ratings = ratings[:, list(map(theirs.index, ours))]
    if not (rated := ratings.any(axis=1)).any():
        raise ValueError("No document has a rating above 0.")
    return ratings[rated], scores[rated]


def perplexity(estimator: Any, X: Any, y: Any, *, average: bool = True) -> Any:
    """Measure how well each emotion's language model predicts its documents.

    This is Eq. 16 of Bandhakavi et al.; lower is better. Words and labels that training
    never saw are left out, so compare only models with the same training data and text
    settings. ``top_n`` and ``cutoff`` do not change it, and at λ = 1 it can be infinite.

    Parameters
    ----------
    estimator : UMMLexiconLearner or SLDALexiconLearner
        A fitted learner, or a pipeline or search that holds one.
    X, y : array-like
        Held-out documents, and their labels, indicators or ratings.
    average : bool, default=True
        Whether to return the mean over the emotions in ``y``, or a dict of them.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> model = UMMLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"])
    >>> round(perplexity(model, ["so glad"], ["joy"]), 2)
    2.05
    """
    before, estimator = lexicon_step(estimator)
    if not hasattr(estimator, "log_likelihood"):
        raise TypeError(
            f"{type(estimator).__name__} has no language models; UMM and sLDA do."
        )
    logs, lengths = estimator.log_likelihood(through(before, X))
    emotions = estimator.classes_.tolist()
    shares = emotion_table(y, emotions, len(logs), unseen=True)[:, : len(emotions)]
    logs = np.where(shares > 0, logs, 0)  # -inf under another emotion must not become NaN
    totals, sizes = (logs * shares).sum(axis=0), lengths @ shares
    if not sizes.any():
        raise ValueError("X holds no word that the learner has seen.")
    values = {
        e: float(2 ** (-totals[k] / sizes[k])) for k, e in enumerate(emotions) if sizes[k]
    }
    return float(np.mean(list(values.values()))) if average else values


def classify_words(lexicon: Lexicon, words: Iterable[str]) -> list[Any]:
    """Return each word's dominant emotion, or None if it has no positive weight.

    This is Eq. 13 of Bandhakavi et al. Only listed terms count, not the back-off. Of
    equal weights, the first emotion wins.

    Examples
    --------
    >>> lexicon = Lexicon.from_dict({"glee": {"joy": 0.9, "anger": 0.1}})
    >>> classify_words(lexicon, ["Glee", "bus"])
    ['joy', None]
    """
    if isinstance(words, str):
        raise ValueError("words is a single string. Wrap it in a list.")
    lexicon.require_settings("look words up")
    rows = (lexicon.get(word) or {None: 0.0} for word in words)
    return [
        max(row, key=row.__getitem__) if max(row.values()) > 0 else None for row in rows
    ]


def word_f1_score(
    lexicon: Lexicon,
    words: Iterable[str],
    y_true: Iterable[Any],
    *,
    average: str | None = "macro",
) -> Any:
    """Return the F-score of :func:`classify_words`; a word with no emotion is a miss.

    ``average`` is that of :func:`sklearn.metrics.f1_score`, over the sorted emotions of
    ``y_true``.

    Examples
    --------
    >>> lexicon = Lexicon.from_dict({"glee": {"joy": 1}, "rage": {"anger": 1}})
    >>> word_f1_score(lexicon, ["glee", "livid"], ["joy", "anger"])
    0.5
    """
    truth = list(y_true)
    if set(truth).isdisjoint(lexicon.emotions):
        raise ValueError(f"No label of y_true is among {list(lexicon.emotions)}.")
    codes = {emotion: code for code, emotion in enumerate(sorted(set(truth)))}
    predicted = [codes.get(emotion, -1) for emotion in classify_words(lexicon, words)]
    return f1_score(
        [codes[emotion] for emotion in truth],
        predicted,
        labels=list(codes.values()),
        average=average,
        zero_division=0,
    )


def coverage(lexicon: Any, X: Any) -> float:
    """Return the mean share of a text's words that a lexicon, or an estimator's, matches.

    For each text's own share, call an estimator's ``coverage`` method.

    Examples
    --------
    >>> coverage(Lexicon.from_dict({"glee": {"joy": 1}}), ["pure glee", "a bus"])
    0.25
    """
    if not isinstance(lexicon, Lexicon):
        before, lexicon = named_lexicon(lexicon)
        X = through(before, X)
    return float(KeywordSpottingClassifier(lexicon).coverage(X).mean())


def map_scorer(estimator: Any, X: Any, y: Any) -> float:
    """Score a search by :func:`mean_average_precision`.

    Like the other scorers, pass it as it is: ``GridSearchCV(..., scoring=map_scorer)``.
    A label that the estimator never saw ranks last, with a warning.

    Examples
    --------
    >>> lexicon = Lexicon.from_dict({"ugh": {"anger": 1, "joy": 0}})
    >>> model = KeywordSpottingClassifier(lexicon)
    >>> map_scorer(model.fit(), ["ugh"], [[70, 0]])
    1.0
    """
    return mean_average_precision(*_ratings_and_scores(estimator, X, y))


def mrr_scorer(estimator: Any, X: Any, y: Any) -> float:
    """Score a search by :func:`mean_reciprocal_rank`.

    Examples
    --------
    >>> lexicon = Lexicon.from_dict({"ugh": {"anger": 1, "joy": 0}})
    >>> model = KeywordSpottingClassifier(lexicon)
    >>> mrr_scorer(model.fit(), ["ugh"], ["joy"])
    0.5
    """
    return mean_reciprocal_rank(*_ratings_and_scores(estimator, X, y))


def neg_perplexity_scorer(estimator: Any, X: Any, y: Any) -> float:
    """Score a search by minus :func:`perplexity`, so that higher is better.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> model = UMMLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"])
    >>> round(neg_perplexity_scorer(model, ["so glad"], ["joy"]), 2)
    -2.05
    """
    return -float(perplexity(estimator, X, y))


def coverage_scorer(estimator: Any, X: Any, y: Any = None) -> float:
    """Score a search by :func:`coverage`.

    Examples
    --------
    >>> model = KeywordSpottingClassifier(Lexicon.from_dict({"ugh": {"anger": 1}}))
    >>> coverage_scorer(model, ["ugh, rain"])
    0.5
    """
    return coverage(estimator, X)


def _ratings_and_scores(estimator: Any, X: Any, y: Any) -> tuple[Array, Array]:
    *before, last = steps_of(estimator)
    if isinstance(last, LexiconEstimator):  # its decision_function would settle the ties
        decider = last.fitted_model().decider
        emotions = decider.decision.emotions
        scores = decider.demote_untrained(last.emotion_scores(through(before, X)))
    else:
        emotions, scores = _foreign_scores(estimator, X)
    ratings = emotion_table(y, emotions, len(scores), unseen=True)
    unseen = (0, ratings.shape[1] - len(emotions))
    return ratings, np.pad(scores, ((0, 0), unseen), constant_values=scores.min() - 1)


def _foreign_scores(estimator: Any, X: Any) -> tuple[tuple[Any, ...], Array]:
    methods = ("decision_function", "predict_proba", "predict")
    scores = getattr(estimator, next(m for m in methods if hasattr(estimator, m)))(X)
    if isinstance(scores, list):  # a table of chances for each indicator
        pairs = zip(scores, estimator.classes_, strict=True)
        return tuple(range(len(scores))), np.column_stack([p @ kinds for p, kinds in pairs])
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    emotions = getattr(estimator, "classes_", range(scores.shape[1]))
    return tuple(np.asarray(emotions).tolist()), scores
