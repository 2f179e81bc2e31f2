"""The work done once per distinct word: folding, stemming, and finding its role."""

from collections import Counter
from functools import lru_cache

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.text._characters import EMOTICONS, fold, text_classes
from sklearn_emolex.text._settings import TextSettings, build_stemmer, word_list
from sklearn_emolex.text._tables import StringTable, encode, grown, pack, unpack

_NO_TERM = c.DROPPED | c.BREAKS


@lru_cache(maxsize=32)
def _role_table(
    language: str | None, stop_words: tuple[str, ...], negation: bool, punctuation: bool
) -> tuple[StringTable, Array]:
    """Return the listed words, and the roles by place in that list and by class."""
    listed = dict.fromkeys(stop_words, c.DROPPED)
    for name, role in (
        ("negators_before", c.NEGATES_NEXT),
        ("negators_after", c.NEGATES_PREVIOUS),
        ("conjunctions", c.ENDS_CLAUSE),
    ):
        for word in word_list(language, name) if negation else ():
            listed[word] = listed.get(word, 0) | role
    faces = [face.lower() for face in EMOTICONS if face != "..."]
    listed.update(dict.fromkeys(["\n", *faces], 0) | listed)
    words = StringTable()
    words.number(pack(list(listed)))

    by_class = np.zeros(c.END + 1, np.int64)
    by_class[[c.EMOJI, c.FLAG]] = c.ENDS_CLAUSE
    by_class[c.UNSPACED] = c.GLUED
    by_class[c.SYMBOL] = c.ENDS_CLAUSE | (c.BREAKS if punctuation else _NO_TERM)
    by_class[[c.SPACE, c.APOSTROPHE]] = c.DROPPED
    by_class[c.END] = _NO_TERM  # the empty token that stands for a link or a name
    roles = np.array([*listed.values(), 0])[:, None] | by_class  # the last: not listed
    faces_rows = words.number(pack(faces), add=False)
    roles[faces_rows] = np.array([[listed[face] | c.ENDS_CLAUSE] for face in faces])
    roles[words.number("\n\0", add=False)] = _NO_TERM | c.ENDS_CLAUSE
    return words, roles


class WordCoder:
    """Gives each distinct spelling a code: the number of its word, and its roles."""

    def __init__(self, settings: TextSettings, words: StringTable) -> None:
        self.spellings = StringTable()
        self.codes = np.zeros(64, np.int64)
        self._words = words
        self._language = settings.language
        self._listed, self._roles = _role_table(
            settings.language, settings.stop_words, settings.negation, settings.punctuation
        )
        self._stem = build_stemmer(settings.stemmer, settings.language)
        self._stems: dict[str, str] = {}

    def number(self, data: Array, spans: Array) -> Array:
        """Return each token's index into ``codes``."""
        known = self.spellings.size
        tokens = self.spellings.number_spans(data, spans)
        if self.spellings.size > known:
            self.codes = grown(self.codes, self.spellings.size)
            self.codes[known : self.spellings.size] = self._code(known)
        return tokens

    def count_words(self, uses: Array) -> Counter[tuple[str, str]]:
        """Turn the uses of each spelling into those of each stem and word."""
        counts: Counter[tuple[str, str]] = Counter()
        words = unpack(fold(self.spellings.packed(), self._language))
        for word, n in zip(words, uses.tolist(), strict=False):
            if n and word in self._stems:
                counts[self._stems[word], word] += n
        return counts

    def _code(self, start: int) -> Array:
        folded = fold(self.spellings.packed(start), self._language)
        data = encode(folded)
        spans = c.split(data)
        kinds = c.classify(data, spans, text_classes(None))
        roles = self._roles[self._listed.number_spans(data, spans, add=False), kinds]
        if self._stem is None:
            numbers = self._words.number_spans(data, spans)
        else:
            whole = (kinds != c.LETTER) | (roles & (c.NEGATOR | c.ENDS_CLAUSE) > 0)
            numbers = self._words.number(folded := self._stemmed(unpack(folded), whole))
        if " " in folded:  # in a longer term, its space would read as a word's end
            roles |= [c.BREAKS * (" " in word) for word in unpack(folded)]
        codes: Array = numbers.astype(np.int64) << c.ROLE_BITS | roles
        return codes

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
        results = unpack(fold(pack(results), self._language))
        stems.update((w, s.strip() or w) for w, s in zip(new_words, results, strict=True))
        return pack(list(map(stems.get, words, words)))
