"""From a table to the columns of a study, and from a finding to the user."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np

import sklearn_emolex as lib
from sklearn_emolex._extras import require
from sklearn_emolex.cli._console import echo, note
from sklearn_emolex.cli._corpus import Corpus, strings
from sklearn_emolex.cli._options import (
    PATH,
    Labels,
    LexiconFile,
    bundled,
    check_output,
    check_table_output,
)
from sklearn_emolex.io._cells import listing, name_key, usual_spellings
from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.io._writing import write_frame

_FIGURES = (".pdf", ".png", ".svg")
_LONGEST = 60  # characters of a printed passage
_MOST_PRINTED = 200  # rows; more are for a file


class Rows:
    """A corpus's texts, and its other columns on demand."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.texts: list[str] = []
        numbers: list[int] = []
        for chunk in corpus.chunks():
            self.texts += strings(chunk, corpus.text)
            numbers += chunk.numbers
        if remarks := corpus.remarks():
            note(remarks.strip())
        self.numbers = np.array(numbers, int)  # as a spreadsheet numbers the rows

    def cells(self, name: str) -> list[str]:
        """Return a column's cells, without the spaces around them."""
        place = self.corpus.column(name)
        chunks = self.corpus.chunks()
        return [cell.strip() for chunk in chunks for cell in strings(chunk, place)]

    def has(self, name: str) -> bool:
        """Tell whether there is such a column, and something in it."""
        return name in map(name_key, self.corpus.names) and any(self.cells(name))

    def labels(self, labels: Labels) -> Any:
        """Return ``y``, which is missing in unlabelled rows, or None if all are."""
        if not labels.label and not self.has("label"):
            return None
        examples = labels.read(self.corpus)
        if examples.target == "ratings":
            raise ValueError("this needs labels or columns of 0 and 1, but got ratings.")
        note(f"{examples.size:,} of {len(self.texts):,} rows have labels.")
        if blank := sum(not text.strip() for text in self.texts):
            note(f"Blank, and left out: {blank:,}.")
        pandas = require("pandas", "cli")
        _, y = examples.whole()
        y = pandas.Series(y, dtype=object) if isinstance(y, list) else y
        return y.set_axis(examples.numbers()).reindex(self.numbers)

    def groups(self, name: str) -> Any:
        """Return the groups, in an order that puts 2 before 10."""
        cells = [cell or "(blank)" for cell in self.cells(name)]
        # Unlike labels, 1.1 and 1.10 may well be two groups.
        usual = usual_spellings(Counter(cells), lambda c: name_key(c).removesuffix("."))
        if others := [cell for cell in usual if usual[cell] != cell]:
            note(f"Read as other spellings of a group: {listing(others)}.")
        cells = [usual[cell] for cell in cells]
        order = sorted(set(cells), key=lambda cell: (cell.isdigit() * len(cell), cell))
        return require("pandas", "cli").Categorical(cells, order, ordered=True)

    def dates(self, name: str, form: str | None) -> Any:
        """Return the dates; an empty cell has none."""
        from sklearn_emolex.analysis._inputs import parse_dates  # it is slow to import

        cells = self.cells(name)
        dates = parse_dates(require("pandas", "cli").Index(cells, dtype=object), form)
        for place in np.flatnonzero(dates.isna()):
            if cells[place]:
                raise ValueError(
                    f"row {self.numbers[place]}: the date {cells[place]!r:.40} is not "
                    f"written like {form or '2024-03-31'}. Give its form, as in "
                    "--date-format %d/%m/%Y."
                )
        return dates

    def numbered(self, table: Any) -> Any:
        """Return a table of matches, with each document as its row in the file."""
        table.insert(0, "row", self.numbers[table.pop("document")], allow_duplicates=True)
        return table


def model_for(lexicon: LexiconFile, y: Any) -> Any:
    """Return the named lexicon; else a learner if there are labels, or the ready one."""
    if y is None or lexicon.lexicon_path is not None:
        return lexicon.load()
    vectorizer = lib.TermVectorizer(language=lexicon.language or "en")
    return lib.KeywordSpottingClassifier(vectorizer=vectorizer)


@dataclass(frozen=True)
class Breakdown:
    """How the user wants the shares broken down."""

    group: str | None
    date: str | None
    date_format: str | None
    period: str
    scope: str


breakdown_options = bundled(
    "breakdown",
    Breakdown,
    click.option("--group", metavar="COLUMN", help="The column of groups to compare."),
    click.option("--date", metavar="COLUMN", help="The column of dates."),
    click.option("--date-format", help="Such as %d/%m/%Y. By default, as in 2024-03-31."),
    click.option(
        "--period", default="month", help="What the dates are binned by.",
        type=click.Choice(["day", "week", "month", "quarter", "year"]),
    ),
    click.option(
        "--scope", default="population", type=click.Choice(["population", "texts"]),
        help="Whether the intervals are for a population that was sampled, or these texts.",
    ),
)  # fmt: skip


@dataclass(frozen=True)
class Outputs:
    """Where a finding goes."""

    output: Path | None
    figure: Path | None = None

    def check(self, *inputs: Path | None) -> None:
        """Refuse, before any long work, what could not be written."""
        if self.output:
            check_table_output(self.output, *inputs)
        if self.figure:
            check_output(self.figure, *inputs)
            if self.figure.suffix.lower() not in _FIGURES:
                raise ValueError(f"{self.figure}: a figure is {' or '.join(_FIGURES)}.")

    def give(self, table: Any, draw: Callable[[], Any] | None = None) -> None:
        """Write or print a table, and save the display that ``draw`` makes."""
        days = table.select_dtypes("datetime")
        table = table.assign(**{name: days[name].dt.strftime("%Y-%m-%d") for name in days})
        if self.output:
            write_frame(self.output, table)
            note(f"Wrote {len(table):,} rows to {self.output}.")
        elif not len(table):
            note("Nothing was found.")
        else:
            echo(_printed(table[:_MOST_PRINTED]))
            if len(table) > _MOST_PRINTED:
                note(f"These are {_MOST_PRINTED} of {len(table):,} rows; -o writes all.")
        if self.figure and draw:
            require("matplotlib", "cli").use("agg")  # no window is wanted
            with replacing(self.figure) as draft:
                draw().figure_.savefig(draft, dpi=200)


def _printed(table: Any) -> str:
    """Return a table for a terminal, with running text cut short and set to the left."""
    for name in {"text", "after"} & set(table.select_dtypes(exclude="number")):
        lines = [" ".join(cell.split()) for cell in table[name]]
        lines = [line[:_LONGEST] + "…" * (len(line) > _LONGEST) for line in lines]
        width = max(map(len, lines))
        table = table.assign(**{name: [line.ljust(width) for line in lines]})
    digits = 4 if "contribution" in table else 3  # a term's part of a mean is small
    numbers = f"{{:.{digits}f}}".format
    printed = table.to_string(index=False, float_format=numbers, na_rep="")
    return "\n".join(map(str.rstrip, printed.split("\n")))


output_option = click.option(
    "-o", "--output", type=PATH, help="The table to write. By default it is printed."
)
output_options = bundled(
    "outputs",
    Outputs,
    output_option,
    click.option("--figure", type=PATH, help="A figure to write (.pdf, .png or .svg)."),
)
