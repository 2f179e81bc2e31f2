"""The unigram mixture model of Bandhakavi, Wiratunga, Massie and Padmanabhan (2017)."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.estimators._language_models import LanguageModelsMixin, background
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import Counts, TermCounts
from sklearn_emolex.methods._folds import can_learn, folds
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._corpus import Corpus, move_columns
from sklearn_emolex.text._documents import Documents

_CANDIDATES = np.arange(1, 11) / 10  # the paper also tries 0, where θ is undefined


@dataclass(kw_only=True, repr=False, eq=False)
class UMMLexiconLearner(LanguageModelsMixin, CountingLearner):
    """Learn a lexicon from a mixture of emotional and neutral words.

    The documents of an emotion are modelled as λ θ + (1 − λ) N, where N is the whole
    corpus's word distribution and θ the emotion's own. A term's weights are its
    probabilities under each θ and under N, scaled to sum to 1. This is the unigram
    mixture model of Bandhakavi et al. (2017). Read more in the
    :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`.

    Parameters
    ----------
    mixture_weight : float, list, dict or "likelihood", default=0.9
        λ, above 0 and up to 1: one for all emotions, or one each. "likelihood" picks each
        from 0.1, 0.2, ..., 1 by the likelihood of held-out documents (see ``cv``).
    solver : {"exact", "em"}, default="exact"
        The closed form, or the paper's expectation maximisation, which converges to it.
    max_iter : int, default=10000
        The most steps of EM.
    tol : float, default=1e-9
        EM stops once a step changes θ by less than this, summed over the terms.

    Attributes
    ----------
    emotion_models_ : ndarray of shape (n_emotions, n_terms)
        θ, over ``terms_``.
    background_model_ : ndarray of shape (n_terms,)
        N, over ``terms_``.
    terms_ : tuple of str
        All terms, before ``top_n`` and ``cutoff``.
    mixture_weight_ : ndarray of shape (n_emotions,)
        λ.
    n_iter_ : int
        The most steps that any emotion took.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> model = UMMLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"])
    >>> model.lexicon_.to_frame(details=True).round(2)
           anger   joy  (neutral)  (documents)
    term
    glad    0.00  0.67       0.33            1
    livid   0.67  0.00       0.33            1
    so      0.33  0.33       0.34            2
    """

    mixture_weight: float | Sequence[float] | Mapping[Any, float] | str = 0.9
    solver: str = "exact"
    max_iter: int = 10_000
    tol: float = 1e-9

    def _weigh(self, counts: TermCounts) -> tuple[Array, Array]:
        neutral = background(counts)
        mixture = self._mixture_weights(counts.tally.emotions)
        models, self.n_iter_ = self._solve(counts.by_emotion, neutral, mixture)
        self._keep_models(counts, models, neutral, mixture)
        total = models.sum(axis=0) + neutral  # Eq. 11 and 12
        total[total == 0] = 1
        return np.divide(models.T, total[:, None], order="C"), neutral / total

    def _solve(self, counts: Array, neutral: Array, mixture: Array) -> tuple[Array, int]:
        models, most = np.zeros(counts.shape[::-1]), 1
        for model, column, weight in zip(models, counts.T, mixture, strict=True):
            if len(seen := np.flatnonzero(column > 0)):
                problem = column[seen], neutral[seen] * (1 - weight) / weight
                model[seen], steps = (
                    _exact(*problem) if self.solver == "exact" else self._em(*problem)
                )
                most = max(most, steps)
        return models, most

    def _em(self, counts: Array, noise: Array) -> tuple[Array, int]:
        model = counts / counts.sum()  # Eq. 9
        for step in range(1, self.max_iter + 1):
            expected = counts * model / (model + noise)  # Eq. 5
            previous, model = model, expected / expected.sum()  # Eq. 8
            if np.abs(model - previous).sum() < self.tol:
                return model, step
        warnings.warn(
            f"EM did not converge in {self.max_iter} steps. Raise max_iter, or use "
            'solver="exact".',
            ConvergenceWarning,
            stacklevel=2,
        )
        return model, self.max_iter

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_option(self.solver, "solver", ("exact", "em"))
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        given = self.mixture_weight
        values = np.ravel(list(given.values()) if isinstance(given, Mapping) else given)
        if not self._held_out() and not all(
            isinstance(v, Real) and 0 < float(v) <= 1 for v in values
        ):
            raise ValueError(
                f'mixture_weight must be above 0 and at most 1, or "likelihood"; '
                f"got {given!r}."
            )

    def _mixture_weights(self, emotions: tuple[Any, ...]) -> Array:
        given: Any = self._chosen if self._held_out() else self.mixture_weight
        if isinstance(given, Mapping) and set(given) >= set(emotions):
            given = [given[emotion] for emotion in emotions]
        if isinstance(given, Mapping) or np.shape(given) not in ((), (len(emotions),)):
            raise ValueError(
                f"mixture_weight needs one value for each of {list(emotions)}."
            )
        return np.full(len(emotions), given, float)

    def _held_out(self) -> bool:
        return isinstance(self.mixture_weight, str) and self.mixture_weight == "likelihood"

    def _check_incremental(self) -> None:
        if self._held_out():
            raise ValueError(
                'mixture_weight="likelihood" needs held-out documents, which counts do not '
                "keep. Fit on a sample, and pass its mixture_weight_ here."
            )

    def _learn_texts(self, documents: Documents, targets: Targets) -> Lexicon:
        if self._held_out():
            return self._learn(self._read(documents), targets)
        return super()._learn_texts(documents, targets)

    def _learn(self, corpus: Corpus, targets: Targets) -> Lexicon:
        if self._held_out():
            self._chosen = self._most_likely(corpus, targets)
        return super()._learn(corpus, targets)

    def _most_likely(self, corpus: Corpus, targets: Targets) -> Array:
        """Choose each λ by Eq. 2, on held-out words that training has seen."""
        likelihoods = np.zeros((len(_CANDIDATES), len(targets.emotions)))
        for train, test in folds(self.cv, targets):
            if not can_learn(targets[train]) or not corpus.matrix[train].nnz:
                continue
            counts = Counts.of_corpus(corpus[train], targets[train]).select()
            matrix = move_columns(corpus.matrix[test], counts.positions, len(counts.terms))
            neutral = background(counts)
            held = matrix.T @ (targets[test].dense * targets.weights[test, None])
            terms, emotions = np.nonzero(held * neutral[:, None])
            for row, weight in zip(likelihoods, _CANDIDATES, strict=True):
                models, _ = self._solve(
                    counts.by_emotion, neutral, np.full(len(row), weight)
                )
                mixed = weight * models[emotions, terms] + (1 - weight) * neutral[terms]
                with np.errstate(divide="ignore"):  # at λ = 1 a word can be impossible
                    row += np.bincount(
                        emotions, held[terms, emotions] * np.log(mixed), len(row)
                    )
        # With no evidence, the largest λ short of 1 wins.
        order = np.argsort(np.abs(_CANDIDATES - 0.89))
        return np.asarray(
            _CANDIDATES[order][likelihoods[order].astype(np.float32).argmax(axis=0)]
        )


def _exact(counts: Array, noise: Array) -> tuple[Array, int]:
    """Return EM's limit, max(0, c/μ − noise), with μ such that it sums to 1.

    Dropping the terms that come out negative only raises μ, so none comes back. A few
    such passes are quicker than a sort.
    """
    active, steps = np.ones(len(counts), bool), 1
    while True:
        # Not dot products: their threads would stall whenever the cores are busy.
        model = counts * ((1 + (noise * active).sum()) / (counts * active).sum()) - noise
        kept = active & (model > 0)
        if np.array_equal(kept, active):
            return model * active + 0.0, steps
        active, steps = kept, steps + 1
