"""``emolex score``."""

import codecs
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.utils import Bunch

import sklearn_emolex as lib
from sklearn_emolex._numbering import distinct_places
from sklearn_emolex._types import Array
from sklearn_emolex._work import overlapped
from sklearn_emolex.cli._console import note, with_progress
from sklearn_emolex.cli._corpus import Corpus, strings
from sklearn_emolex.cli._options import (
    PATH,
    DataFile,
    LexiconFile,
    check_table_output,
    data_options,
    lexicon_options,
)
from sklearn_emolex.io._cells import Picks, name_key
from sklearn_emolex.io._delimited import NO_SEPARATOR
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._writing import Writing, column_types, output_format, write_table


@click.command()
@data_options
@lexicon_options
@click.option("-o", "--output", type=PATH, required=True, help="The table to write.")
def score(data: DataFile, lexicon: LexiconFile, output: Path) -> None:
    """Copy a table, adding each text's label, scores, probabilities and coverage."""
    check_table_output(output, data.path, lexicon.lexicon_path)
    annotator = _Annotator(lexicon.load())
    with data.opened() as corpus:
        added = annotator.names()
        while set(map(name_key, added)) & set(map(name_key, corpus.names)):
            added = [f"emolex_{name}" for name in added]

        def scored(chunk: Chunk) -> Chunk:
            columns = annotator.columns(strings(chunk, corpus.text))
            return Chunk(chunk.numbers, [*chunk.columns, *columns])

        chunks = overlapped(scored, with_progress(corpus.chunks(), "Scoring"))
        write_table(output, [*corpus.names, *added], chunks, _like(corpus, output))
    note(
        f"Wrote {annotator.n_rows:,} rows to {output}. In {annotator.n_unmatched:,}, no "
        f"word is a term of {lexicon}.{corpus.remarks()}"
    )


class _Annotator:
    """Makes the added columns, and counts the rows."""

    def __init__(self, lexicon: lib.Lexicon) -> None:
        self.model = lib.KeywordSpottingClassifier(lexicon).fit()
        self.has_labels = not lexicon.decision.scale
        self.has_probabilities = hasattr(self.model, "predict_proba")
        self.n_rows = self.n_unmatched = 0
        # Some methods' weights are tiny, so the digits follow them.
        weights = np.abs(lexicon.weights[lexicon.weights != 0])
        typical = np.median(weights) if weights.size else 1
        self.decimals = 4 + max(0, -int(np.log10(typical)))

    def names(self) -> list[str]:
        names = ["predicted"] if self.has_labels else []
        names += [f"score_{emotion}" for emotion in self.model.get_feature_names_out()]
        names.append("coverage")
        if self.has_probabilities:
            names += [f"probability_{label}" for label in self.model.classes_]
        return names

    def columns(self, texts: list[str]) -> list[Any]:
        found = self.model.annotate(texts)
        unmatched = np.flatnonzero(found.coverage == 0).tolist()
        blank = [row for row in unmatched if not texts[row].strip()]
        self.n_rows += len(texts)
        self.n_unmatched += len(unmatched)
        columns = [self._labels(found, blank)] if self.has_labels else []
        columns += [*found.scores.round(self.decimals).T, _rounded(found.coverage, 3, [])]
        if self.has_probabilities:
            columns += [_rounded(each, 4, blank) for each in found.probabilities.T]
        return columns

    def _labels(self, found: Bunch, blank: list[int]) -> Picks:
        classes = self.model.classes_
        if found.labels.ndim == 2:
            rows, places = distinct_places(map(tuple, found.labels.tolist()))
            labels = [", ".join(map(str, compress(classes, row))) for row in rows]
        else:
            places = self.model.fitted_model().decider.winners(found.scores)
            labels = list(map(str, classes))
        places[blank] = len(labels)  # no answer, no emotion
        return Picks(np.array([*labels, ""], object), places)


def _rounded(shares: Array, decimals: int, missing: list[int]) -> Picks:
    """Round numbers from 0 to 1. Formatting each anew would take longer than finding it."""
    values, places = _fractions(decimals), np.rint(shares * 10**decimals).astype(np.uint32)
    places[missing] = len(values) - 1
    return Picks(values, places)


@cache
def _fractions(decimals: int) -> Array:
    """Return the numbers from 0 to 1 that have so many decimals, and then NaN."""
    return np.append(np.arange(10**decimals + 1) / 10**decimals, np.nan)


def _like(corpus: Corpus, output: Path) -> Writing:
    """Return the way of writing that changes the corpus's own cells least."""
    separator, copied, quoted, types = None, 0, True, {}
    if dialect := corpus.dialect:
        same_kind = corpus.path.suffix.lower() == output.suffix.lower()
        if same_kind and dialect.separator != NO_SEPARATOR:
            separator = dialect.separator
        # Without the space that led it, a cell could become a formula.
        copied = 0 if dialect.spaced else len(corpus.names)
        quoted = not (dialect.quotes == "literal" and separator == "\t")
    elif corpus.format != "parquet" and output_format(output) == "parquet":
        types = column_types(corpus.chunks())
    with corpus.path.open("rb") as original:
        marked = original.read(3) == codecs.BOM_UTF8 or corpus.format in ("excel", "spss")
    marked |= not codecs.lookup(corpus.reading.encoding).name.startswith("utf-8")
    return Writing(
        sheet="scores",
        separator=separator,
        marked=marked,
        quoted=quoted,
        copied=copied,
        in_bulk=True,
        types=types,
    )
