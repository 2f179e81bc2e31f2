"""What the commands print: results, notes, progress and one-line errors."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from sklearn_emolex._extras import require

_Item = TypeVar("_Item", bound=tuple[Sized, Any])
# A terminal obeys these, or reorders the line by them.
_CONTROLS = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Write out control characters, so that a terminal shows them as text."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))


def echo(text: object) -> None:
    """Print a result."""
    click.echo(printable(text))


def note(text: object) -> None:
    """Print a remark, apart from the results."""
    click.echo(printable(text), err=True)


class OneLineErrors(click.Group):
    """Commands whose errors and warnings are a line each, with no traceback."""

    def invoke(self, context: click.Context) -> Any:
        """Run a command."""
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            try:
                return super().invoke(context)
            except BrokenPipeError:
                raise  # click ends quietly on this
            except (click.UsageError, OSError, ValueError, ImportError) as error:
                line = " ".join(_cause(error).split()) or type(error).__name__
                raise click.ClickException(printable(line)) from error


def _cause(error: Exception) -> str:
    if isinstance(error, click.UsageError):
        return error.format_message()
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


@contextmanager
def blaming(path: Path | None, flags: Mapping[str, str] | None = None) -> Iterator[None]:
    """Name a file in errors, and give the library's ``option=`` as its flag."""
    try:
        yield
    except (ValueError, LookupError, OverflowError) as error:
        message = str(error) or type(error).__name__
        for option, flag in (flags or {}).items():
            message = re.sub(rf'(?<= ){option}=(?="|\W|$)', f"{flag} ", message)
        message = re.sub(r" ([.,;])( |$)", r"\1\2", message)
        raise ValueError(f"{path}: {message}" if path else message) from error


def with_progress(
    chunks: Iterable[_Item], title: str, total: int | None = None
) -> Iterator[_Item]:
    """Show a bar from the second chunk on, so that small files stay quiet."""
    done, bar = 0, None
    try:
        for chunk in chunks:
            if done:
                if bar is None:
                    bar = require("tqdm", "cli").tqdm(
                        desc=title, total=total, unit=" rows", unit_scale=True, leave=False
                    )
                bar.update(done - bar.n)
            yield chunk
            done += len(chunk[0])
    finally:
        if bar is not None:
            bar.close()
