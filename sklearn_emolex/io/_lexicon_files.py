"""Lexicon files: which format a file has, and which reader or writer it takes."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sklearn_emolex.io import _content, _dictionaries
from sklearn_emolex.io._cells import is_number, name_key
from sklearn_emolex.io._content import FORMAT, Content, without_points
from sklearn_emolex.io._headers import ID_COLUMN
from sklearn_emolex.io._layouts import EMOTION, LAYOUTS, TERM, WEIGHT
from sklearn_emolex.io._list_tables import Columns, ListTable, open_list
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._saved_tables import (
    FIRST_MARK,
    MODEL_SHEET,
    TERMS_SHEET,
    Edited,
    read_saved,
    write_saved,
)
from sklearn_emolex.io._table import Reading
from sklearn_emolex.io._word_lists import WordList
from sklearn_emolex.io._workbooks import sheet_names
from sklearn_emolex.io._writing import Writing, write_table

# Each format's names and suffixes.
SAVED = {name: name for name in ("json", "npz", "csv", "tsv", "xlsx")} | {"txt": "tsv"}
_DICTIONARIES = {
    "dic": "dic",
    "liwc": "dic",
    "yaml": "yaml",
    "yml": "yaml",
    "quanteda": "yaml",
}
EXPORTED = {"csv": "csv", "wide": "csv", "xlsx": "xlsx", **_DICTIONARIES}
EXPORTED |= dict.fromkeys(("tsv", "nrc", "long", "txt"), "tsv")
LOADED = SAVED | _DICTIONARIES | {name: name for name in (*LAYOUTS, "wordnet-affect")}


class Saved(NamedTuple):
    """A whole lexicon, and the terms that were since typed into its table."""

    content: Content
    edited: Edited | None = None


def pick_format(path: Path, format: str | None, known: Mapping[str, str]) -> str:
    """Return the format that is named, or else that the suffix stands for."""
    name = (format or path.suffix[1:]).lower().replace("_", "-")
    if name not in known:
        hint = " That one is written by export." if name in EXPORTED else ""
        raise ValueError(
            f"{path}: unknown lexicon format {format or path.suffix!r}. Use one of these "
            f"as the suffix or as format=: {', '.join(known)}.{hint}"
        )
    return known[name]


def write_content(
    path: Path, content: Content, per_term: Collection[str], format: str
) -> None:
    """Write a whole lexicon. ``per_term`` names the arrays that have a row per term."""
    if format == "json":
        _content.write_json(path, content)
    elif format == "npz":
        _content.write_npz(path, content)
    else:
        write_saved(path, content, per_term, format)


def write_word_list(path: Path, words: WordList, format: str) -> None:
    """Write a plain list. A dictionary has each entry under the emotions above 0."""
    entries, emotions = np.array(words.entries, object), words.emotions
    if format in _DICTIONARIES:
        columns = zip(emotions, words.weights.T, strict=True)
        groups = {name: entries[weights > 0].tolist() for name, weights in columns}
        write = _dictionaries.write_dic if format == "dic" else _dictionaries.write_yaml
        return write(path, groups)
    weights = without_points(words.weights)
    if format == "tsv":
        names = [TERM, EMOTION, WEIGHT]
        cells: list[Any] = [
            entries.repeat(len(emotions)),
            emotions * len(entries),
            weights.ravel(),
        ]
        # NRC has no header, but emotions that are numbers would be taken for weights.
        header = any(map(is_number, emotions))
        writing = Writing("csv", header=header, separator="\t", marked=False)
    else:
        names, cells = [TERM, *emotions], [entries, *weights.T]
        writing = Writing(
            "csv" if format == "csv" else "excel", sheet=TERMS_SHEET, separator=","
        )
    write_table(path, names, [Chunk(range(1, len(cells[0]) + 1), cells)], writing)


def read_lexicon(
    path: Path, format: str, named: Columns, reading: Reading, language: str | None
) -> Saved | WordList:
    """Read a saved lexicon or a word list. Errors do not name the file."""
    if format == "npz":
        return Saved(_content.read_npz(path))
    if format == "json":
        found = _content.read_json(path)
        if isinstance(found, dict) and found.get("format") == FORMAT:
            return Saved(found)
        return _dictionaries.from_json(found)
    if format in LAYOUTS:
        return _read_table(path, format, named, reading, language)
    read = {
        "dic": _dictionaries.read_dic,
        "yaml": _dictionaries.read_yaml,
        "wordnet-affect": _dictionaries.read_folder,
    }
    return read[format](path, reading.encoding)


def _read_table(
    path: Path, format: str, named: Columns, reading: Reading, language: str | None
) -> Saved | WordList:
    layout = LAYOUTS[format]
    is_workbook = format == "xlsx" or path.suffix.lower() == ".xlsx"
    titles = sheet_names(path) if is_workbook else []
    kind, sheets = "excel" if is_workbook else "csv", []
    if MODEL_SHEET in titles:
        titles.remove(MODEL_SHEET)
        model = replace(reading, sheet=MODEL_SHEET)
        table, rows = open_list(path, kind, layout, Columns(), model)
        sheets.append((table.names, rows))
        first = TERMS_SHEET if TERMS_SHEET in titles or not titles else titles[0]
        reading = replace(reading, sheet=reading.sheet or first)
    table, rows = open_list(path, kind, layout, named, reading)
    has_marks = any(FIRST_MARK in column for column in rows.columns)
    if sheets or has_marks:
        if named != Columns():
            raise ValueError("it is a saved lexicon, which knows its columns. Name none.")
        return Saved(*read_saved([(table.names, rows), *sheets]))
    if ID_COLUMN in map(name_key, table.names) and format != "wide":
        raise ValueError(
            f"it was saved with rows that start with #, or with the sheet {MODEL_SHEET!r}, "
            "and without them it is another model. To read only its weights, pass "
            'format="wide".'
        )
    return ListTable(table, rows, layout, named, language).read()
