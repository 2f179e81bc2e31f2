"""Training documents with their targets, read at most once for each set of settings."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex._work import progress
from sklearn_emolex.methods._counts import Counts
from sklearn_emolex.methods._folds import Split, can_learn, folds
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings


class TrainingData:
    """What a learner learns from. A matrix is the same under any text settings."""

    def __init__(self, inputs: Documents | Corpus, targets: Targets, verbose: int = 0):
        self.targets, self.verbose = targets, verbose
        self._inputs = inputs
        self._rows: Array | None = None  # of the inputs, if we are a part of them
        self._corpora: dict[TextSettings, Corpus] = {}  # shared with our parts
        self._counts: dict[tuple[TextSettings, str | None], Counts] = {}

    @property
    def is_text(self) -> bool:
        """Whether the documents came as texts, and not as a matrix."""
        return not isinstance(self._inputs, Corpus) or self._inputs.settings is not None

    def corpus(self, settings: TextSettings) -> Corpus:
        """Return the count of each term in each document."""
        whole, key = self._inputs, settings.without_function()
        if not isinstance(whole, Corpus):
            if key not in self._corpora:
                with progress(self.verbose, len(whole), "Reading", "texts") as advance:
                    self._corpora[key] = Corpus.read(whole, settings, advance)
            whole = self._corpora[key]
        return whole if self._rows is None else whole[self._rows]

    def counts(self, settings: TextSettings, extra: str | None = None) -> Counts:
        """Return the count of each term under each emotion."""
        key = settings.without_function(), extra
        if key in self._counts:
            return self._counts[key]
        if isinstance(self._inputs, Corpus) or self._corpora or self._rows is not None:
            counts = Counts.of_corpus(self.corpus(settings), self.targets, extra)
        else:  # this needs no matrix of documents
            with progress(self.verbose, len(self.targets), "Counting", "texts") as advance:
                counts = Counts.of_texts(
                    self._inputs, settings, self.targets, extra, advance
                )
        self._counts[key] = counts
        return counts

    def part(self, rows: Array, weights: Array | None = None) -> "TrainingData":
        """Return some of the rows, perhaps with other weights."""
        part = copy(self)
        part.restrict(rows, weights)
        return part

    def restrict(self, rows: Array, weights: Array | None) -> None:
        """Keep only some of the rows."""
        self.targets = self.targets[rows]
        if weights is not None:
            self.targets = self.targets.with_weights(weights)
        self._rows = rows if self._rows is None else self._rows[rows]
        self.verbose, self._counts = 0, {}

    def splits(self, cv: object, settings: TextSettings) -> list[Split]:
        """Return the folds of ``cv``."""
        return folds(cv, self.targets, self.corpus(settings).fingerprints())

    def learnable(self, splits: list[Split], settings: TextSettings) -> Iterator[Split]:
        """Yield the splits whose training rows hold some terms, and two emotions."""
        has_terms = np.diff(self.corpus(settings).matrix.indptr) > 0
        for train, test in splits:
            if can_learn(self.targets[train]) and has_terms[train].any():
                yield train, test
