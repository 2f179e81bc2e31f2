"""Merging the lexicons of several learners."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sklearn.base import clone

from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.methods._consolidation import consolidate, shared_settings
from sklearn_emolex.methods._counts import Counts
from sklearn_emolex.methods._training_data import TrainingData
from sklearn_emolex.text._settings import TextSettings


@dataclass(kw_only=True, repr=False, eq=False)
class ConsolidatedLexiconLearner(CountingLearner):
    """Merge the lexicons of several learners, keeping the larger weight of a shared term.

    This is the consolidated lexicon of Toçoğlu and Alpkoçak (2019). Text is read with
    the concepts of all the learners, so the terms that a concept replaces are dropped.
    Read more in the :doc:`user guide </guide/text>`.

    It also takes the parameters of :class:`LexiconLearner`. Its ``vectorizer`` serves
    the learners that have none.

    Parameters
    ----------
    learners : list of learners
        Count-based learners of one class. Their text settings may differ only in
        ``n_bigrams`` and ``concepts``.

    Examples
    --------
    >>> from sklearn_emolex import ConsolidatedLexiconLearner, TermVectorizer
    >>> from sklearn_emolex import UMMLexiconLearner as UMM
    >>> bigrams = UMM(vectorizer=TermVectorizer(n_bigrams=1))
    >>> concepts = UMM(vectorizer=TermVectorizer(concepts={"elated": "glad"}))
    >>> model = ConsolidatedLexiconLearner([bigrams, concepts])
    >>> model.fit(["elated", "fed up"], ["joy", "anger"]).lexicon_.terms
    ('fed', 'fed up', 'glad', 'up')
    """

    learners: Sequence[CountingLearner] = field(kw_only=False)

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        learners = self.learners if isinstance(self.learners, list | tuple) else []
        kinds = {type(learner) for learner in learners}
        nested = ConsolidatedLexiconLearner in kinds
        if len(kinds) != 1 or not issubclass(kinds.pop(), CountingLearner) or nested:
            raise ValueError(
                "learners must be a list of count-based learners of one class, since other "
                f"weights are on different scales; got {self.learners!r}."
            )
        for learner in learners:
            learner.check_parameters()
            if learner.target not in ("auto", self.target):
                raise ValueError("Set target on the consolidated learner, not its members.")
        if self.vectorizer and all(learner.vectorizer for learner in learners):
            raise ValueError(
                "Every learner has a vectorizer of its own, so the outer one would go "
                "unused. Set theirs instead."
            )
        self.text_settings()

    def text_settings(self) -> TextSettings:
        """Return the settings that read the bigrams and concepts of all the learners.

        :meta private:
        """
        return shared_settings([member.text_settings() for member in self._members()])

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents.

        :meta private:
        """
        return self._joined([member.learn(data) for member in self._members()])

    def count(self, data: TrainingData) -> list[Counts]:
        """Return each learner's counts.

        :meta private:
        """
        return [counts for member in self._members() for counts in member.count(data)]

    def build(self, counts: list[Counts]) -> LexiconModel:
        """Return the model of the learners' counts.

        :meta private:
        """
        pairs = zip(self._members(), counts, strict=True)
        return self._joined([member.build([own]) for member, own in pairs])

    def why_counts_do_not_suffice(self) -> str | None:
        """Say why some learner needs all documents at once, if one does.

        :meta private:
        """
        reasons = (learner.why_counts_do_not_suffice() for learner in self.learners)
        return next(filter(None, reasons), None)

    def _members(self) -> list[CountingLearner]:
        return [
            clone(learner).set_params(vectorizer=learner.vectorizer or self.vectorizer)
            for learner in self.learners
        ]

    def _joined(self, models: list[LexiconModel]) -> LexiconModel:
        lexicon = consolidate([model.lexicon for model in models])
        return self._model_of(lexicon.select(top_n=self.top_n, cutoff=self.cutoff))
