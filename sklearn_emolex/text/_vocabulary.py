"""The map between terms and columns."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels import layout
from sklearn_emolex._kernels import terms as term_loops
from sklearn_emolex._kernels.words import KIND
from sklearn_emolex._types import Array
from sklearn_emolex.text._scanning import EMOTICONS, describe, separator_scanner
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import (
    PhraseTable,
    StringTable,
    encode,
    grown,
    pack,
    split,
    unpack,
)
from sklearn_emolex.text._terms import NEGATION_PREFIX, WILDCARD, is_wildcard
from sklearn_emolex.text._wildcards import Wildcards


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
        self.phrase_lengths = {2}  # the numbers of words that phrases have
        self.spaced_phrases = True  # whether any phrase has spaces
        self.has_wildcards = False
        self.continues = np.zeros(1, np.uint8)  # as ``find_phrases`` takes it
        self.columns = np.full(layout.NO_TERM_KEYS, -1, np.int32)  # by key, plus 1
        self.keys = np.zeros(0, np.int64)  # a column's key
        self.size = 0
        self.spellings: Counter[tuple[str, str]] = Counter()  # uses of (stem, word)

    def catch_up(self) -> None:
        """Make room for the keys of all the words and phrases that have numbers."""
        numbers = max(self.words.size, self.phrases.size)
        self.columns = grown(self.columns, layout.count_keys(numbers))

    def list_terms(
        self, codes: Array, bounds: Array, pairs: Array, *, add_words: bool, add_pairs: bool
    ) -> tuple[Array, Array, Array, Array]:
        """Return the ``columns``, ``bounds``, ``starts`` and ``lasts`` of a batch.

        ``pairs`` has the number of each token paired with the next, or is empty.
        """
        self.catch_up()
        if add_words:
            self.keys = grown(self.keys, self.size + len(codes) + add_pairs * len(pairs))
        # At most one phrase of each length starts at a token.
        n_phrases = len(pairs) * len(self.phrase_lengths - {2})
        phrases = self._find_phrases(codes, pairs, n_phrases)
        room = len(codes) + len(pairs) + n_phrases + 1
        entries, lasts = np.empty(room, np.int32), np.empty(room, np.int32)
        starts, bounds = np.empty(len(codes) + 1, np.int32), bounds.copy()
        scratch = np.empty(term_loops.SCRATCH_SHAPE, np.int32)
        self.size = term_loops.list_terms(
            codes, pairs, phrases, add_words, add_pairs, self.columns, self.keys, self.size,
            scratch, entries, lasts, starts, bounds,
        )  # fmt: skip
        n_entries = starts.item(-1)
        return entries[:n_entries], bounds, starts, lasts[:n_entries]

    def _find_phrases(self, codes: Array, pairs: Array, most: int) -> Array:
        """Return the terms of three words or more, as ``list_terms`` takes them."""
        if not most:
            return term_loops.NO_PHRASES
        phrases, table = np.empty((most + 1, 3), np.int32), self.phrases
        term_loops.find_phrases(
            codes, pairs, self.continues, table.slots, table.keys, self.columns, phrases
        )
        return phrases

    def absorb(
        self, other: "Vocabulary", *, add_words: bool = True, add_phrases: bool = True
    ) -> Array:
        """Return our column for each of ``other``'s, or -1 where we may not add one."""
        words = self.words.number(other.words.packed())
        left, right = other.phrases.pairs()
        nodes = np.zeros(layout.phrase_node(max(len(words), len(left))), np.int64)
        nodes[layout.word_node(np.arange(len(words)))] = layout.word_node(words)
        nodes[layout.phrase_node(np.arange(len(left)))] = self.phrases.extend(
            layout.word_node(words[left]), words[right], add=add_phrases
        )
        theirs = other.keys[: other.size]
        nodes = nodes[layout.node_of(theirs)]
        keys = layout.term_key(nodes, layout.is_negated(theirs))
        self.catch_up()
        allowed = np.where(layout.is_phrase(theirs), add_phrases, add_words)
        new = keys[allowed & (self.columns[keys] == 0)]
        self.keys = grown(self.keys, self.size + len(new))
        self.keys[self.size : self.size + len(new)] = new
        self.columns[new] = np.arange(1, len(new) + 1) + self.size
        self.size += len(new)
        return np.asarray(np.maximum(self.columns[keys] - 1, -1))

    def select(
        self, settings: TextSettings, documents: Array, occurrences: Array
    ) -> Selection:
        """Keep the terms that ``min_df`` and ``n_bigrams`` allow, given their counts."""
        kept = documents >= settings.min_df
        if settings.n_bigrams:
            bigrams = np.flatnonzero(kept & layout.is_phrase(self.keys[: self.size]))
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
        """Return a hash for each column of a word, and 0 for phrases, marks and "RT"."""
        is_word = self._kinds() != layout.SYMBOL
        faces = pack([face.lower() for face in EMOTICONS if face != "..."])
        numbers = self.words.number(faces, add=False)
        is_word[numbers[numbers >= 0]] = True
        retweet = self.words.number(pack(["rt"]), add=False)
        is_word[retweet[retweet >= 0]] = False
        hashes = self.words.hashes() * is_word
        keys = self.keys[: self.size]
        words = np.flatnonzero(~layout.is_phrase(keys))
        found = np.zeros(self.size, np.uint64)
        found[words] = hashes[layout.number_of(keys[words])]
        found[layout.is_negated(keys)] *= np.uint64(3)
        return found

    def real_words(self) -> dict[str, str]:
        """Return the most frequent word of each stem."""
        ranked = sorted(self.spellings.items(), key=lambda item: (-item[1], item[0]))
        return dict(pair for pair, _ in reversed(ranked))

    def words_of(self, columns: Array) -> tuple[Array, Array]:
        """Return the word's number for one-word columns, and whether each is negated."""
        keys = self.keys[columns]
        return layout.number_of(keys), layout.is_negated(keys)

    def _kinds(self) -> Array:
        kinds: Array = describe(self.words.encoded(), self.words.size).facts[KIND]
        return kinds

    def _pairs(self, columns: Array) -> tuple[Array, Array, Array]:
        """Return two-word terms' words, and whether no space goes between them."""
        numbers = layout.number_of(self.keys[columns])
        left, right = (side[numbers] for side in self.phrases.pairs())
        glued = self._kinds() == layout.UNSPACED
        return left, right, glued[left] & glued[right]

    def _phrases_of(self, columns: Array) -> str:
        left, right, glued = self._pairs(columns)
        data = self.words.gather(np.column_stack([left, right]).ravel())
        joints = split(data)[::2, 1]
        data[joints] = ord(" ")
        joined = np.delete(data[: -layout.PADDING], joints[glued])
        return joined.tobytes().decode("utf-8", "surrogatepass")

    def _name(self, columns: Array) -> Selection:
        """Name columns, and sort them by name."""
        keys = self.keys[columns]
        phrase, negated = layout.is_phrase(keys), layout.is_negated(keys)
        groups, packs = [], []
        for mask in (
            ~phrase & ~negated,
            ~phrase & negated,
            phrase & ~negated,
            phrase & negated,
        ):
            if not len(group := np.flatnonzero(mask)):
                continue
            members = columns[group]
            if phrase[group[0]]:
                names = self._phrases_of(members)
            else:
                names = self.words.take(self.words_of(members)[0])
            if negated[group[0]]:
                names = (
                    NEGATION_PREFIX
                    + names[:-1].replace("\0", "\0" + NEGATION_PREFIX)
                    + "\0"
                )
            groups.append(group)
            packs.append(names)
        # A user's token can spell a phrase, and the two then share a position.
        table = StringTable()
        numbers = table.number("".join(packs))
        order = table.sorted_numbers()
        ranks = np.empty(table.size, np.int32)
        ranks[order] = np.arange(table.size)
        positions = np.empty(len(columns), np.int32)
        positions[np.concatenate(groups)] = ranks[numbers]
        return Selection(unpack(table.take(order)), positions)


