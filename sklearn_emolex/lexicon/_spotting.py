"""Spotting a lexicon's terms in texts and in count matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._explanation import Explanation, Match
from sklearn_emolex.lexicon._sums import NO_VALUES, add_up, largest
from sklearn_emolex.text._analyzer import Analyzer, Batch
from sklearn_emolex.text._corpus import Corpus, move_columns, sparse_rows
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import grown, unpack
from sklearn_emolex.text._vocabulary import NEGATED, Vocabulary

if TYPE_CHECKING:
    from sklearn_emolex.lexicon._lexicon import Lexicon

FEATURES = ("sum", "count", "max")


class Spotter(Analyzer):
    """Scores documents with a lexicon.

    Its columns are the lexicon's terms, then the unseen words that it has backed off on.
    """

    def __init__(self, lexicon: "Lexicon") -> None:
        vocabulary = Vocabulary.of_terms(lexicon.terms if lexicon.settings else ())
        add = c.ADD_WORDS if lexicon.backoff else 0
        super().__init__(lexicon.settings or TextSettings(), vocabulary, add)
        # The lexicon holds its spotters, so holding it here would make a cycle.
        self._terms, self._neutral = lexicon.terms, lexicon.neutral
        self._backoff, self._bias = lexicon.backoff, lexicon.bias
        self._once, self._normalize = not lexicon.count_repeats, lexicon.normalize
        self._weights, self._size = lexicon.weights, len(lexicon)
        self._weighted = c.weighted_rows(lexicon.weights)
        self._dominant = np.zeros((0, len(lexicon.emotions)))
        if self._backoff:  # or the first unseen word would wait for this copy
            self._weights = grown(self._weights, self._size + 1)

    def score(self, batch: Batch, features: str = "sum", neutral: bool = False) -> Array:
        """Return the scores of a batch of texts."""
        return self._score(batch.columns, NO_VALUES, batch.bounds, features, neutral)[0]

    def score_corpus(
        self, corpus: Corpus, features: str = "sum", neutral: bool = False
    ) -> Array:
        """Return the scores of counts; without a vocabulary, the columns are our terms."""
        matrix: sparse.csr_matrix = corpus.matrix
        if corpus.vocabulary is not None:
            positions = self.vocabulary.absorb(corpus.vocabulary, self.add)
            matrix = move_columns(matrix, positions, self.vocabulary.size)
        elif matrix.shape[1] != len(self._terms):
            raise ValueError(
                f"X has {matrix.shape[1]} columns, for {len(self._terms)} terms."
            )
        return self._score(*sparse_rows(matrix), features, neutral)[0]

    def coverage(self, batch: Batch) -> Array:
        """Return the share of each text's words that lie in a listed term with weight."""
        self._back_off()
        units, bounds = batch.tokens.units, batch.tokens.bounds
        weighted = self._weighted.view(bool)[batch.columns]
        listed = weighted & (batch.columns < len(self._terms))
        return c.cover(units, bounds, batch.extents[0], batch.extents[1], listed)

    def explain(
        self, batch: Batch, documents: Documents, decision: Any
    ) -> Iterator[Explanation]:
        """Yield the explanation of each text in a batch."""
        scores, factors = self._score(batch.columns, NO_VALUES, batch.bounds, "sum", False)
        emotions, labels = decision.emotions, decision.predict(scores).tolist()
        if decision.multilabel:
            labels = [
                [e for e, on in zip(emotions, row, strict=True) if on] for row in labels
            ]
        kept = np.flatnonzero(self._weighted[batch.columns])
        columns, factors = batch.columns[kept], factors[kept]
        matches = [
            Match(
                term, start, end, dict(zip(emotions, weights, strict=True)), factor, unseen
            )
            for term, start, end, weights, factor, unseen in zip(
                self._names(columns),
                *_character_spans(batch)[:, kept].tolist(),
                (self._weights[columns] * factors[:, None] + 0).tolist(),
                factors.tolist(),
                (columns >= len(self._terms)).tolist(),
                strict=True,
            )
        ]
        bounds = np.searchsorted(kept, batch.bounds).tolist()
        bias = [0.0] * len(emotions) if self._bias is None else self._bias.tolist()
        for i, text in enumerate(documents[batch.start : batch.stop]):
            yield Explanation(
                text=str(text) if isinstance(text, str) else " ".join(text),
                label=labels[i],
                scores=dict(zip(emotions, scores[i].tolist(), strict=True)),
                bias=dict(zip(emotions, bias, strict=True)),
                matches=tuple(matches[bounds[i] : bounds[i + 1]]),
            )

    def _score(
        self, columns: Array, values: Array, bounds: Array, features: str, neutral: bool
    ) -> tuple[Array, Array]:
        self._back_off()
        summed = features == "sum"

        def score(weights: Array) -> tuple[Array, Array]:
            if features == "max":
                return largest(columns, bounds, weights), NO_VALUES
            return add_up(
                columns, values, bounds, weights, flags=self._weighted, once=self._once,
                normalize=self._normalize and summed,
            )  # fmt: skip

        scores, factors = score(self._dominants() if features == "count" else self._weights)
        if summed and self._bias is not None:
            scores += self._bias
        if neutral:
            if self._neutral is None:
                raise ValueError(
                    "include_neutral needs a UMM lexicon; this one has no neutral column."
                )
            column = self._neutral
            if features == "count":
                column = (column > self._weights.max(axis=1)).astype(float)
            scores = np.hstack([scores, score(column.reshape(-1, 1))[0]])
        return scores, factors

    def _dominants(self) -> Array:
        """Return a 1 for each term's dominant emotion."""
        if len(self._dominant) != self._size:
            weights = self._weights[: self._size]
            self._dominant = np.eye(weights.shape[1])[weights.argmax(axis=1)]
            self._dominant[weights.max(axis=1) <= 0] = 0
        return self._dominant

    def _back_off(self) -> None:
        """Weigh the words that were first met since the last call."""
        known, size = self._size, self.vocabulary.size
        if size <= known or self._backoff is None:
            return
        keys = self.vocabulary.keys[known:size]
        weights = self._backoff.weigh(self.vocabulary.words.take(keys >> 2), keys & 1)
        self._weights = grown(self._weights, size)
        self._weighted = grown(self._weighted, size)
        self._weights[known:size] = weights
        self._weighted[known:size] = c.weighted_rows(weights)
        self._size = size

    def _names(self, columns: Array) -> list[str]:
        keys = (
            self.vocabulary.keys[columns[columns >= len(self._terms)]]
            if self.add
            else columns[:0]
        )
        words = unpack(self.vocabulary.words.take(keys >> 2))
        unseen = (
            NEGATED * (key & 1) + w for key, w in zip(keys.tolist(), words, strict=True)
        )
        return [
            self._terms[i] if i < len(self._terms) else next(unseen)
            for i in columns.tolist()
        ]


