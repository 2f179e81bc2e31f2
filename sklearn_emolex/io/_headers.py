"""Where a table starts in a file's first rows, and whether it has a header."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from sklearn_emolex.io._cells import (
    Rows,
    count_filled,
    is_blank,
    is_number,
    is_value,
    listing,
    mostly_values,
    name_key,
    to_string,
    used_width,
)

HEAD_ROWS = 200  # are looked at; the published word lists have up to 46 lines of prose
ID_COLUMN = "(emolex id)"  # heads a column of every table that holds a whole lexicon
_HEADER_WITHIN = 100  # rows
_MOST_TITLES = 10  # more rows than this above a header, and as full as it, are data


class Start(NamedTuple):
    """A table's first row."""

    row: int  # from 0
    width: int
    is_header: bool
    by_name: bool = False  # whether it holds a name that was looked for


FindStart = Callable[[Rows], Start]  # raises ValueError if the rows hold no table


def corpus_start(rows: Rows, text: str, header: bool | None) -> Start:
    """Find the header that names the ``text`` column, unless that is given by number."""
    numbered = text.isdecimal() and 0 < int(text) <= max(map(len, rows), default=0)
    key = "text" if numbered else name_key(text)
    naming = _first(rows, lambda cells: key in map(name_key, cells))
    if header is not False and naming is not None and not _is_inside(rows, naming):
        return Start(naming, len(rows[naming]), True, by_name=True)
    filled = [cells for cells in rows if count_filled(cells)]
    if numbered and filled:
        # Plain lines of text have a comma here and there, and a table on every row.
        divided = sum(len(cells) > 1 for cells in filled) > 0.8 * len(filled)
        width = usual_width(filled) if divided else 1
        return Start(rows.index(filled[0]), width, bool(header))
    hint = " If there is no header, give their numbers, from 1."
    if naming is not None and header is not False:
        hint = f" If row {naming + 1} is the header, delete the rows above it."
    found = max(rows[:_HEADER_WITHIN], key=count_filled, default=())
    raise ValueError(
        f"there is no column {text!r}; found {listing(found)}. Name the columns with "
        f"--text and --label.{hint}"
    )


def word_list_start(
    rows: Rows, headings: Collection[str], header: bool | None, named_columns: bool
) -> Start:
    """Find a word list under any prose. A header may hold one of the ``headings``.

    ``named_columns`` says that the layout is known, so that no header holds a number.
    """

    def is_heading(cells: Sequence[Any]) -> bool:
        filled = [cell for cell in cells if not is_blank(cell)]
        keys = list(map(name_key, filled))
        if ID_COLUMN in keys:
            return True
        if len(keys) < 2 or not any(key in headings for key in keys):
            return False
        # "word,joy,1" is an entry, but in "word,1,2" the emotions are numbers.
        numbers = sum(map(is_number, filled))
        return not numbers or (numbers == len(keys) - 1 and not named_columns)

    naming = None if header is False else _first(rows, is_heading)
    if naming is not None and not _is_inside(rows, naming):
        # Prose such as "sentiment, emotion, and more" has no table under it.
        divided = [len(cells) > 1 for cells in rows[naming:] if count_filled(cells)]
        if 2 * sum(divided[-3:]) >= len(divided[-3:]) or ID_COLUMN in rows[naming]:
            return Start(naming, len(rows[naming]), True, by_name=True)
    last = [cells for cells in rows if count_filled(cells) > 1][-5:]
    if not last:
        raise ValueError(
            "found no rows of terms and emotions, with commas, tabs or semicolons between."
        )
    width = usual_width([cells[: used_width(cells)] for cells in last])
    row = next(
        i
        for i, cells in enumerate(rows)
        if count_filled(cells) > 1 and used_width(cells) >= width
    )
    if header is None:
        header = _names_numbers(rows[row], rows[row + 1 :])
    # A row that lacks its weight is a part of the table, and not a title.
    while not header and row and count_filled(above := rows[row - 1]) > 1:
        if len(above) < width and not _recurs(above, rows[row:]):
            break
        row -= 1
    return Start(row, max(width, used_width(rows[row])) if header else width, header)


def usual_width(rows: Rows) -> int:
    """Return the most frequent number of cells, and of several the largest."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def stands_out(first: str, labels: Counter[str]) -> bool:
    """Tell whether the first of these labels, alone among repeated ones, may be a name."""
    return labels[first] == 1 and labels.total() - 1 >= 2 * (len(labels) - 1) > 0


def further_header_rows(header: Sequence[Any], below: Rows) -> int:
    """Count the rows of question texts and ids that Qualtrics puts under its header."""
    for count, cells in enumerate(below[:2], 1):
        if any(to_string(cell).startswith('{"ImportId":') for cell in cells):
            return count
    pairs = zip(header, below[0] if below else (), strict=False)
    return int(("ResponseId", "Response ID") in pairs)  # its workbooks have no row of ids


def _first(rows: Rows, test: Callable[[Sequence[Any]], bool]) -> int | None:
    return next((i for i, cells in enumerate(rows[:_HEADER_WITHIN]) if test(cells)), None)


def _is_inside(rows: Rows, row: int) -> bool:
    """Tell whether a row lies among data, since the rows above it are as full."""
    filled = count_filled(rows[row])
    as_full = [count_filled(cells) >= filled > 1 for cells in rows[:row]]
    return any(as_full[-1:]) or sum(as_full) > _MOST_TITLES


def _recurs(cells: Sequence[Any], below: Rows) -> bool:
    """Tell whether a word of a row stands in the same column further down."""
    words = {(i, name_key(cell)) for i, cell in enumerate(cells) if not is_value(cell)}
    return any(
        (i, name_key(cell)) in words for others in below for i, cell in enumerate(others)
    )


def _names_numbers(cells: Sequence[Any], below: Rows) -> bool:
    """Tell whether a row of unknown words is a header, by the numbers under it."""
    below = [others for others in below if count_filled(others) > 1]
    columns = [
        [others[i] for others in below if i < len(others) and not is_blank(others[i])]
        for i in range(len(cells))
    ]
    numeric = [i for i, column in enumerate(columns) if mostly_values(column)]
    worded = [i for i, column in enumerate(columns) if column and i not in numeric]
    if worded and is_blank(cells[worded[0]]):
        return True  # a data frame's index has no name
    heads = [cells[i] for i in numeric if not is_blank(cells[i])]
    if not heads or any(map(is_value, heads)):
        return False
    if len(worded) < 2 or len(heads) > 1:
        return True
    # Above a long table, "glad,joy,high" is a damaged entry, and "Wort,Gefühl,Wert" is not.
    return not _recurs(cells, below) and any(
        stands_out(to_string(cells[i]), Counter(map(to_string, [cells[i], *columns[i]])))
        for i in worded
    )
