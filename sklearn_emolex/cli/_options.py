"""The options that commands share. Each group reaches a command as one object."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

import sklearn_emolex as lib
from sklearn_emolex.cli._console import blaming
from sklearn_emolex.cli._corpus import Corpus, Examples
from sklearn_emolex.io._cells import LABEL_SEPARATORS
from sklearn_emolex.io._lexicon_files import LOADED
from sklearn_emolex.io._table import Reading
from sklearn_emolex.io._writing import output_format

PATH = click.Path(path_type=Path)
Decorator = Callable[[Any], Any]


def bundled(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Add options to a command, which gets them as the dataclass ``kind`` in ``name``."""

    def decorate(command: Any) -> Any:
        @wraps(command)
        def run(**given: Any) -> Any:
            values = {each.name: given.pop(each.name) for each in fields(kind)}
            return command(**given, **{name: kind(**values)})

        for option in reversed(options):
            run = option(run)
        return run

    return decorate


_READING: dict[str, dict[str, Any]] = {
    "encoding": {"default": "utf-8-sig", "help": "The file's encoding."},
    "sheet": {"help": "The Excel sheet, if several hold a table."},
    "separator": {"help": "The character between cells. By default it is found."},
    "header": {"default": None, "help": "Whether the first row names the columns."},
    "literal_quotes": {"is_flag": True, "help": "Read quotes in CSV or TSV as text."},
    "trust_quotes": {"is_flag": True, "help": "Accept quoted lines that look like rows."},
    "skip_bad_rows": {"is_flag": True, "help": "Skip the rows that have too many cells."},
}


def _flags(names: Iterable[str], prefix: str = "") -> dict[str, str]:
    """Return the flag of each of the library's options."""
    return {name: f"--{prefix}{name}".replace("_", "-") for name in names}


def _reading_options(prefix: str = "") -> Iterator[Decorator]:
    """Yield the options of a table. A lexicon's are seldom needed, and errors name them."""
    for name, flag in _flags(_READING, prefix).items():
        switch = f"{flag}/--no-{flag[2:]}" if name == "header" else flag
        yield click.option(switch, hidden=bool(prefix), **_READING[name])


@dataclass(frozen=True, kw_only=True)
class DataFile(Reading):
    """The table of texts that the user named."""

    path: Path
    text: str

    @contextmanager
    def opened(self) -> Iterator[Corpus]:
        """Yield the table. Errors in the block name its file."""
        with blaming(self.path, _flags(_READING)):
            yield Corpus(self.path, self.text, self)


data_options = bundled(
    "data",
    DataFile,
    click.argument("path", metavar="DATA", type=PATH),
    click.option(
        "--text", default="text", metavar="COLUMN",
        help="The column of texts, by its name or, with no header, by its number from 1.",
    ),
    *_reading_options(),
)  # fmt: skip


@dataclass(frozen=True)
class Labels:
    """The label columns that the user named; there may be none."""

    label: tuple[str, ...]
    label_separators: str

    def read(self, corpus: Corpus) -> Examples:
        """Return the labelled rows, by default from the column "label"."""
        separators = "" if self.label_separators == "none" else self.label_separators
        return Examples(corpus, self.label or ["label"], separators)


label_options = bundled(
    "labels",
    Labels,
    click.option(
        "--label", multiple=True, metavar="COLUMN", show_default="label",
        help="The column of labels. For indicators or ratings, repeat it or use commas.",
    ),
    click.option(
        "--label-separators", default=LABEL_SEPARATORS,
        help="The characters that divide several labels in a cell, or 'none'.",
    ),
)  # fmt: skip


@dataclass(frozen=True)
class LexiconFile:
    """The lexicon that the user named: a file, or else the ready one of a language."""

    lexicon_path: Path | None
    language: str | None
    format: str | None
    term_column: str | None
    emotion_columns: tuple[str, ...]
    weight_column: str | None
    scale: bool | None
    lexicon_encoding: str
    lexicon_sheet: str | None
    lexicon_separator: str | None
    lexicon_header: bool | None
    lexicon_literal_quotes: bool
    lexicon_trust_quotes: bool
    lexicon_skip_bad_rows: bool

    def __post_init__(self) -> None:
        columns = self.term_column or self.emotion_columns or self.weight_column
        if self.lexicon_path is None and (self.format or columns or self.scale is not None):
            raise ValueError(
                "--format, --scale and the columns describe a lexicon file; name one."
            )

    def __str__(self) -> str:
        if self.lexicon_path is not None:
            return str(self.lexicon_path)
        name = "English" if self.language in (None, "en") else repr(self.language)
        return f"the ready {name} lexicon"

    def load(self) -> lib.Lexicon:
        """Read it."""
        if self.lexicon_path is None:
            return lib.datasets.load_lexicon(self.language or "en")
        own = ("format", "language", "term_column", "emotion_columns", "weight_column")
        options = {name: getattr(self, name) for name in (*own, "scale")}
        options |= {name: getattr(self, f"lexicon_{name}") for name in _READING}
        options["emotion_columns"] = [
            name for names in self.emotion_columns for name in names.split(",")
        ]
        with blaming(None, _flags(own) | _flags(_READING, "lexicon-")):
            return lib.Lexicon.load(self.lexicon_path, **options)


_LEXICON_DETAILS = (
    click.option(
        "--language",
        help="The texts' ISO 639-1 code. It picks the ready lexicon, or the rules for a "
        "word list. By default a saved lexicon's own, and else en.",
    ),
    click.option(
        "--format", "--lexicon-format", "format",
        help=f"The lexicon's format; by default its suffix. One of {', '.join(LOADED)}.",
    ),
    click.option("--term-column", metavar="COLUMN", help="A word list's column of terms."),
    click.option(
        "--emotion-columns", multiple=True, metavar="COLUMNS",
        help="A word list's columns of weights, with commas, or its column of emotions.",
    ),
    click.option("--weight-column", metavar="COLUMN", help="A long word list's weights."),
    click.option(
        "--scale/--no-scale", default=None,
        help="Whether a word list holds scales, such as valence, and so predicts no label.",
    ),
    *_reading_options("lexicon-"),
)  # fmt: skip
lexicon_options = bundled(
    "lexicon",
    LexiconFile,
    click.option(
        "--lexicon", "lexicon_path", type=PATH,
        help="A lexicon or a word list. By default, the language's ready lexicon.",
    ),
    *_LEXICON_DETAILS,
)  # fmt: skip
lexicon_argument = bundled(
    "lexicon",
    LexiconFile,
    click.argument("lexicon_path", metavar="[LEXICON]", type=PATH, required=False),
    *_LEXICON_DETAILS,
)


def check_output(output: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, an output that is an input or cannot be written."""
    if any(path and output.exists() and output.samefile(path) for path in inputs):
        raise ValueError(f"{output}: this is an input file. Give the output another name.")
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"{output}: this is a folder, or its folder does not exist.")


def check_table_output(output: Path, *inputs: Path | None) -> None:
    """Refuse what :func:`check_output` does, and a suffix that is no table's."""
    check_output(output, *inputs)
    with blaming(output):
        output_format(output)
