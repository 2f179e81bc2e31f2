"""CSV and TSV files: their separator, and their quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from sklearn_emolex.io._cells import Rows, count_filled
from sklearn_emolex.io._headers import HEAD_ROWS, FindStart, Start

SEPARATORS = "\t;|,"  # in order of preference: a comma may be a decimal mark
NO_SEPARATOR = "\x1f"
_LONGEST_CELL = 2**30


class QuoteError(ValueError):
    """A quote that may be plain text."""


@dataclass(frozen=True)
class Dialect:
    """How a text file holds its table."""

    separator: str
    spaced: bool  # whether a space follows each separator
    quotes: str  # "checked", "trusted" or "literal"
    lines_above: int


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a text file. If it is in another encoding, the error names the row."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        row = 1
        with suppress(UnicodeError), path.open(encoding=encoding, errors="replace") as file:
            row = next((n for n, line in enumerate(file, 1) if "\ufffd" in line), 1)
        raise ValueError(
            f"row {row}: this is not {encoding.removesuffix('-sig')} text. Save the file "
            "as UTF-8, or pass encoding= (such as cp1252 or utf-16)."
        ) from error


def find_dialect(
    file: TextIO, find_start: FindStart, separator: str | None, quotes: str
) -> tuple[Dialect, Start]:
    """Return how to read a file, and where its table starts."""
    csv.field_size_limit(_LONGEST_CELL)
    lines = list(islice(file, HEAD_ROWS))
    if lines and "\0" in lines[0]:
        raise UnicodeError  # UTF-16 without its mark passes for UTF-8
    readings: dict[str, Rows] = {}
    line_ends = {}
    for candidate in separator or SEPARATORS:
        reader = csv.reader(
            lines, delimiter=candidate, skipinitialspace=True, quoting=_quoting(quotes)
        )
        rows = [(cells, reader.line_num) for cells in reader]
        readings[candidate] = [cells for cells, _ in rows]
        line_ends[candidate] = [0, *(end for _, end in rows)]
    chosen = _choose_separator(readings, find_start)
    start = find_start(readings[chosen])
    above = line_ends[chosen][start.row]
    first = next(csv.reader(lines[above:], delimiter=chosen, quoting=_quoting(quotes)))
    padded = [cell.startswith(" ") for cell in first[1:]]
    spaced = any(padded) if start.is_header else all(padded) and bool(padded)
    single = start.width == 1 and separator is None
    return Dialect(NO_SEPARATOR if single else chosen, spaced, quotes, above), start


def _choose_separator(readings: Mapping[str, Rows], find_start: FindStart) -> str:
    """Take the one that shows a known header, or else that makes the most regular rows."""
    named = {}
    for separator, rows in readings.items():
        with suppress(ValueError):
            if (start := find_start(rows)).by_name:
                named[separator] = start.row, -start.width
    if named:
        return min(named, key=named.__getitem__)

    def regularity(separator: str) -> tuple[bool, float]:
        widths = [len(cells) for cells in readings[separator] if count_filled(cells)]
        # Prose lies above a table, so it is the last rows that must be divided.
        divided = 2 * sum(width > 1 for width in widths[-3:]) > len(widths[-3:])
        agreeing = Counter(width for width in widths if width > 1).values()
        return divided, max(agreeing, default=0) * (0.8 if separator == "," else 1)

    return max(readings, key=regularity)


def read_blocks(file: TextIO, dialect: Dialect, start: Start, size: int) -> Iterator[Rows]:
    """Yield the rows from the table's start on, ``size`` at a time."""
    reader = csv.reader(
        islice(file, dialect.lines_above, None),
        delimiter=dialect.separator,
        skipinitialspace=dialect.spaced,
        quoting=_quoting(dialect.quotes),
        strict=True,
    )
    number = start.row + 1
    while True:
        rows: list[list[str]] = []
        lines_before = reader.line_num
        try:
            rows.extend(islice(reader, size))  # keeps the rows before a bad one
        except csv.Error as error:
            raise QuoteError(
                f"row {number + len(rows)}: a cell starts with a quote but does not end "
                "with one. If quotes are plain text in this file, pass literal_quotes=."
            ) from error
        if not rows:
            return
        if dialect.quotes == "checked" and reader.line_num - lines_before > len(rows):
            _check_line_breaks(rows, number, dialect, start.width)
        yield rows
        number += len(rows)


def _quoting(quotes: str) -> Any:
    return csv.QUOTE_NONE if quotes == "literal" else csv.QUOTE_MINIMAL


def _check_line_breaks(rows: Rows, first: int, dialect: Dialect, width: int) -> None:
    """Refuse a row in which a stray quote seems to have swallowed other rows."""
    suspects, has_paragraphs = [], False
    for number, cells in enumerate(rows, first):
        text = dialect.separator.join(cells)
        if "\n" not in text and "\r" not in text:
            continue
        lines = [line for line in re.split("[\r\n]+", text) if line.strip()]
        if _look_like_rows(lines, cells, dialect, width):
            suspects.append((number, len(lines)))
        else:
            has_paragraphs = True
    for number, n_lines in suspects:
        # Among many texts with line breaks, a few will have a separator or two by chance.
        if not has_paragraphs or (width - 1) * (n_lines - 1) > 2:
            raise QuoteError(
                f"row {number}: a cell starts with a quote, and runs over {n_lines:,} "
                "lines that look like rows. If quotes are plain text in this file, pass "
                "literal_quotes=; if it is one cell, pass trust_quotes=."
            )


def _look_like_rows(
    lines: list[str], cells: Sequence[str], dialect: Dialect, width: int
) -> bool:
    if len(lines) < 2:
        return False
    if width == 1:
        return lines[-1][-1].isdigit()  # so the closing quote may be an inch mark
    pattern = re.escape(dialect.separator)
    if dialect.separator != "\t" and not dialect.spaced:
        # In prose a space or the line's end follows a comma.
        pattern += "(?! )" if width > 2 else r"(?=\S)"
    full = sum(len(re.findall(pattern, line)) >= width - 1 for line in lines)
    swallowed = any(
        dialect.separator in cell and ("\n" in cell or "\r" in cell) for cell in cells
    )
    return swallowed and full > 0.75 * len(lines)
