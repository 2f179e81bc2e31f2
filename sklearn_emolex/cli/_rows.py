"""Checking the rows of a spreadsheet, a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Block = tuple[Sequence[int], Sequence[Sequence[Any]]]  # rows' numbers, and their cells


def regular(blocks: Iterable[Block], width: int, empty: Any) -> Iterator[Block]:
    """Fill short rows with ``empty``, drop blank ones, and refuse long ones."""
    # In a single column, an empty row before the last is an empty text.
    held: dict[int, Sequence[Any]] = {}
    for numbers, rows in blocks:
        # Most blocks need nothing, and a loop over their rows would double the time.
        if not held and set(map(len, rows)) == {width}:
            firsts = [cells[0] for cells in rows]
            if all(firsts) and not any(map(str.isspace, map(str, firsts))):
                yield numbers, rows
                continue
        kept: dict[int, Sequence[Any]] = {}
        for number, cells in zip(numbers, rows, strict=True):
            used = _used(cells)
            if used > width:
                raise ValueError(
                    f"row {number}: it has {used} cells, but the header has {width}. "
                    "A text that holds the separator must be in quotes."
                )
            row = [*cells[:width], *[empty] * (width - len(cells))]
            quoted = width == 1 and cells == [""]  # a blank line has no cell at all
            fence = width > 1 and cells == ["```"]  # ends a table pasted from Markdown
            if (used or quoted) and not fence:
                kept |= held
                kept[number] = row
                held.clear()
            elif width == 1:
                held[number] = row
        yield list(kept), list(kept.values())


def _used(cells: Sequence[Any]) -> int:
    """Return a row's length without its blank cells at the end."""
    used = len(cells)
    while used and (cells[used - 1] is None or not str(cells[used - 1]).strip()):
        used -= 1
    return used


def bad_quote(number: int) -> ValueError:
    """Return the error for a quote that is never closed."""
    return ValueError(
        f"row {number}: a cell starts with a quote but does not end with one. If quotes "
        "are plain text in this file, pass --literal-quotes."
    )


def whole_rows(block: Block) -> Block:
    """Return rows of a TSV file, unless an opening quote has swallowed some."""
    for number, text in zip(block[0], map("".join, block[1]), strict=True):
        if "\t" in text and ("\n" in text or "\r" in text):
            raise bad_quote(number)
    return block
