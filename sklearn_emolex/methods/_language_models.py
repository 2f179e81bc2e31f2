"""Emotions as distributions over terms, for the methods that model them so."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.methods._counts import TermCounts


def background(counts: TermCounts) -> Array:
    """Return the distribution of terms in the whole corpus (Bandhakavi et al., Eq. 10)."""
    return np.asarray(counts.occurrences / (counts.occurrences.sum() or 1))


@dataclass(frozen=True)
class LanguageModels:
    """A mixture λ θ + (1 − λ) N for each emotion."""

    terms: list[str]
    emotions: Array  # θ: emotions x terms
    background: Array  # N
    mixture: Array  # λ
    n_iter: int

    def without_terms(self) -> "LanguageModels":
        """Return the models' parameters, and nothing of their terms."""
        emotions, background = self.emotions[:, :0], self.background[:0]
        return replace(self, terms=[], emotions=emotions, background=background)

    def mixed(self) -> Array:
        """Return each term's probability under each emotion."""
        own = self.emotions.T * self.mixture
        return np.asarray(own + np.outer(self.background, 1 - self.mixture))

    def log_likelihood(self, matrix: sparse.csr_matrix) -> tuple[Array, Array]:
        """Return each row's log2 likelihood per emotion, and its number of seen terms."""
        seen = self.background > 0
        with np.errstate(divide="ignore"):
            logs = np.log2(np.where(seen[:, None], self.mixed(), 1))
        return matrix @ logs, matrix @ seen.astype(float)