@contextmanager
def lend_spotter(lexicon: "Lexicon") -> Iterator[Spotter]:
    """Yield one of the lexicon's spotters, for this thread alone."""
    pool = vars(lexicon)["_spotters"]
    spotter = pool.take() or Spotter(lexicon)
    yield spotter
    pool.give(spotter)


def prepare(lexicon: "Lexicon") -> None:
    """Build the indexes that the first prediction would otherwise wait for."""
    with lend_spotter(lexicon):
        _ = lexicon.backoff and lexicon.backoff.table


def _character_spans(batch: Batch) -> Array:
    """Return where each entry starts and ends, in characters of its own document."""
    data, spans, _, units = batch.tokens
    characters = np.append(0, np.cumsum(data & 0xC0 != 0x80))
    # A concept reaches to the last word of the phrase that it replaced.
    own = np.append(np.flatnonzero(units & c.ABSORBED == 0), len(units))
    last = own[np.searchsorted(own, batch.extents[1], side="right")] - 1
    origins = characters[
        np.append(0, np.flatnonzero(data == 0) + 1)[: len(batch.bounds) - 1]
    ]
    ends = characters[spans[batch.extents[0], 0]], characters[spans[last, 1]]
    return np.asarray(np.array(ends) - origins.repeat(np.diff(batch.bounds)))
