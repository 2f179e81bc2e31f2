"""The base of the learners that need only counts per term and emotion."""

from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import Counts, TermCounts
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents, as_documents

_INPUT_ATTRIBUTES = ("n_features_in_", "feature_names_in_")


class IncrementalLearner(LexiconLearner):
    """A learner whose counts can grow, and whose lexicon is built when first used."""

    _counts: list[Counts] | None = None  # one per set of text settings

    def _count(self, data: Documents | Corpus, targets: Targets) -> list[Counts]:
        raise NotImplementedError

    def _build(self, counts: list[Counts]) -> Lexicon:
        raise NotImplementedError

    def _check_incremental(self) -> None:
        """Raise an error if the parameters need all documents at once."""

    def partial_fit(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None
    ) -> Self:
        """Add a chunk of documents to those learned from so far.

        New terms and labels may come in any chunk, and ``classes`` is optional. Any
        chunking gives the lexicon of one :meth:`fit`. A chunk that fails changes nothing.
        """
        self._check_parameters()
        self._check_incremental()
        before = dict(vars(self))
        try:
            documents = as_documents(X)
            data = (
                self._matrix(X, reset=not self._counts) if documents is None else documents
            )
            size = data.matrix.shape[0] if isinstance(data, Corpus) else len(data)
            if size:
                self._absorb(
                    self._count(data, self._targets(y, size, sample_weight, classes))
                )
        except Exception:
            self.__dict__.clear()
            self.__dict__.update(before)
            raise
        return self

    def merge(self, other: Self) -> Self:
        """Add the counts of another learner like this one, as if we had seen its data."""
        if type(other) is not type(self):
            raise TypeError(
                f"Cannot merge {type(other).__name__} into {type(self).__name__}."
            )
        self._check_incremental()
        names: list[Any] = [vars(one).get("feature_names_in_") for one in (self, other)]
        if self._counts and other._counts and not np.array_equal(names[0], names[1]):
            raise ValueError("The learners were fitted on frames with different columns.")
        if other._counts:
            self._absorb(other._counts if self._counts else deepcopy(other._counts))
            self.__dict__.update(
                {k: v for k, v in vars(other).items() if k in _INPUT_ATTRIBUTES}
            )
        return self

    def _absorb(self, counts: list[Counts]) -> None:
        if self._counts:
            pairs = list(zip(self._counts, counts, strict=True))
            for ours, theirs in pairs:
                ours.check_mergeable(theirs)
            for ours, theirs in pairs:
                ours.merge(theirs)
        counts = self._counts or counts
        inputs = {k: v for k, v in vars(self).items() if k in _INPUT_ATTRIBUTES}
        self._reset()
        self.__dict__.update(inputs, _counts=counts)

    def _reset(self) -> None:
        super()._reset()
        self._counts = None

    def _learn(self, corpus: Corpus, targets: Targets) -> Lexicon:
        return self._learn_counts(self._count(corpus, targets))

    def _learn_texts(self, documents: Documents, targets: Targets) -> Lexicon:
        return self._learn_counts(self._count(documents, targets))

    def _learn_counts(self, counts: list[Counts]) -> Lexicon:
        lexicon = self._build(counts)
        self._counts = counts  # partial_fit goes on from here
        return lexicon

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._counts) or "lexicon_" in vars(self)

    if not TYPE_CHECKING:  # or any misspelt attribute would pass

        def __getattr__(self, name: str) -> Any:
            state = vars(self)
            fitted = name.endswith("_") and name[0] != "_" and name not in _INPUT_ATTRIBUTES
            if fitted and state.get("_counts") and "lexicon_" not in state:
                self._adopt(self._build(self._counts))
            return object.__getattribute__(self, name)


@dataclass(kw_only=True, repr=False, eq=False)
class CountingLearner(IncrementalLearner):
    """A learner that is one method, from counts to weights."""

    _extra: ClassVar[int] = c.NO_EXTRA  # what to count beside occurrences
    _count_repeats: ClassVar[bool] = True
    _count_power: ClassVar[float] = 1

    def _weigh(self, counts: TermCounts) -> tuple[Array, Array | None]:
        """Return the weights, and the neutral weights if the method has them."""
        raise NotImplementedError

    def _build(self, counts: list[Counts]) -> Lexicon:
        return self._from_selected(counts[0].select())

    def _from_selected(self, counts: TermCounts) -> Lexicon:
        weights, neutral = self._weigh(counts)
        return self._assemble(
            counts,
            weights,
            neutral=neutral,
            count_repeats=self._count_repeats,
            count_power=self._count_power,
        )

    def _count(self, data: Documents | Corpus, targets: Targets) -> list[Counts]:
        if isinstance(data, Corpus):
            return [Counts.of_corpus(data, targets, self._extra)]
        analyzer = Analyzer(settings := self._settings())
        counts = Counts(targets.tally(), self._extra, analyzer.vocabulary, settings)
        with progress(self.verbose, len(data), "Counting", "texts") as advance:
            counts.add(analyzer.batches(data, advance=advance), targets)
        return [counts]
