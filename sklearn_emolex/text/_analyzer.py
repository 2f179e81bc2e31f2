"""Running the compiled loops over documents, a batch at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex._work import silent
from sklearn_emolex.text._characters import FACES, NO_FACES, text_classes, token_classes
from sklearn_emolex.text._documents import Documents, pack_documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import PhraseTable, encode, grown, pack, scan, unpack
from sklearn_emolex.text._vocabulary import Vocabulary
from sklearn_emolex.text._words import WordCoder

_BATCH_BYTES = 1 << 18  # small enough for the loops' arrays to stay in cache
_MAX_BYTES = 1 << 30


def _length(documents: Documents) -> int:
    try:
        return sum(map(len, documents))
    except TypeError:  # packing them will name the bad row
        return 0


class Tokens(NamedTuple):
    """The tokens of a batch of documents."""

    data: Array  # the documents as UTF-8
    spans: Array  # each token's bytes
    bounds: Array  # each document's tokens
    units: Array  # each token's word and roles


class Batch(NamedTuple):
    """The terms found in documents ``start`` to ``stop``."""

    start: int
    stop: int
    columns: Array  # one entry per occurrence
    bounds: Array  # each document's entries
    extents: Array  # each entry's first token, and its last
    tokens: Tokens

    def character_spans(self, entries: Array) -> tuple[Array, Array]:
        """Return where entries start and end, in characters of their own documents."""
        data, spans, _, units = self.tokens
        characters = np.append(0, np.cumsum(data & 0xC0 != 0x80))
        # A concept reaches to the last word of the phrase that it replaced.
        own = np.append(np.flatnonzero(units & c.ABSORBED == 0), len(units))
        last = own[np.searchsorted(own, self.extents[1, entries], side="right")] - 1
        rows = np.searchsorted(self.bounds, entries, side="right") - 1
        origins = characters[np.append(0, np.flatnonzero(data == 0) + 1)[rows]]
        starts = characters[spans[self.extents[0, entries], 0]]
        return starts - origins, characters[spans[last, 1]] - origins


class Analyzer:
    """Finds the terms of documents, as columns of a vocabulary.

    With no ``vocabulary`` it learns one. A given one gains only what ``add`` allows.
    """

    def __init__(
        self, settings: TextSettings, vocabulary: Vocabulary | None = None, add: int = 0
    ) -> None:
        self._uses = None
        if vocabulary is None:
            vocabulary = Vocabulary()
            add = c.ADD_WORDS | c.ADD_GLUED_PAIRS | c.ADD_PAIRS * bool(settings.n_bigrams)
            self._uses = np.zeros(0, np.int64) if settings.stemmer else None
        self.vocabulary, self.add = vocabulary, add
        self.coder = WordCoder(settings, vocabulary.words)
        self._language = settings.language
        self._concepts, self._meanings = PhraseTable(), np.zeros(0, np.int64)
        if settings.concepts:
            self._load_concepts(settings.concepts)

    def batches(
        self,
        documents: Documents,
        start: int = 0,
        stop: int | None = None,
        advance: Callable[[int], object] = silent,
    ) -> Iterator[Batch]:
        """Yield the terms of ``documents[start:stop]``, and report to ``advance``."""
        end, size = len(documents) if stop is None else stop, 64
        while start < end:
            stop = min(start + size, end)
            # The size is a guess from the last batch, which a long document can upset.
            while stop - start > 1 and _length(documents[start:stop]) > 64 * _BATCH_BYTES:
                size = (stop - start) // 2
                stop = start + size
            tokens, tokenised = self.tokenize(documents, start, stop)
            yield self._emit(start, stop, tokens, tokenised)
            size = min(4 * size, 1 + size * _BATCH_BYTES // len(tokens.data))
            advance(stop - start)
            start = stop
        if self._uses is not None:
            self.vocabulary.spellings = self.coder.count_words(self._uses)

    def tokenize(self, documents: Documents, start: int, stop: int) -> tuple[Tokens, bool]:
        """Return some documents' tokens, and whether they came as lists of tokens."""
        packed, tokenised = pack_documents(documents, start, stop)
        if len(packed) > _MAX_BYTES or len(data := encode(packed)) > _MAX_BYTES:
            raise ValueError(f"Row {start} holds over 1 GiB of text. Split it up.")
        rules = (token_classes(), NO_FACES) if tokenised else (
            text_classes(self._language), FACES
        )  # fmt: skip
        spans, bounds = scan(data, stop - start, *rules)
        if not len(bounds):  # some document holds a NUL of its own
            parts = (pack_documents(documents, i, i + 1)[0] for i in range(start, stop))
            data = encode(pack([part[:-1].replace("\0", "\x1f") for part in parts]))
            spans, bounds = scan(data, stop - start, *rules)
        numbers = self.coder.number(data, spans)
        if self._uses is not None:
            self._uses = grown(self._uses, self.coder.spellings.size)
            np.add.at(self._uses, numbers, 1)
        table = self._concepts
        units = c.mark(
            numbers, bounds, self.coder.codes, table.slots, table.seed, self._meanings
        )
        return Tokens(data, spans, bounds, units), tokenised

    def _emit(self, start: int, stop: int, tokens: Tokens, tokenised: bool) -> Batch:
        vocabulary, units, add = self.vocabulary, tokens.units, self.add
        longest, phrases = vocabulary.longest, vocabulary.phrases
        if add & c.ADD_GLUED_PAIRS:
            if tokenised or not np.bitwise_or.reduce(units) & c.GLUED:
                add &= ~c.ADD_GLUED_PAIRS
            longest = 1 if add == c.ADD_WORDS else 2
        vocabulary.reserve(
            len(units) * longest if add else 0,
            phrases=len(units) if add > c.ADD_WORDS else 0,
        )
        found = np.empty((3, len(units) * longest + 1), np.int32)
        pairs, bounds = np.empty((2, len(units)), np.int32), tokens.bounds.copy()
        if longest > 1:
            phrases.size = c.pair_up(
                units, phrases.slots, phrases.seed, phrases.size, add, pairs
            )
        c.emit(units, pairs, phrases.slots, phrases.seed, longest, found, bounds)
        vocabulary.size = c.assign(
            found, bounds, add, vocabulary.columns, vocabulary.keys, vocabulary.size
        )
        size = bounds.item(-1)
        return Batch(start, stop, found[0, :size], bounds, found[1:, :size], tokens)

    def _load_concepts(self, concepts: tuple[tuple[str, str], ...]) -> None:
        # A representative stands for itself too, so that it is one word in any text.
        phrases = [name for _, name in concepts] + [phrase for phrase, _ in concepts]
        tokens, _ = self.tokenize(phrases, 0, len(phrases))
        if self._uses is not None:
            self._uses[:] = 0
        for i in np.flatnonzero(np.diff(tokens.bounds) == 0):
            raise ValueError(f"The concept entry {phrases[i]!r} holds no word.")
        words = tokens.units >> c.ROLE_BITS
        names = self.spell(tokens.units, tokens.bounds[: len(concepts) + 1])
        if "" in names:  # a link or a user's name
            raise ValueError(f"The concept {phrases[names.index('')]!r} holds no word.")
        numbers = self.vocabulary.words.number(pack(names)).astype(np.int64)
        roles = [c.BREAKS * (" " in name) for name in names]
        meanings = (numbers << c.ROLE_BITS | roles) + 1
        nodes = self._concepts.add(words, tokens.bounds)
        self._meanings = np.zeros(
            2 * max(int(words.max()), self._concepts.size) + 2, np.int64
        )
        self._meanings[nodes] = np.tile(meanings, 2)

    def spell(self, units: Array, bounds: Array) -> list[str]:
        """Join the words of each run of tokens, as a term spells them."""
        words = unpack(self.vocabulary.words.take(units >> c.ROLE_BITS))
        glued = np.append(False, units[1:] & units[:-1] & c.GLUED > 0)[
            : len(units)
        ].tolist()
        parts = [w if tight else " " + w for w, tight in zip(words, glued, strict=True)]
        runs = zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)
        return ["".join(parts[start:stop]).strip() for start, stop in runs]
