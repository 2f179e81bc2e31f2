"""The base of the learners that need only counts per term and emotion."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.base import clone

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._learner import LexiconLearner
from sklearn_emolex.estimators._model import LexiconModel, Model
from sklearn_emolex.estimators._stream import Stream
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import Counts, TermCounts
from sklearn_emolex.methods._language_models import LanguageModels
from sklearn_emolex.methods._training_data import TrainingData


class Weights(NamedTuple):
    """What ``weigh`` returns for a method that has more than weights."""

    values: Array
    neutral: Array | None = None
    language_models: LanguageModels | None = None


def as_weights(result: Array | Weights, counts: TermCounts) -> Weights:
    """Check what ``weigh`` returned."""
    if not isinstance(result, Weights):
        result = Weights(np.ascontiguousarray(result, float))
    if result.values.shape != counts.by_emotion.shape:
        raise ValueError(
            f"weigh must return a row per term and a column per emotion, "
            f"{counts.by_emotion.shape}; got {result.values.shape}."
        )
    return result


@dataclass(kw_only=True, repr=False, eq=False)
class CountingLearner(LexiconLearner):
    """The base of the count-based learners. Subclass it to add a weighting scheme.

    Write one method, :meth:`weigh`. Selection, streams, Dask, :func:`sweep`, explanations
    and files then work with it. For parameters of your own, make the subclass a dataclass,
    as below. Read more in :doc:`/contributing`.

    It takes the parameters of :class:`LexiconLearner`.

    Attributes
    ----------
    extra_count : {None, "presence", "shares"}
        What a subclass wants in :class:`TermCounts`' ``extra``: the weight of each
        emotion's documents that hold the term, or the sum of its shares of them.
    count_repeats : bool
        Whether a term counts each time that it occurs in a document that is scored.
    count_power : float
        Terms rank by their weight times their count to this power.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> from sklearn_emolex import CountingLearner
    >>> @dataclass(kw_only=True, repr=False, eq=False)
    ... class ShareLearner(CountingLearner):
    ...     smoothing: float = 1.0
    ...     def weigh(self, counts):
    ...         return counts.by_emotion / (counts.occurrences[:, None] + self.smoothing)
    >>> ShareLearner().fit(["so glad", "so livid"], ["joy", "anger"]).lexicon_["glad"]
    {'anger': 0.0, 'joy': 0.5}
    """

    extra_count: ClassVar[str | None] = None
    count_repeats: ClassVar[bool] = True
    count_power: ClassVar[float] = 1

    _stream: Stream | None = field(default=None, init=False)

    def weigh(self, counts: TermCounts) -> Array | Weights:
        """Return the weight of each term for each emotion, given :class:`TermCounts`."""
        raise NotImplementedError

    def partial_fit(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None
    ) -> Self:
        """Add a chunk of documents to those learned from so far.

        New terms and labels may come in any chunk, and ``classes`` is optional. Any
        chunking gives the lexicon of one :meth:`fit`. A chunk that fails changes nothing.
        """
        self.check_counts_suffice()
        try:
            inputs = self._inputs(X, reset=self._stream is None)
            if len(inputs):
                targets = self._targets(y, len(inputs), sample_weight, classes)
                self._add(self.count(TrainingData(inputs, targets, self.verbose)))
        finally:
            if self._stream is None:
                self._forget()
        return self

    def fit_chunks(self, chunks: Iterable[tuple[Any, Any]]) -> Self:
        """Learn as :meth:`fit` does, from pairs of ``X`` and ``y`` that come one by one."""
        self._forget()
        for X, y in chunks:
            self.partial_fit(X, y)
        if self._stream is None:
            raise ValueError("The chunks hold no documents.")
        return self.fit_counts(self._stream.counts)

    def merge(self, other: Self) -> Self:
        """Add the counts of another learner like this one, as if we had seen its data."""
        if type(other) is not type(self):
            raise TypeError(
                f"Cannot merge {type(other).__name__} into {type(self).__name__}."
            )
        self.check_counts_suffice()
        if other.stream is None:
            return self
        ours = getattr(self, "feature_names_in_", [])
        theirs = getattr(other, "feature_names_in_", [])
        if self._stream is not None and list(ours) != list(theirs):
            raise ValueError("The learners were fitted on frames with different columns.")
        counts = other.stream.counts
        self._add(counts if self._stream and other is not self else deepcopy(counts))
        self._take_columns_from(other)
        return self

    @property
    def stream(self) -> Stream | None:
        """The counts so far.

        :meta private:
        """
        return self._stream

    def count(self, data: TrainingData) -> list[Counts]:
        """Return the counts that :meth:`build` needs.

        :meta private:
        """
        return [data.counts(self.text_settings(), self.extra_count)]

    def build(self, counts: list[Counts]) -> LexiconModel:
        """Return the model of some counts, and change nothing.

        :meta private:
        """
        selection = counts[0].select()
        weights = as_weights(self.weigh(selection), selection)
        lexicon = Lexicon(
            weights=weights.values,
            neutral=weights.neutral,
            decision=selection.summary.decision(),
            count_repeats=self.count_repeats,
            count_power=self.count_power,
            **selection.lexicon_fields(),
        )
        lexicon = lexicon.select(top_n=self.top_n, cutoff=self.cutoff)
        return self._model_of(lexicon, weights.language_models)

    def learn(self, data: TrainingData) -> LexiconModel:
        """Return the model of some documents.

        :meta private:
        """
        return self.build(self.count(data))

    def fit_data(self, data: TrainingData) -> Self:
        """Finish a fit, and keep the counts for :meth:`partial_fit` to go on from.

        :meta private:
        """
        return self._keep(self.learn(data), self.count(data))

    def fit_counts(self, counts: list[Counts]) -> Self:
        """Fit to counts that were made elsewhere.

        :meta private:
        """
        self._forget()
        if counts[0].settings is None:
            self.n_features_in_ = len(counts[0])
        return self._keep(self.build(counts), counts)

    def fitted_model(self) -> Model:
        """Return what the learner predicts with.

        :meta private:
        """
        return super().fitted_model() if self._stream is None else self._stream.model()

    def why_counts_do_not_suffice(self) -> str | None:
        """Say why the parameters need all documents at once, if they do.

        :meta private:
        """
        return None

    def check_counts_suffice(self) -> None:
        """Check the parameters, and that they allow learning from counts alone.

        :meta private:
        """
        self.check_parameters()
        if reason := self.why_counts_do_not_suffice():
            raise ValueError(reason)

    def _keep(self, model: LexiconModel, counts: list[Counts]) -> Self:
        dropped_words = any(len(each) > len(model.lexicon) for each in counts)
        self._stream = Stream(clone(self), counts, model, private=dropped_words)
        return self

    def _add(self, counts: list[Counts]) -> None:
        if self._stream is None:
            self._stream = Stream(clone(self), counts)
        else:
            self._stream = self._stream.extended(clone(self), counts)

    def _forget(self) -> None:
        super()._forget()
        self._stream = None
