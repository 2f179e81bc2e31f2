"""The work done once per distinct word: folding, stemming, and finding its role."""

from collections import Counter

import numpy as np

from sklearn_emolex._kernels import layout, roles, scan
from sklearn_emolex._types import Array
from sklearn_emolex.text._folding import fold, folded_characters, unstretched
from sklearn_emolex.text._roles import NO_TERM, role_table
from sklearn_emolex.text._scanning import describe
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

MAX_WORD_BYTES = 255  # no word is longer, and folding a longer run can take very long
# Digits in a row from which a token may identify someone. Fewer would lose years.
_PRIVATE_NUMBER, _PRIVATE_NUMBER_IN_WORD = 5, 7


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
        self._unknown: int | None = None

    def code(self, data: Array, spans: Array, bounds: Array) -> tuple[Array, Array]:
        """Return the number of each token's spelling, and its code."""
        known = self.spellings.size
        spellings = self.spellings.number_spans(data, spans)
        if self.spellings.size > known:
            self._code_new_spellings(known)
        codes = np.empty(len(spellings), np.int64)
        roles.look_up_codes(spellings, bounds, self._codes, codes)
        return spellings, codes

    def ignore_new_words(self) -> None:
        """Give all further words one number, for a vocabulary that has no use for them."""
        self._unknown = self._words.number(pack([""])).item()

    def terms_of(self, words: list[str]) -> list[str]:
        """Return each word as a term spells it."""
        data = encode(pack(words))
        _, codes = self.code(data, split(data), np.zeros(1, np.int64))
        return unpack(self._words.take(layout.word_of(codes)))

    def mark_negation(self, spellings: Array, codes: Array) -> None:
        """Mark the codes of the tokens that a negator reaches."""
        table = self._table
        roles.mark_negation(
            codes, spellings, self._idiom_words, table.steps, table.outcomes
        )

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
        spaced = b" " in (raw := data.tobytes())
        if spaced or b"_" in raw:  # a phrase that held such a token would be misread
            found |= [
                layout.BREAKS * (" " in word or word.startswith(NEGATION_PREFIX))
                for word in strings(data, spans)
            ]
        numbers = self._words.number_spans(data, spans, add=spaced or self._unknown is None)
        if self._unknown is not None:
            numbers[numbers < 0] = self._unknown
        if self._settings.plain_words:  # these skip one-letter words, and glue nothing
            found = found & layout.DROPPED | [
                len(word) < 2 for word in strings(data, spans)
            ]
        self.glued = self.glued or bool(np.count_nonzero(found & layout.GLUED))
        self.skips = self.skips or bool(np.count_nonzero(found & NO_TERM == layout.DROPPED))
        stop = self.spellings.size
        self._codes = grown(self._codes, stop)
        self._codes[start:stop] = layout.token_code(numbers, found)
        self._idiom_words = grown(self._idiom_words, stop)
        self._idiom_words[start:stop] = self._table.idiom_words[listed]

    def _respelled(self, start: int) -> tuple[Array, Array, Array]:
        """Return the words of the spellings from ``start`` on: bytes, spans and classes.

        What is no word becomes the empty one.
        """
        data, spans = self.spellings.encoded(start)
        about = describe(data, spans, folded_characters(self._settings.language))
        too_long = spans[:, 1] - spans[:, 0] > MAX_WORD_BYTES
        rows = (too_long | about[:, scan.N_UNUSUAL]).nonzero()[0]
        if len(rows):
            folded = self._folded(self.spellings.take(start + rows), too_long[rows])
            data = _replace(data, spans, about, rows, folded)
        digits = about[:, scan.LONGEST_NUMBER]
        stretched = about[:, scan.LONGEST_REPEAT] > 2
        rows = (stretched | (digits >= _PRIVATE_NUMBER)).nonzero()[0]
        if len(rows) and not self._settings.plain_words:
            better = map(self._plainer, strings(data, spans[rows]), digits[rows].tolist())
            data = _replace(data, spans, about, rows, pack(list(better)))
        return data, spans, about[:, scan.KIND]

    def _folded(self, words: str, too_long: Array) -> str:
        plain = self._settings.plain_words
        if np.count_nonzero(too_long) and not plain:
            pairs = zip(unpack(words), too_long.tolist(), strict=True)
            words = pack(["" if drop else word for word, drop in pairs])
        words = words.lower() if plain else fold(words, self._settings.language)
        if " " in words:  # a subword tokenizer leaves one before each word
            words = pack([" ".join(word.split()) or word[:1] for word in unpack(words)])
        return words

    def _plainer(self, word: str, digits: int) -> str:
        """Respell a word that is stretched, or that holds so many ``digits`` in a row."""
        if digits >= _PRIVATE_NUMBER_IN_WORD or _PRIVATE_NUMBER <= digits == len(word):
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


def _replace(data: Array, spans: Array, about: Array, rows: Array, words: str) -> Array:
    """Return ``data`` with packed words added, and make some rows point to them."""
    more = encode(words)
    more_spans = split(more)
    spans[rows], about[rows] = more_spans + len(data), describe(more, more_spans)
    return np.concatenate([data, more])
