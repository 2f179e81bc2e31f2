"""The supervised latent Dirichlet allocation baseline."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state, check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._language_models import LanguageModelsMixin, background
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import Counts
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._corpus import Corpus, move_columns

_MAX_WORDS = 10**8


@dataclass(kw_only=True, repr=False, eq=False)
class SLDALexiconLearner(LanguageModelsMixin, LexiconLearner):
    """Weigh terms through the topics of a supervised topic model.

    tomotopy fits sLDA with one linear response per emotion. A term's weights are the
    topics' regression coefficients, averaged by P(topic | term). It needs the ``slda``
    extra. Read more in the :doc:`user guide </guide/learners>`.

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

    Attributes
    ----------
    emotion_models_ : ndarray of shape (n_emotions, n_terms)
        The sum over topics of P(term | topic) P(topic | emotion), over ``terms_``.
    background_model_ : ndarray of shape (n_terms,)
        The distribution of terms in the whole corpus.
    terms_ : tuple of str
        All terms, before ``top_n`` and ``cutoff``.
    mixture_weight_ : ndarray of shape (n_emotions,)
        The λ of each emotion.
    n_iter_ : int
        The number of sweeps that were run.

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

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.n_topics, "n_topics", Integral, min_val=1, max_val=32767)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        for name, most in (("response_variance", np.inf), ("mixture_weight", 1)):
            check_scalar(
                getattr(self, name),
                name,
                Real,
                min_val=0,
                max_val=most,
                include_boundaries="right",
            )

    def _learn(self, corpus: Corpus, targets: Targets) -> Lexicon:
        counts = Counts.of_corpus(corpus, targets).select()
        matrix = move_columns(corpus.matrix, counts.positions, len(counts.terms))
        documents = _documents(matrix, targets)
        model = self._sample(documents, len(targets.emotions))
        topics = range(self.n_topics)
        given_topic = np.zeros((self.n_topics, len(counts.terms)))
        given_topic[:, list(map(int, model.used_vocabs))] = [
            model.get_topic_word_dist(topic) for topic in topics
        ]
        joint = given_topic.T * model.get_count_by_topics()
        totals = joint.sum(axis=1, keepdims=True)
        coefficients = np.array(
            [model.get_regression_coef(k) for k in range(len(targets.emotions))]
        )
        weights = joint / np.where(totals > 0, totals, 1) @ coefficients.T

        usage = np.array(
            [np.bincount(doc.topics, minlength=self.n_topics) for doc in model.docs]
        )
        models = np.array([responses for _, responses in documents]).T @ usage @ given_topic
        models /= np.maximum(models.sum(axis=1, keepdims=True), 1e-300)
        mixture = np.full(len(models), self.mixture_weight)
        self._keep_models(counts, models, background(counts), mixture)
        self.n_iter_ = self.max_iter
        return self._assemble(counts, weights, count_power=1)

    def _sample(
        self, documents: list[tuple[list[int], list[float]]], n_emotions: int
    ) -> Any:
        model = require("tomotopy", "slda").SLDAModel(
            k=self.n_topics,
            vars="l" * n_emotions,
            glm_param=[self.response_variance] * n_emotions,
            seed=check_random_state(self.random_state).randint(2**31 - 1),
        )
        # Centred responses give a word that suits every emotion a weight near 0.
        mean = np.mean([responses for _, responses in documents], axis=0)
        for words, responses in documents:
            model.add_doc(list(map(str, words)), y=(responses - mean).tolist())
        with progress(self.verbose, self.max_iter, "Sampling", "sweeps") as advance:
            for done in range(0, self.max_iter, 10):
                sweeps = min(10, self.max_iter - done)
                model.train(sweeps, workers=1)  # more workers would not be repeatable
                advance(sweeps)
        return model


def _documents(
    matrix: sparse.csr_matrix, targets: Targets
) -> list[tuple[list[int], list[float]]]:
    """Return each document's words and responses, sorted so that row order is moot."""
    repeats = targets.weights
    if not np.array_equal(repeats, repeats.round()):
        repeats = np.maximum(np.round(3 * repeats / repeats.mean()), repeats > 0)
    matrix = matrix.ceil()
    if not 0 < (size := (repeats @ matrix).sum()) <= _MAX_WORDS:
        raise ValueError(f"sLDA takes from 1 to {_MAX_WORDS:,} words; X has {size:,.0f}.")
    documents = []
    for row, (start, stop) in enumerate(
        zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ):
        words = (
            matrix.indices[start:stop].repeat(matrix.data[start:stop].astype(int)).tolist()
        )
        documents += (
            [(words, targets.dense[row].tolist())] * int(repeats[row]) * bool(words)
        )
    return sorted(documents)
