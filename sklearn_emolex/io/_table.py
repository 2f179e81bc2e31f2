"""The one reader of tables, for corpora and word lists alike."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from sklearn_emolex.io import _records
from sklearn_emolex.io._cells import (
    Rows,
    listing,
    name_key,
    to_cells,
    to_string,
    used_width,
)
from sklearn_emolex.io._delimited import Dialect, find_dialect, open_text, read_blocks
from sklearn_emolex.io._headers import HEAD_ROWS, FindStart, Start, further_header_rows
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._workbooks import check_formulas, open_sheets, read_sheet

FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "csv",
    ".xlsx": "excel",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".sav": "spss",
    ".zsav": "spss",
}
CHUNK_ROWS = 10_000  # more are no quicker, and take more memory


@dataclass(frozen=True)
class Reading:
    """The options that settle what a file leaves open."""

    encoding: str = "utf-8-sig"
    sheet: str | None = None
    separator: str | None = None
    header: bool | None = None
    literal_quotes: bool = False
    trust_quotes: bool = False
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        if self.separator in ("tab", r"\t"):  # as one can type it in a shell
            object.__setattr__(self, "separator", "\t")
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"separator= must be one character; got {self.separator!r}.")


def file_format(path: Path) -> str:
    """Return the format that a file's suffix stands for."""
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"unknown file type {path.suffix!r}; use {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


class Table:
    """A table in a file, which is read a chunk of rows at a time.

    Errors do not name the file, and write an option as ``name=``.

    Attributes
    ----------
    names : list
        The header, or else the columns' numbers from 1.
    has_header : bool
    dialect : Dialect or None
        How a text file holds the table.
    bad_rows : list of int
        The rows that the last pass skipped for having too many cells.
    """

    def __init__(
        self, path: Path, find_start: FindStart, reading: Reading, format: str | None = None
    ) -> None:
        self.path, self.reading = path, reading
        self.format = format or file_format(path)
        self.has_header = True
        self.dialect: Dialect | None = None
        self.bad_rows: list[int] = []
        self._places: list[int] = []  # of a sheet's columns, if some are left out
        if not path.stat().st_size:
            raise ValueError("the file is empty, and has no rows.")
        if self.format == "jsonl":
            self.names = _records.json_names(path, reading.encoding)
        elif self.format == "parquet":
            self.names = _records.parquet_names(path)
        elif self.format == "spss":
            self.names = _records.spss_names(path)
        elif self.format == "excel":
            self._open_workbook(find_start)
        else:
            self._open_text(find_start)

    def column(self, name: str | int) -> int:
        """Return a column's place, by name or number. Case matters only if it must."""
        name = str(name)
        close = [i for i, own in enumerate(self.names) if name_key(own) == name_key(name)]
        exact = [i for i in close if self.names[i] == name and self.format != "jsonl"]
        if len(exact or close) > 1:
            raise ValueError(
                f"more than one column is named {name!r}, in some letter case."
            )
        if close:
            return (exact or close)[0]
        if name.isdecimal() and 0 < int(name) <= len(self.names):
            return int(name) - 1
        raise ValueError(f"there is no column {name!r}; found {listing(self.names)}.")

    def chunks(self) -> Iterator[Chunk]:
        """Yield the rows under the header, but for wholly empty ones."""
        if self.format == "jsonl":
            encoding = self.reading.encoding
            return _records.json_chunks(self.path, encoding, self.names, CHUNK_ROWS)
        if self.format == "parquet":
            return _records.parquet_chunks(self.path, CHUNK_ROWS)
        if self.format == "spss":
            return _records.spss_chunks(self.path, CHUNK_ROWS)
        return self._regular_chunks()

    def whole(self) -> Chunk:
        """Return all the rows, with a list per column."""
        numbers: list[int] = []
        columns: list[Any] = [[] for _ in self.names]
        for chunk in self.chunks():
            numbers.extend(chunk.numbers)
            for column, cells in zip(columns, chunk.columns, strict=True):
                column.extend(to_cells(cells))
        return Chunk(numbers, columns)

    def _open_text(self, find_start: FindStart) -> None:
        quotes = "trusted" if self.reading.trust_quotes else "checked"
        quotes = "literal" if self.reading.literal_quotes else quotes
        with open_text(self.path, self.reading.encoding) as file:
            found = find_dialect(file, find_start, self.reading.separator, quotes)
        self.dialect, self._start = found
        # Read again, strictly: the first look lets bad quotes pass, and drops spaces.
        self._take_header(next(self._blocks(3)))

    def _open_workbook(self, find_start: FindStart) -> None:
        sheets = open_sheets(self.path, self.reading.sheet)
        widths = {title: sheet.max_column or 0 for title, sheet in sheets.items()}
        heads = {title: next(read_sheet(s, HEAD_ROWS), []) for title, s in sheets.items()}
        starts: dict[str, Start] = {}
        for title, head in heads.items():
            with suppress(ValueError):
                starts[title] = find_start(head)
        titles = [title for title in starts if starts[title].by_name] or list(starts)
        if len(titles) > 1:
            raise ValueError(
                f"the sheets {listing(titles)} all have a table; pick one with sheet=."
            )
        if not titles:  # raises the error that tells of the fullest sheet
            find_start(max(heads.values(), key=len, default=[]))
        self._sheet, self._start = sheets[titles[0]], starts[titles[0]]
        check_formulas(self.path, titles[0], self._start.row)
        # Columns past the header have no names, and count only if they hold something.
        if not 0 < widths[titles[0]] <= self._start.width:
            used = {
                place
                for block in self._blocks(CHUNK_ROWS)
                for cells in block
                for place in range(self._start.width, len(cells))
                if cells[place] is not None
            }
            self._places = [*range(self._start.width), *sorted(used)]
            self._start = self._start._replace(width=len(self._places))
        self._take_header(next(self._blocks(3)))

    def _take_header(self, rows: Rows) -> None:
        width = self._start.width
        self.has_header = self._start.is_header
        self.names = [str(number) for number in range(1, width + 1)]
        self._header_rows = 0
        if self.has_header:
            self.names = [*map(to_string, rows[0]), *[""] * width][:width]
            self._header_rows = 1 + further_header_rows(rows[0], rows[1:])

    def _blocks(self, size: int) -> Iterator[Rows]:
        """Yield the rows of a spreadsheet from its header on, as they stand."""
        if self.dialect is not None:
            with open_text(self.path, self.reading.encoding) as file:
                yield from read_blocks(file, self.dialect, self._start, size)
            return
        for rows in read_sheet(self._sheet, size, self._start.row):
            if places := self._places:
                rows = [[cells[i] for i in places if i < len(cells)] for cells in rows]
            yield rows

    def _regular_chunks(self) -> Iterator[Chunk]:
        regular = _Regular(len(self.names), "" if self.dialect else None)
        self.bad_rows = regular.too_long
        skip = self._header_rows
        first = self._start.row + skip + 1
        for block in self._blocks(CHUNK_ROWS):
            rows, skip = block[skip:], 0
            numbers, kept = regular.rows(range(first, first + len(rows)), rows)
            first += len(rows)
            # After a bad row, the rest is read only to count them.
            if kept and (self.reading.skip_bad_rows or not self.bad_rows):
                yield Chunk(numbers, list(zip(*kept, strict=True)))
        if self.bad_rows and not self.reading.skip_bad_rows:
            n, others = len(self.bad_rows), ", ".join(map(str, self.bad_rows[1:6]))
            more = f" In all, {n:,} rows have too many (next: {others})." if others else ""
            raise ValueError(
                f"row {self.bad_rows[0]}: it has {regular.first_length} cells, but the "
                f"table has {len(self.names)} columns.{more} Put a text that holds the "
                "separator in quotes, or pass skip_bad_rows=."
            )


