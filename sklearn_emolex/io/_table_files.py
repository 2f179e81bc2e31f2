"""Lexicons as tables: ours, users' own, and the published layouts."""

import csv
import re
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.io._spreadsheet import (
    TOTALS,
    as_text,
    from_text,
    is_number,
    label_key,
    to_floats,
    unclear_numbers,
)

# Each format's layout; None where the file's own cells tell.
LAYOUTS = {
    "csv": None,
    "tsv": None,
    "wide": "wide",
    "long": "long",
    "nrc": "long",
    "nrc-intensity": "long",
    "nrc-hashtag": "long",
    "emosenticnet": "wide",
    "depechemood": "wide",
    "wordnet-affect": "folder",
}
# These head terms that must not be normalised again: stems, and users' own tokens.
STEM, VERBATIM = "stem", "verbatim"
_TERM = {"term", "word", "words", "entry", "concepts", "lemma#pos", STEM, VERBATIM}
_EMOTION = {"emotion", "label", "category", "affectcategory"}
_WEIGHT = {"weight", "score", "value", "association", "intensity"}
_DETAILS = {"", "(documents)", "(neutral)"}  # as Lexicon.to_frame adds them
_INDEX = {"id", "index", "#"}
_BROKEN_TERM = re.compile(r'(?m)^"[^"\t\n,;|]+(\n[^"\t\n,;|]*){1,3}"(?=[\t,;|])')
_Row = tuple[int, list[str]]  # a line's number and its cells


class Table(NamedTuple):
    """Entries and their weights, as a file holds them."""

    entries: list[str]
    emotions: list[str]
    weights: Array
    heading: str = "term"


def write_table(path: Path, table: Table, format: str) -> None:
    """Write a wide CSV file, or a long TSV file in NRC's style."""
    terms, emotions, weights, first = table
    emotions = list(map(as_text, emotions))
    rows = zip(map(as_text, terms), weights.tolist(), strict=True)
    # The byte order mark makes Excel read a CSV file as UTF-8.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(
            file, delimiter="," if format == "csv" else "\t", lineterminator="\n"
        )
        if format == "csv":
            writer.writerow([first, *emotions])
            writer.writerows([term, *row] for term, row in rows)
            return
        if first != "term" or any(map(is_number, emotions)):
            writer.writerow([first, "emotion", "weight"])  # NRC has no header
        for term, row in rows:
            writer.writerows(zip([term] * len(row), emotions, row, strict=True))


def read_table(path: Path, format: str, encoding: str) -> Table:
    """Read a table. Errors do not name the file."""
    layout = LAYOUTS[format]
    if layout == "folder":
        return _read_folder(path, encoding)
    text = _BROKEN_TERM.sub(_on_its_last_line, path.read_text(encoding))
    rows, width = _split(text.split("\n"))
    rows, width = _arranged(rows, width)
    # Titles and prose above the table have fewer cells than it has.
    start = next(i for i, (_, cells) in enumerate(rows) if len(cells) == width)
    if layout is None:
        named = _is_long([cells for _, cells in rows[start:]])
        numbers = sum(all(map(is_number, cells[1:])) for _, cells in rows[start:])
        layout = "long" if width == 3 and (named or not numbers) else "wide"
    if layout == "long":
        table = _read_long(rows, emotion_first=format == "nrc-hashtag")
    else:
        table = _read_wide(rows[start:])
    if format == "depechemood":
        table.entries[:] = [re.sub(r"#\w$", "", e).replace("_", " ") for e in table.entries]
    if not table.entries:
        raise ValueError("it holds no entries.")
    return table


def _on_its_last_line(term: re.Match[str]) -> str:
    return "\n" * term[0].count("\n") + term[0].replace("\n", " ")


def _cells(line: str, separator: str) -> list[str]:
    cells = line.split(separator)
    if '"' in line:  # a line at a time, so that a stray quote in prose swallows nothing
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _split(lines: list[str]) -> tuple[list[_Row], int]:
    """Return the rows that are not empty, and the width of the table."""
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(' \t,;|"`')]

    def weighted(separator: str) -> list[list[str]]:
        sample = (_cells(line, separator) for _, line in numbered[-200:])
        return [cells for cells in sample if len(cells) > 1 and any(map(is_number, cells))]

    # A comma may be a decimal mark, so it is the last resort.
    separator = max("\t;|,", key=lambda s: len(weighted(s)) * (1 if s == "," else 2))
    if not (sample := weighted(separator)):
        raise ValueError(
            "found no rows of terms and weights, with commas, tabs or semicolons between."
        )
    margin = min(cells.index(next(filter(None, cells))) for cells in sample)
    rows = [(n, _cells(line, separator)[margin:]) for n, line in numbered]
    return rows, Counter(map(len, sample)).most_common(1)[0][0] - margin


def _is_long(table: list[list[str]]) -> bool:
    """Tell whether a header names a column of emotions, and not an emotion "label"."""
    header = set(map(str.lower, table[0]))
    worded = sum(not is_number(cell) for cell in table[-1] if cell) > 1
    return bool(header & _EMOTION and (header & _WEIGHT or worded))


