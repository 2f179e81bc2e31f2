"""Counts that can go on growing, and the model that follows from them."""

from copy import deepcopy
from typing import Any, Protocol

from sklearn.exceptions import NotFittedError

from sklearn_emolex.estimators._model import LexiconModel
from sklearn_emolex.methods._counts import Counts


class _Builder(Protocol):
    def build(self, counts: list[Counts]) -> LexiconModel: ...

    def why_counts_do_not_suffice(self) -> str | None: ...


class Stream:
    """A learner's counts so far, with a copy of the learner as it last added to them.

    Selecting and weighing terms can take longer than counting a chunk, so that waits
    until the model is needed. The copy makes the result the same whenever that is.
    """

    def __init__(
        self,
        builder: _Builder,
        counts: list[Counts],
        model: LexiconModel | None = None,
        *,
        private: bool = False,
    ) -> None:
        self._builder, self._counts, self._model = builder, counts, model
        self._private = private  # whether the counts stay out of pickles

    @property
    def counts(self) -> list[Counts]:
        """The counts, one for each set of text settings."""
        if not self._counts:
            raise ValueError(
                "This learner cannot go on: its fit dropped some words, so its counts "
                "were left out when it was pickled. To go on after pickling, start with "
                "partial_fit in place of fit."
            )
        return self._counts

    def extended(self, builder: _Builder, more: list[Counts]) -> "Stream":
        """Add counts, all or none. The stream that is returned takes over from us."""
        pairs = list(zip(self.counts, more, strict=True))
        for ours, theirs in pairs:
            ours.check_mergeable(theirs)
        # Consolidated learners with the same settings share their counts.
        for ours, theirs in {id(pair[0]): pair for pair in pairs}.values():
            ours.merge(theirs)
        return Stream(builder, self.counts)

    def model(self) -> LexiconModel:
        """Return the model of the counts so far."""
        if self._model is None:
            try:
                self._model = self._builder.build(self.counts)
            except ValueError as error:  # such as one class alone; a later chunk may help
                raise NotFittedError(str(error)) from error
        return self._model

    def __deepcopy__(self, memo: Any) -> "Stream":
        counts = deepcopy(self._counts)
        return Stream(self._builder, counts, self._model, private=self._private)

    def __getstate__(self) -> dict[str, Any]:
        if self._private:
            return {"builder": self._builder, "counts": [], "model": self._model}
        # A model may drop parts of itself when pickled; the counts can make it again.
        model = self._model if self._builder.why_counts_do_not_suffice() else None
        return {"builder": self._builder, "counts": self._counts, "model": model}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # joblib may have mapped the arrays read-only, and counts must be able to grow.
        counts = deepcopy(state["counts"])
        Stream.__init__(self, state["builder"], counts, state["model"], private=not counts)
