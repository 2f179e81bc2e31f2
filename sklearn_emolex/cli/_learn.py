"""``emolex learn`` and ``emolex compare``."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

import sklearn_emolex as lib
from sklearn_emolex.cli._console import blaming, echo, note, with_progress
from sklearn_emolex.cli._corpus import Examples
from sklearn_emolex.cli._options import (
    PATH,
    DataFile,
    Labels,
    bundled,
    check_output,
    check_table_output,
    data_options,
    label_options,
)
from sklearn_emolex.cli._show import echo_top_terms
from sklearn_emolex.io._lexicon_files import SAVED, pick_format
from sklearn_emolex.io._writing import write_frame

_METHODS: dict[str, Any] = {
    "discriminative": lib.DiscriminativeLexiconLearner,
    "umm": lib.UMMLexiconLearner,
    "mi": lib.MILexiconWeigher,
    "pmi": lib.PMILexiconLearner,
    "wed": lib.WEDLexiconLearner,
    "slda": lib.SLDALexiconLearner,
}
_METHOD = click.Choice(list(_METHODS), case_sensitive=False)
_QUIET_FIT, _QUIET_COMPARISON = 20_000, 2000  # rows; more take long enough for a bar


@dataclass(frozen=True)
class Learning:
    """The options of the learners."""

    language: str
    top_n: int | None
    prior: str
    prior_format: str | None

    @property
    def prior_path(self) -> Path | None:
        """The prior's file, if it is one."""
        return None if self.prior.lower() in ("auto", "none") else Path(self.prior)

    def learners(self, methods: Sequence[str]) -> dict[str, Any]:
        """Return an unfitted learner for each method."""
        vectorizer = lib.TermVectorizer(language=self.language)
        learners = {
            method: _METHODS[method](vectorizer=vectorizer, top_n=self.top_n)
            for method in methods
        }
        if self.prior.lower() == "none" and "discriminative" in learners:
            learners["discriminative"].set_params(prior=None)
        if self.prior_path is not None:
            if "discriminative" not in learners:
                raise ValueError("Only the discriminative method starts from a --prior.")
            with blaming(None, {"format": "--prior-format"}):
                prior = lib.Lexicon.load(
                    self.prior_path, format=self.prior_format, language=self.language
                )
            learners["discriminative"].set_params(prior=prior)
        return learners


learning_options = bundled(
    "learning",
    Learning,
    click.option("--language", default="en", help="The ISO 639-1 code of the texts."),
    click.option("--top-n", type=click.IntRange(1), help="The most terms per emotion."),
    click.option(
        "--prior", default="auto", metavar="auto|none|FILE",
        help="What the default learner starts from: the language's shipped prior, nothing, "
        "or a lexicon or word list of yours.",
    ),
    click.option("--prior-format", help="The format of that file; by default its suffix."),
)  # fmt: skip


@click.command()
@data_options
@label_options
@learning_options
@click.option("--method", type=_METHOD, default="discriminative", help="The learner.")
@click.option(
    "-o", "--output", type=PATH, required=True,
    help="The lexicon file: .json, .npz, .csv, .tsv or .xlsx.",
)  # fmt: skip
def learn(
    data: DataFile, labels: Labels, learning: Learning, method: str, output: Path
) -> None:
    """Learn a lexicon from a table of labelled texts."""
    check_output(output, data.path, learning.prior_path)
    pick_format(output, None, SAVED)  # known before a long fit
    learner = learning.learners([method])[method]
    with data.opened() as corpus:
        examples = labels.read(corpus)
        learner.set_params(target=examples.target)
        if "verbose" in learner.get_params():
            learner.set_params(verbose=examples.size > _QUIET_FIT)
        learner.fit_chunks(with_progress(examples, "Reading", examples.size))
        lexicon = learner.lexicon_
    lexicon.save(output)
    note(f"{examples} Saved {len(lexicon):,} terms to {output}.")
    echo_top_terms(lexicon, 8)


@click.command()
@data_options
@label_options
@learning_options
@click.option(
    "--method", type=_METHOD, multiple=True, default=["discriminative", "umm", "mi"],
    help="A learner to compare; repeat it for more. The first is tested against the rest.",
)  # fmt: skip
@click.option("--folds", default=5, type=click.IntRange(2), help="The number of folds.")
@click.option(
    "--groups", "--group", metavar="COLUMN",
    help="A column of authors or sources, each of which stays within one fold.",
)  # fmt: skip
@click.option("-o", "--output", type=PATH, help="A table to write the results to.")
def compare(
    data: DataFile,
    labels: Labels,
    learning: Learning,
    method: tuple[str, ...],
    folds: int,
    groups: str | None,
    output: Path | None,
) -> None:
    """Cross-validate lexicons beside an SVM, a random forest and naive Bayes."""
    if output:
        check_table_output(output, data.path, learning.prior_path)
    learners = learning.learners(method)
    with data.opened() as corpus:
        examples = labels.read(corpus)
        for learner in learners.values():
            learner.set_params(target=examples.target)
        results = lib.compare(
            learners,
            *examples.whole(),
            cv=folds,
            groups=_groups(examples, groups) if groups else None,
            per_emotion=True,
            verbose=examples.size > _QUIET_COMPARISON,
        )
    note(examples)
    if output:
        write_frame(output, results.rename_axis("method").reset_index())
    measure = "mean reciprocal rank" if examples.target == "ratings" else "macro-F1"
    together = f"rows of one {groups}" if groups else "copies of a text"
    echo(_formatted(results[["score", "std", "fit_time", "score_time", "p_value"]]))
    echo(
        f"score: {measure} over {folds} folds; {together} share a fold.\n"
        "The baselines are not tuned. Times are seconds per fold.\n"
        f"p_value: paired one-tailed t-test that {method[0]} is better. It runs low, "
        "since the folds share training data."
    )
    per_emotion = results.filter(regex="^f1_").rename(columns=lambda name: name[3:])
    if per_emotion.size:
        echo(f"\nF1 per emotion:\n{_formatted(per_emotion.T)}")


def _groups(examples: Examples, name: str) -> list[str]:
    groups = examples.column(name)
    if n_blank := groups.count(""):
        raise ValueError(f"{n_blank:,} labelled rows have no {name!r}. Fill them in.")
    return groups


def _formatted(frame: Any) -> str:
    digits = {"p_value": "{:.2g}".format}
    return str(frame.to_string(formatters=digits, float_format="{:.3f}".format, na_rep=""))
