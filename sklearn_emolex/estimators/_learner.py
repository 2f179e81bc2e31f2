"""The base of all learners."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from sklearn_emolex._kernels import first_use
from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._ranking import Cutoff, check_selection
from sklearn_emolex.methods._folds import holds_each_out_once
from sklearn_emolex.methods._language_models import LanguageModels
from sklearn_emolex.methods._reading_targets import read_training_targets
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, require_documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vectorizer import resolve


@dataclass(kw_only=True, repr=False, eq=False)
class LexiconLearner(LexiconEstimator):
    """The parameters that every learner has, beside those of :class:`LexiconEstimator`.

    Parameters
    ----------
    top_n : int, default=None
        Each emotion keeps only its strongest ``top_n`` terms.
    cutoff : float or (emotion, n), default=None
        Each emotion keeps only its weights from ``cutoff`` up. A pair stands for the
        weight of that emotion's n-th term.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> texts, labels = ["so glad, so glad", "glad again", "livid"], ["joy", "joy", "anger"]
    >>> UMMLexiconLearner(top_n=1).fit(texts, labels).lexicon_.terms
    ('glad', 'livid')
    """

    top_n: int | None = None
    cutoff: Cutoff = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from documents ``X`` and their emotions ``y``."""
        self._fit_read(lambda: self.training_data(X, y, sample_weight))
        self._lexicon_model().scorer.prepare(self.n_jobs)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Array:
        """Fit, and return the features of the training documents.

        For texts, each document is scored by a lexicon learned without its fold, so that
        the next step sees no leaked labels. For a matrix, it is :meth:`fit` and then
        :meth:`transform`.
        """
        data = self.training_data(X, y, sample_weight)
        corpus = data.corpus(self.text_settings())
        self.fit_data(data)
        if not data.is_text:
            return self._lexicon_model().transform(corpus)
        return self._out_of_fold(data, corpus)

    def fit_chunks(self, chunks: Iterable[tuple[Any, Any]]) -> Self:
        """Learn as :meth:`fit` does, from pairs of texts and ``y`` that come one by one.

        Only counts of the texts are kept, so the texts need not fit in memory.
        """
        self._start_fit()
        self._fit_read(lambda: self._read_chunks(chunks))
        return self

    def training_data(self, X: Any, y: Any, sample_weight: Any = None) -> TrainingData:
        """Start a fit: drop the last one, and check the parameters and the data.

        :meta private:
        """
        self._start_fit()
        inputs = self._inputs(X, reset=True)
        targets = self._targets(y, len(inputs), sample_weight)
        return TrainingData(inputs, targets, self.verbose)

    def fit_data(self, data: TrainingData) -> Self:
        """Finish a fit.

        :meta private:
        """
        self._model = self.learn(data)
        return self

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents, and change nothing.

        :meta private:
        """
        raise NotImplementedError

    def text_settings(self) -> TextSettings:
        """Return the vectorizer's parameters, with each "auto" resolved.

        :meta private:
        """
        return resolve(self.vectorizer)

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter. A subclass with parameters extends this."""
        super().check_parameters()
        check_selection(self.top_n, self.cutoff)

    def _start_fit(self) -> None:
        self.check_parameters()
        self._forget()
        first_use.expect_a_fit()

    def _fit_read(self, read: Callable[[], TrainingData]) -> None:
        """Fit to what ``read`` returns. No caller holds that, so a learner can free it."""
        self.fit_data(read())

    def _read_chunks(self, chunks: Iterable[tuple[Any, Any]]) -> TrainingData:
        parts: list[Targets] = []

        def texts() -> Iterator[Documents]:
            for X, y in chunks:
                if len(documents := require_documents(X)):
                    parts.append(self._targets(y, len(documents), None))
                    yield documents

        corpus = Corpus.read_chunks(texts(), self.text_settings())
        if not parts:
            raise ValueError("The chunks hold no documents.")
        return TrainingData(corpus, Targets.joined(parts), self.verbose)

    def _targets(
        self, y: Any, size: int, sample_weight: Any, classes: Any = None
    ) -> Targets:
        return read_training_targets(y, size, sample_weight, self.target, classes)

    def _model_of(
        self, lexicon: Lexicon, models: LanguageModels | None = None
    ) -> LexiconModel:
        return LexiconModel(lexicon, self.features, self.include_neutral, models)

    def _out_of_fold(self, data: TrainingData, corpus: Corpus) -> Array:
        settings, size = self.text_settings(), len(corpus)
        splits = data.splits(self.cv, settings)
        if not holds_each_out_once(splits, size):
            raise ValueError(
                "For fit_transform, cv must hold each document out exactly once."
            )
        # Splits of all the rows mean nothing within a fold, so those get the default.
        cv = self.cv if isinstance(self.cv, int) else type(self).cv
        learner = clone(self).set_params(verbose=0, cv=cv)
        features = np.zeros((size, len(data.targets.emotions) + self.include_neutral))
        with progress(self.verbose, len(splits), "Cross-fitting", "folds") as advance:
            for train, test in data.learnable(splits, settings):
                features[test] = learner.learn(data.part(train)).transform(corpus[test])
                advance(1)
        return features
