"""The one writer of tables. A file is written whole or not at all."""

import codecs
import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex._work import overlapped
from sklearn_emolex.io._bulk import BulkWriter
from sklearn_emolex.io._cells import ABSENT, Picks, as_text, is_number, to_cells
from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._table import FORMATS, file_format
from sklearn_emolex.io._workbooks import write_sheets


@dataclass(frozen=True)
class Writing:
    """How to write a table."""

    format: str | None = None  # by default, the suffix decides
    header: bool = True
    sheet: str = "table"
    separator: str | None = None  # by default, the suffix decides
    marked: bool = True  # with the byte order mark, which Excel needs to read UTF-8
    quoted: bool = True
    copied: int = 0  # so many columns come from a CSV file, and go back as they were
    in_bulk: bool = False  # polars writes CSV far quicker, but is an extra
    types: dict[int, str] = field(default_factory=dict)  # of Parquet columns, by place


def output_format(path: Path) -> str:
    """Return the format of a table that is to be written."""
    if (format := file_format(path)) == "spss":
        others = [suffix for suffix in FORMATS if FORMATS[suffix] != format]
        raise ValueError(f"SPSS files are only read; write {', '.join(others)}.")
    return format


def write_table(
    path: Path, names: Sequence[Any], chunks: Iterable[Chunk], writing: Writing
) -> None:
    """Write chunks of rows under a header. Text never newly becomes a formula."""
    write = {"csv": _csv, "excel": _excel, "jsonl": _jsonl, "parquet": _parquet}
    with replacing(path) as draft:
        write[writing.format or output_format(path)](draft, names, chunks, writing)


def write_frame(path: Path, frame: Any) -> None:
    """Write a pandas frame, without its index."""
    columns = [column.tolist() for _, column in frame.items()]
    chunk = Chunk(range(2, len(frame) + 2), columns)
    write_table(path, list(frame.columns), [chunk], Writing())


def column_types(chunks: Iterable[Chunk]) -> dict[int, str]:
    """Return a Parquet type for each column, since a cell of any row can change it."""
    kinds: dict[int, set[type]] = {}
    inexact = set()  # the columns with a whole number that a float would round
    for chunk in chunks:
        for place, cells in enumerate(chunk.columns):
            values = [value for value in map(_flat, cells) if value is not None]
            kinds.setdefault(place, set()).update(map(type, values))
            largest = max((abs(v) for v in values if type(v) is int), default=0)
            if largest >= 2**63:
                kinds[place].add(str)
            elif largest > 2**53:
                inexact.add(place)
    types = dict.fromkeys(kinds, "string")
    for place, seen in kinds.items():
        if seen == {bool} or seen == {int}:
            types[place] = "bool" if bool in seen else "int64"
        elif float in seen and seen <= {int, float} and place not in inexact:
            types[place] = "double"
    return types


def _rows(chunk: Chunk) -> Iterator[tuple[Any, ...]]:
    return zip(*map(to_cells, chunk.columns), strict=True)


def _valid(value: Any) -> Any:
    """Replace NaN and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _valid(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_valid, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode


def _to_json(value: Any) -> str:
    try:
        return _encode(value)
    except ValueError:  # seldom, and looking for it first would double the time
        return _encode(_valid(value))


def _flat(cell: Any) -> Any:
    """Return what a single cell can hold of a value."""
    if isinstance(cell, list | dict):
        return _to_json(cell)
    if isinstance(cell, bytes):
        return cell.hex()
    return None if cell is ABSENT or cell != cell else cell  # only NaN is unequal to itself


def _inert(cell: Any) -> str:
    if isinstance(cell, str):
        guarded = as_text(cell)
        return cell if guarded is cell or is_number(cell) else guarded
    return "" if (flat := _flat(cell)) is None else str(flat)


def _inert_column(column: Any) -> Any:
    values = column.values if isinstance(column, Picks) else column
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return column
    guarded = list(map(_inert, to_cells(values)))
    return guarded if values is column else Picks(np.array(guarded, object), column.places)


def _broken_character(chunk: Chunk, error: UnicodeEncodeError) -> ValueError:
    """Return the error for half an emoji, which JSON can hold and UTF-8 cannot."""
    character = error.object[error.start]
    rows = zip(chunk.numbers, _rows(chunk), strict=True)
    number = next((n for n, row in rows if any(character in str(cell) for cell in row)), 1)
    return ValueError(
        f"row {number}: it holds a broken character. Write JSON Lines or Excel instead."
    )


def _csv(path: Path, names: Sequence[Any], chunks: Iterable[Chunk], how: Writing) -> None:
    separator = how.separator or ("\t" if path.suffix.lower() == ".tsv" else ",")

    def write(chunk: Chunk) -> None:
        columns = chunk.columns[: how.copied]
        columns += map(_inert_column, chunk.columns[how.copied :])
        try:
            if how.in_bulk:
                bulk.write(columns)
            else:
                rows = zip(*map(to_cells, columns), strict=True)
                csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
                file.write(text.getvalue().encode())
        except UnicodeEncodeError as error:
            raise _broken_character(chunk, error) from error

    with path.open("wb") as file:
        bulk = BulkWriter(file, separator, how.quoted)
        file.write(codecs.BOM_UTF8 * how.marked)
        if how.header:
            write(Chunk([1], [[name] for name in names]))
        for _ in overlapped(write, chunks):  # polars releases the GIL
            pass


def _excel(path: Path, names: Sequence[Any], chunks: Iterable[Chunk], how: Writing) -> None:
    def rows() -> Iterator[Sequence[Any]]:
        if how.header:
            yield names
        for chunk in chunks:
            yield from (list(map(_flat, cells)) for cells in _rows(chunk))

    write_sheets(path, {how.sheet: rows()})


def _keys(names: Sequence[Any]) -> list[str]:
    keys = [str(name) or f"column_{i}" for i, name in enumerate(names, 1)]
    if len(set(keys)) < len(keys):
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise ValueError(f"two columns are named {repeated!r}; write CSV or Excel instead.")
    return keys


def _jsonl(path: Path, names: Sequence[Any], chunks: Iterable[Chunk], how: Writing) -> None:
    keys = names if len(set(names)) == len(names) else _keys(names)
    # A lone surrogate has no UTF-8, but its escape is valid JSON.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for chunk in chunks:
            for row in _rows(chunk):
                record = {k: v for k, v in zip(keys, row, strict=True) if v is not ABSENT}
                file.write(_to_json(record) + "\n")


def _parquet(
    path: Path, names: Sequence[Any], chunks: Iterable[Chunk], how: Writing
) -> None:
    arrow, parquet = require("pyarrow", "cli"), require("pyarrow.parquet", "cli")
    keys = _keys(names)

    def array(place: int, column: Any) -> Any:
        if isinstance(column, Picks):
            column = np.asarray(column)
        if place not in how.types:
            return column if isinstance(column, arrow.Array) else arrow.array(column)
        cells = list(map(_flat, column))
        if how.types[place] == "string":
            cells = [cell if cell is None else str(cell) for cell in cells]
        return arrow.array(cells, how.types[place])

    with ExitStack() as stack:
        writer = None
        for chunk in chunks:
            try:
                arrays = [array(*pair) for pair in enumerate(chunk.columns)]
            except UnicodeEncodeError as error:
                raise _broken_character(chunk, error) from error
            batch = arrow.record_batch(arrays, keys)
            if writer is None:
                writer = stack.enter_context(parquet.ParquetWriter(path, batch.schema))
            writer.write_batch(batch)
        if writer is None:
            parquet.write_table(arrow.table([[] for _ in keys], keys), path)
