"""Spotting a lexicon's terms in batches of text and in count matrices."""

from typing import NamedTuple

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import BackoffIndex
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._sums import NO_VALUES, add_up, largest
from sklearn_emolex.text._analyzer import Analyzer, Batch
from sklearn_emolex.text._corpus import Corpus, move_columns, sparse_rows
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import grown, unpack
from sklearn_emolex.text._vocabulary import NEGATION_PREFIX, Vocabulary

FEATURES = ("sum", "count", "max")


class Rows(NamedTuple):
    """Documents as the rows of a sparse matrix over a spotter's columns."""

    columns: Array
    values: Array
    bounds: Array


class Spotter:
    """One thread's working copy of a lexicon, which remembers the words that it has met.

    Its columns are the lexicon's terms, then the unseen words that it has backed off on.
    """

    def __init__(self, lexicon: LexiconData) -> None:
        self.lexicon = lexicon
        vocabulary = Vocabulary.of_terms(lexicon.terms if lexicon.settings else ())
        add = c.ADD_WORDS if lexicon.backoff else 0
        self.analyzer = Analyzer(lexicon.settings or TextSettings(), vocabulary, add)
        self.weights = lexicon.weights
        self.weighted = c.weighted_rows(lexicon.weights)
        self.n_columns = len(lexicon)
        self._backoff = lexicon.backoff and BackoffIndex(lexicon.backoff)
        self._dominant = np.zeros((0, len(lexicon.emotions)))
        if self._backoff:  # or the first unseen word would wait for this copy
            self.weights = grown(self.weights, self.n_columns + 1)

    def rows_of_batch(self, batch: Batch) -> Rows:
        """Return the rows of a batch that our analyzer has read."""
        self._weigh_new_words()
        return Rows(batch.columns, NO_VALUES, batch.bounds)

    def rows_of_corpus(self, corpus: Corpus) -> Rows:
        """Return the rows of counts; without a vocabulary, their columns are our terms."""
        matrix, vocabulary = corpus.matrix, self.analyzer.vocabulary
        if corpus.vocabulary is not None:
            positions = vocabulary.absorb(corpus.vocabulary, self.analyzer.add)
            matrix = move_columns(matrix, positions, vocabulary.size)
            self._weigh_new_words()
        elif matrix.shape[1] != len(self.lexicon):
            raise ValueError(
                f"X has {matrix.shape[1]} columns, for {len(self.lexicon)} terms."
            )
        return Rows(*sparse_rows(matrix))

    def score(self, rows: Rows) -> tuple[Array, Array]:
        """Return the scores, and the factor by which each entry's weights count."""
        scores, factors = self._add_up(rows, self.weights, self.lexicon.normalize)
        if self.lexicon.bias is not None:
            scores += self.lexicon.bias
        return scores, factors

    def first_in_row(self, rows: Rows) -> Array:
        """Tell for each entry whether it is its term's first in its document."""
        return add_up(*rows, self.weights, flags=self.weighted, once=True)[1] > 0

    def features(self, rows: Rows, kind: str, neutral: bool) -> Array:
        """Return one of ``FEATURES`` per emotion, and perhaps for the neutral weights."""
        if kind == "sum":
            found = self.score(rows)[0]
        elif kind == "count":
            found = self._add_up(rows, self._dominant_emotions())[0]
        else:
            found = largest(rows.columns, rows.bounds, self.weights)
        if not neutral:
            return found
        return np.hstack([found, self._neutral_feature(rows, kind)])

    def coverage(self, batch: Batch) -> Array:
        """Return the share of each text's words that lie in a listed term with weight."""
        self._weigh_new_words()
        units, bounds = batch.tokens.units, batch.tokens.bounds
        weighted = self.weighted.view(bool)[batch.columns]
        listed = weighted & (batch.columns < len(self.lexicon))
        return c.cover(units, bounds, batch.extents[0], batch.extents[1], listed)

    def names(self, columns: Array) -> list[str]:
        """Return the term of each column."""
        terms = self.lexicon.terms
        unseen = iter(self._unseen_names(columns[columns >= len(terms)]))
        return [terms[i] if i < len(terms) else next(unseen) for i in columns.tolist()]

    def _unseen_names(self, columns: Array) -> list[str]:
        vocabulary = self.analyzer.vocabulary
        keys = vocabulary.keys[columns]
        words = unpack(vocabulary.words.take(keys >> 2))
        pairs = zip(words, (keys & 1).tolist(), strict=True)
        return [NEGATION_PREFIX * negated + word for word, negated in pairs]

    def _add_up(
        self, rows: Rows, weights: Array, normalize: bool = False
    ) -> tuple[Array, Array]:
        once = not self.lexicon.count_repeats
        return add_up(*rows, weights, flags=self.weighted, once=once, normalize=normalize)

    def _neutral_feature(self, rows: Rows, kind: str) -> Array:
        neutral = self.lexicon.neutral
        if neutral is None:
            raise ValueError(
                "include_neutral needs a UMM lexicon; this one has no neutral column."
            )
        if kind == "max":
            return largest(rows.columns, rows.bounds, neutral.reshape(-1, 1))
        if kind == "count":
            neutral = (neutral > self.weights.max(axis=1)).astype(float)
        return self._add_up(rows, neutral.reshape(-1, 1))[0]

    def _dominant_emotions(self) -> Array:
        """Return a 1 for each term's dominant emotion."""
        if len(self._dominant) != self.n_columns:
            weights = self.weights[: self.n_columns]
            self._dominant = np.eye(weights.shape[1])[weights.argmax(axis=1)]
            self._dominant[weights.max(axis=1) <= 0] = 0
        return self._dominant

    def _weigh_new_words(self) -> None:
        """Back off on the words that were first met since the last call."""
        vocabulary = self.analyzer.vocabulary
        known, size = self.n_columns, vocabulary.size
        if size <= known or self._backoff is None:
            return
        keys = vocabulary.keys[known:size]
        weights = self._backoff.weigh(vocabulary.words.take(keys >> 2), keys & 1)
        self.weights = grown(self.weights, size)
        self.weighted = grown(self.weighted, size)
        self.weights[known:size] = weights
        self.weighted[known:size] = c.weighted_rows(weights)
        self.n_columns = size
