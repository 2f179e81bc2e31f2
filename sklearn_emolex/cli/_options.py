"""The options that commands share. Each group reaches a command as one object."""

from collections.abc import Callable, Iterator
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
from sklearn_emolex.io._table import Reading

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


@dataclass(frozen=True, kw_only=True)
class DataFile(Reading):
    """The table of texts that the user named."""

    path: Path
    text: str

    @contextmanager
    def opened(self) -> Iterator[Corpus]:
        """Yield the table. Errors in the block name its file."""
        flags = {each.name: "--" + each.name.replace("_", "-") for each in fields(Reading)}
        with blaming(self.path, flags):
            yield Corpus(self.path, self.text, self)


data_options = bundled(
    "data",
    DataFile,
    click.argument("path", metavar="DATA", type=PATH),
    click.option(
        "--text", default="text", metavar="COLUMN",
        help="The column of texts, by its name or by its number from 1.",
    ),
    click.option(
        "--header/--no-header", default=None,
        help="Whether row 1 names the columns. By default it does, unless --text is 1, 2...",
    ),
    click.option("--sheet", help="The Excel sheet, if several hold a table."),
    click.option("--encoding", default="utf-8-sig", help="The file's encoding."),
    click.option("--separator", help="The separator of cells. By default it is found."),
    click.option("--literal-quotes", is_flag=True, help="Read quotes as plain text."),
    click.option(
        "--trust-quotes", is_flag=True, help="Accept quoted lines that look like rows."
    ),
    click.option("--skip-bad-rows", is_flag=True, help="Skip rows with too many cells."),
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

    def __str__(self) -> str:
        if self.lexicon_path is not None:
            return str(self.lexicon_path)
        name = "English" if self.language in (None, "en") else repr(self.language)
        return f"the ready {name} lexicon"

    def load(self) -> lib.Lexicon:
        """Read it."""
        if self.lexicon_path is None:
            return lib.datasets.load_lexicon(self.language or "en")
        vectorizer = self.language and lib.TermVectorizer(language=self.language)
        return lib.Lexicon.load(self.lexicon_path, vectorizer=vectorizer)


_LEXICON_DETAILS = (
    click.option(
        "--language",
        help="The ISO 639-1 code of the texts. It picks the ready lexicon, or the rules for "
        "a word list. By default a saved lexicon's own, and else en.",
    ),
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
