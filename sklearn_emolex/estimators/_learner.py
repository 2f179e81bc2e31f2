"""The base of all learners."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.lexicon._decision import share_for
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._ranking import Cutoff, check_selection
from sklearn_emolex.lexicon._spotting import Spotter
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._folds import can_learn, folds
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, as_documents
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

    def _learn(self, corpus: Corpus, targets: Targets) -> Lexicon:
        """Return the lexicon of some documents, and set any attributes of our own."""
        raise NotImplementedError

    def _learn_texts(self, documents: Documents, targets: Targets) -> Lexicon:
        return self._learn(self._read(documents), targets)

    def _settings(self) -> TextSettings:
        return resolve(self.vectorizer)

    def _read(self, documents: Documents) -> Corpus:
        with progress(self.verbose, len(documents), "Reading", "texts") as advance:
            return Corpus.read(documents, self._settings(), advance)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_selection(self.top_n, self.cutoff)

    def _fit(self, X: Any, y: Any, sample_weight: Any, transform: bool) -> Array | None:
        self._check_parameters()
        self._reset()
        if (documents := as_documents(X)) is None:
            corpus = self._matrix(X, reset=True)
            targets = self._targets(y, corpus.matrix.shape[0], sample_weight)
            self._adopt(self._learn(corpus, targets))
            return None
        targets = self._targets(y, len(documents), sample_weight)
        if transform:
            return self._learn_out_of_fold(documents, targets)
        self._adopt(self._learn_texts(documents, targets))
        return None

    def _learn_out_of_fold(self, documents: Documents, targets: Targets) -> Array:
        corpus = self._read(documents)
        self._adopt(self._learn(corpus, targets))

        def held_out(learner: Any, train: Array, test: Array) -> Array:
            spotter = Spotter(learner._learn(corpus[train], targets[train]))
            return spotter.score_corpus(corpus[test], self.features, self.include_neutral)

        return self._cross_fit(held_out, targets, np.diff(corpus.matrix.indptr) > 0)

    def _cross_fit(self, held_out: Any, targets: Targets, has_terms: Array) -> Array:
        splits = folds(self.cv, targets)
        tested = np.concatenate([test for _, test in splits])
        if not np.array_equal(np.sort(tested), np.arange(len(targets))):
            raise ValueError(
                "For fit_transform, cv must hold each document out exactly once."
            )
        # Splits of all the rows mean nothing within a fold, so those get the default.
        learner = clone(self).set_params(
            verbose=0, cv=self.cv if isinstance(self.cv, int) else type(self).cv
        )
        features = np.zeros((len(targets), len(targets.emotions) + self.include_neutral))
        with progress(self.verbose, len(splits), "Cross-fitting", "folds") as advance:
            for train, test in splits:
                if can_learn(targets[train]) and has_terms[train].any():
                    features[test] = held_out(learner, train, test)
                advance(1)
        return features

    def _assemble(self, counts: TermCounts, weights: Array, **fields: Any) -> Lexicon:
        """Make the lexicon of some weights, and select its terms."""
        decision = counts.tally.decision(share_for(weights))
        lexicon = Lexicon(
            weights=weights, decision=decision, **counts.lexicon_fields(), **fields
        )
        return lexicon.select(top_n=self.top_n, cutoff=self.cutoff)