class TermIndex(Vocabulary):
    """The vocabulary whose columns are some given terms.

    A term matches word by word, character by character in a script without spaces, and
    whole, since a user's own token or a concept can spell any term.
    """

    def __init__(self, terms: Sequence[str], *, wildcards: bool = False) -> None:
        super().__init__()
        self._terms, self.size, self.phrase_lengths = terms, len(terms), set()
        packed = pack(terms)
        data = encode(packed).copy()
        spans, rows = split(data), np.arange(len(terms))
        starts = spans[:, 0]
        for k, byte in enumerate(NEGATION_PREFIX.encode()):
            rows = rows[data[starts[rows] + k] == byte]
        data[starts[rows, None] + np.arange(len(NEGATION_PREFIX))] = ord(" ")
        negated = np.zeros(len(terms), bool)
        negated[rows] = True
        spaced = self._place_parts(data, negated, unspaced=False) > 1
        self.spaced_phrases = bool(spaced.any())
        whole = negated.copy()
        if not packed.isascii():
            whole |= self._place_parts(data, negated, unspaced=True) != 1
        self._place_whole(np.flatnonzero(whole & ~spaced))
        # Phrases are most of a lexicon, and few texts hold a word with a space in it.
        self._unplaced_phrases, self._n_seen = np.flatnonzero(spaced), self.words.size
        self.continues = np.zeros(self.phrases.size + 1, np.uint8)
        self.continues[self.phrases.continued() + 1] = 1
        self._wildcards = None
        starred = np.flatnonzero(data[spans[:, 1] - 1] == ord(WILDCARD)).tolist()
        if wild := [row for row in starred if wildcards and is_wildcard(terms[row])]:
            self._wildcards, self.has_wildcards = Wildcards(terms, wild), True
            self._place_wildcards(0)

    def catch_up(self) -> None:
        """Find the terms that only the words that were numbered of late can match."""
        if self.words.size == self._n_seen:
            return
        start, self._n_seen = self._n_seen, self.words.size
        if ord(" ") in self.words.stored(start):
            self._place_whole(self._unplaced_phrases)
            self._unplaced_phrases = self._unplaced_phrases[:0]
        super().catch_up()
        self._place_wildcards(start)

    def _place_parts(self, data: Array, negated: Array, *, unspaced: bool) -> Array:
        """Let each term match part by part, and return their numbers of parts."""
        spans, bounds = separator_scanner(" ", unspaced=unspaced).scan(data, self.size)
        lengths = np.diff(bounds)
        words, rows = self.words.number_spans(data, spans), np.flatnonzero(lengths)
        nodes = self.phrases.add(words, np.append(bounds[rows], len(words)))
        self._place(nodes, negated[rows], rows)
        self.phrase_lengths |= set(np.bincount(lengths).nonzero()[0].tolist()) - {0, 1}
        return lengths

    def _place_whole(self, rows: Array) -> None:
        names = [self._terms[row] for row in rows.tolist()]
        negated = np.array([name.startswith(NEGATION_PREFIX) for name in names], bool)
        bare = [name.removeprefix(NEGATION_PREFIX) for name in names]
        self._place(layout.word_node(self.words.number(pack(names))), False, rows)
        self._place(layout.word_node(self.words.number(pack(bare))), negated, rows)

    def _place_wildcards(self, start: int) -> None:
        """Give the words from number ``start`` on their wildcards, if they are no terms."""
        if self._wildcards is None:
            return
        columns = self._wildcards.columns(self.words.encoded(start))
        nodes = layout.word_node(np.arange(start, start + len(columns)))
        for negated in (0, 1):
            keys = layout.term_key(nodes, negated)
            own = self.columns[keys]
            self.columns[keys] = np.where(own, own, columns[:, negated] + 1)

    def _place(self, nodes: Array, negated: Array | bool, columns: Array) -> None:
        super().catch_up()
        self.columns[layout.term_key(nodes, negated)] = columns + 1
