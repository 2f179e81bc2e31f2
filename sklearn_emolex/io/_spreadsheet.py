"""Cells as people and spreadsheets write them."""

import re
import unicodedata
from itertools import filterfalse

_NUMBER = re.compile(r"[+\-−]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe leads it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
TOTALS = ("total", "totals", "sum", "grand total")


def as_text(cell: str) -> str:
    """Escape a cell so that a spreadsheet shows it, and does not run it."""
    return "'" + cell if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """Undo :func:`as_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def any_case(name: str) -> str:
    """Fold case. Turkish pairs its i's otherwise, so all four count as one."""
    return name.casefold().replace("i\u0307", "i").replace("ı", "i")


def label_key(label: str) -> str:
    """Return what the spellings of one label have in common."""
    key = any_case("".join(unicodedata.normalize("NFKC", label).split())).removesuffix(".")
    return repr(to_floats([key])[0]) if is_number(key) else key


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(cell) is not None


def unclear_numbers(cells: list[str]) -> list[str]:
    """Return the cells that are no numbers, then those whose comma may mark thousands."""
    joined = "".join(cells)
    commas = [cell for cell in cells if "," in cell] if "," in joined else []
    decimal = "." not in joined and not all(map(_THOUSANDS.fullmatch, commas))
    unclear = [] if decimal else list(filter(_THOUSANDS.fullmatch, commas))
    return list(filterfalse(_NUMBER.fullmatch, cells)) + unclear


def to_floats(cells: list[str]) -> list[float]:
    """Read cells that are all numbers."""
    return list(map(float, " ".join(cells).replace("−", "-").replace(",", ".").split()))
