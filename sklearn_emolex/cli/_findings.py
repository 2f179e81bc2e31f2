"""The commands that reach :mod:`sklearn_emolex.analysis`."""

from pathlib import Path
from typing import Any

import click

import sklearn_emolex as lib
from sklearn_emolex.cli._console import blaming, note
from sklearn_emolex.cli._options import (
    PATH,
    DataFile,
    Labels,
    LexiconFile,
    data_options,
    label_options,
    lexicon_options,
)
from sklearn_emolex.cli._study import (
    Breakdown,
    Outputs,
    Rows,
    breakdown_options,
    model_for,
    output_option,
    output_options,
)
from sklearn_emolex.io._delimited import open_text


@click.command()
@data_options
@label_options
@lexicon_options
@breakdown_options
@click.option("--differences", is_flag=True, help="Compare the groups or periods in pairs.")
@click.option(
    "--reference", help="Compare each with this group, or this period's first day."
)
@output_options
def shares(
    data: DataFile,
    labels: Labels,
    lexicon: LexiconFile,
    breakdown: Breakdown,
    differences: bool,
    reference: str | None,
    outputs: Outputs,
) -> None:
    """Estimate each emotion's share: in all, per group or over time.

    Label a random part of the rows, and the shares are corrected and get 95% intervals.
    Without --lexicon, a lexicon is then learned from those labels.
    """
    if breakdown.group and breakdown.date:
        raise ValueError("Give --group or --date, not both. emolex report takes both.")
    outputs.check(data.path, lexicon.lexicon_path)
    with data.opened() as corpus:
        rows = Rows(corpus)
        y = rows.labels(labels)
        groups = rows.groups(breakdown.group) if breakdown.group else None
        dates = (
            rows.dates(breakdown.date, breakdown.date_format) if breakdown.date else None
        )
    arguments = model_for(lexicon, y), rows.texts, y
    if dates is None:
        table = lib.analysis.emotion_shares(*arguments, groups, scope=breakdown.scope)
        draw: Any = lib.plot.EmotionProfileDisplay.from_shares
    else:
        table = lib.analysis.shares_over_time(
            *arguments, dates=dates, period=breakdown.period, scope=breakdown.scope
        )
        draw = lib.plot.EmotionTimelineDisplay.from_shares
    if differences or reference is not None:
        table = lib.analysis.share_differences(table, reference=reference)
        draw = lib.plot.ShareDifferenceDisplay.from_differences
    outputs.give(table, lambda: draw(table))
    if y is None:
        note(
            f"These are shares of the predictions of {lexicon}, and can be far from the "
            "truth. For intervals, label some rows at random and pass --label."
        )


@click.command()
@data_options
@lexicon_options
@click.option("--group", required=True, metavar="COLUMN", help="The column of groups.")
@click.option("--between", nargs=2, help="The two groups to compare, if there are more.")
@click.option("--emotion", help="By default, the one whose mean scores differ most.")
@output_options
def shift(
    data: DataFile,
    lexicon: LexiconFile,
    group: str,
    between: tuple[str, str] | None,
    emotion: str | None,
    outputs: Outputs,
) -> None:
    """List the terms behind the difference between two groups' mean scores."""
    from sklearn_emolex.analysis._shift import shift_totals  # it is slow to import

    outputs.check(data.path, lexicon.lexicon_path)
    model = lexicon.load()
    if emotion is not None:  # a lexicon's emotions may be numbers
        emotion = {str(name): name for name in model.emotions}.get(emotion, emotion)
    with data.opened() as corpus, blaming(None, {"between": "--between"}):
        rows = Rows(corpus)
        table = lib.analysis.word_shift(
            model, rows.texts, rows.groups(group), between=between, emotion=emotion
        )
    if len(table):
        table = table[table["emotion"] == shift_totals(table).index[0]]
    outputs.give(table, lambda: lib.plot.WordShiftDisplay.from_shift(table))


