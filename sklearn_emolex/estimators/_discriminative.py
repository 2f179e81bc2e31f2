"""The discriminative learner."""

from dataclasses import dataclass, replace
from numbers import Real
from operator import call
from typing import Any

import numpy as np
from sklearn.utils import Tags, check_scalar

from sklearn_emolex._types import Array
from sklearn_emolex._work import in_threads, progress
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.lexicon._editing import with_weights
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._targets import LABELS
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.methods.linear._calibration import best_thresholds, calibrated
from sklearn_emolex.methods.linear._problem import (
    Features,
    Problem,
    normalised,
)
from sklearn_emolex.methods.linear._selection import fit_selected
from sklearn_emolex.methods.linear._solver import Solution
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vectorizer import resolve

_ENOUGH_HELD_OUT = 20_000
_DECIMALS = 5  # beyond the solver's precision, digits only fill files


@dataclass(kw_only=True, repr=False, eq=False)
class DiscriminativeLexiconLearner(LexiconLearner):
    """Learn all of a lexicon's weights together, for the best accuracy.

    This is logistic regression on words, repeated bigrams and punctuation. A word's
    weight is its own part plus parts that it shares with other words through character
    n-grams; those also weigh unseen words. A score is a bias, plus the weights of the
    distinct terms over the root of their number. With ``top_n`` or ``cutoff``, only
    positive weights are kept, and they are refitted. Read more in the
    :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`, with ``cv=3``.

    Parameters
    ----------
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
    """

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
        return resolve(self.vectorizer, n_bigrams="repeated", punctuation=True)

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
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
        settings, targets = self.text_settings(), data.targets
        corpus, counts = data.corpus(settings), data.counts(settings).select()
        features = Features.of(corpus, counts, self.backoff)
        splits = list(data.learnable(data.splits(self.cv, settings), settings))
        held = np.cumsum([len(test) for _, test in splits])
        splits = splits[: np.searchsorted(held, _ENOUGH_HELD_OUT) + 1]
        with progress(self.verbose, len(splits) + 1, "Fitting", "fits") as advance:

            def fit(rows: Array) -> tuple[Solution, float]:
                problem = Problem(
                    features, rows, targets, self.C, self.balanced, bool(self.top_n)
                )
                found = fit_selected(problem, targets.emotions, self.top_n, self.cutoff)
                advance(1)
                return found, problem.negated_share

            def held_out(train: Array, test: Array) -> Array:
                _, weights, bias = fit(train)[0]
                weighted = weights.any(axis=1)
                documents = normalised(features.presence[test][:, weighted])
                return np.asarray(documents @ weights[weighted] + bias)

            tasks: list[tuple[Any, ...]] = [(fit, np.arange(len(targets)))]
            tasks += [(held_out, *split) for split in splits]
            (found, negated), *scores = in_threads(call, tasks, self.n_jobs)
        tested = targets[np.concatenate([np.zeros(0, int), *(test for _, test in splits)])]
        held_scores = np.vstack([tested.dense[:0], *scores])
        decision = replace(
            counts.summary.decision(), share=0.0, fallback=None
        )  # the bias decides
        thresholds = np.zeros(len(targets.emotions))
        if decision.multilabel or (self.balanced and targets.kind == LABELS):
            thresholds = best_thresholds(held_scores, tested)
        decision = calibrated(decision, held_scores - thresholds, tested)
        lexicon = self._package(counts, features, found, negated, decision, thresholds)
        return self._model_of(lexicon)

    def _package(
        self,
        counts: TermCounts,
        features: Features,
        found: Solution,
        negated: float,
        decision: Decision,
        thresholds: Array,
    ) -> Lexicon:
        own, shared = np.split(found.parts.round(_DECIMALS) + 0.0, [len(counts.terms)])
        rows = np.flatnonzero(shared.any(axis=1))
        names = tuple(features.fragment_names[row] for row in rows)
        lexicon = Lexicon(
            weights=found.weights.round(_DECIMALS) + 0.0,
            bias=(found.bias - thresholds).round(_DECIMALS),
            decision=decision,
            count_repeats=False,
            normalize=True,
            count_power=0.5,
            **counts.lexicon_fields(),
        )
        if self.top_n is not None or self.cutoff is not None:
            lexicon = with_weights(lexicon, own)
        backoff = Backoff(names, shared[rows], features.sizes, negated) if names else None
        return replace(lexicon, backoff=backoff)
