"""A whole lexicon as a table that people can sort and edit in a spreadsheet.

There is a row per term and a column per emotion. All else is in columns whose names are
in brackets, and in marked rows, which start with ``#``. No row depends on its place.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io._cells import (
    TOTALS,
    as_text,
    count_filled,
    listing,
    mostly_values,
    name_key,
    read_numbers,
    to_cells,
    to_string,
)
from sklearn_emolex.io._content import (
    FORMAT,
    Content,
    checksum,
    flatten,
    to_json,
    unflatten,
    without_points,
)
from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.io._headers import ID_COLUMN
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._workbooks import write_sheets
from sklearn_emolex.io._writing import Writing, write_table

TERMS_SHEET, MODEL_SHEET = "terms", "emolex model"
FIRST_MARK = f'#format = "{FORMAT}"'
_TERM, _FRAGMENT, _BIAS = "#term ", "#fragment ", "#bias"
_SETTING = re.compile(r"#([\w.]+)(?: (\d+)/\d+)? = (.*)", re.DOTALL)
_PIECE = 8000  # characters of a long setting on one row; a cell holds four times that
# A spreadsheet or a data frame would read these as a number, a date, a truth or a gap.
_RETYPED = re.compile(r"(?i)\d|^(true|false|null|nan|none|n/?a|inf)$")
# A file cannot hold these, or a workbook would take them for an escape such as _x000D_.
_ESCAPED = re.compile("[\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# A term like this would be trimmed, changed, or taken for a mark.
_UNSAFE = re.compile(f"^[#'\\s]|\\s$|[\0-\x1f]|{_ESCAPED.pattern}")


class Edited(NamedTuple):
    """The rows whose term a person added or rewrote, which need normalising."""

    entries: list[str]
    weights: Array
    n_saved: int  # the terms that the file had before any edit


def write_saved(
    path: Path, content: Content, per_term: Collection[str], format: str
) -> None:
    """Write content as "csv", "tsv" or "xlsx". ``per_term`` names arrays of its rows."""
    flat = flatten(content)
    arrays = {key: flat.pop(key) for key in per_term if flat[key] is not None}
    terms = flat.pop("terms")
    shapes = {key: array.ndim for key, array in arrays.items()}
    names = ["term", *_headings(shapes, flat["decision.emotions"]), ID_COLUMN]
    guard = str if format == "xlsx" else _guarded  # a workbook's cells keep their type

    def chunk(firsts: Sequence[str], matrices: Sequence[Array], ids: list[str]) -> Chunk:
        columns: list[Any] = [list(map(guard, firsts))]
        for matrix in matrices:
            columns.extend(np.atleast_2d(without_points(matrix).T))
        blank = [None] * len(firsts)
        columns += [blank] * (len(names) - len(columns) - 1)
        return Chunk(range(len(firsts)), [*columns, ids or blank])

    cells = [_TERM + _quoted(term) if _UNSAFE.search(term) else term for term in terms]
    listed = chunk(cells, list(arrays.values()), _ids(terms))
    marked = []
    if has_bias := flat["bias"] is not None:
        marked.append(chunk([_BIAS], [flat.pop("bias")[None]], []))
    if "backoff.fragments" in flat:
        fragments = flat.pop("backoff.fragments")
        cells = [_FRAGMENT + _quoted(fragment) for fragment in fragments]
        marked.append(chunk(cells, [flat.pop("backoff.weights")], _ids(fragments)))
    flat["table"] = {"columns": shapes, "terms": len(terms), "bias": has_bias}
    settings = [row for key, value in flat.items() for row in _setting_rows(key, value)]
    # Last, so that a file that was cut short shows it.
    marked.append(chunk([*settings, f"#rows = {len(settings) + 1}"], [], []))
    if format != "xlsx":
        separator = "," if format == "csv" else "\t"
        writing = Writing("csv", separator=separator, copied=len(names))
        return write_table(path, list(map(guard, names)), [listed, *marked], writing)
    with replacing(path) as draft:
        sheets = {TERMS_SHEET: _rows([listed]), MODEL_SHEET: _rows(marked)}
        write_sheets(draft, {title: [names, *rows] for title, rows in sheets.items()})


def _rows(chunks: list[Chunk]) -> Iterator[Sequence[Any]]:
    for chunk in chunks:
        yield from zip(*map(to_cells, chunk.columns), strict=True)


def _headings(shapes: dict[str, int], emotions: Sequence[Any]) -> list[str]:
    """Name the columns of the arrays, which have these numbers of dimensions."""
    names = [" ".join(str(emotion).split()) for emotion in emotions]
    headings = []
    for key, ndim in shapes.items():
        if key == "weights":
            headings += names
        else:
            headings += [f"({key} {name})" for name in names] if ndim == 2 else [f"({key})"]
    return headings


def _guarded(cell: str) -> str:
    if cell[:1] == "#":
        return cell
    guarded = cell[:1] == "'" or _RETYPED.search(cell)
    return "'" + cell if guarded else as_text(cell)


def _unguarded(cell: Any) -> str:
    return to_string(cell).strip().removeprefix("'")


def _quoted(value: Any) -> str:
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", to_json(value))


def _check_digits(term: str) -> str:
    return f"{checksum(term) & 0xFFFFF:05x}"


def _ids(terms: Sequence[str]) -> list[str]:
    """Return each row's place, and check digits that tell whether its term was changed."""
    width = len(str(len(terms)))
    return [f"id{i:0{width}}_{_check_digits(term)}" for i, term in enumerate(terms, 1)]


def _setting_rows(key: str, value: Any) -> list[str]:
    text = _quoted(value)
    if len(text) <= _PIECE:
        return [f"#{key} = {text}"]
    pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
    return [f"#{key} {i}/{len(pieces)} = {to_json(p)}" for i, p in enumerate(pieces, 1)]


