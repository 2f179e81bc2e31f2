"""What every estimator does once it has a lexicon."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
import sklearn  # its slow modules load on first use
from scipy import sparse
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Bunch, Tags
from sklearn.utils.validation import check_non_negative, validate_data

from sklearn_emolex._base import DataclassEstimator
from sklearn_emolex._measures import reciprocal_ranks
from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex._work import in_threads, progress, row_ranges
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.lexicon._explanation import Explanation
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._spotting import FEATURES, Spotter, lend_spotter, prepare
from sklearn_emolex.methods._targets import RATINGS, Targets, emotion_table, read_targets
from sklearn_emolex.text._analyzer import Batch
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, as_documents, column_names
from sklearn_emolex.text._vectorizer import TermVectorizer

_Result = TypeVar("_Result")


@dataclass(kw_only=True, repr=False, eq=False)
class LexiconEstimator(ClassifierMixin, TransformerMixin, DataclassEstimator):
    """The parameters and methods that the learners and the classifier share.

    ``X`` is texts, lists of tokens, or a count matrix. ``y`` is labels, label indicators
    or ratings; see the :doc:`user guide </guide/learners>`.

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

    Attributes
    ----------
    lexicon_ : Lexicon
        The lexicon, with all that prediction needs.
    classes_ : ndarray
        The labels that can be predicted.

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from documents ``X`` and their emotions ``y``."""
        self._fit(X, y, sample_weight, transform=False)
        if (lexicon := vars(self).get("lexicon_")) is not None:
            prepare(lexicon)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Array:
        """Fit, and return the features of the training documents.

        For texts, each document is scored by a lexicon learned without its fold, so that
        the next step sees no leaked labels. For a matrix, it is :meth:`fit` and then
        :meth:`transform`.
        """
        X = X if (documents := as_documents(X)) is None else documents
        features = self._fit(X, y, sample_weight, transform=True)
        return self._features(X) if features is None else features

    def transform(self, X: Any) -> Array:
        """Return each document's score per emotion, or what ``features`` asks for."""
        return self._features(X)

    def predict(self, X: Any) -> Array:
        """Return each document's label, or its label indicators."""
        decision, documents = self._decision(), as_documents(X)
        if not documents or decision.multilabel:
            return decision.predict(self._scores(X if documents is None else documents))
        # Deciding a batch at a time spares the memory for all the scores.
        best = self._spot(documents, lambda s, b: decision.winners(s.score(b)))
        return np.asarray(decision.classes[np.concatenate(best)])

    def decision_function(self, X: Any) -> Array:
        """Return the scores, with ties and the fallback settled as :meth:`predict` does.

        With two classes it is one value per document, positive for the second class.
        With label indicators, it is positive for each predicted label.
        """
        decision = self._decision()
        margins = decision.margins(self._scores(X))
        if margins.shape[1] == 2 and not decision.multilabel:
            return np.asarray(margins[:, 1] - margins[:, 0])
        return margins

    def rank(self, X: Any) -> Array:
        """Return each document's labels, from the strongest to the weakest."""
        return self._decision().rank(self._scores(X))

    def explain(self, X: Any) -> Any:
        """Return each text's :class:`Explanation` in a list; for one string, just it."""
        documents = self._texts([X] if isinstance(X, str) else X)
        decision = self._decision()
        found: list[list[Explanation]] = self._spot(
            documents,
            lambda spotter, batch: list(spotter.explain(batch, documents, decision)),
        )
        return (
            found[0][0] if isinstance(X, str) else [one for part in found for one in part]
        )

    def coverage(self, X: Any) -> Array:
        """Return the share of each text's words that match a term with some weight."""
        return np.concatenate([np.zeros(0), *self._spot(self._texts(X), Spotter.coverage)])

    def annotate(self, X: Any) -> Bunch:
        """Return the texts' ``labels``, ``scores`` and ``coverage``, from one reading."""
        decision = self._decision()
        found = self._spot(
            self._texts(X), lambda s, batch: (s.score(batch), s.coverage(batch))
        )
        empty = np.zeros((0, len(decision.emotions))), np.zeros(0)
        scores, coverage = map(np.concatenate, zip(empty, *found, strict=True))
        return Bunch(labels=decision.predict(scores), scores=scores, coverage=coverage)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy or, for ratings, the mean reciprocal rank."""
        decision, scores = self._decision(), self._scores(X)
        if np.ndim(y) > 1 and np.shape(y)[1] != 1:
            y = emotion_table(y, decision.emotions, len(scores))
            if not decision.multilabel:
                return _mean_reciprocal_rank(y, decision.sunk(scores), sample_weight)
            y = y > 0
        predicted = decision.predict(scores)
        return float(
            sklearn.metrics.accuracy_score(y, predicted, sample_weight=sample_weight)
        )

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the name of each column of :meth:`transform`."""
        names = list(map(str, self._decision().emotions))
        if input_features is not None and hasattr(self, "n_features_in_"):
            if not np.array_equal(
                getattr(self, "feature_names_in_", input_features), input_features
            ):
                raise ValueError("input_features is not equal to feature_names_in_.")
            if len(input_features) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
        return np.array(names + ["(neutral)"] * self.include_neutral, dtype=object)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Those of ``vectorizer`` can be set while it is None."""
        for name, make in self._defaults().items():
            nested = any(key.startswith(f"{name}__") for key in params)
            if nested and params.get(name, getattr(self, name)) is None:
                params[name] = make()
        super().set_params(**params)
        return self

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

    def _fit(self, X: Any, y: Any, sample_weight: Any, transform: bool) -> Array | None:
        """Fit; with ``transform``, return out-of-fold features if there are any."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        check_option(self.features, "features", FEATURES)

    def _reset(self) -> None:
        """Forget the last fit."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)

    def _adopt(self, lexicon: Lexicon) -> None:
        self.lexicon_, self.classes_ = lexicon, lexicon.decision.classes

    def _lexicon(self) -> Lexicon:
        try:
            return self.lexicon_
        except AttributeError:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call fit first."
            ) from None

    def _decision(self) -> Decision:
        return self._lexicon().decision

    def _features(self, X: Any) -> Array:
        return self._scores(X, self.features, self.include_neutral)

    def _scores(self, X: Any, features: str = "sum", neutral: bool = False) -> Array:
        lexicon = self._lexicon()
        if (documents := as_documents(X)) is None:
            corpus = self._known_columns(X, lexicon)
            with lend_spotter(lexicon) as spotter:
                return spotter.score_corpus(corpus, features, neutral)
        found = self._spot(documents, lambda s, batch: s.score(batch, features, neutral))
        if len(found) == 1:
            return found[0]
        return np.concatenate([np.zeros((0, len(lexicon.emotions) + neutral)), *found])

    def _spot(
        self, documents: Documents, function: Callable[[Spotter, Batch], _Result]
    ) -> list[_Result]:
        """Return what ``function`` makes of each batch of documents."""
        lexicon = self._lexicon()
        lexicon.require_settings("read texts")
        with progress(self.verbose, len(documents), "Scoring", "texts") as advance:

            def spot(start: int, stop: int) -> list[_Result]:
                with lend_spotter(lexicon) as spotter:
                    batches = spotter.batches(documents, start, stop, advance)
                    return [function(spotter, batch) for batch in batches]

            parts = in_threads(spot, row_ranges(len(documents), self.n_jobs), self.n_jobs)
        return [result for part in parts for result in part]

    def _texts(self, X: Any) -> Documents:
        self._lexicon().require_settings("read texts")
        if (documents := as_documents(X)) is None:
            raise ValueError("This method needs texts, but X holds numbers.")
        return documents

    def _matrix(self, X: Any, *, reset: bool) -> Corpus:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, f"{type(self).__name__} (input X)")
        matrix = sparse.csr_matrix(X, copy=True)
        matrix.check_format()  # the compiled loops trust its indices
        matrix.sum_duplicates()
        matrix.data[matrix.data < 0] = 0
        matrix.eliminate_zeros()
        return Corpus(matrix)

    def _known_columns(self, X: Any, lexicon: Lexicon) -> Corpus:
        """Return a matrix whose columns are known to be the lexicon's terms."""
        if hasattr(self, "n_features_in_"):
            return self._matrix(X, reset=False)
        if column_names(X) != list(lexicon.terms):
            raise ValueError(
                "X is a matrix, and this lexicon cannot tell which term each column "
                "counts. Pass texts, or a data frame whose columns are lexicon.terms."
            )
        return self._matrix(np.asarray(X), reset=False)

    def _targets(
        self, y: Any, size: int, sample_weight: Any, classes: Any = None
    ) -> Targets:
        if not size and classes is None:
            raise ValueError("X holds no documents.")
        return read_targets(y, size, sample_weight, self.target, classes)


def _mean_reciprocal_rank(ratings: Array, scores: Array, sample_weight: Any) -> float:
    targets = read_targets(ratings, len(scores), sample_weight, RATINGS)
    rated = targets.dense.any(axis=1)
    ranks = reciprocal_ranks(targets.dense[rated], scores[rated])
    return float(np.average(ranks, weights=targets.weights[rated]))
