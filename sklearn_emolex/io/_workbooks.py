"""Excel workbooks, through openpyxl."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from sklearn_emolex._extras import require
from sklearn_emolex.io._archives import check_expansion, parsing
from sklearn_emolex.io._cells import Rows, listing, name_key, used_width

_KIND = "an Excel workbook"
_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767  # Excel's limits
_FAR = 1000  # columns; few real tables have as many
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[\s>/]")
_STALE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
# XML cannot hold these, so a workbook writes them as _x0001_, and escapes that form too.
_ESCAPED = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
)


def sheet_names(path: Path) -> list[str]:
    """Return the names of all the sheets."""
    return list(_sheets(path))


def _sheets(path: Path, *, formulas: bool = False) -> dict[str, Any]:
    openpyxl = require("openpyxl", "files")
    content = io.BytesIO(path.read_bytes())  # so that no file stays open
    # openpyxl warns of the styles and extensions that it skips.
    with parsing(_KIND), warnings.catch_warnings(action="ignore"):
        check_expansion(ZipFile(content))
        book = openpyxl.load_workbook(content, read_only=True, data_only=not formulas)
    return {sheet.title: sheet for sheet in book.worksheets}


def open_sheets(path: Path, name: str | None = None) -> dict[str, Any]:
    """Return the sheet of this name, or else all that are not hidden."""
    sheets = _sheets(path)
    if name is None:
        return {title: s for title, s in sheets.items() if s.sheet_state == "visible"}
    if named := {t: s for t, s in sheets.items() if name_key(t) == name_key(name)}:
        return named
    raise ValueError(f"there is no sheet {name!r}; found {listing(sheets)}.")


def check_formulas(path: Path, title: str, skip: int) -> None:
    """Refuse a formula that no program has worked out, since it would read as blank."""
    with parsing(_KIND), ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".xml")]
        if not any(_FORMULA_TAG.search(archive.read(name)) for name in names):
            return  # which spares most workbooks two more readings
        # XlsxWriter, which pandas uses, stores a 0 and asks to have it worked out.
        books = (archive.read(name) for name in names if name.endswith("workbook.xml"))
        unknown = (None, 0) if any(map(_STALE.search, books)) else (None,)
    sheets = _sheets(path, formulas=True)[title], _sheets(path)[title]
    with parsing(_KIND), warnings.catch_warnings(action="ignore"):
        for sheet in sheets:
            sheet.reset_dimensions()
        rows = zip(*(islice(s.iter_rows(), skip, _MOST_ROWS) for s in sheets), strict=True)
        places = (
            written.coordinate
            for row in rows
            for written, stored in zip(*row, strict=True)
            # The type "str" marks a result that is an empty text.
            if written.data_type == "f" and stored.data_type == "n"
            if stored.value in unknown
        )
        place = next(places, None)
    if place is not None:
        raise ValueError(
            f"cell {place} of the sheet {title!r} is a formula with no stored value. Open "
            "the file in a spreadsheet program, have it recalculate, and save it."
        )


def read_sheet(sheet: Any, size: int, skip: int = 0) -> Iterator[Rows]:
    """Yield a sheet's rows, ``size`` at a time, each up to its last value."""
    unescape = require("openpyxl.utils.escape", "files").unescape
    sheet.reset_dimensions()  # some programs record too few rows, or far too many
    rows = islice(sheet.iter_rows(values_only=True), skip, _MOST_ROWS)
    while True:
        with parsing(_KIND), warnings.catch_warnings(action="ignore"):
            block = [
                [unescape(cell) if type(cell) is str else cell for cell in _trimmed(cells)]
                for cells in islice(rows, size)
            ]
        if not block:
            return
        yield block


def _trimmed(cells: Sequence[Any]) -> Sequence[Any]:
    # From the left, since a formatted cell can lie 16,000 columns past the last value.
    left, width = len(cells) - cells.count(None), 0
    while left:
        left -= cells[width] is not None
        width += 1
    # So can a cell that holds only a space.
    return cells[: width if width < _FAR else used_width(cells[:width])]


def write_sheets(path: Path, sheets: Mapping[str, Iterable[Sequence[Any]]]) -> None:
    """Write the rows of each sheet. Text is never a formula, and numbers are exact."""
    openpyxl = require("openpyxl", "files")
    book = openpyxl.Workbook(write_only=True)
    try:
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.freeze_panes = "A2"
            if isinstance(rows, list):  # a sheet that states its size opens far quicker
                size = f"A1:{openpyxl.utils.get_column_letter(len(rows[0]))}{len(rows)}"
                sheet.calculate_dimension = partial(str, size)
            for number, cells in enumerate(rows, 1):
                if number > _MOST_ROWS:
                    raise ValueError(
                        f"Excel holds {_MOST_ROWS:,} rows. Write another format instead."
                    )
                sheet.append([_cell(openpyxl, sheet, value, number) for value in cells])
    except BaseException:
        for sheet in book.worksheets:
            sheet.close()
        raise
    book.save(path)


def _cell(openpyxl: Any, sheet: Any, value: Any, number: int) -> Any:
    kind = "s"
    if isinstance(value, float) and math.isfinite(value):
        if float(f"{value:.16g}") == value:  # which is how openpyxl writes it
            return value
        kind = "n"
    elif isinstance(value, float):
        if math.isnan(value):
            return None
    elif not isinstance(value, str):
        # Excel has no time zones, and only 15 digits.
        too_long = isinstance(value, int) and abs(value) >= 1e15
        if not too_long and not getattr(value, "tzinfo", None):
            return value
    text = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(
            f"row {number}: Excel cannot hold over {_MOST_CHARACTERS:,} characters in a "
            "cell. Write CSV instead."
        )
    cell = openpyxl.cell.WriteOnlyCell(sheet, text)
    cell.data_type = kind
    return cell
