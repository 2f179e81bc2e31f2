"""Workbooks that would be misread in silence."""

from zipfile import ZipFile

import openpyxl
import pytest

from sklearn_emolex import Lexicon


def load(cell, *, stale):
    """Load a list whose cell B3 is this XML. Its title and another sheet have formulas."""
    book = openpyxl.Workbook()
    for row in (["=TODAY()"], ["term", "joy"], ["glad", 7], ["merry", 1]):
        book.active.append(row)
    book.create_sheet("sums").append(["=1+1"])
    book.calculation.fullCalcOnLoad = stale
    book.save("a.xlsx")
    with ZipFile("a.xlsx") as old, ZipFile("b.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, text.replace('<c r="B3" t="n"><v>7</v></c>', cell))
    return Lexicon.load("b.xlsx")


@pytest.mark.parametrize(
    ("inside", "stale"),
    [("<f>1+1</f><v/>", True), ("<f>1+1</f>", False), ("<f>1+1</f><v>0</v>", True)],
)
def test_a_formula_with_no_stored_value_is_named(inside, stale):
    with pytest.raises(ValueError, match=r"cell B3 .* formula with no stored value"):
        load(f'<c r="B3">{inside}</c>', stale=stale)


@pytest.mark.parametrize(
    ("cell", "stale", "weight"),
    [
        ('<c r="B3"><f>1+1</f><v>2</v></c>', True, 2),
        ('<c r="B3"><f>1-1</f><v>0</v></c>', False, 0),
        ('<c r="B3" t="str"><f>""</f><v></v></c>', False, 0),
        ('<c r="B3"/>', True, 0),
    ],
)
def test_a_formula_is_read_as_its_stored_value(cell, stale, weight):
    assert load(cell, stale=stale)["glad"] == {"joy": weight}


def test_a_saved_workbook_that_lost_all_its_terms_is_refused():
    Lexicon.from_dict({"glad": {"joy": 1}, "merry": {"joy": 2}}).save("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book["terms"].delete_rows(2, 2)
    book.save("a.xlsx")
    with pytest.raises(ValueError, match="2 terms, and all of them are gone"):
        Lexicon.load("a.xlsx")
