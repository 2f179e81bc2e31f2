"""The formats that name their own columns: JSON Lines, Parquet and SPSS."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sklearn_emolex._extras import require
from sklearn_emolex.io._archives import parsing
from sklearn_emolex.io._cells import ABSENT, is_blank
from sklearn_emolex.io._delimited import open_text
from sklearn_emolex.text._documents import is_missing


class Chunk(NamedTuple):
    """Some rows: their numbers in the file, and a list or an array per column."""

    numbers: Sequence[int]
    columns: list[Any]


class Coded(str):
    """An SPSS value label, which keeps the number that it stands for."""

    code: Any


def json_names(path: Path, encoding: str) -> list[Any]:
    """Return every key that some record has."""
    return list({key: None for _, record in _records(path, encoding) for key in record})


def json_chunks(path: Path, encoding: str, names: list[Any], size: int) -> Iterator[Chunk]:
    """Yield the records, with ``ABSENT`` for a key that one lacks."""
    records = _records(path, encoding)
    while block := dict(islice(records, size)):
        columns = [[each.get(name, ABSENT) for each in block.values()] for name in names]
        yield Chunk(list(block), columns)


def _records(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if is_blank(line):
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise ValueError(
                    f"row {number}: not one JSON object on a line ({cause})."
                ) from error
            if not isinstance(record, dict):
                raise ValueError(
                    f"row {number}: expected a JSON object, with named values."
                )
            yield number, record


def parquet_names(path: Path) -> list[Any]:
    """Return the names of the columns."""
    with parsing("a Parquet file"):
        return list(require("pyarrow.parquet", "cli").read_schema(path).names)


def parquet_chunks(path: Path, size: int) -> Iterator[Chunk]:
    """Yield the columns as Arrow arrays, so that they keep their types."""
    parquet = require("pyarrow.parquet", "cli")
    with parsing("a Parquet file"), parquet.ParquetFile(path, pre_buffer=False) as file:
        first = 1
        for batch in file.iter_batches(size):
            yield Chunk(range(first, first + len(batch)), batch.columns)
            first += len(batch)


def spss_names(path: Path) -> list[Any]:
    """Return the names of the variables."""
    return list(_read_spss(path, metadataonly=True)[1].column_names)


def spss_chunks(path: Path, size: int) -> Iterator[Chunk]:
    """Yield the cases, with value labels for their codes, and None where one is missing."""
    frame, details = _read_spss(path)  # whole: a compressed file cannot be entered midway
    columns = []
    for name in details.column_names:
        labels = {}
        for code, label in details.variable_value_labels.get(name, {}).items():
            labels[code] = Coded(label)
            labels[code].code = code
        columns.append([labels.get(cell) or _plain(cell) for cell in frame[name].tolist()])
    for first in range(0, len(frame), size):
        numbers = range(first + 1, min(first + size, len(frame)) + 1)
        yield Chunk(numbers, [column[first : first + size] for column in columns])


def _read_spss(path: Path, **options: Any) -> Any:
    with parsing("an SPSS file"):
        return require("pyreadstat", "cli").read_sav(str(path), **options)


def _plain(cell: Any) -> Any:
    if is_missing(cell):
        return None
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
