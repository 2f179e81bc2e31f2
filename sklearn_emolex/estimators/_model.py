"""What an estimator predicts with, once it is fitted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sklearn_emolex._types import Array
from sklearn_emolex._work import silent
from sklearn_emolex.lexicon._decision import Decider, Decision
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._scorer import Scorer
from sklearn_emolex.methods._language_models import LanguageModels
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents


@dataclass(frozen=True, eq=False)
class LexiconModel:
    """A lexicon, and the parameters of ``transform`` as they were at the fit."""

    lexicon: Lexicon
    features: str = "sum"
    include_neutral: bool = False
    language_models: LanguageModels | None = None

    @cached_property
    def scorer(self) -> Scorer:
        """The way from documents to scores."""
        return Scorer(self.lexicon)

    @cached_property
    def decider(self) -> Decider:
        """The way from scores to labels."""
        return Decider(self.lexicon.decision, self.lexicon.bias)

    def transform(
        self,
        inputs: Documents | Corpus,
        n_jobs: int | None = None,
        advance: Callable[[int], object] = silent,
    ) -> Array:
        """Return the features of documents."""
        neutral = self.include_neutral
        return self.scorer.scores(inputs, self.features, neutral, n_jobs, advance)

    def with_decision(self, decision: Decision) -> "LexiconModel":
        """Return the model with another decision rule."""
        if decision == self.lexicon.decision:
            return self
        return replace(self, lexicon=replace(self.lexicon, decision=decision))

    def __deepcopy__(self, memo: Any) -> "LexiconModel":
        return self

    def __getstate__(self) -> dict[str, Any]:
        # The caches and the language models would carry words that the lexicon lacks.
        models = self.language_models
        if models is not None and len(models.terms) > len(self.lexicon):
            models = models.without_terms()
        return {
            "lexicon": self.lexicon,
            "features": self.features,
            "include_neutral": self.include_neutral,
            "language_models": models,
        }


@dataclass(frozen=True, eq=False)
class ScoresModel:
    """A decision rule alone, for the scores of the step before."""

    decider: Decider


Model = LexiconModel | ScoresModel
