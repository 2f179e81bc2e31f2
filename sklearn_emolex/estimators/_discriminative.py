"""The discriminative learner."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags, check_scalar

from sklearn_emolex._types import Array
from sklearn_emolex._work import one_blas_thread
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._priors import check_prior, settings_with
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.methods.linear._fitting import Options, fit_lexicon
from sklearn_emolex.methods.linear._sample import Sample
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vectorizer import resolve


@dataclass(kw_only=True, repr=False, eq=False)
class DiscriminativeLexiconLearner(LexiconLearner):
    """Learn all of a lexicon's weights together, for the best accuracy.

    This is logistic regression on words, repeated bigrams and punctuation. A word's
    weight is its own part plus parts that it shares with other words through character
    n-grams; those also weigh unseen words. A score is a bias, plus the weights of the
    distinct terms over the root of their number; a long text is scored as its average
    passage. With ``top_n`` or ``cutoff``, only positive weights are kept, and they are
    refitted. Read more in the :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`, with ``cv=3``.

    Parameters
    ----------
    prior : "auto", Lexicon, callable, mapping or None, default="auto"
        What is known of words beforehand, through which words that training never saw get
        weights. "auto" is what we ship for the vectorizer's language, if anything. A
        :class:`Lexicon` is adapted to the new rows, and lends its text settings. Word
        vectors are a function from a list of words to a matrix, or a mapping. None learns
        from the data alone. See :doc:`/guide/few_labels`.
    C : float or "auto", default="auto"
        The inverse strength of the L2 penalty. "auto" is 1.5 for 10,000 documents, falls
        with the fourth root of their number, and is 8 times that for ratings.
    balanced : bool, default=True
        Whether rare labels count as much as frequent ones, which suits macro-F1.
    backoff : bool, default=True
        Whether words share weight through their character n-grams.

    Examples
    --------
    >>> from sklearn_emolex import DiscriminativeLexiconLearner
    >>> texts = ["so delighted", "a delight", "so annoyed", "an annoyance"]
    >>> model = DiscriminativeLexiconLearner().fit(texts, ["joy", "joy", "anger", "anger"])
    >>> model.predict(["delightful", "annoying"]).tolist()
    ['joy', 'anger']
    >>> model.predict(["overjoyed", "irritated"]).tolist()  # these come from the prior
    ['joy', 'anger']
    """

    prior: Any = "auto"
    C: float | str = "auto"
    balanced: bool = True
    backoff: bool = True
    cv: Any = 3

    def predict_proba(self, X: Any) -> Array:
        """Return each emotion's probability, calibrated on held-out documents."""
        return self.fitted_model().decider.probabilities(self.emotion_scores(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = False  # it asks only whether a cell is above 0
        return tags

    def text_settings(self) -> TextSettings:
        """Return the vectorizer's parameters, with each "auto" resolved.

        :meta private:
        """
        settings = resolve(self.vectorizer, n_bigrams="repeated", punctuation=True)
        if isinstance(self.prior, Lexicon):
            return settings_with(settings, self.prior)
        return settings

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        check_prior(self.prior)
        if self.C != "auto":
            check_scalar(
                self.C, "C", Real, min_val=0, max_val=1e9, include_boundaries="right"
            )
        for name in ("balanced", "backoff"):
            check_scalar(getattr(self, name), name, (bool, np.bool_))

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents.

        :meta private:
        """
        return self._learn_sample(self._sample(data))

    def fit_sample(self, sample: Sample) -> Self:
        """Fit to documents that were counted elsewhere.

        :meta private:
        """
        self._forget()
        self._model = self._learn_sample(sample)
        return self

    def _fit_read(self, read: Callable[[], TrainingData]) -> None:
        # The raw counts are freed before the solver needs its memory.
        self._model = self._learn_sample(self._sample(read()))

    def _sample(self, data: TrainingData) -> Sample:
        settings = self.text_settings()
        corpus = data.corpus(settings)
        return Sample.of_corpus(corpus, data.counts(settings).select(), data.targets)

    def _learn_sample(self, sample: Sample) -> LexiconModel:
        options = Options(
            prior=self.prior,
            C=self.C,
            balanced=self.balanced,
            backoff=self.backoff,
            top_n=self.top_n,
            cutoff=self.cutoff,
            cv=self.cv,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
        )
        with one_blas_thread():
            return self._model_of(fit_lexicon(sample, options))
