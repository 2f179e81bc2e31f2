"""What a cell means: a name, a text, labels or a number, as people write them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.text._documents import is_missing

Rows = Sequence[Sequence[Any]]
ABSENT: Any = object()  # the value of a key that a JSON record lacks
TOTALS = ("total", "totals", "sum", "grand total")
LABEL_SEPARATORS = ",;|"

_SAMPLE = 200  # cells, which tell what a column holds
_NUMBER = re.compile(r"[+\-−]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
_TICKS = {"": 0, "false": 0, "no": 0, "true": 1, "yes": 1, "x": 1}
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "?"}
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe leads it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class CellError(ValueError):
    """A cell that should be a number, and is not."""


@dataclass(frozen=True)
class Picks:
    """A column of a few values that recur, so that a writer need format each only once."""

    values: Array
    places: Array  # of each row's value

    def __array__(self, *_: Any, **__: Any) -> Array:
        return self.values.take(self.places)


def as_text(cell: str) -> str:
    """Escape a cell so that a spreadsheet shows it, and does not run it."""
    return "'" + cell if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """Undo :func:`as_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def to_string(cell: Any) -> str:
    """Return a cell as a spreadsheet shows it; a missing one is empty."""
    if isinstance(cell, str):
        return cell
    if cell is ABSENT or is_missing(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def to_cells(column: Any) -> Sequence[Any]:
    """Return the Python values of a list, or of a NumPy or Arrow column."""
    if isinstance(column, list | tuple):
        return column
    if isinstance(column, np.ndarray | Picks):
        return list(np.asarray(column).tolist())
    if str(column.type) in ("string", "large_string"):
        return list(np.asarray(column).tolist())  # far quicker than to_pylist
    return list(column.to_pylist())


def is_blank(cell: Any) -> bool:
    """Tell whether a cell shows nothing."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def count_filled(cells: Sequence[Any]) -> int:
    """Return the number of cells that are not blank."""
    return len(cells) - sum(map(is_blank, cells))


def used_width(cells: Sequence[Any]) -> int:
    """Return a row's length without the blank cells at its end."""
    width = len(cells)
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width


def name_key(name: Any) -> str:
    """Fold a name's spaces and case. Turkish pairs its i's otherwise, so all are one."""
    folded = unicodedata.normalize("NFKC", " ".join(to_string(name).split())).casefold()
    return folded.replace("i\u0307", "i").replace("ı", "i")


def label_key(label: str) -> str:
    """Return what the spellings of one label have in common."""
    key = name_key(label).replace(" ", "").removesuffix(".")
    return repr(_to_float(key)) if _NUMBER.fullmatch(key) else key


def usual_spellings(
    uses: Mapping[str, int], key: Callable[[str], str] = label_key
) -> dict[str, str]:
    """Map each spelling to the most frequent of those that have the same ``key``."""
    # In a tie the shortest wins, and then the one in lower case.
    ranked = sorted(uses, key=lambda each: (uses[each], -len(each), each))
    usual = {key(spelling): " ".join(spelling.split()) for spelling in ranked}
    return {spelling: usual[key(spelling)] for spelling in uses}


def split_labels(cell: str, separators: str = LABEL_SEPARATORS) -> list[str]:
    """Return the labels in a cell such as ``joy, fear`` or ``['joy', 'fear']``."""
    if not separators:
        return [cell]
    padding = ""
    if (inner := cell.strip())[:1] == "[" and inner[-1] == "]":
        cell, padding = inner[1:-1], "'\""
        # NumPy prints a list with only spaces between its items.
        cell = re.sub(r"""(?<=[\d'"])\s+(?=[\d'"])""", separators[0], cell)
    parts = re.split(f"[{re.escape(separators)}]", cell)
    return [label for part in parts if (label := part.strip().strip(padding))]


def is_number(cell: Any) -> bool:
    """Tell whether a cell is a number, with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(to_string(cell).strip()) is not None


def is_value(cell: Any) -> bool:
    """Tell whether a cell is a number or a tick, or says that its number is missing."""
    text = to_string(cell).strip().lower()
    return text in _NO_VALUE or text in _TICKS or is_number(text.removesuffix("%"))


def mostly_values(cells: Iterable[Any]) -> bool:
    """Tell whether a column holds numbers or ticks, though a few may be damaged."""
    filled = list(islice(filterfalse(is_blank, cells), _SAMPLE))
    return 2 * sum(map(is_value, filled)) >= len(filled) > 0


def to_numbers(cells: Sequence[Any]) -> Array:
    """Read cells as numbers, with NaN for each that is none, or could be two.

    An empty cell is 0, a tick is 1, and ``90%`` is 0.9. Whether ``1,250`` has decimals or
    thousands is told by the other cells, if at all.
    """
    with suppress(ValueError, TypeError):  # plain numbers are read far quicker
        numbers = np.array([0 if cell in ("", None) else cell for cell in cells], float)
        return np.where(np.isfinite(numbers), numbers, np.nan)
    texts = {cell: to_string(cell).strip().lower() for cell in set(cells)}
    typed = [text for cell, text in texts.items() if isinstance(cell, str)]
    has_points = any("." in text for text in typed)
    has_commas = any("," in text and not _THOUSANDS.fullmatch(text) for text in typed)
    # The marks that may stand for thousands, in a cell such as 1,250 or 1.250.
    if not has_commas:
        unclear = ","
    elif has_points:
        unclear = ",."
    else:
        unclear = ""

    def read(cell: Any, text: str) -> float:
        if text in _TICKS:
            return _TICKS[text]
        if isinstance(cell, str) and _THOUSANDS.fullmatch(text) and text[-4] in unclear:
            return np.nan
        digits = text.removesuffix("%").rstrip()
        if not _NUMBER.fullmatch(digits):
            return np.nan
        return _to_float(digits) if digits == text else _to_float(digits) / 100

    values = {cell: read(cell, text) for cell, text in texts.items()}
    numbers = np.fromiter(map(values.__getitem__, cells), float, len(cells))
    return np.where(np.isfinite(numbers), numbers, np.nan)


def read_numbers(
    columns: Sequence[Sequence[Any]], names: Sequence[Any], rows: Sequence[int]
) -> Array:
    """Return columns as a matrix, or name the first cell that is not a clear number."""
    cells = [cell for column in columns for cell in column]
    numbers = to_numbers(cells).reshape(len(columns), len(rows)).T
    for row, column in np.argwhere(np.isnan(numbers))[:1]:
        raise CellError(
            f"row {rows[row]}: {to_string(names[column])!r} is "
            f"{columns[column][row]!r:.40}. Write a plain number, with a point for "
            "decimals and no mark for thousands."
        )
    return numbers


def _to_float(text: str) -> float:
    return float(text.replace("−", "-").replace(",", "."))


def listing(names: Iterable[Any]) -> str:
    """Quote the first few names, for a message."""
    quoted = [repr(str(name)[:30]) for name in names if not is_blank(name)]
    more = f" and {len(quoted) - 12:,} more" if len(quoted) > 12 else ""
    return ", ".join(quoted[:12]) + more or "none"
