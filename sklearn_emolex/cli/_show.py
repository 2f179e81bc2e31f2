"""``emolex show`` and ``emolex explain``."""

import click

import sklearn_emolex as lib
from sklearn_emolex.cli._console import echo, printable
from sklearn_emolex.cli._options import LexiconFile, lexicon_argument, lexicon_options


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
    "-n", "--top-n", default=10, type=click.IntRange(1), help="Terms per emotion."
)
def show(lexicon: LexiconFile, top_n: int) -> None:
    """List the top terms of a lexicon; by default, of the language's ready one."""
    loaded = lexicon.load()
    parts = ""
    if loaded.backoff:
        parts = f", and {len(loaded.backoff.fragments):,} parts of words to weigh others"
    echo(f"{len(loaded):,} terms{parts}. {loaded.notes}".strip())
    echo_top_terms(loaded, top_n)
