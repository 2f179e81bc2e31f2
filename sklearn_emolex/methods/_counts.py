"""Counts per term and emotion: one mergeable type for fit, partial_fit and Dask."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._entries import merge_rows
from sklearn_emolex.lexicon._sums import NO_VALUES
from sklearn_emolex.methods._targets import LABELS, Tally, Targets
from sklearn_emolex.text._analyzer import Batch
from sklearn_emolex.text._corpus import Corpus, sparse_rows
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import grown
from sklearn_emolex.text._vocabulary import Vocabulary


@dataclass(frozen=True)
class TermCounts:
    """The counts of the selected terms: all that a count-based learner sees."""

    terms: list[str]
    positions: Array  # the row of each candidate term, or -1
    by_emotion: Array  # terms x emotions: occurrences
    extra: Array  # terms x emotions: what else the learner asked to have counted
    occurrences: Array  # in all documents
    presence: Array  # the weight of the documents that hold the term
    documents: Array  # their number
    tally: Tally
    settings: TextSettings | None
    spellings: dict[str, str]

    def lexicon_fields(self) -> dict[str, Any]:
        """Return what every learned lexicon takes from its counts."""
        return {
            "terms": tuple(self.terms),
            "counts": self.by_emotion,
            "document_counts": self.documents,
            "settings": self.settings,
            "spellings": self.spellings,
        }


class Counts:
    """Counts of every candidate term. Nothing is selected until all are merged."""

    def __init__(
        self,
        tally: Tally,
        extra: int,
        vocabulary: Vocabulary | None,
        settings: TextSettings | None,
    ) -> None:
        self.tally, self.extra = tally, extra
        self.vocabulary, self.settings = vocabulary, settings
        self.table = np.zeros((0, c.N_TOTALS + len(tally.emotions) * (2 if extra else 1)))

    @classmethod
    def of_corpus(
        cls, corpus: Corpus, targets: Targets, extra: int = c.NO_EXTRA
    ) -> "Counts":
        """Count the rows of a matrix."""
        self = cls(targets.tally(), extra, corpus.vocabulary, corpus.settings)
        self.table = grown(self.table, corpus.matrix.shape[1])
        columns, values, bounds = sparse_rows(corpus.matrix)
        c.tally(columns, values, bounds, 0, *self._arguments(targets), self.table)
        return self

    def add(self, batches: Iterable[Batch], targets: Targets) -> None:
        """Count batches of text that were read into our vocabulary."""
        assert self.vocabulary is not None
        arguments = self._arguments(targets)
        for batch in batches:
            self.table = grown(self.table, self.vocabulary.size)
            c.tally(
                batch.columns, NO_VALUES, batch.bounds, batch.start, *arguments, self.table
            )

    def __len__(self) -> int:
        return len(self.table) if self.vocabulary is None else self.vocabulary.size

    def check_mergeable(self, other: "Counts") -> None:
        """Raise an error if ``other`` counts another kind of data."""
        ours, theirs = self.tally, other.tally
        if self.settings != other.settings or self.extra != other.extra:
            raise ValueError(
                "These counts cannot be merged with the earlier ones: the text settings "
                "differ, or one is of texts and the other of a matrix."
            )
        if self.vocabulary is None and len(self) != len(other):
            raise ValueError(
                f"X has {len(other)} features, but earlier it had {len(self)}."
            )
        if ours.kind != theirs.kind:
            raise ValueError(
                f"This y holds {theirs.kind}, but the earlier one held {ours.kind}. If all "
                'are ratings, set target="ratings".'
            )
        if ours.kind != LABELS and set(ours.emotions) != set(theirs.emotions):
            raise ValueError(f"y has the columns {theirs.emotions}, not {ours.emotions}.")
        if (
            ours.kind == LABELS
            and len({isinstance(e, str) for e in ours.emotions + theirs.emotions}) > 1
        ):
            raise ValueError(
                f"The labels {theirs.emotions} are not of the type of {ours.emotions}."
            )

    def merge(self, other: "Counts") -> None:
        """Add ``other``'s counts to ours, in time proportional to its size."""
        self.check_mergeable(other)
        ours, theirs = self.tally, other.tally
        emotions = ours.emotions
        if ours.kind == LABELS:
            emotions = tuple(sorted({*emotions, *theirs.emotions}))
        table, totals = self._widened(emotions)
        more, more_totals = other._widened(emotions)
        rows: Any = slice(len(other))
        if self.vocabulary is not None and other.vocabulary is not None:
            rows = self.vocabulary.absorb(other.vocabulary)
            self.vocabulary.spellings.update(other.vocabulary.spellings)
        self.table = grown(table, len(self))
        self.table[rows] += more[: len(other)]
        self.tally = replace(
            ours,
            emotions=emotions,
            totals=totals + more_totals,
            weight=ours.weight + theirs.weight,
            size=ours.size + theirs.size,
            some_unlabelled=ours.some_unlabelled or theirs.some_unlabelled,
        )

    def select(self) -> TermCounts:
        """Apply ``min_df`` and ``n_bigrams``, and name the terms."""
        self.tally.decision()  # a fault in y is reported before one in the texts
        table, spellings = self.table[: len(self)], {}
        if self.vocabulary is None or self.settings is None:
            terms, positions = [f"x{i}" for i in range(len(table))], np.arange(len(table))
        else:
            terms, positions = self.vocabulary.select(
                self.settings, table[:, c.DOCUMENTS], table[:, c.OCCURRENCES]
            )
            table = merge_rows(table, positions, len(terms), np.add)
            spellings = self.vocabulary.real_words()
        end = c.N_TOTALS + len(self.tally.emotions)
        return TermCounts(
            terms=terms,
            positions=positions,
            by_emotion=table[:, c.N_TOTALS : end].copy(),
            extra=table[:, end:],
            occurrences=table[:, c.OCCURRENCES].copy(),
            presence=table[:, c.PRESENCE].copy(),
            documents=table[:, c.DOCUMENTS].astype(np.int64),
            tally=self.tally,
            settings=self.settings,
            spellings=spellings,
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"table": self.table[: len(self)]}

    def _arguments(self, targets: Targets) -> tuple[Array, Array, Array, Array, int, int]:
        labels, strengths, bounds = sparse_rows(targets.matrix)
        return targets.weights, bounds, labels, strengths, len(targets.emotions), self.extra

    def _widened(self, emotions: tuple[Any, ...]) -> tuple[Array, Array]:
        """Return our table and totals with the columns of ``emotions``."""
        if emotions == self.tally.emotions:
            return self.table, self.tally.totals
        places = np.array([emotions.index(e) for e in self.tally.emotions], np.intp)
        totals = np.zeros(len(emotions))
        totals[places] = self.tally.totals
        blocks = [
            c.N_TOTALS + places + k * len(emotions) for k in range(2 if self.extra else 1)
        ]
        table = np.zeros((len(self.table), c.N_TOTALS + len(blocks) * len(emotions)))
        table[:, np.concatenate([np.arange(c.N_TOTALS), *blocks])] = self.table
        return table, totals
