"""Counts per term and emotion: one mergeable type for fit, partial_fit and Dask."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from sklearn_emolex._kernels import counts as c
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._entries import merge_rows
from sklearn_emolex.lexicon._sums import NO_VALUES, Rows
from sklearn_emolex.methods._targets import Targets, TargetSummary
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import Corpus, sparse_rows
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import grown
from sklearn_emolex.text._vocabulary import Vocabulary

_EXTRAS = {None: c.NO_EXTRA, "presence": c.EXTRA_PRESENCE, "shares": c.EXTRA_SHARES}
_N_PROBES = 200  # words on which two stemmer functions must agree to be taken for one


@dataclass(frozen=True)
class TermCounts:
    """The counts of the selected terms: all that a count-based learner sees.

    Each document counts by its ``sample_weight``, and under each emotion by its rating.

    Attributes
    ----------
    terms : list of str
        The term of each row.
    emotions : tuple
        The emotion of each column.
    by_emotion : ndarray of shape (n_terms, n_emotions)
        Each term's occurrences under each emotion.
    extra : ndarray of shape (n_terms, n_emotions)
        What the learner's ``extra_count`` asks for; without one, it has no columns.
    occurrences : ndarray of shape (n_terms,)
        Each term's occurrences in all documents.
    presence : ndarray of shape (n_terms,)
        The weight of the documents that hold each term.
    documents : ndarray of shape (n_terms,)
        Their number.
    summary : object
        ``totals`` is the weight of each emotion's documents, and ``weight`` that of all.

    Examples
    --------
    >>> from sklearn_emolex import CountingLearner
    >>> class Counter(CountingLearner):
    ...     def weigh(self, counts):
    ...         print(counts.terms, counts.emotions, counts.by_emotion.tolist())
    ...         return counts.by_emotion
    >>> model = Counter().fit(["glad glad", "livid"], ["joy", "anger"])
    ['glad', 'livid'] ('anger', 'joy') [[0.0, 2.0], [1.0, 0.0]]
    """

    terms: list[str]
    positions: Array  # the row of each candidate term, or -1
    by_emotion: Array
    extra: Array
    occurrences: Array
    presence: Array
    documents: Array
    summary: TargetSummary
    settings: TextSettings | None
    spellings: dict[str, str]

    @property
    def emotions(self) -> tuple[Any, ...]:
        """The emotion of each column."""
        return self.summary.emotions

    def lexicon_fields(self) -> dict[str, Any]:
        """Return what every learned lexicon takes from its counts.

        :meta private:
        """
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
        summary: TargetSummary,
        extra: str | None,
        vocabulary: Vocabulary | None,
        settings: TextSettings | None,
    ) -> None:
        self.summary, self.extra = summary, extra
        self.vocabulary, self.settings = vocabulary, settings
        self.table = np.zeros((0, self._width(len(summary.emotions))))

    @classmethod
    def of_corpus(
        cls, corpus: Corpus, targets: Targets, extra: str | None = None
    ) -> "Counts":
        """Count the rows of a matrix."""
        self = cls(targets.summary(), extra, corpus.vocabulary, corpus.settings)
        self.table = grown(self.table, corpus.matrix.shape[1])
        labels = _labels(targets)
        for start, matrix in corpus.blocks():
            self._count(Rows(*sparse_rows(matrix)), start, targets.weights, labels)
        return self

    @classmethod
    def of_texts(
        cls,
        documents: Documents,
        settings: TextSettings,
        targets: Targets,
        extra: str | None,
        advance: Callable[[int], object],
    ) -> "Counts":
        """Count texts as they are read."""
        analyzer, labels = Analyzer(settings), _labels(targets)
        self = cls(targets.summary(), extra, analyzer.vocabulary, settings)
        for batch in analyzer.batches(documents, advance=advance):
            self.table = grown(self.table, analyzer.vocabulary.size)
            rows = Rows(batch.columns, NO_VALUES, batch.bounds)
            self._count(rows, batch.start, targets.weights, labels)
        self.vocabulary = analyzer.learned_vocabulary()
        return self

    def __len__(self) -> int:
        return len(self.table) if self.vocabulary is None else self.vocabulary.size

    def check_mergeable(self, other: "Counts") -> None:
        """Raise an error if ``other`` counts another kind of data."""
        if (self.settings is None) != (other.settings is None):
            raise ValueError("Counts of texts and of a matrix cannot be merged.")
        if self.settings and other.settings and other.vocabulary:
            words = [word for _, word in islice(other.vocabulary.spellings, _N_PROBES)]
            if different := self.settings.differences(other.settings, words):
                raise ValueError(
                    "These counts cannot be merged with the earlier ones: the text "
                    f"settings differ in {', '.join(different)}."
                )
        elif len(self) != len(other):
            raise ValueError(
                f"X has {len(other)} features, but earlier it had {len(self)}."
            )
        self.summary.merged(other.summary)

    def merge(self, other: "Counts") -> None:
        """Add ``other``'s counts to ours, in time proportional to its size."""
        self.check_mergeable(other)
        summary = self.summary.merged(other.summary)
        table, more = self.widened(summary.emotions), other.widened(summary.emotions)
        rows: Any = slice(len(other))
        if self.vocabulary is not None and other.vocabulary is not None:
            rows = self.vocabulary.absorb(other.vocabulary)
            self.vocabulary.spellings.update(other.vocabulary.spellings)
        self.table = grown(table, len(self))
        self.table[rows] += more[: len(other)]
        self.summary = summary

    def select(self) -> TermCounts:
        """Apply ``min_df`` and ``n_bigrams``, and name the terms."""
        self.summary.decision()  # a fault in y is reported before one in the texts
        table, spellings = self.table[: len(self)], {}
        if self.vocabulary is None or self.settings is None:
            terms, positions = [f"x{i}" for i in range(len(table))], np.arange(len(table))
        else:
            terms, positions = self.vocabulary.select(
                self.settings, table[:, c.DOCUMENTS], table[:, c.OCCURRENCES]
            )
            table = merge_rows(table, positions, len(terms), np.add)
            spellings = self.vocabulary.real_words()
        end = c.N_TOTALS + len(self.summary.emotions)
        return TermCounts(
            terms=terms,
            positions=positions,
            by_emotion=table[:, c.N_TOTALS : end].copy(),
            extra=table[:, end:],
            occurrences=table[:, c.OCCURRENCES].copy(),
            presence=table[:, c.PRESENCE].copy(),
            documents=table[:, c.DOCUMENTS].astype(np.int64),
            summary=self.summary,
            settings=self.settings,
            spellings=spellings,
        )

    def widened(self, emotions: tuple[Any, ...]) -> Array:
        """Return our table with the columns of ``emotions``, which include ours."""
        if emotions == self.summary.emotions:
            return self.table
        places = c.N_TOTALS + np.array([emotions.index(e) for e in self.summary.emotions])
        columns = [np.arange(c.N_TOTALS), places]
        if self.extra:
            columns.append(places + len(emotions))
        table = np.zeros((len(self.table), self._width(len(emotions))))
        table[:, np.concatenate(columns)] = self.table
        return table

    def _count(self, rows: Rows, first: int, weights: Array, labels: Rows) -> None:
        c.count_terms(
            rows.columns, rows.values, rows.bounds, first,
            weights, labels.bounds, labels.columns, labels.values,
            len(self.summary.emotions), _EXTRAS[self.extra], self.table,
        )  # fmt: skip

    def _width(self, n_emotions: int) -> int:
        return c.N_TOTALS + n_emotions * (2 if self.extra else 1)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.summary, self.extra, self.vocabulary, self.settings
        return Counts, arguments, {"table": self.table[: len(self)]}


def _labels(targets: Targets) -> Rows:
    return Rows(*sparse_rows(targets.matrix))
