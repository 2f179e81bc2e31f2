"""From a table's cells to texts and targets."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.io._cells import (
    LABEL_SEPARATORS,
    TOTALS,
    label_key,
    listing,
    read_numbers,
    split_labels,
    to_cells,
    to_string,
    usual_spellings,
)
from sklearn_emolex.io._headers import corpus_start, stands_out
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._table import Reading, Table
from sklearn_emolex.methods._targets import MAX_EMOTIONS


class Corpus(Table):
    """A table with a column of texts, whose place is ``text``."""

    def __init__(self, path: Path, text: str, reading: Reading) -> None:
        find_start = partial(corpus_start, text=text, header=reading.header)
        super().__init__(path, find_start, reading)
        self.text = self.column(text)

    def remarks(self) -> str:
        """Return sentences on how the table was read, each after a space."""
        remarks = "" if self.has_header else " Row 1 was read as data; else pass --header."
        if self.bad_rows:
            remarks += f" Skipped {len(self.bad_rows):,} rows with too many cells."
        return remarks


def strings(chunk: Chunk, column: int) -> list[str]:
    """Return a column's cells as strings; a missing one is empty."""
    cells = to_cells(chunk.columns[column])
    if set(map(type, cells)) == {str}:
        return list(cells)
    return [_string(*pair) for pair in zip(cells, chunk.numbers, strict=True)]


def _string(cell: Any, number: int) -> str:
    if isinstance(cell, list | dict | bytes):
        raise ValueError(
            f"row {number}: expected a text or a label, but found {cell!r:.40}."
        )
    return to_string(cell)


class _Labelled(NamedTuple):
    """The labelled rows of a chunk."""

    places: list[int]
    texts: list[str]
    values: Any  # a cell per row if there is one label column, and else a matrix


