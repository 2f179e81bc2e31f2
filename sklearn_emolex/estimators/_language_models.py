"""Emotions as distributions over terms, for the learners that model them so."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import stack
from sklearn_emolex.text._documents import as_documents
from sklearn_emolex.text._vocabulary import Vocabulary


def background(counts: TermCounts) -> Array:
    """Return the distribution of terms in the whole corpus (Eq. 10)."""
    return np.asarray(counts.occurrences / (counts.occurrences.sum() or 1))


class LanguageModelsMixin:
    """Gives documents a likelihood under each emotion."""

    def _keep_models(
        self, counts: TermCounts, models: Array, neutral: Array, mixture: Array
    ) -> None:
        self.terms_ = tuple(counts.terms)
        self.emotion_models_, self.background_model_ = models, neutral
        self.mixture_weight_ = mixture

    def log_likelihood(self: Any, X: Any) -> tuple[Array, Array]:
        """Return each document's log2 likelihood per emotion, and its number of terms.

        A term's probability is λ θ + (1 − λ) N. Terms that training never saw are left
        out of both results.
        """
        check_is_fitted(self)
        if (documents := as_documents(X)) is None:
            if not hasattr(self, "n_features_in_"):
                raise ValueError("This learner was fitted on texts, so X must be texts.")
            matrix = self._matrix(X, reset=False).matrix
        else:
            settings = self.lexicon_.require_settings("read texts")
            analyzer = Analyzer(settings, Vocabulary.of_terms(self.terms_))
            matrix = stack(analyzer.batches(documents), analyzer.vocabulary)
        seen, weights = self.background_model_ > 0, self.mixture_weight_
        mixed = self.emotion_models_.T * weights + np.outer(
            self.background_model_, 1 - weights
        )
        with np.errstate(divide="ignore"):
            logs = np.log2(np.where(seen[:, None], mixed, 1))
        return matrix @ logs, matrix @ seen.astype(float)
