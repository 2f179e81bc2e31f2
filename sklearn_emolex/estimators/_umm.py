"""The unigram mixture model of Bandhakavi, Wiratunga, Massie and Padmanabhan (2017)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_scalar

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner, Weights
from sklearn_emolex.estimators._likelihood import LikelihoodMixin
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.methods import _umm
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.text._corpus import move_columns


@dataclass(kw_only=True, repr=False, eq=False)
class UMMLexiconLearner(LikelihoodMixin, CountingLearner):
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

    def weigh(self, counts: TermCounts) -> Weights:
        """Return the weight of each term for each emotion, and its neutral weight."""
        models = _umm.fit_models(counts, self._mixture(counts.emotions), self._solver())
        return Weights(*_umm.lexicon_weights(models), models)

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents, choosing λ first if asked to.

        :meta private:
        """
        if not self._by_likelihood():
            return super().learn(data)
        n_emotions = len(data.targets.emotions)
        mixture = _umm.most_likely_mixture(self._folds(data), n_emotions, self._solver())
        model: LexiconModel = clone(self).set_params(mixture_weight=mixture).learn(data)
        return model

    def why_counts_do_not_suffice(self) -> str | None:
        """Say why the parameters need all documents at once, if they do.

        :meta private:
        """
        if not self._by_likelihood():
            return None
        return (
            'mixture_weight="likelihood" needs held-out documents, which counts do not '
            "keep. Fit on a sample, and pass its mixture_weight_ here."
        )

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        check_option(self.solver, "solver", ("exact", "em"))
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        given = self.mixture_weight
        values = np.ravel(list(given.values()) if isinstance(given, Mapping) else given)
        valid = all(isinstance(v, Real) and 0 < float(v) <= 1 for v in values)
        if not (valid or self._by_likelihood()):
            raise ValueError(
                f'mixture_weight must be above 0 and at most 1, or "likelihood"; '
                f"got {given!r}."
            )

    def _by_likelihood(self) -> bool:
        return isinstance(self.mixture_weight, str) and self.mixture_weight == "likelihood"

    def _solver(self) -> _umm.Solver:
        if self.solver == "exact":
            return _umm.solve_exactly
        return partial(_umm.solve_by_em, max_iter=self.max_iter, tol=self.tol)

    def _mixture(self, emotions: tuple[Any, ...]) -> Array:
        given: Any = self.mixture_weight
        if isinstance(given, Mapping) and set(given) >= set(emotions):
            given = [given[emotion] for emotion in emotions]
        if isinstance(given, Mapping) or np.shape(given) not in ((), (len(emotions),)):
            raise ValueError(
                f"mixture_weight needs one value for each of {list(emotions)}."
            )
        return np.full(len(emotions), given, float)

    def _folds(self, data: TrainingData) -> Iterator[tuple[TermCounts, Array]]:
        """Yield each fold's training counts, and its held-out counts of those terms."""
        settings = self.text_settings()
        matrix = data.corpus(settings).matrix
        for train, test in data.learnable(data.splits(self.cv, settings), settings):
            counts = data.part(train).counts(settings).select()
            held_out = move_columns(matrix[test], counts.positions, len(counts.terms))
            targets = data.targets[test]
            yield counts, held_out.T @ (targets.dense * targets.weights[:, None])