class _Row(NamedTuple):
    id: str
    text: str
    place: int  # in the table


def read_saved(sheets: Sequence[tuple[list[str], Chunk]]) -> tuple[Content, Edited]:
    """Return the content in some sheets, each a header and its rows, and any new terms."""
    firsts: list[str] = []
    ids: list[str] = []
    for names, (_, columns) in sheets:
        keys = list(map(name_key, names))
        if "term" not in keys or ID_COLUMN not in keys:
            raise ValueError(f"a saved lexicon needs its columns 'term' and {ID_COLUMN!r}.")
        firsts += map(_unguarded, columns[keys.index("term")])
        ids += map(name_key, columns[keys.index(ID_COLUMN)])
    numbers = [number for _, chunk in sheets for number in chunk.numbers]
    kinds = _sort_rows(firsts, ids, numbers)
    flat = _read_settings(kinds["setting"], numbers)
    try:
        table, emotions = flat.pop("table"), flat["decision.emotions"]
        shapes = dict(table["columns"])
        headings = _headings(shapes, emotions)
        n_saved, has_bias = int(table["terms"]), bool(table["bias"])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise ValueError("the rows #table and #decision.emotions are damaged.") from error
    if n_saved and not (kinds["term"] or kinds["edited"]):
        raise ValueError(f"it was saved with {n_saved:,} terms, and all of them are gone.")
    values = np.concatenate([_read_values(*sheet, headings) for sheet in sheets])

    def weights(kind: str) -> Array:
        return values[[row.place for row in kinds[kind]], : len(emotions)]

    flat["terms"] = [row.text for row in kinds["term"]]
    listed, first = values[[row.place for row in kinds["term"]]], 0
    for key, ndim in shapes.items():
        width = len(emotions) if ndim == 2 else 1
        flat[key] = listed[:, first : first + width] if ndim == 2 else listed[:, first]
        first += width
    if len(kinds["bias"]) != has_bias:
        raise ValueError(f"it has {len(kinds['bias'])} rows {_BIAS}, and had {has_bias:d}.")
    if has_bias:
        flat["bias"] = weights("bias")[0]
    if "backoff" not in flat:
        flat["backoff.fragments"] = [row.text for row in kinds["fragment"]]
        flat["backoff.weights"] = weights("fragment")
    entries = [row.text for row in kinds["edited"]]
    return unflatten(flat), Edited(entries, weights("edited"), n_saved)


def _sort_rows(
    firsts: list[str], ids: list[str], numbers: list[int]
) -> dict[str, list[_Row]]:
    """Tell the kinds of rows apart, and put each kind back in its order."""
    kinds: dict[str, list[_Row]] = {
        kind: [] for kind in ("term", "edited", "fragment", "bias", "setting")
    }
    for index, (text, id) in enumerate(zip(firsts, ids, strict=True)):
        kind = "term"
        if not text:
            raise ValueError(f"row {numbers[index]} has no term.")
        if text.startswith((_TERM, _FRAGMENT)):
            kind, quoted = text[1:].split(" ", 1)
            text = str(_from_json(quoted, numbers[index]))
        elif text == _BIAS:
            kind = "bias"
        elif text[0] == "#" and _SETTING.fullmatch(text):
            kind = "setting"
        if kind == "term" and not id.endswith(f"_{_check_digits(text)}"):
            kind = "edited"
            if text.lower() in TOTALS and not text.islower():
                raise ValueError(
                    f"row {numbers[index]} seems to hold sums. Delete it or, if {text!r} "
                    "is a term, write it in lower case."
                )
        kinds[kind].append(_Row(id, text, index))
    return {kind: sorted(rows) for kind, rows in kinds.items()}


def _from_json(text: str, number: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"row {number} is damaged: {text!r:.60} is not JSON.") from error


def _read_settings(rows: list[_Row], numbers: list[int]) -> Content:
    flat: Content = {}
    pieces: dict[str, dict[int, str]] = {}
    for row in rows:
        key, piece, text = _SETTING.findall(row.text)[0]
        value = _from_json(text, numbers[row.place])
        if piece:
            pieces.setdefault(key, {})[int(piece)] = str(value)
        else:
            flat[key] = value
    if flat.pop("rows", None) != len(rows):
        raise ValueError(
            "some of its rows that start with # were deleted or repeated, so it would be "
            "another model. Restore them; or, to read only the weights, delete them all "
            'and pass format="wide".'
        )
    for key, parts in pieces.items():
        flat[key] = _from_json("".join(parts[i] for i in sorted(parts)), 1)
    return flat


def _read_values(names: list[str], chunk: Chunk, headings: list[str]) -> Array:
    """Return the columns under ``headings``, wherever they have been moved."""
    left = dict(enumerate(map(_unguarded, names)))
    places = []
    for heading in ["term", ID_COLUMN, *headings]:
        found = [i for i, name in left.items() if heading in (name, names[i])]
        found += [i for i, name in left.items() if name_key(name) == name_key(heading)]
        if not found:
            raise ValueError(
                f"its column {heading!r} is gone; found {listing(names)}. To change "
                "emotions, load the file as it was, and use rename or select."
            )
        places.append(found[0])
        del left[found[0]]
    for place, name in left.items():  # notes are welcome, and so is a data frame's index
        if count_filled([name]) and mostly_values(chunk.columns[place]):
            raise ValueError(
                f"the column {name!r} holds numbers, but is none of the saved emotions. "
                "Delete it."
            )
    return read_numbers([chunk.columns[i] for i in places[2:]], headings, chunk.numbers)
