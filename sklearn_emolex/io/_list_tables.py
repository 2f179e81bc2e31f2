"""Word lists in tables: which column holds what. No column is guessed away."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io import _layouts as known
from sklearn_emolex.io._cells import (
    TOTALS,
    CellError,
    from_text,
    is_number,
    listing,
    mostly_values,
    name_key,
    read_numbers,
    split_labels,
    to_numbers,
    to_string,
)
from sklearn_emolex.io._delimited import QuoteError
from sklearn_emolex.io._headers import HEAD_ROWS, stands_out, word_list_start
from sklearn_emolex.io._layouts import Layout
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._table import Reading, Table
from sklearn_emolex.io._word_lists import WordList, from_pairs, which_are_emotions

_PART_OF_SPEECH = re.compile(r"#[a-z]$")
_TRANSLATION = re.compile(r"([a-z]+).* (?:word|\(([a-z]+)[\w-]*\))|([a-z]+)-[a-z]{2}")
_COUNT_RATIO = 10  # whole numbers this much larger than all other weights are counts
_NAME_COLUMNS = "Name the columns with term_column= and emotion_columns=."


@dataclass(frozen=True)
class Columns:
    """The columns that the user named, each by its name or by its number from 1."""

    term: str | int | None = None
    emotions: Sequence[str | int] = ()
    weight: str | int | None = None


def open_list(
    path: Path, format: str, layout: Layout, named: Columns, reading: Reading
) -> tuple[Table, Chunk]:
    """Return the "csv" or "excel" table of a word list, and its rows."""
    given = [name_key(name) for name in (named.term, *named.emotions, named.weight)]
    headings = {*known.TERM_NAMES, *known.EMOTION_NAMES}
    headings.update(name for name in given if name and not name.isdecimal())
    find_start = partial(
        word_list_start,
        headings=headings,
        header=reading.header,
        named_columns=layout.scale,
    )
    try:
        table = Table(path, find_start, reading, format)
        return table, table.whole()
    except QuoteError:
        if not layout.published:
            raise
    return open_list(path, format, layout, named, replace(reading, literal_quotes=True))


class ListTable:
    """Works out what the columns of a table are, and reads them as a word list."""

    def __init__(
        self,
        table: Table,
        rows: Chunk,
        layout: Layout,
        named: Columns,
        language: str | None,
    ) -> None:
        self.table, self.layout, self.named, self.language = table, layout, named, language
        self.names = [from_text(name.strip()) for name in table.names]
        self.numbers, self.cells = rows
        self.is_named = table.has_header
        if table.has_header:  # files that were pasted together repeat it
            lines = zip(*self.cells, strict=True)
            self._keep([list(cells) != table.names for cells in lines])
        if not self.numbers:
            raise ValueError("it holds no entries.")
        self.filled = [
            i for i, cells in enumerate(self.cells) if any(map(to_string, cells))
        ]
        self._take_declared_names()
        self.keys = list(map(name_key, self.names))
        self.numeric = {i for i in self.filled if mostly_values(self.cells[i])}
        if not table.has_header and len(self.filled) == 3:
            # In NRC's style, with terms or emotions such as "1", "null" or "yes".
            first, second, third = self.filled
            if third in self.numeric and not any(map(is_number, set(self.cells[second]))):
                self.numeric -= {second} if self._counts_up(first) else {first, second}

    def read(self) -> WordList:
        """Return the word list."""
        term, emotion = self._term_and_emotion()
        entries = self._entries(term)
        others = [i for i in range(len(self.names)) if i not in (term, emotion)]
        others = [i for i in others if not self._is_aside(i, term)]
        if emotion is None:
            words = self._wide(entries, others)
        else:
            words = self._long(entries, emotion, others)
        heading = self.keys[term]
        scale = self.layout.scale or _is_scale(words)
        return words._replace(
            heading=heading, scale=scale, language=self._language_of(heading)
        )

    def _keep(self, wanted: Sequence[bool]) -> None:
        if not all(wanted):
            places = np.flatnonzero(wanted).tolist()
            self.numbers = [self.numbers[i] for i in places]
            self.cells = [[cells[i] for i in places] for cells in self.cells]

    def _counts_up(self, place: int) -> bool:
        """Tell whether a column numbers the rows. A few weights may do so by chance."""
        steps = np.diff(to_numbers(self.cells[place][:HEAD_ROWS]))
        return len(steps) > (1 if place == self.filled[0] else 9) and all(steps == 1)

    def _take_declared_names(self) -> None:
        """Name the columns as the layout does, unless a header has names of its own."""
        declared = self.layout.columns
        has_own = self.is_named and not (
            self.layout.scale and len(declared) == len(self.filled)
        )
        if not declared or has_own or self.named != Columns():
            return
        if self.is_named and set(declared[1:]) <= set(map(name_key, self.names)):
            self.names = [name.lower() for name in self.names]
            return
        needed = [name for name in declared if name and name != known.WEIGHT]
        if not len(needed) <= len(self.filled) <= len(declared):
            raise ValueError(
                f"this format has {len(declared)} columns and the file has "
                f"{len(self.filled)}, with no header. Is format= right?"
            )
        self.names = ["(unread)"] * len(self.names)
        for place, name in zip(self.filled, declared, strict=False):
            self.names[place] = name or "(unread)"
        self.is_named = True

    def _find(self, names: Sequence[str], among: Collection[int]) -> int | None:
        places = (i for name in names for i in sorted(among) if self.keys[i] == name)
        return next(places, None)

    def _term_and_emotion(self) -> tuple[int, int | None]:
        """Return the column of terms and, in a long table, that of emotions."""
        emotion = self._named_emotion()
        free = [i for i in self.filled if i != emotion]
        term = self._translation()
        if self.named.term is not None:
            term = self.table.column(self.named.term)
        elif term is None:
            term = self._find(known.TERM_NAMES, set(range(len(self.keys))) - {emotion})
        worded = [i for i in free if i not in self.numeric and i != term]
        if emotion is None and not self._is_surely_wide():
            # Emotions that are numbers look like weights, unless those have a name too.
            weighted = self._find(known.WEIGHT_NAMES, free) is not None
            coded = [i for i in free if weighted and self._holds_codes(i)]
            emotion = self._find(known.EMOTION_NAMES, worded + coded)
            worded = [i for i in worded if i != emotion and not self._is_aside(i, 0)]
            if emotion is None and len(self.numeric) < 2:
                if term is None and len(worded) == 2:
                    return self._tell_apart(*worded)
                if term is not None and len(worded) == 1:
                    emotion = worded[0]
        if term is None and not worded:
            raise ValueError(f"no column holds words. {_NAME_COLUMNS}")
        term = worded[0] if term is None else term
        if emotion is None and self.layout.shape == "long":
            emotion = next((i for i in free if i != term), None)
        return term, emotion

    def _named_emotion(self) -> int | None:
        """Return the one column that the user named, if it holds the names of emotions."""
        if len(self.named.emotions) != 1 or self.layout.shape == "wide":
            return None
        place = self.table.column(self.named.emotions[0])
        is_long = self.layout.shape == "long" or self.named.weight is not None
        is_long |= place not in self.numeric or self.keys[place] in known.EMOTION_NAMES
        return place if is_long else None

    def _is_surely_wide(self) -> bool:
        # Under the name of an emotion, "high" and "low" are weights that we cannot read.
        usual = self.layout.shape is None and {*self.keys} & {*known.USUAL_EMOTIONS}
        return bool(usual or self.layout.shape == "wide" or self.named.emotions)

    def _holds_codes(self, place: int) -> bool:
        """Tell whether a column's numbers, if it has any, are whole."""
        return not np.any(to_numbers(self.cells[place]) % 1 > 0)

    def _tell_apart(self, first: int, second: int) -> tuple[int, int]:
        """Return the columns of terms and of emotions, where no header names them."""
        columns = [self._strings(first), self._strings(second)]
        which = which_are_emotions(*columns)
        if self.numeric:
            is_grid = len(set(columns[0])) * len(set(columns[1])) == len(self.numbers)
            which = 1 if which is None or is_grid else which  # as NRC's files and ours are
        elif which is None:
            raise ValueError(
                f"it is not clear which column holds emotions. {_NAME_COLUMNS}"
            )
        else:
            labels = columns[which]
            unusual = name_key(labels[0]) not in known.USUAL_EMOTIONS
            assumed = self.table.reading.header is None
            if assumed and unusual and stands_out(labels[0], Counter(labels)):
                raise ValueError(
                    f"only row {self.numbers[0]} has the emotion {labels[0]!r}. Say with "
                    "header= whether that row names the columns."
                )
        return (first, second) if which else (second, first)

    def _translation(self) -> int | None:
        """Return the column of terms in the wanted language, or the only translation."""
        if not self.layout.translated:
            return None
        languages = {i: self._language_of(self.keys[i]) for i in self.filled}
        others = [i for i, code in languages.items() if code not in (None, "en")]
        wanted = [i for i, code in languages.items() if code and code == self.language]
        if wanted or len(others) == 1:
            return (wanted or others)[0]
        if others and self.language not in (None, "en"):
            raise ValueError(f"it has no column for the language {self.language!r}.")
        return None

    def _language_of(self, heading: str) -> str | None:
        match = _TRANSLATION.fullmatch(heading) if self.layout.translated else None
        if match is None:
            return None
        code = match[2] if len(match[2] or "") == 2 else ""
        return known.LANGUAGE_CODES.get(match[1] or match[3], code)

    def _is_aside(self, place: int, term: int) -> bool:
        """Tell whether a column is, by its name, surely no emotion."""
        key = self.keys[place]
        if place not in self.filled and (not key or not self.table.has_header):
            return True
        if place not in self.numeric and key in known.NOTE_NAMES:
            return True
        if self.layout.translated and (self._language_of(key) is not None or key == "word"):
            return True
        is_detail = key.startswith("(") and key.endswith(")")  # as we write them
        is_index = place < term and key in known.INDEX_NAMES
        return is_detail or is_index or key in self.layout.unread

    def _strings(self, place: int) -> list[str]:
        return [from_text(" ".join(to_string(c).split())) for c in self.cells[place]]

    def _entries(self, term: int) -> list[str]:
        if self.layout.published:
            self._keep(
                [cell not in ("", known.NO_TRANSLATION) for cell in self._strings(term)]
            )
        entries = self._strings(term)
        if "" in entries:
            raise ValueError(f"row {self.numbers[entries.index('')]} has no term.")
        # DepecheMood writes happy#a. A lemma's parts of speech become one entry.
        if 2 * sum(map(bool, map(_PART_OF_SPEECH.search, entries))) > len(entries):
            return [_PART_OF_SPEECH.sub("", e).replace("_", " ") or e for e in entries]
        return entries

    def _numbers(self, places: list[int]) -> Array:
        names = [self.names[i] if self.is_named else f"column {i + 1}" for i in places]
        try:
            return read_numbers([self.cells[i] for i in places], names, self.numbers)
        except CellError as error:
            raise ValueError(
                f"{error} To read only some columns, name them with emotion_columns=."
            ) from error

    def _wide(self, entries: list[str], places: list[int]) -> WordList:
        if chosen := self.named.emotions or self.layout.emotions:
            places = list(dict.fromkeys(map(self.table.column, chosen)))
        elif not self.is_named:
            raise ValueError(
                f"row {self.numbers[0]} must be a header that names the emotions. For a "
                "published list with none, such as AFINN, pass its format=."
            )
        emotions = [self.names[i] for i in places]
        if self.layout.renamed and not self.named.emotions:
            emotions = list(self.layout.renamed)
        if not places or "" in emotions:
            raise ValueError(
                f"each column of weights needs a name; found {listing(self.names)}."
            )
        weights = self._numbers(places)
        if _ends_with_total(entries, weights):
            entries, weights = entries[:-1], weights[:-1]
        if not chosen and not self.layout.scale:
            numbering = [i for i, place in enumerate(places) if self._counts_up(place)]
            _refuse_counts(emotions, weights, numbering)
        return WordList(entries, emotions, weights)

    def _long(self, entries: list[str], emotion: int, others: list[int]) -> WordList:
        weight = self._weight_column(others)
        labels = self._strings(emotion)
        if weight is None:  # then a cell may list several emotions, or none
            lists = [split_labels(cell) for cell in labels]
            repeated = [e for e, each in zip(entries, lists, strict=True) for _ in each]
            return from_pairs(repeated, [label for each in lists for label in each])
        values = self._numbers([weight])
        if not labels[-1] and _ends_with_total(entries, values):
            entries, labels, values = entries[:-1], labels[:-1], values[:-1]
        for what, cells in (("emotion", labels), ("weight", self._strings(weight))):
            # Among ticks, a gap is 0. Among numbers, it could as well stand for 1.
            if "" in cells and (what == "emotion" or any(map(is_number, set(cells)))):
                raise ValueError(f"row {self.numbers[cells.index('')]} has no {what}.")
        return from_pairs(entries, labels, values[:, 0])

    def _seems_to_count(self, place: int) -> bool:
        return self.keys[place] in known.COUNT_NAMES or self._counts_up(place)

    def _weight_column(self, others: list[int]) -> int | None:
        if self.named.weight is not None:
            return self.table.column(self.named.weight)
        others = [i for i in others if i in self.filled]
        if (found := self._find(known.WEIGHT_NAMES, others)) is not None:
            return found
        if self.named.emotions:  # the user has picked the columns of words
            others = [i for i in others if i in self.numeric]
        if len(others) > 1 or (others and self._seems_to_count(others[0])):
            raise ValueError(
                f"it is not clear whether {listing(self.names[i] for i in others)} holds "
                "the weights. Name their column with weight_column=, or delete the others."
            )
        return others[0] if others else None