class _Regular:
    """Fills short rows, drops blank ones, and notes those that are too long."""

    def __init__(self, width: int, empty: Any) -> None:
        self.width, self.empty = width, empty
        self.too_long: list[int] = []
        self.first_length = 0
        # In a single column, a blank row is an empty text, unless no text follows it.
        self._held: dict[int, Sequence[Any]] = {}

    def rows(self, numbers: Sequence[int], rows: Rows) -> tuple[Sequence[int], Rows]:
        # Most blocks of text need nothing, and a loop over them would double the time.
        full = self.empty == "" and set(map(len, rows)) == {self.width}
        if full and not self._held and all(map(str.strip, map(itemgetter(0), rows))):
            return numbers, rows
        kept: dict[int, Sequence[Any]] = {}
        for number, cells in zip(numbers, rows, strict=True):
            if (length := used_width(cells)) > self.width:
                self.too_long.append(number)
                self.first_length = self.first_length or length
                continue
            row = [*cells[: self.width], *[self.empty] * (self.width - len(cells))]
            quoted = self.width == 1 and cells == [""]  # a blank line has no cell at all
            fence = self.width > 1 and cells == ["```"]  # ends a table from Markdown
            if (length or quoted) and not fence:
                kept |= self._held
                kept[number] = row
                self._held.clear()
            elif self.width == 1:
                self._held[number] = row
        return list(kept), list(kept.values())
