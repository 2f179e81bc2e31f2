"""From documents to the columns of their terms, a batch at a time."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels import layout
from sklearn_emolex._types import Array
from sklearn_emolex._work import silent
from sklearn_emolex.text._documents import BatchTooLargeError, Documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tokenizer import Tokenizer, Tokens, without_skipped
from sklearn_emolex.text._vocabulary import Vocabulary

# Each batch loads the tables into the cache anew. Larger ones need fresh memory each time.
_BATCH_BYTES = 1 << 21
_FIRST_BATCH = 64  # documents
_GROWTH = 16  # from one batch to the next, at most; more would trust a few short documents
_NO_PAIRS = np.zeros(0, np.int32)


class Batch(NamedTuple):
    """The terms found in documents ``start`` to ``stop``, with an entry per occurrence."""

    start: int
    stop: int
    columns: Array  # each entry's term
    bounds: Array  # each document's entries
    starts: Array  # each token's first entry
    lasts: Array  # each entry's last token
    tokens: Tokens

    def firsts(self) -> Array:
        """Return each entry's first token."""
        return np.arange(len(self.starts) - 1).repeat(np.diff(self.starts))

    def character_spans(self, entries: Array) -> tuple[Array, Array]:
        """Return where entries start and end, in characters of their own documents."""
        return self.tokens.character_spans(self.firsts()[entries], self.lasts[entries])

    def lengths(self) -> Array:
        """Return each document's number of tokens."""
        return np.asarray(self.tokens.bounds[1:] - self.tokens.bounds[:-1])


class Analyzer:
    """Finds the terms of documents, as columns of a vocabulary.

    With no ``vocabulary`` it learns one. A given one gains no phrase, and gains words
    only with ``add_words``.
    """

    def __init__(
        self,
        settings: TextSettings,
        vocabulary: Vocabulary | None = None,
        *,
        add_words: bool = False,
    ) -> None:
        self._settings, self._learns = settings, vocabulary is None
        self.vocabulary = Vocabulary() if vocabulary is None else vocabulary
        self.add_words = add_words or self._learns
        self._batch_size = _FIRST_BATCH  # then a guess from the last batch, of any call
        count_uses = self._learns and settings.stemmer is not None
        self.tokenizer = Tokenizer(settings, self.vocabulary.words, count_uses=count_uses)
        if not (self.add_words or self.vocabulary.has_wildcards):
            self.tokenizer.coder.ignore_new_words()

    def batches(
        self,
        documents: Documents,
        start: int = 0,
        stop: int | None = None,
        advance: Callable[[int], object] = silent,
    ) -> Iterator[Batch]:
        """Yield the terms of ``documents[start:stop]``, and report to ``advance``."""
        end = len(documents) if stop is None else stop
        while start < end:
            size = min(self._batch_size, end - start)
            try:
                tokens = self.tokenizer.tokenize(documents, start, start + size)
            except BatchTooLargeError:
                self._batch_size = size // 2
                continue
            if len(tokens.data) > _BATCH_BYTES // 2:
                _keep_freed_memory()
            fitting = 1 + size * _BATCH_BYTES // len(tokens.data)
            self._batch_size = min(fitting, max(self._batch_size, _GROWTH * size))
            yield self._find_terms(start, start + size, tokens)
            del tokens  # so that the next batch can have its memory
            advance(size)
            start += size

    def learned_vocabulary(self) -> Vocabulary:
        """Return the vocabulary, with the words behind its stems."""
        if self.tokenizer.uses is not None:
            self.vocabulary.spellings = self.tokenizer.coder.count_words(
                self.tokenizer.uses
            )
        return self.vocabulary

    def _find_terms(self, start: int, stop: int, tokens: Tokens) -> Batch:
        vocabulary, coder = self.vocabulary, self.tokenizer.coder
        if coder.skips or self._settings.concepts:
            tokens = without_skipped(tokens)
        codes = tokens.codes
        spaced = (
            bool(self._settings.n_bigrams) if self._learns else vocabulary.spaced_phrases
        )
        pairs = _NO_PAIRS
        if vocabulary.phrase_lengths and (spaced or coder.glued):
            # In a script without spaces, each pair of neighbours is a term.
            roles = 0 if spaced else layout.GLUED
            pairs = vocabulary.phrases.number_neighbours(codes, roles, add=self._learns)
        found = vocabulary.list_terms(
            codes, tokens.bounds, pairs, add_words=self.add_words, add_pairs=self._learns
        )
        batch = Batch(start, stop, *found, tokens)
        if self._settings.longest_match and coder.glued:
            return _longest_alone(batch)
        return batch


@cache
def _keep_freed_memory() -> None:
    """Let each batch reuse the last one's memory. That saves a third in a new process.

    glibc hands freed memory back to the system, but for twice the largest block that it has
    yet freed. This block is near the largest that counts, and is never written to.
    """
    np.empty(31 << 20, np.uint8)


def _longest_alone(batch: Batch) -> Batch:
    """In a script without spaces, drop the entries that lie within a longer one."""
    firsts, lasts = batch.firsts(), batch.lasts
    reach = np.full(len(batch.starts), -1)  # how far entries from the token before go
    np.maximum.at(reach, firsts + 1, lasts)
    within = (lasts < reach[firsts + 1]) | (lasts <= np.maximum.accumulate(reach)[firsts])
    kept = np.flatnonzero(~within | (batch.tokens.codes[firsts] & layout.GLUED == 0))
    return batch._replace(
        columns=batch.columns[kept],
        bounds=kept.searchsorted(batch.bounds),
        starts=kept.searchsorted(batch.starts).astype(np.int32),
        lasts=lasts[kept],
    )
