"""From a batch of documents to the codes of its tokens."""

from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels import layout, roles
from sklearn_emolex._types import Array
from sklearn_emolex.text import _scanning
from sklearn_emolex.text._documents import Documents, encode_documents, token_rows
from sklearn_emolex.text._entities import NO_SHIFTS, Shifts, decode_entities
from sklearn_emolex.text._languages import rules
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import PhraseTable, StringTable, grown, pack, unpack
from sklearn_emolex.text._words import WordCoder


class Tokens(NamedTuple):
    """The tokens of a batch of documents."""

    data: Array  # the documents as UTF-8
    shifts: Shifts  # what decoding entities did to them
    spans: Array  # each token's bytes
    bounds: Array  # each document's tokens
    codes: Array  # each token's word and roles

    def character_spans(self, first: Array, last: Array) -> tuple[Array, Array]:
        """Return where runs of tokens start and end, in characters of their documents."""
        characters = np.zeros(len(self.data) + 1, np.int32)  # before each byte
        characters[1:] = layout.starts_character(self.data)
        if self.shifts.places:
            np.add.at(characters, self.shifts.places, self.shifts.lost)
        characters = characters.cumsum(dtype=np.int32)
        documents = np.append(0, np.flatnonzero(self.data == 0)[: len(self.bounds) - 2] + 1)
        origins = characters[documents].repeat(np.diff(self.bounds))
        starts, ends = characters.take(self.spans.T) - origins
        return starts[first], ends[last]


class Tokenizer:
    """Finds tokens, and numbers their words in ``words``."""

    def __init__(self, settings: TextSettings, words: StringTable, *, count_uses: bool):
        self.coder = WordCoder(settings, words)
        self._settings, self._words = settings, words
        self._scanner = _scanning.text_scanner(elides="elides" in rules(settings.language))
        if settings.plain_words:
            self._scanner = _scanning.plain_scanner()
        self._concepts, self._meanings = PhraseTable(), np.zeros(0, np.int64)
        self.uses: Array | None = None  # of each spelling
        if settings.concepts:
            self._load_concepts(settings.concepts)
        if count_uses:
            self.uses = np.zeros(0, np.int64)

    def tokenize(self, documents: Documents, start: int, stop: int) -> Tokens:
        """Return the tokens of ``documents[start:stop]``."""
        divided = token_rows(documents, start, stop)
        for holds_nul in (False, True):
            text = encode_documents(documents, start, stop, holds_nul)
            shifts = NO_SHIFTS
            if not self._settings.plain_words:
                text, shifts = decode_entities(text)
            data = np.frombuffer(text, np.uint8)
            spans, bounds = self._scan(data, stop - start, divided)
            if len(bounds):
                break
        coded = self.coder.code(data, spans, bounds)
        codes = coded.codes
        if self.uses is not None:
            self.uses = grown(self.uses, self.coder.spellings.size)
            np.add.at(self.uses, coded.spellings, 1)
        if divided is not None:  # the user has said where the words end
            codes[divided.repeat(np.diff(bounds))] &= ~layout.GLUED
        if len(self._meanings):
            table = self._concepts
            roles.replace_concepts(codes, table.slots, table.keys, self._meanings)
        self.coder.mark_negation(coded)
        return Tokens(data, shifts, spans, bounds, codes)

    def spell(self, codes: Array, bounds: Array) -> list[str]:
        """Join the words of each run of tokens, as a term spells them."""
        words = unpack(self._words.take(layout.word_of(codes)))
        glued = np.zeros(len(codes), bool)
        glued[1:] = codes[1:] & codes[:-1] & layout.GLUED
        pairs = zip(words, glued.tolist(), strict=True)
        parts = [word if tight else " " + word for word, tight in pairs]
        runs = zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)
        return ["".join(parts[start:stop]).strip() for start, stop in runs]

    def _scan(self, data: Array, size: int, divided: Array | None) -> tuple[Array, Array]:
        """Scan each document as text or, where ``divided``, as a list of tokens."""
        if divided is None:
            return self._scanner.scan(data, size)
        tokens = _scanning.separator_scanner(_scanning.TOKEN_SEPARATOR)
        spans, bounds = tokens.scan(data, size)
        if divided.all() or not len(bounds):
            return spans, bounds
        text_spans, text_bounds = self._scanner.scan(data, size)
        lengths, text_lengths = np.diff(bounds), np.diff(text_bounds)
        spans = np.concatenate(
            [spans[divided.repeat(lengths)], text_spans[~divided.repeat(text_lengths)]]
        )
        bounds = np.append(0, np.where(divided, lengths, text_lengths).cumsum())
        return spans[np.argsort(spans[:, 0], kind="stable")], bounds

    def _load_concepts(self, concepts: tuple[tuple[str, str], ...]) -> None:
        # A representative stands for itself too, so that it is one word in any text.
        phrases = [name for _, name in concepts] + [phrase for phrase, _ in concepts]
        tokens = self.tokenize(phrases, 0, len(phrases))
        for i in np.flatnonzero(np.diff(tokens.bounds) == 0):
            raise ValueError(f"The concept entry {phrases[i]!r} holds no word.")
        names = self.spell(tokens.codes, tokens.bounds[: len(concepts) + 1])
        if "" in names:  # a link or a user's name
            raise ValueError(f"The concept {phrases[names.index('')]!r} holds no word.")
        breaks = np.array([layout.BREAKS * (" " in name) for name in names])
        meanings = layout.token_code(self._words.number(pack(names)), breaks)
        nodes = self._concepts.add(layout.word_of(tokens.codes), tokens.bounds)
        n_nodes = layout.phrase_node(max(self._words.size, self._concepts.size))
        self._meanings = np.full(n_nodes, roles.NO_CONCEPT, np.int64)
        self._meanings[nodes] = np.tile(meanings, 2)


def without_skipped(tokens: Tokens) -> Tokens:
    """Leave out the tokens that a phrase skips: stop words, and a concept's later words."""
    codes = tokens.codes
    kept = np.flatnonzero(codes & (layout.DROPPED | layout.BREAKS) != layout.DROPPED)
    if len(kept) == len(codes):
        return tokens
    spans, bounds = tokens.spans[kept], kept.searchsorted(tokens.bounds)
    # A concept reaches to the last word of the phrase that it replaced.
    absorbed = np.flatnonzero(codes & layout.ABSORBED)
    np.maximum.at(spans[:, 1], kept.searchsorted(absorbed) - 1, tokens.spans[absorbed, 1])
    codes = codes[kept]
    codes[bounds[bounds > 0] - 1] |= layout.LAST
    return tokens._replace(spans=spans, bounds=bounds, codes=codes)
