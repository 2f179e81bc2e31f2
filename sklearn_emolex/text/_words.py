"""The work done once per distinct word: folding, stemming, and finding its role."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from sklearn_emolex._kernels import layout, roles
from sklearn_emolex._kernels.words import (
    DIGITS,
    KIND,
    MAX_WORD_BYTES,
    ODD,
    PRIVATE_NUMBER,
    UNUSUAL,
    store_codes,
)
from sklearn_emolex._types import Array
from sklearn_emolex.text._folding import fold, simple_folds, unstretched
from sklearn_emolex.text._roles import role_table
from sklearn_emolex.text._scanning import Words, describe
from sklearn_emolex.text._settings import TextSettings, build_stemmer
from sklearn_emolex.text._tables import (
    StringTable,
    encode,
    grown,
    pack,
    split,
    strings,
    unpack,
)
from sklearn_emolex.text._terms import NEGATION_PREFIX

_SPACE = re.compile(r"\s")
_PRIVATE_NUMBER_IN_WORD = 7  # digits in a row; fewer would lose the names of products


class Coded(NamedTuple):
    """What some tokens stand for."""

    codes: Array
    spellings: Array  # the number of each token's
    negators: Array  # the tokens that negate, or that may open an idiom


class WordCoder:
    """Gives each distinct spelling a code: the number of its word, and its roles."""

    def __init__(self, settings: TextSettings, words: StringTable) -> None:
        self.spellings = StringTable()
        self.glued = False  # whether any spelling is of a script without spaces
        self.skips = False  # whether any is one that phrases skip
        self._codes, self._idiom_words = np.zeros(64, np.int64), np.zeros(64, np.int32)
        self._words, self._settings = words, settings
        self._table = role_table(
            settings.language, settings.stop_words, settings.negation, settings.punctuation
        )
        self._stem = build_stemmer(settings.stemmer, settings.language)
        self._stems: dict[str, str] = {}
        self._unknown = -1  # the number of all new words, once they are ignored

    def code(self, data: Array, spans: Array, bounds: Array) -> Coded:
        """Return what the tokens at some spans of bytes stand for."""
        known = self.spellings.size
        spellings = self.spellings.number_spans(data, spans)
        if self.spellings.size > known:
            self._code_new_spellings(known)
        codes, places = np.empty(len(spans), np.int64), np.empty(len(spans), np.int32)
        n_places = roles.look_up_codes(spellings, bounds, self._codes, codes, places)
        return Coded(codes, spellings, places[:n_places])

    def ignore_new_words(self) -> None:
        """Give all further words one number, for a vocabulary that has no use for them."""
        self._unknown = self._words.number(pack([""])).item()

    def terms_of(self, words: list[str]) -> list[str]:
        """Return each word as a term spells it."""
        data = encode(pack(words))
        codes = self.code(data, split(data), np.zeros(1, np.int64)).codes
        return unpack(self._words.take(layout.word_of(codes)))

    def mark_negation(self, coded: Coded) -> None:
        """Mark the codes of the tokens that a negator reaches."""
        table = self._table
        if len(coded.negators):
            roles.mark_negation(*coded, self._idiom_words, table.steps, table.outcomes)

    def count_words(self, uses: Array) -> Counter[tuple[str, str]]:
        """Turn the uses of each spelling into those of each stem and word."""
        counts: Counter[tuple[str, str]] = Counter()
        for word, n in zip(strings(*self._respelled(0)[:2]), uses.tolist(), strict=False):
            if n and word in self._stems:
                counts[self._stems[word], word] += n
        return counts

    def _code_new_spellings(self, start: int) -> None:
        data, spans, kinds = self._respelled(start)
        listed = self._table.listed.number_spans(data, spans, add=False)
        found = self._table.roles[listed, kinds]
        if self._stem is not None:
            whole = found & (layout.NEGATOR | layout.ENDS_CLAUSE) > 0
            data = encode(
                self._stemmed(strings(data, spans), whole | (kinds != layout.LETTER))
            )
            spans = split(data)
        raw = data.tobytes()
        spaced = ord(" ") in raw
        # A phrase that held such a token would be misread.
        if spaced or NEGATION_PREFIX.encode() in raw:
            found |= [
                layout.BREAKS * (" " in word or word.startswith(NEGATION_PREFIX))
                for word in strings(data, spans)
            ]
        numbers = self._words.number_spans(data, spans, add=spaced or self._unknown < 0)
        if self._settings.plain_words:  # these skip one-letter words, and glue nothing
            short = [len(word) < 2 for word in strings(data, spans)]
            found = found & layout.DROPPED | short
        self._codes = grown(self._codes, self.spellings.size)
        self._idiom_words = grown(self._idiom_words, self.spellings.size)
        glued, skips = store_codes(
            numbers, self._unknown, found, listed, self._table.idiom_words,
            start, self._codes, self._idiom_words,
        )  # fmt: skip
        self.glued, self.skips = self.glued or glued, self.skips or skips

    def _respelled(self, start: int) -> tuple[Array, Array, Array]:
        """Return the words of the spellings from ``start`` on: bytes, spans and classes.

        What is no word becomes the empty one.
        """
        folds = simple_folds(self._settings.language)
        words = describe(self.spellings.encoded(start), self.spellings.size - start, folds)
        if words.n_unusual:
            rows = words.facts[UNUSUAL].nonzero()[0]
            words = _replace(words, rows, self._folded(start + rows))
        if words.n_odd and not self._settings.plain_words:
            rows = words.facts[ODD].nonzero()[0]
            odd = strings(words.data, words.spans[rows])
            better = map(self._plainer, odd, words.facts[DIGITS, rows].tolist())
            words = _replace(words, rows, pack(list(better)))
        return words.data, words.spans, words.facts[KIND]

    def _folded(self, spellings: Array) -> str:
        words, plain = self.spellings.take(spellings), self._settings.plain_words
        if 4 * len(words) > MAX_WORD_BYTES and not plain:  # or none can be too long
            too_long = self.spellings.lengths(spellings) > MAX_WORD_BYTES
            if too_long.any():
                pairs = zip(unpack(words), too_long.tolist(), strict=True)
                words = pack(["" if drop else word for word, drop in pairs])
        words = words.lower() if plain else fold(words, self._settings.language)
        if _SPACE.search(words):  # as a subword tokenizer leaves, or a split line's end
            words = pack([" ".join(word.split()) or word[:1] for word in unpack(words)])
        return words

    def _plainer(self, word: str, digits: int) -> str:
        """Respell a word that is stretched, or that holds so many ``digits`` in a row."""
        if digits >= _PRIVATE_NUMBER_IN_WORD or PRIVATE_NUMBER <= digits == len(word):
            return ""
        return unstretched(word, self._settings.language)

    def _stemmed(self, words: list[str], whole: Array) -> str:
        assert self._stem is not None
        stems = self._stems
        new = {words[i]: None for i in np.flatnonzero(~whole).tolist()}
        new_words = [word for word in new if word not in stems]
        results = list(map(self._stem, new_words))
        for word, stem in zip(new_words, results, strict=True):
            if not isinstance(stem, str) or "\0" in stem:
                raise ValueError(f"The stemmer must return a word; {word!r} gave {stem!r}.")
        # A lemmatizer restores capitals, and Snowball can strip a word to nothing.
        results = unpack(fold(pack(results), self._settings.language))
        stems.update((w, s.strip() or w) for w, s in zip(new_words, results, strict=True))
        return pack(list(map(stems.get, words, words)))


def _replace(words: Words, rows: Array, packed: str) -> Words:
    """Put packed words in the place of some. This changes the arrays of ``words``."""
    new = describe(encode(packed), len(rows))
    words.spans[rows], words.facts[:, rows] = new.spans + len(words.data), new.facts
    data = np.concatenate([words.data, new.data])
    return Words(data, words.spans, words.facts, 0, words.n_odd + new.n_odd)
