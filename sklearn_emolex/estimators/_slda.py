"""The supervised latent Dirichlet allocation baseline."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from sklearn_emolex._work import progress
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.estimators._likelihood import LikelihoodMixin
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._language_models import LanguageModels, background
from sklearn_emolex.methods._slda import sample_topics
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.text._corpus import move_columns


@dataclass(kw_only=True, repr=False, eq=False)
class SLDALexiconLearner(LikelihoodMixin, LexiconLearner):
    """Weigh terms through the topics of a supervised topic model.

    tomotopy fits sLDA with one linear response per emotion. A term's weights are the
    topics' regression coefficients, averaged by P(topic | term). It needs the ``slda``
    extra. In ``emotion_models_``, an emotion is the sum over topics of
    P(term | topic) P(topic | emotion). Read more in the
    :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`. Counts are rounded up, and
    ``sample_weight`` repeats documents, so fractional weights are approximate.

    Parameters
    ----------
    n_topics : int, default=20
        The number of topics.
    response_variance : float, default=0.01
        The variance of the responses. The lower it is, the more they shape the topics.
    max_iter : int, default=200
        The number of Gibbs sweeps.
    mixture_weight : float, default=0.9
        The λ with which :meth:`log_likelihood` smooths, as the mixture model does.
    random_state : int or None, default=0
        The seed of the sampler.

    Examples
    --------
    >>> from sklearn_emolex import SLDALexiconLearner
    >>> texts, labels = ["glad and happy", "livid and cross"] * 20, ["joy", "anger"] * 20
    >>> SLDALexiconLearner(n_topics=2).fit(texts, labels).predict(["glad"]).tolist()
    ['joy']
    """

    n_topics: int = 20
    response_variance: float = 0.01
    max_iter: int = 200
    mixture_weight: float = 0.9
    random_state: Any = 0

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        check_scalar(self.n_topics, "n_topics", Integral, min_val=1, max_val=32767)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        above_0 = {"min_val": 0, "include_boundaries": "right"}
        variance = self.response_variance
        check_scalar(variance, "response_variance", Real, max_val=np.inf, **above_0)
        check_scalar(self.mixture_weight, "mixture_weight", Real, max_val=1, **above_0)

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents.

        :meta private:
        """
        settings = self.text_settings()
        corpus, counts = data.corpus(settings), data.counts(settings).select()
        with progress(self.verbose, self.max_iter, "Sampling", "sweeps") as advance:
            weights, emotion_models = sample_topics(
                move_columns(corpus.matrix, counts.positions, len(counts.terms)),
                data.targets,
                n_topics=self.n_topics,
                variance=self.response_variance,
                n_sweeps=self.max_iter,
                seed=check_random_state(self.random_state).randint(2**31 - 1),
                advance=advance,
            )
        mixture = np.full(len(emotion_models), self.mixture_weight)
        models = LanguageModels(
            counts.terms, emotion_models, background(counts), mixture, self.max_iter
        )
        lexicon = Lexicon(
            weights=weights,
            decision=counts.summary.decision(),
            count_power=1,
            **counts.lexicon_fields(),
        )
        return self._model_of(lexicon.select(top_n=self.top_n, cutoff=self.cutoff), models)