class Examples:
    """A corpus's labelled rows. A first pass settles what the labels are.

    ``separators`` divide the labels in a cell; with none, each cell is one label.
    """

    def __init__(
        self, corpus: Corpus, labels: Sequence[str], separators: str = LABEL_SEPARATORS
    ) -> None:
        names = [
            part
            for name in labels
            for part in ([name] if name in corpus.names else name.split(","))
        ]
        self.corpus, self.separators = corpus, separators
        self.columns = list(dict.fromkeys(map(corpus.column, names)))
        self.emotions = [" ".join(str(corpus.names[i]).split()) for i in self.columns]
        self.target, self.size, self.skipped = "auto", 0, 0
        self.has_several = False  # whether some cell holds several labels
        self.counts: Counter[str] = Counter()
        cells: Counter[Any] = Counter()
        for chunk in corpus.chunks():
            rows = self._read(chunk)
            self.size += len(rows.texts)
            self.skipped += len(chunk.numbers) - len(rows.texts)
            if len(self.columns) == 1:
                cells.update(rows.values)
                self._check_number(cells)
            elif not np.isin(rows.values, (0, 1)).all():
                self.target = "ratings"
        if not self.size:
            raise ValueError("no row has a label.")
        if cells:
            self._settle_labels(cells)

    def __str__(self) -> str:
        counts = ", ".join(f"{label} {n:,}" for label, n in sorted(self.counts.items()))
        several = ", some with several labels" if self.has_several else ""
        return (
            f"Read {self.size:,} labelled rows{several} "
            f"({counts or ', '.join(self.emotions)}), and skipped {self.skipped:,} "
            f"unlabelled.{self.corpus.remarks()}"
        )

    def __iter__(self) -> Iterator[tuple[list[str], Any]]:
        """Yield the texts and targets of each chunk."""
        for chunk in self.corpus.chunks():
            if (rows := self._read(chunk)).texts:
                yield rows.texts, self._targets(rows.values)

    def whole(self) -> tuple[list[str], Any]:
        """Return all the texts and targets."""
        texts, targets = zip(*self, strict=True)
        joined = [text for part in texts for text in part]
        if isinstance(targets[0], list):
            return joined, [label for part in targets for label in part]
        return joined, require("pandas", "cli").concat(targets, ignore_index=True)

    def column(self, name: str) -> list[str]:
        """Return another column's cells in the labelled rows."""
        place = self.corpus.column(name)
        found = []
        for chunk in self.corpus.chunks():
            cells = strings(chunk, place)
            found += [cells[i].strip() for i in self._read(chunk).places]
        return found

    def numbers(self) -> list[int]:
        """Return the numbers of the labelled rows."""
        chunks = self.corpus.chunks()
        return [chunk.numbers[i] for chunk in chunks for i in self._read(chunk).places]

    def _split(self, cell: str | tuple[str, ...]) -> list[str]:
        return (
            list(cell) if isinstance(cell, tuple) else split_labels(cell, self.separators)
        )

    def _check_number(self, cells: Counter[Any]) -> None:
        if len(cells) <= MAX_EMOTIONS:
            return
        labels = {label for cell in cells for label in self._split(cell)}
        if len(set(map(label_key, labels))) > MAX_EMOTIONS:
            raise ValueError(
                f"the column {self.emotions[0]!r} has more than {MAX_EMOTIONS:,} different "
                "labels, which is the limit. Is it the right column for --label?"
            )

    def _settle_labels(self, cells: Counter[Any]) -> None:
        if all(re.fullmatch(r"\s*\d+,0+\s*", str(cell)) for cell in cells):
            self.separators = ""  # whole numbers, with a decimal comma
        spellings: Counter[str] = Counter()
        for cell, count in cells.items():
            spellings.update(dict.fromkeys(self._split(cell), count))
        usual = usual_spellings(spellings)
        self._labels = {
            cell: sorted({usual[label] for label in self._split(cell)}) for cell in cells
        }
        for cell, count in cells.items():
            self.counts.update(dict.fromkeys(self._labels[cell], count))
        if any(len(labels) != 1 for labels in self._labels.values()):
            self.has_several, self.emotions = True, sorted(self.counts)
        self._check_first_row(self._labels[next(iter(cells))])
        rare = [label for label, count in self.counts.items() if count < 3]
        if rare and self.size >= 50:
            warnings.warn(
                f"{len(rare):,} of the labels are on only one or two rows: "
                f"{listing(rare)}. Each becomes an emotion, so mend any typos. For "
                "ratings, give --label a column for each emotion.",
                stacklevel=2,
            )

    def _check_first_row(self, labels: list[str]) -> None:
        assumed = not self.corpus.has_header and self.corpus.reading.header is None
        if assumed and len(labels) == 1 and stands_out(labels[0], self.counts):
            raise ValueError(
                f"only the first row has the label {labels[0]!r}. Pass --header if that "
                "row names the columns, and --no-header if it is data."
            )

    def _targets(self, values: Any) -> Any:
        if len(self.columns) == 1 and not self.has_several:
            return [self._labels[cell][0] for cell in values]
        if self.has_several:
            rows = {
                cell: [int(emotion in self._labels[cell]) for emotion in self.emotions]
                for cell in set(values)
            }
            values = np.array([rows[cell] for cell in values])
        return require("pandas", "cli").DataFrame(values, columns=self.emotions)

    def _read(self, chunk: Chunk) -> _Labelled:
        texts = strings(chunk, self.corpus.text)
        if len(self.columns) == 1:
            columns = [_label_cells(chunk, self.columns[0])]
            places = [i for i, cell in enumerate(columns[0]) if cell and str(cell).strip()]
        else:
            columns = [_rating_cells(chunk, column) for column in self.columns]
            rows = enumerate(zip(*columns, strict=True))
            places = [i for i, cells in rows if "".join(cells).strip()]
            places = [i for i in places if texts[i].strip().lower() not in TOTALS]
        if self.corpus.has_header:  # files that were pasted together repeat it
            header = self.corpus.names[self.corpus.text], self.corpus.names[self.columns[0]]
            places = [i for i in places if (texts[i], columns[0][i]) != header]
        columns = [[column[i] for i in places] for column in columns]
        values: Any = columns[0]
        if len(columns) > 1:
            values = self._ratings(columns, [chunk.numbers[i] for i in places])
        return _Labelled(places, [texts[i] for i in places], values)

    def _ratings(self, columns: list[list[Any]], numbers: list[int]) -> Array:
        ratings = read_numbers(columns, self.emotions, numbers)
        for row, column in np.argwhere(ratings < 0)[:1]:
            raise ValueError(
                f"row {numbers[row]}: {self.emotions[column]} is {columns[column][row]!r}, "
                "but a rating must be 0 or more."
            )
        return ratings


def _label_cells(chunk: Chunk, column: int) -> list[Any]:
    """Return strings, or tuples where JSON or Parquet holds lists of labels."""
    cells = to_cells(chunk.columns[column])
    if list not in set(map(type, cells)):
        return strings(chunk, column)
    return [
        tuple(filter(None, (_string(label, number) for label in cell)))
        if isinstance(cell, list)
        else _string(cell, number)
        for cell, number in zip(cells, chunk.numbers, strict=True)
    ]


def _rating_cells(chunk: Chunk, column: int) -> list[Any]:
    """Return strings. Under SPSS's "not at all" lies the number that we need."""
    codes = [getattr(cell, "code", cell) for cell in to_cells(chunk.columns[column])]
    return strings(Chunk(chunk.numbers, [codes]), 0)
