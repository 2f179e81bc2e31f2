"""``emolex show`` and ``emolex explain``."""

from pathlib import Path

import click

import sklearn_emolex as lib
from sklearn_emolex.cli._console import echo, note, printable
from sklearn_emolex.cli._options import (
    PATH,
    LexiconFile,
    check_output,
    lexicon_argument,
    lexicon_options,
)

_SHOWN = 10


def echo_top_terms(lexicon: lib.Lexicon, n: int) -> None:
    """Print a line of terms for each emotion."""
    width = max(len(printable(emotion)) for emotion in lexicon.emotions)
    for emotion in lexicon.emotions:
        terms = ", ".join(lexicon.top_terms(emotion, n, readable=True))
        echo(f"{printable(emotion):{width}}  {terms}")


@click.command()
@click.argument("text")
@lexicon_options
def explain(text: str, lexicon: LexiconFile) -> None:
    """Show which terms of a text add what to each emotion."""
    echo(lib.KeywordSpottingClassifier(lexicon.load()).explain(text))


@click.command()
@lexicon_argument
@click.option(
    "-n", "--top-n", type=click.IntRange(1),
    help=f"Terms per emotion; by default, {_SHOWN} are printed.",
)  # fmt: skip
@click.option(
    "-o", "--output", type=PATH,
    help="Export a word list: .csv or .xlsx (wide), .tsv (NRC), .dic (LIWC) or .yml "
    "(quanteda). As .json or .npz, the whole lexicon is saved.",
)  # fmt: skip
@click.option("--whole", is_flag=True, help="With -o, save the whole lexicon in a table.")
def show(lexicon: LexiconFile, top_n: int | None, output: Path | None, whole: bool) -> None:
    """List or export the terms of a lexicon; by default, of the language's ready one."""
    if whole and output is None:
        raise click.UsageError("--whole saves the lexicon to a file. Name one with -o.")
    if output is not None:
        check_output(output, lexicon.lexicon_path)
    loaded = lexicon.load()
    if output is None:
        parts = ""
        if loaded.backoff:
            parts = (
                f", and {len(loaded.backoff.fragments):,} parts of words to weigh others"
            )
        echo(f"{len(loaded):,} terms{parts}. {loaded.notes}".strip())
        echo_top_terms(loaded, top_n or _SHOWN)
    elif whole or output.suffix.lower() in (".json", ".npz"):
        loaded.select(top_n=top_n).save(output)
        note(f"Saved the lexicon to {output}.")
    else:
        loaded.export(output, top_n=top_n)
        note(f"Wrote a word list, not the whole model, to {output}. {loaded.notes}".strip())