@click.command()
@data_options
@click.argument("terms", nargs=-1, required=True)
@lexicon_options
@click.option("--window", default=5, type=click.IntRange(0), help="Words on each side.")
@output_option
def context(
    data: DataFile,
    terms: tuple[str, ...],
    lexicon: LexiconFile,
    window: int,
    output: Path | None,
) -> None:
    """Show each match of some of a lexicon's TERMS, with the words around it."""
    outputs = Outputs(output)
    outputs.check(data.path, lexicon.lexicon_path)
    with data.opened() as corpus:
        rows = Rows(corpus)
    table = lib.analysis.concordance(lexicon.load(), rows.texts, terms, window=window)
    if not len(table):
        note("Only terms that have some weight in the lexicon are looked for.")
    outputs.give(rows.numbered(table))


@click.command()
@data_options
@lexicon_options
@output_option
def matches(data: DataFile, lexicon: LexiconFile, output: Path | None) -> None:
    """List every match in every text, with what it adds to each emotion."""
    outputs = Outputs(output)
    outputs.check(data.path, lexicon.lexicon_path)
    with data.opened() as corpus:
        rows = Rows(corpus)
    outputs.give(rows.numbered(lib.analysis.term_matches(lexicon.load(), rows.texts)))


@click.command()
@click.argument("path", metavar="FILE", type=PATH)
@click.option("--encoding", default="utf-8-sig", help="The file's encoding.")
@lexicon_options
@click.option(
    "--passage", default="sentence", help="sentence, paragraph, line, or a number of words."
)
@click.option("--smoothing", type=float, help="In passages; by default a fortieth of them.")
@click.option("--peaks", is_flag=True, help="List only the passages that drive the peaks.")
@output_options
def arc(
    path: Path,
    encoding: str,
    lexicon: LexiconFile,
    passage: str,
    smoothing: float | None,
    peaks: bool,
    outputs: Outputs,
) -> None:
    """Follow the emotions through one long text, in a plain text FILE."""
    outputs.check(path, lexicon.lexicon_path)
    with blaming(path, {"encoding": "--encoding"}), open_text(path, encoding) as file:
        text = file.read()
    table = lib.analysis.emotion_arc(
        lexicon.load(),
        text,
        passage=int(passage) if passage.isdecimal() else passage,
        smoothing=smoothing,
    )
    shown = lib.analysis.arc_peaks(table) if peaks else table
    outputs.give(shown, lambda: lib.plot.EmotionArcDisplay.from_arc(table))


@click.command()
@data_options
@label_options
@lexicon_options
@click.option(
    "--show", default="scores", type=click.Choice(["scores", "confusion", "mistakes"]),
    help="Scores per emotion, labels against predictions, or the terms behind mistakes.",
)  # fmt: skip
@output_options
def check(
    data: DataFile, labels: Labels, lexicon: LexiconFile, show: str, outputs: Outputs
) -> None:
    """Check a lexicon against your own labels."""
    outputs.check(data.path, lexicon.lexicon_path)
    with data.opened() as corpus:
        examples = labels.read(corpus)
        texts, y = examples.whole()
    note(examples)
    loaded = lexicon.load()
    # A file's labels are strings, while a lexicon's may be numbers.
    loaded = loaded.rename({name: str(name) for name in loaded.emotions})
    if show == "mistakes":
        table = lib.analysis.mistake_terms(loaded, texts, y)
        outputs.give(table, lambda: lib.plot.TopTermsDisplay.from_mistakes(table))
        return
    confusion = lib.analysis.confusion_table(loaded, texts, y)
    if show == "scores":
        table = lib.analysis.scores_per_emotion(loaded, texts, y)
    else:
        table = confusion.rename_axis(columns=None).reset_index(allow_duplicates=True)
    outputs.give(table, lambda: lib.plot.ConfusionDisplay.from_table(confusion))