def _arranged(rows: list[_Row], width: int) -> tuple[list[_Row], int]:
    """If a header names the terms' column, put that first and drop columns of notes."""
    above = takewhile(lambda row: not any(map(is_number, row[1])), rows)
    named = [
        i
        for i, (_, row) in enumerate(above)
        if len(row) > 1 and _TERM & set(map(str.lower, row))
    ]
    if not named:
        return rows, width
    rows = rows[named[0] :]
    header = [name.lower() for name in rows[0][1]]
    if any(len(cells) > len(header) for _, cells in rows):
        return rows, len(header)  # the next step names the line
    rows = [(n, cells + [""] * (len(header) - len(cells))) for n, cells in rows]
    order = [next(i for i, name in enumerate(header) if name in _TERM)]
    if _is_long([cells for _, cells in rows]):
        order += [i for i, name in enumerate(header) if name in _EMOTION][:1]
    rest = [i for i, name in enumerate(header) if i not in order and name not in _DETAILS]
    rest = [i for i in rest if i > order[0] or header[i] not in _INDEX]
    filled = [i for i in rest if any(cells[i] for _, cells in rows[1:])]
    rest = [i for i in rest if i not in filled or any(is_number(c[i]) for _, c in rows[1:])]
    if len(order) == 2:
        rest = [i for i in rest if header[i] in _WEIGHT] or rest
    order += rest
    return [(n, [cells[i] for i in order]) for n, cells in rows], len(order)


def _weights(rows: list[_Row], width: int, first: int) -> Array:
    """Read the cells from column ``first`` on."""
    for line, cells in rows:
        if len(cells) != width or not all(cells[:first]):
            raise ValueError(f"line {line} needs {width} cells, with a term: {cells!r:.80}")
    texts = [cell or "0" for _, cells in rows for cell in cells[first:]]
    if bad := unclear_numbers(texts):
        line = rows[texts.index(bad[0]) // (width - first)][0]
        raise ValueError(
            f"line {line} has the weight {bad[0]!r}. Write a plain number, with a point "
            "for decimals and no mark for thousands."
        )
    return np.reshape(to_floats(texts), (len(rows), width - first))


def _read_wide(rows: list[_Row]) -> Table:
    (line, header), *body = rows
    first, emotions = header[0].lower(), list(map(from_text, header[1:]))
    if not all(emotions) or (all(map(is_number, emotions)) and first not in {"", *_TERM}):
        raise ValueError(f"line {line} must be a header that names the emotions.")
    entries = [from_text(cells[0]) for _, cells in body if cells]
    weights = _weights(body, len(header), 1)
    summed = len(body) > 2 and np.allclose(weights[-1], weights[:-1].sum(axis=0), 1e-2)
    if summed and entries[-1].lower() in TOTALS:
        entries, weights = entries[:-1], weights[:-1]
    return Table(entries, emotions, weights, first)


def _read_long(rows: list[_Row], emotion_first: bool) -> Table:
    complete = (len(cells) == 3 and is_number(cells[2]) for _, cells in rows)
    start = next((i for i, is_data in enumerate(complete) if is_data), None)
    if start is None:
        raise ValueError("found no rows of a term, an emotion and a weight.")
    above, body = rows[start - 1][1] if start else [], rows[start:]
    values = _weights(body, 3, 2)[:, 0]
    entries, labels = ([from_text(cells[i]) for _, cells in body] for i in (0, 1))
    header = [cell.lower() for cell in above] if len(above) == 3 else ["", ""]
    if header[0] in _TERM or header[1] in _EMOTION:
        emotion_first = False
    elif header[1] in _TERM or header[0] in _EMOTION:
        emotion_first = True
    elif set(above[:2]) & (set(entries) if emotion_first else set(labels)):
        _weights(rows[start - 1 :], 3, 2)  # no header, but a damaged first row
    elif not emotion_first:  # a full grid is term-first, as NRC's and ours are
        n_entries, n_labels = len(set(entries)), len(set(labels))
        emotion_first = n_entries < n_labels and n_entries * n_labels != len(body)
    if emotion_first:
        entries, labels = labels, entries
    return _pivot(entries, labels, values)._replace(heading=header[0])


def _read_folder(path: Path, encoding: str) -> Table:
    pairs = [
        (word.replace("_", " "), file.stem)
        for file in sorted(path.iterdir())
        if file.suffix.lower() == ".txt"
        for line in file.read_text(encoding).splitlines()
        if re.match(r"\s*\w#\d+\s", line)
        for word in line.split()[1:]
    ]
    if not pairs:
        raise ValueError("found no files such as anger.txt, with a synset id on each line.")
    entries, labels = map(list, zip(*pairs, strict=True))
    return _pivot(entries, labels, np.ones(len(pairs)))


def _pivot(entries: list[str], labels: list[str], values: Array) -> Table:
    keys = {label: label_key(label) for label in set(labels)}
    pairs = set(zip(entries, labels, strict=True))
    # "Joy" and "joy" are one emotion, unless some entry has both.
    if len({(entry, keys[label]) for entry, label in pairs}) == len(pairs):
        spelling = {keys[label]: label for label, _ in Counter(labels).most_common()[::-1]}
        labels = [spelling[keys[label]] for label in labels]
    rows = {entry: i for i, entry in enumerate(dict.fromkeys(entries))}
    columns = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    weights = np.full((len(rows), len(columns)), -np.inf)
    cells = [rows[entry] for entry in entries], [columns[label] for label in labels]
    np.maximum.at(weights, cells, values)
    return Table(list(rows), list(columns), np.where(weights == -np.inf, 0.0, weights))
