"""Spotting a lexicon's terms in batches of text and in count matrices."""

import numpy as np

from sklearn_emolex._kernels.terms import cover
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon import _sums
from sklearn_emolex.lexicon._backoff import BackoffIndex
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._sums import NO_VALUES, Rows
from sklearn_emolex.text._analyzer import Analyzer, Batch
from sklearn_emolex.text._corpus import Corpus, move_columns, sparse_rows
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import GROWTH, grown, unpack
from sklearn_emolex.text._terms import NEGATION_PREFIX, is_punctuation
from sklearn_emolex.text._vocabulary import TermIndex

FEATURES = ("sum", "count", "max")


class Spotter:
    """One thread's working copy of a lexicon, which remembers the words that it has met.

    Its columns are the lexicon's terms, then the unseen words that it has backed off on.
    """

    def __init__(self, lexicon: LexiconData) -> None:
        self.lexicon, self.n_columns = lexicon, len(lexicon)
        index = TermIndex(lexicon.terms if lexicon.settings else (), wildcards=True)
        settings = lexicon.settings or TextSettings()
        self.analyzer = Analyzer(settings, index, add_words=bool(lexicon.backoff))
        self._backoff = BackoffIndex(lexicon.backoff) if lexicon.backoff else None
        # Without spare rows, one unseen word would copy all the weights.
        room = GROWTH * len(lexicon) if lexicon.backoff else 0
        self._lanes = _sums.in_lanes(lexicon.weights, room)
        self.weighted = _sums.has_weight(self._lanes[: len(lexicon)])
        self._zeros = np.zeros(len(lexicon.emotions))
        self._dominant = self._lanes[:0]
        # A bias gives way to a named fallback, for which "?" alone is not a match.
        self._marks = None
        if lexicon.bias is not None and lexicon.decision.fallback is not None:
            self._marks = np.flatnonzero(list(map(is_punctuation, lexicon.terms)))

    @property
    def weights(self) -> Array:
        """The weights of each column."""
        return self._lanes[: self.n_columns, : len(self._zeros)]

    def rows_of_batch(self, batch: Batch) -> Rows:
        """Return the rows of a batch that our analyzer has read."""
        self._weigh_new_words()
        lengths = None if self.lexicon.count_repeats else batch.lengths()
        return Rows(batch.columns, NO_VALUES, batch.bounds, lengths)

    def rows_of_corpus(self, corpus: Corpus) -> Rows:
        """Return the rows of counts; without a vocabulary, their columns are our terms."""
        matrix, index = corpus.matrix, self.analyzer.vocabulary
        if corpus.vocabulary is not None:
            add = self.analyzer.add_words
            positions = index.absorb(corpus.vocabulary, add_words=add, add_phrases=False)
            matrix = move_columns(matrix, positions, index.size)
            self._weigh_new_words()
        elif matrix.shape[1] != len(self.lexicon):
            raise ValueError(
                f"X has {matrix.shape[1]} columns, for {len(self.lexicon)} terms."
            )
        return Rows(*sparse_rows(matrix), corpus.lengths)

    def score(self, rows: Rows) -> Array:
        """Return the scores."""
        return self._scores_and_scales(rows)[0]

    def score_in_parts(self, rows: Rows) -> tuple[Array, Array]:
        """Return the scores, and the factor by which each entry's weights count."""
        scores, scales = self._scores_and_scales(rows)
        factors = self._counted(rows, self.lexicon.passage_length).values
        if not len(factors):
            factors = np.ones(len(rows.columns))
        if len(scales):
            factors = factors * scales.repeat(np.diff(rows.bounds))
        return scores, factors

    def first_in_row(self, rows: Rows) -> Array:
        """Tell for each entry whether it is its term's first in its document."""
        return self._once(rows, None).values > 0

    def features(self, rows: Rows, kind: str, neutral: bool) -> Array:
        """Return one of ``FEATURES`` per emotion, and perhaps for the neutral weights."""
        if kind == "sum":
            found = self.score(rows)
        elif kind == "count":
            found = self._plain_sums(rows, self._dominant_emotions(), self._zeros)
        else:
            found = _sums.largest(rows, self.weights)
        if not neutral:
            return found
        return np.hstack([found, self._neutral_feature(rows, kind)])

    def coverage(self, batch: Batch) -> Array:
        """Return the share of each text's words that lie in a listed term with weight."""
        self._weigh_new_words()
        counted = (self.weighted[batch.columns] > 0) & (batch.columns < len(self.lexicon))
        shares, tokens = np.empty(batch.stop - batch.start), batch.tokens
        cover(
            tokens.codes,
            tokens.bounds,
            batch.starts,
            batch.lasts,
            counted.view(np.uint8),
            shares,
        )
        return shares

    def names(self, columns: Array) -> list[str]:
        """Return the term of each column."""
        terms = self.lexicon.terms
        index = self.analyzer.vocabulary
        words, negated = index.words_of(columns[columns >= len(terms)])
        pairs = zip(unpack(index.words.take(words)), negated.tolist(), strict=True)
        unseen = (NEGATION_PREFIX * is_negated + word for word, is_negated in pairs)
        return [terms[i] if i < len(terms) else next(unseen) for i in columns.tolist()]

    def _scores_and_scales(self, rows: Rows) -> tuple[Array, Array]:
        """Return the scores, and any scale of each document."""
        lexicon, scales = self.lexicon, NO_VALUES
        if lexicon.count_repeats:
            found = _sums.add_rows(rows, self._lanes)
            masses = self._sum_per_row(rows, self.weighted) if lexicon.normalize else scales
        else:
            rates = self._rates(rows, lexicon.passage_length)
            found, masses = _sums.add_rows_once(rows, rates, self.weighted, self._lanes)
        if lexicon.normalize:
            scales = _sums.length_scales(masses)
        if self._marks is not None:
            is_word = self.weighted[: self.n_columns].copy()
            is_word[self._marks] = 0
            matched = self._sum_per_row(rows, is_word) > 0
            scales = matched * (scales if len(scales) else 1.0)
        bias = self._zeros if lexicon.bias is None else lexicon.bias
        return _sums.finish(found, bias, scales), scales

    def _counted(self, rows: Rows, passage_length: float | None) -> Rows:
        """Return rows whose values say how much each entry counts."""
        return rows if self.lexicon.count_repeats else self._once(rows, passage_length)

    def _once(self, rows: Rows, passage_length: float | None) -> Rows:
        rates = self._rates(rows, passage_length)
        return _sums.count_once(rows, rates, self.weighted)[0]

    def _rates(self, rows: Rows, passage_length: float | None) -> Array:
        if passage_length is None:
            return np.ones(len(rows.bounds) - 1)
        lengths = rows.lengths
        if lengths is None or self.lexicon.length_in_terms:
            listed = np.arange(self.n_columns) < len(self.lexicon)
            lengths = self._sum_per_row(rows, listed)
        return _sums.passage_rates(lengths, passage_length)

    @staticmethod
    def _sum_per_row(rows: Rows, per_column: Array) -> Array:
        amounts = per_column[rows.columns] * (rows.values if len(rows.values) else 1.0)
        documents = np.arange(len(rows.bounds) - 1).repeat(np.diff(rows.bounds))
        return np.bincount(documents, amounts, len(rows.bounds) - 1)

    def _plain_sums(self, rows: Rows, lanes: Array, zeros: Array) -> Array:
        """Return sums with no bias, and no regard for length."""
        return _sums.add_up(self._counted(rows, None), lanes, zeros)

    def _neutral_feature(self, rows: Rows, kind: str) -> Array:
        neutral = self.lexicon.neutral
        if neutral is None:
            raise ValueError(
                "include_neutral needs a UMM lexicon; this one has no neutral column."
            )
        if kind == "max":
            return _sums.largest(rows, neutral[:, None])
        if kind == "count":
            neutral = (neutral > self.weights.max(axis=1)).astype(float)
        return self._plain_sums(rows, _sums.in_lanes(neutral[:, None]), np.zeros(1))

    def _dominant_emotions(self) -> Array:
        """Return lanes with a 1 for each term's dominant emotion."""
        if len(self._dominant) != self.n_columns:
            self._dominant = np.eye(self._lanes.shape[1])[self.weights.argmax(axis=1)]
            self._dominant[self.weights.max(axis=1) <= 0] = 0
        return self._dominant

    def _weigh_new_words(self) -> None:
        """Back off on the words that were first met since the last call."""
        index = self.analyzer.vocabulary
        known, size = self.n_columns, index.size
        if size <= known or self._backoff is None:
            return
        lanes = self._backoff.weigh(index.words, *index.words_of(np.arange(known, size)))
        if size > len(self._lanes):
            self._lanes = _sums.in_lanes(self._lanes[:known], GROWTH * size)
        self.weighted = grown(self.weighted, size)
        self._lanes[known:size], self.weighted[known:size] = lanes, _sums.has_weight(lanes)
        self.n_columns = size
