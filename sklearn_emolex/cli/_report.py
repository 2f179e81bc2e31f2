"""``emolex report``."""

from pathlib import Path

import click

import sklearn_emolex as lib
from sklearn_emolex._extras import require
from sklearn_emolex.cli._console import note
from sklearn_emolex.cli._options import (
    PATH,
    DataFile,
    Labels,
    LexiconFile,
    check_output,
    data_options,
    label_options,
    lexicon_options,
)
from sklearn_emolex.cli._study import Breakdown, Rows, breakdown_options, model_for
from sklearn_emolex.io._drafts import replacing


@click.command()
@data_options
@label_options
@lexicon_options
@breakdown_options
@click.option("--title", help="The page's heading. By default it names the file.")
@click.option("--quotes/--no-quotes", default=True, help="Whether to quote from the texts.")
@click.option("-o", "--output", type=PATH, help="The page. By default, NAME-report.html.")
def report(
    data: DataFile,
    labels: Labels,
    lexicon: LexiconFile,
    breakdown: Breakdown,
    title: str | None,
    quotes: bool,
    output: Path | None,
) -> None:
    """Write one HTML page with every analysis that the columns allow.

    Columns named label, group and date are used unless others are named. With labels for
    a random part of the rows, shares are corrected and get 95% intervals; without
    --lexicon, a lexicon is then learned from them.
    """
    if output is None:
        output = Path(f"{data.path.stem}-report.html")
        if output.exists():
            raise ValueError(f"{output} exists. To replace it, name it with --output.")
    check_output(output, data.path, lexicon.lexicon_path)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{output}: a report's name must end in .html.")
    with data.opened() as corpus:
        rows = Rows(corpus)
        y = rows.labels(labels)
        group = breakdown.group or ("group" if rows.has("group") else None)
        date = breakdown.date or ("date" if rows.has("date") else None)
        groups = rows.groups(group) if group else None
        dates = rows.dates(date, breakdown.date_format) if date else None
    require("matplotlib", "cli").use("agg")  # no window is wanted
    page = lib.report.html_report(
        model_for(lexicon, y),
        rows.texts,
        y,
        groups,
        dates=dates,
        period=breakdown.period,
        scope=breakdown.scope,
        title=title or f"Emotions in {data.path.name}",
        quotes=quotes,
    )
    with replacing(output) as draft:
        draft.write_text(page, encoding="utf-8")
    done = f"Wrote {output}, which quotes from the texts." if quotes else f"Wrote {output}."
    columns = {"--label": y, "--group": groups, "--date": dates}
    if unused := [flag for flag, column in columns.items() if column is None]:
        done += f" For more sections, name columns with {', '.join(unused)}."
    note(done)
