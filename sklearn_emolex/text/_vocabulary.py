"""The map between terms and columns."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.text._characters import NO_FACES, term_classes, text_classes
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import (
    PhraseTable,
    StringTable,
    encode,
    grown,
    pack,
    scan,
    unpack,
)

NEGATION_PREFIX = "not_"  # leads the name of a negated term


def contains(terms: Sequence[str], parts: Sequence[str]) -> list[bool]:
    """Tell for each term, negated or not, whether one of ``parts`` is among its words."""
    wanted = set(map(_divide, parts))
    lengths = set(map(len, wanted))
    return [
        any(words[i : i + n] in wanted for n in lengths for i in range(len(words)))
        for words in (_divide(term.removeprefix(NEGATION_PREFIX)) for term in terms)
    ]


def _divide(term: str) -> tuple[str, ...]:
    glued = text_classes(None)[ord(term[0] if term else " ")] == c.UNSPACED
    return tuple(term.replace(" ", "") if glued else term.split(" "))


class Selection(NamedTuple):
    """The terms that are kept, in order, and where each column goes (-1: nowhere)."""

    terms: list[str]
    positions: Array


class Vocabulary:
    """Gives each word and phrase, plain or negated, a column.

    Terms are held as numbers, and named only once selected: most bigrams never are.
    """

    def __init__(self) -> None:
        self.words = StringTable()
        self.phrases = PhraseTable()
        self.longest = 2  # words in a phrase
        self.columns = np.zeros(0, np.int32)  # a key's column, plus 1
        self.keys = np.zeros(0, np.int64)  # a column's key
        self.size = 0
        self.spellings: Counter[tuple[str, str]] = Counter()  # uses of (stem, word)
        self._terms: Sequence[str] = ()
        self._waiting, self._checked = np.zeros(0, np.int64), 0

    @classmethod
    def of_terms(cls, terms: Sequence[str]) -> "Vocabulary":
        """Make the vocabulary whose columns are these terms.

        A term matches word by word, character by character in a script without spaces,
        and whole, since a user's own token or a concept can spell any term.
        """
        self = cls()
        self._terms, self.size, self.longest = terms, len(terms), 1
        data = encode(packed := pack(terms)).copy()
        starts = c.split(data)[:, 0]
        rows = np.arange(len(terms))
        for k, byte in enumerate(NEGATION_PREFIX.encode()):
            rows = rows[data[starts[rows] + k] == byte]
        data[starts[rows, None] + np.arange(len(NEGATION_PREFIX))] = ord(" ")
        data.flags.writeable = False
        negated = np.zeros(len(terms), bool)
        negated[rows] = True
        spaced = self._place_parts(data, negated, divided=False) > 1
        whole = negated.copy()
        if not packed.isascii():
            whole |= self._place_parts(data, negated, divided=True) != 1
        self._place_whole(np.flatnonzero(whole & ~spaced))
        # Phrases are most of a lexicon, and few texts hold a word with a space in it.
        self._waiting, self._checked = np.flatnonzero(spaced), self.words.size
        return self

    def _place_parts(self, data: Array, negated: Array, divided: bool) -> Array:
        """Let each term match part by part, and return their numbers of parts."""
        spans, bounds = scan(data, self.size, term_classes(divided), NO_FACES)
        lengths = np.diff(bounds)
        words, rows = self.words.number_spans(data, spans), np.flatnonzero(lengths)
        nodes = self.phrases.add(words, np.append(bounds[rows], len(words)))
        self._place(nodes, negated[rows], rows)
        self.longest = int(lengths.max(initial=self.longest))
        return lengths

    def _place_whole(self, rows: Array) -> None:
        names = [self._terms[row] for row in rows.tolist()]
        negated = np.array([name.startswith(NEGATION_PREFIX) for name in names], bool)
        bare = [name.removeprefix(NEGATION_PREFIX) for name in names]
        self._place(2 * self.words.number(pack(names)), 0, rows)
        self._place(2 * self.words.number(pack(bare)), negated, rows)

    def _place(self, nodes: Array, negated: Array | int, columns: Array) -> None:
        self.reserve(0)
        self.columns[2 * nodes + negated] = columns + 1

    def reserve(self, more: int, *, phrases: int = 0) -> None:
        """Make room for ``more`` columns and as many ``phrases``."""
        if len(self._waiting) and self.words.size > self._checked:
            new, self._checked = self.words.packed(self._checked), self.words.size
            if " " in new:
                rows, self._waiting = self._waiting, self._waiting[:0]
                self._place_whole(rows)
        self.phrases.reserve(phrases)
        nodes = max(self.words.size, self.phrases.size + phrases)
        self.columns = grown(self.columns, 4 * nodes)
        self.keys = grown(self.keys, self.size + more)

    def absorb(self, other: "Vocabulary", add: int = c.ADD_WORDS | c.ADD_PAIRS) -> Array:
        """Return our column for each of ``other``'s, or -1 where we may not add one."""
        words = self.words.number(other.words.packed()).astype(np.int64)
        left, right = other.phrases.pairs()
        nodes = np.zeros(2 * max(len(words), len(left)), np.int64)
        nodes[0 : 2 * len(words) : 2] = 2 * words
        nodes[1 : 2 * len(left) : 2] = self.phrases.extend(
            2 * words[left], words[right], add=bool(add & c.ADD_PAIRS)
        )
        theirs = other.keys[: other.size]
        keys = 2 * nodes[theirs >> 1] + (theirs & 1)
        self.reserve(len(keys))
        allowed = np.where(keys & 2, add & c.ADD_PAIRS, add & c.ADD_WORDS) > 0
        new = keys[allowed & (self.columns[np.maximum(keys, 0)] == 0)]
        self.keys[self.size : self.size + len(new)] = new
        self.columns[new] = np.arange(1, len(new) + 1) + self.size
        self.size += len(new)
        return np.where(keys >= 0, self.columns[np.maximum(keys, 0)] - 1, -1)

    def select(
        self, settings: TextSettings, documents: Array, occurrences: Array
    ) -> Selection:
        """Keep the terms that ``min_df`` and ``n_bigrams`` allow, given their counts."""
        kept = documents >= settings.min_df
        if settings.n_bigrams:
            bigrams = np.flatnonzero(kept & (self.keys[: self.size] & 2 > 0))
            bigrams = bigrams[~self._pairs(bigrams)[2]]
            if settings.n_bigrams == "repeated":
                kept[bigrams] = documents[bigrams] > 1
            elif len(bigrams) > (n := int(settings.n_bigrams)):
                counts = occurrences[bigrams].astype(np.float32)  # blind to summing order
                least = np.partition(counts, -n)[-n]
                kept[bigrams] = counts > least
                tied = bigrams[counts == least]  # settled by name, not by first sight
                kept[tied] = self._name(tied).positions < n - np.sum(counts > least)
        if not kept.any():
            raise ValueError(
                f"No term occurs in min_df={settings.min_df} documents or more."
                if documents.any()
                else "The documents hold no terms: each is empty, or has only "
                "punctuation, links or stop words."
            )
        positions = np.full(self.size, -1, np.int32)
        terms, positions[kept] = self._name(np.flatnonzero(kept))
        return Selection(terms, positions)

    def word_hashes(self) -> Array:
        """Return a hash for each column of a word, and 0 for phrases and punctuation."""
        data = encode(self.words.packed())
        spans = c.split(data)
        kinds = c.classify(data, spans, text_classes(None))
        short = np.isin(unpack(self.words.packed()), [".", "..."]) | (
            spans[:, 1] - spans[:, 0] < 2
        )
        hashes = self.words.hashes() * ~((kinds == c.SYMBOL) & short)
        keys = self.keys[: self.size]
        words = np.flatnonzero(keys & 2 == 0)
        found = np.zeros(self.size, np.uint64)
        found[words] = hashes[keys[words] >> 2] * (1 + 2 * (keys[words] & 1)).astype("u8")
        return found

    def real_words(self) -> dict[str, str]:
        """Return the most frequent word of each stem."""
        ranked = sorted(self.spellings.items(), key=lambda item: (-item[1], item[0]))
        return dict(pair for pair, _ in reversed(ranked))

    def _pairs(self, columns: Array) -> tuple[Array, Array, Array]:
        """Return two-word terms' words, and whether no space goes between them."""
        left, right = (side[self.keys[columns] >> 2] for side in self.phrases.pairs())
        data = encode(self.words.packed() if len(columns) else "")
        glued = c.classify(data, c.split(data), text_classes(None)) == c.UNSPACED
        return left, right, glued[left] & glued[right]

    def _name(self, columns: Array) -> Selection:
        """Name columns, and sort them by name."""
        kinds = self.keys[columns] & 3
        groups = [np.flatnonzero(kinds == kind) for kind in range(4)]
        packs = [self.words.take(self.keys[columns[group]] >> 2) for group in groups[:2]]
        for group in groups[2:]:
            left, right, glued = self._pairs(columns[group])
            sides = unpack(self.words.take(left)), unpack(self.words.take(right))
            pairs = zip(*sides, glued.tolist(), strict=True)
            packs.append(pack([a + b if tight else f"{a} {b}" for a, b, tight in pairs]))
        for kind in (1, 3):
            packs[kind] = ("\0" + packs[kind]).replace("\0", "\0" + NEGATION_PREFIX)[1:]
            packs[kind] = packs[kind].removesuffix(NEGATION_PREFIX)
        # A user's token can spell a phrase, and the two then share a position.
        names = StringTable()
        numbers = names.number("".join(packs))
        order = names.sorted_numbers()
        ranks = np.empty(names.size, np.int32)
        ranks[order] = np.arange(names.size)
        positions = np.empty(len(columns), np.int32)
        positions[np.concatenate(groups)] = ranks[numbers]
        return Selection(unpack(names.take(order)), positions)