def _is_scale(words: WordList) -> bool:
    """Tell whether "love" and "hate" would predict the same column, such as valence."""
    if len(words.emotions) == 1 and words.weights.min(initial=0) < 0:
        return name_key(words.emotions[0]) not in known.USUAL_EMOTIONS
    return all(name_key(name) in known.SCALE_NAMES for name in words.emotions)


def _ends_with_total(entries: list[str], weights: Array) -> bool:
    """Tell a row of sums from the term "total", which we write in lower case."""
    if len(entries) < 3 or entries[-1].lower() not in TOTALS or not weights[-1].any():
        return False
    by_chance = entries[-1].islower() and len(entries) < 20
    return not by_chance and np.allclose(weights[-1], weights[:-1].sum(axis=0), 1e-2)


def _refuse_counts(emotions: list[str], weights: Array, numbering: list[int]) -> None:
    """Refuse a column that seems to count, since as an emotion it would always win."""
    largest = np.abs(weights).max(axis=0, initial=0)
    whole = np.all(weights % 1 == 0, axis=0) & np.all(weights >= 0, axis=0)
    for i, name in enumerate(emotions):
        smaller = largest[largest < largest[i] / _COUNT_RATIO]
        outsized = whole[i] and 2 * np.count_nonzero(smaller) >= len(emotions) > 1
        key = name_key(name)
        named = key in known.COUNT_NAMES and (whole[i] or key not in known.INDEX_NAMES)
        if named or i in numbering or (outsized and weights[:, i].all()):
            raise ValueError(
                f"the column {name!r} seems to hold counts, and not an emotion's weights. "
                "Name the emotions with emotion_columns=, or pass the list's format=."
            )
