"""The attributes and methods of the learners that have language models."""

from typing import Any

from sklearn.exceptions import NotFittedError

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.methods._language_models import LanguageModels
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import Corpus, stack
from sklearn_emolex.text._vocabulary import TermIndex


class LikelihoodMixin(LexiconEstimator):
    """Gives documents a likelihood under each emotion."""

    @property
    def terms_(self) -> tuple[str, ...]:
        """All terms, before ``top_n`` and ``cutoff``."""
        return tuple(self._language_models().terms)

    @property
    def emotion_models_(self) -> Array:
        """θ: each emotion's distribution over ``terms_``, on a row."""
        return self._language_models().emotions

    @property
    def background_model_(self) -> Array:
        """N: the distribution of ``terms_`` in the whole corpus."""
        return self._language_models().background

    @property
    def mixture_weight_(self) -> Array:
        """The λ of each emotion."""
        return self._language_models(with_terms=False).mixture

    @property
    def n_iter_(self) -> int:
        """The most steps or sweeps that any emotion took."""
        return self._language_models(with_terms=False).n_iter

    def log_likelihood(self, X: Any) -> tuple[Array, Array]:
        """Return each document's log2 likelihood per emotion, and its number of terms.

        A term's probability is λ θ + (1 − λ) N. Terms that training never saw are left
        out of both results.
        """
        models, inputs = self._language_models(), self._inputs(X, reset=False)
        if isinstance(inputs, Corpus):
            if self.lexicon_.settings is not None:
                raise ValueError("This learner was fitted on texts, so X must be texts.")
            return models.log_likelihood(inputs.matrix)
        settings = self.lexicon_.require_settings("read texts")
        analyzer = Analyzer(settings, TermIndex(models.terms))
        return models.log_likelihood(
            stack(analyzer.batches(inputs), analyzer.vocabulary)[0]
        )

    def _language_models(self, *, with_terms: bool = True) -> LanguageModels:
        models = self._lexicon_model().language_models
        assert models is not None
        if with_terms and not models.terms:
            raise NotFittedError(
                "The language models hold the words that top_n or cutoff dropped, so they "
                "were left out when this learner was pickled. Fit it again."
            )
        return models
