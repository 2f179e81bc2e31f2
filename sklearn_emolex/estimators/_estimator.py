"""What every estimator does once it has a lexicon."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import joblib
import numpy as np
import sklearn  # its slow modules load on first use
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Bunch, Tags
from sklearn.utils.validation import check_non_negative, validate_data

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._model import LexiconModel, Model, ScoresModel
from sklearn_emolex.lexicon._decision import Decider
from sklearn_emolex.lexicon._explanation import explain
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._matches import find_matches, total_terms
from sklearn_emolex.lexicon._spotter import FEATURES, Spotter
from sklearn_emolex.methods._measures import reciprocal_ranks
from sklearn_emolex.methods._reading_targets import emotion_table, read_targets
from sklearn_emolex.methods._targets import RATINGS
from sklearn_emolex.text._analyzer import Batch
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, as_documents, column_names
from sklearn_emolex.text._vectorizer import TermVectorizer

_Result = TypeVar("_Result")
_INPUT_ATTRIBUTES = ("n_features_in_", "feature_names_in_")


@dataclass(kw_only=True, repr=False, eq=False)
class LexiconEstimator(ClassifierMixin, TransformerMixin, BaseEstimator):
    """The parameters and methods that the learners and the classifier share.

    ``X`` is texts, lists of tokens, or a count matrix. ``y`` is labels, label indicators
    or ratings; see the :doc:`user guide </guide/learners>`. Parameters act at the fit.

    Parameters
    ----------
    vectorizer : TermVectorizer, default=None
        The text settings. None stands for ``TermVectorizer()``.
    features : {"sum", "count", "max"}, default="sum"
        What :meth:`transform` gives per emotion: the score, the number of terms whose
        dominant emotion it is, or the largest weight. Predictions always use the score.
    include_neutral : bool, default=False
        Whether :meth:`transform` adds a column for a UMM lexicon's neutral weights.
    target : {"auto", "ratings"}, default="auto"
        "ratings" reads a 2-D ``y`` as ratings even if it holds only 0 and 1.
    cv : int, splitter or list of splits, default=5
        The folds behind :meth:`fit_transform`, and behind all that is tuned in a fit.
    n_jobs : int, default=None
        The number of threads that score large inputs, and that fit the discriminative
        learner's folds; -1 is one per core.
    verbose : int, default=0
        Whether to show progress bars.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> model = UMMLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"])
    >>> model.rank(["glad at last"]).tolist()
    [['joy', 'anger']]
    >>> model.coverage(["glad at last"]).round(2).tolist()
    [0.33]
    """

    vectorizer: TermVectorizer | None = None
    features: str = "sum"
    include_neutral: bool = False
    target: str = "auto"
    cv: Any = 5
    n_jobs: int | None = None
    verbose: int = 0

    _model: Model | None = field(default=None, init=False)

    @property
    def lexicon_(self) -> Lexicon:
        """The lexicon, with all that prediction needs."""
        return self._lexicon_model().lexicon

    @property
    def classes_(self) -> Array:
        """The labels that can be predicted."""
        return self.fitted_model().decider.classes

    def transform(self, X: Any) -> Array:
        """Return each document's score per emotion, or what ``features`` asks for."""
        model = self.fitted_model()
        if isinstance(model, ScoresModel):
            return self.emotion_scores(X)
        inputs = self._prediction_inputs(X)
        with self._progress(inputs) as advance:
            return model.transform(inputs, self.n_jobs, advance)

    def emotion_scores(self, X: Any) -> Array:
        """Return each document's score per emotion, whatever ``features`` is."""
        model = self.fitted_model()
        if isinstance(model, ScoresModel) and as_documents(X) is None:
            scores = validate_data(self, X, dtype=np.float64, reset=False)
            return np.array(scores[:, : len(model.decider.decision.emotions)], order="C")
        return self._score_inputs(self._prediction_inputs(X))

    def predict(self, X: Any) -> Array:
        """Return each document's label, or its label indicators."""
        model = self.fitted_model()
        decider = model.decider
        if isinstance(model, ScoresModel) or decider.decision.multilabel:
            return decider.predict(self.emotion_scores(X))
        inputs = self._prediction_inputs(X)
        if isinstance(inputs, Corpus) or not len(inputs):
            return decider.predict(self._score_inputs(inputs))

        labels = np.empty(len(inputs), decider.classes.dtype)

        def decide(spotter: Spotter, batch: Batch) -> None:
            winners = decider.winners(spotter.score(spotter.rows_of_batch(batch)))
            labels[batch.start : batch.stop] = decider.classes.take(winners)

        self._map(decide, inputs)  # a batch at a time spares the memory for all the scores
        return labels

    def decision_function(self, X: Any) -> Array:
        """Return the scores, with ties and the fallback settled as :meth:`predict` does.

        With two classes it is one value per document, positive for the second class.
        With label indicators, it is positive for each predicted label.
        """
        return self.fitted_model().decider.decision_values(self.emotion_scores(X))

    def rank(self, X: Any) -> Array:
        """Return each document's labels, from the strongest to the weakest."""
        return self.fitted_model().decider.rank(self.emotion_scores(X))

    def explain(self, X: Any) -> Any:
        """Return each text's :class:`Explanation` in a list; for one string, just it."""
        texts = self._texts([X] if isinstance(X, str) else X)
        explanations = explain(texts, self.matches(texts), self.fitted_model().decider)
        return explanations[0] if isinstance(X, str) else explanations

    def matches(
        self, X: Any, *, terms: Iterable[str] | None = None, spans: bool = True
    ) -> Bunch:
        """Return all that :meth:`explain` finds in the texts, as arrays.

        Parameters
        ----------
        X : array-like
            The texts.
        terms : list of str, default=None
            The terms to look for, or words and phrases as written. By default, all
            terms with some weight.
        spans : bool, default=True
            Whether to find ``start`` and ``end``.

        Returns
        -------
        Bunch
            Per match: its ``document``, ``term`` (an index into ``terms``), ``start``,
            ``end`` and ``factor``. Per term: ``terms``, ``weights``, ``backoff`` and
            ``prior``, as in :class:`Match`. Then ``emotions``, ``bias`` and ``scores``.
        """
        texts = self._texts(X)
        if terms is not None:
            terms = self.lexicon_.as_terms([terms] if isinstance(terms, str) else terms)
        with self._progress(texts) as advance:
            return find_matches(self._lexicon_model().scorer, texts, terms, spans, advance)

    def term_totals(self, X: Any) -> Bunch:
        """Sum :meth:`matches` up by term: its ``factor``, and its ``documents``."""
        texts = self._texts(X)
        with self._progress(texts) as advance:
            return total_terms(self._lexicon_model().scorer, texts, advance)

    def coverage(self, X: Any) -> Array:
        """Return the share of each text's words that match a term with some weight."""
        return np.concatenate([np.zeros(0), *self._map(Spotter.coverage, self._texts(X))])

    def annotate(self, X: Any) -> Bunch:
        """Return the texts' ``labels``, ``scores`` and ``coverage``, from one reading.

        ``emotions`` names the columns of the scores. ``probabilities`` is as
        ``predict_proba`` gives them, or None. A lexicon of scales has no labels.
        """

        def annotate(spotter: Spotter, batch: Batch) -> tuple[Array, Array]:
            return spotter.score(spotter.rows_of_batch(batch)), spotter.coverage(batch)

        decider = self.fitted_model().decider
        emotions = list(decider.decision.emotions)
        found = self._map(annotate, self._texts(X))
        empty = np.zeros((0, len(emotions))), np.zeros(0)
        scores, coverage = map(np.concatenate, zip(empty, *found, strict=True))
        labels = None if decider.decision.scale else decider.predict(scores)
        calibrated = decider.decision.temperature is not None
        return Bunch(
            labels=labels,
            scores=scores,
            coverage=coverage,
            emotions=emotions,
            probabilities=decider.probabilities(scores) if calibrated else None,
        )

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy or, for ratings, the mean reciprocal rank."""
        decider = self.fitted_model().decider
        return default_score(decider, self.emotion_scores(X), y, sample_weight)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the name of each column of :meth:`transform`."""
        model = self.fitted_model()
        names = list(map(str, model.decider.decision.emotions))
        if isinstance(model, LexiconModel) and model.include_neutral:
            names.append("(neutral)")
        if input_features is not None and hasattr(self, "n_features_in_"):
            if not np.array_equal(
                getattr(self, "feature_names_in_", input_features), input_features
            ):
                raise ValueError("input_features is not equal to feature_names_in_.")
            if len(input_features) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
        return np.array(names, dtype=object)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Those of ``vectorizer`` can be set while it is None."""
        for name, make in self._defaults().items():
            nested = any(key.startswith(f"{name}__") for key in params)
            if nested and params.get(name, getattr(self, name)) is None:
                params[name] = make()
        super().set_params(**params)
        return self

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter. A subclass with parameters extends this."""
        check_option(self.features, "features", FEATURES)

    def fitted_model(self) -> Model:
        """Return what the estimator predicts with.

        :meta private:
        """
        if self._model is None:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call fit first."
            )
        return self._model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __dask_tokenize__(self) -> str:
        # Dask would tell dataclasses apart by their parameters alone, not by their fit.
        return str(joblib.hash(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.target_tags.multi_output = True
        # All take label indicators, but the checks behind this tag also want predict_proba.
        tags.classifier_tags.multi_label = hasattr(self, "predict_proba")
        tags.classifier_tags.poor_score = True  # on the checks' data, which are not counts
        return tags

    def _defaults(self) -> dict[str, Callable[[], Any]]:
        """Return what None stands for in the parameters that are estimators."""
        return {"vectorizer": TermVectorizer}

    def _forget(self) -> None:
        """Drop the last fit."""
        self._model = None
        for name in _INPUT_ATTRIBUTES:
            if hasattr(self, name):
                delattr(self, name)

    def _take_columns_from(self, other: Any) -> None:
        """Expect the matrix columns that ``other`` was fitted on."""
        for name in _INPUT_ATTRIBUTES:
            if hasattr(other, name):
                setattr(self, name, getattr(other, name))

    def _lexicon_model(self) -> LexiconModel:
        model = self.fitted_model()
        if isinstance(model, ScoresModel):
            raise NotFittedError(
                "This classifier was fitted on scores, so it has no lexicon to read texts "
                "with. Use the step before it."
            )
        return model

    def _inputs(self, X: Any, *, reset: bool) -> Documents | Corpus:
        """Tell texts from a matrix. Every ``X`` comes in through here."""
        documents = as_documents(X)
        if documents is not None:
            return documents
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, f"{type(self).__name__} (input X)")
        matrix = sparse.csr_matrix(X, copy=True)
        matrix.check_format()  # the compiled loops trust its indices
        matrix.sum_duplicates()
        matrix.data[matrix.data < 0] = 0
        matrix.eliminate_zeros()
        return Corpus(matrix)

    def _prediction_inputs(self, X: Any) -> Documents | Corpus:
        """Return texts, or a matrix whose columns are known to be the lexicon's terms."""
        lexicon = self.lexicon_
        if hasattr(self, "n_features_in_"):
            return self._inputs(X, reset=False)
        names = column_names(X)
        if names and names == list(lexicon.terms[: len(names) + 1]):
            return self._inputs(np.asarray(X), reset=False)
        documents = as_documents(X)
        if documents is None:
            raise ValueError(
                "X is a matrix, and this lexicon cannot tell which term each column "
                "counts. Pass texts, or a data frame whose columns are lexicon.terms."
            )
        return documents

    def _texts(self, X: Any) -> Documents:
        self.lexicon_.require_settings("read texts")
        documents = as_documents(X)
        if documents is None:
            raise ValueError("This method needs texts, but X holds numbers.")
        return documents

    def _score_inputs(self, inputs: Documents | Corpus) -> Array:
        scorer = self._lexicon_model().scorer
        with self._progress(inputs) as advance:
            return scorer.scores(inputs, n_jobs=self.n_jobs, advance=advance)

    def _map(
        self, function: Callable[[Spotter, Batch], _Result], texts: Documents
    ) -> list[_Result]:
        with self._progress(texts) as advance:
            return self._lexicon_model().scorer.map(function, texts, self.n_jobs, advance)

    def _progress(
        self, inputs: Documents | Corpus
    ) -> AbstractContextManager[Callable[[int], object]]:
        verbose = 0 if isinstance(inputs, Corpus) else self.verbose
        return progress(verbose, len(inputs), "Scoring", "texts")


def default_score(decider: Decider, scores: Array, y: Any, sample_weight: Any) -> float:
    """Return the accuracy of scores or, for ratings, their mean reciprocal rank."""
    if np.ndim(y) > 1 and np.shape(y)[1] != 1:
        y = emotion_table(y, decider.decision.emotions, len(scores))
        if not decider.decision.multilabel:
            targets = read_targets(y, len(scores), sample_weight, RATINGS)
            rated = targets.dense.any(axis=1)
            scores = decider.demote_untrained(scores)
            ranks = reciprocal_ranks(targets.dense[rated], scores[rated])
            return float(np.average(ranks, weights=targets.weights[rated]))
        y = y > 0
    predicted = decider.predict(scores)
    return float(sklearn.metrics.accuracy_score(y, predicted, sample_weight=sample_weight))
