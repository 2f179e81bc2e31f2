"""Fitting on partitions. Each is a delayed tuple of texts, ``y`` and perhaps weights."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.distributed._partitions import DaskPartitions
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.estimators._discriminative import DiscriminativeLexiconLearner
from sklearn_emolex.methods._counts import Counts
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.methods.linear._features import with_fewer_private_words
from sklearn_emolex.methods.linear._sample import Sample
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import require_documents
from sklearn_emolex.text._vocabulary import TermIndex

_FAN_IN = 8  # wider trees run fewer tasks, and hold more counts at once
_N_LOOKED_AT = 20
_PRINTED_LIST = re.compile(r"""[\[(](['"].*['"],?)?[\])]""", re.DOTALL)
_Read = tuple[Corpus, Targets]


def fit_counting(learner: CountingLearner, partitions: list[Any], retries: int) -> None:
    """Count each partition, and fit to the merged counts."""
    learner.check_counts_suffice()
    task, blank = require("dask", "dask").delayed(_count), _quiet(learner)
    parts = [task(blank, k, *columns) for k, columns in enumerate(partitions)]
    learner.fit_counts(_merged(parts, retries))


def fit_discriminative(
    learner: DiscriminativeLexiconLearner, partitions: list[Any], retries: int
) -> None:
    """Read each partition once, and solve with its rows left where they are."""
    learner.check_parameters()
    learner.fit_sample(_sample(_quiet(learner), partitions, retries))


def _sample(blank: Any, partitions: list[Any], retries: int) -> Sample:
    dask = require("dask", "dask")
    tasks = [
        dask.delayed(_read)(blank, k, *columns) for k, columns in enumerate(partitions)
    ]
    parts = dask.persist(*tasks, retries=retries)
    (counts,) = _merged(list(map(dask.delayed(_counts_of), parts)), retries)
    selection = with_fewer_private_words(counts.select())

    described = dask.compute(*map(dask.delayed(_describe), parts), retries=retries)
    filled = [part for part, found in zip(parts, described, strict=True) if found]
    targets, copies, lengths = zip(*filter(None, described), strict=True)
    corpora = DaskPartitions(filled, list(map(len, targets)), retries)
    return Sample.of_parts(
        sources=corpora.map(_with_positions, selection.terms),
        counts=selection,
        targets=Targets.joined(targets),
        copies=np.concatenate(copies),
        lengths=np.concatenate(lengths),
    )


def check_not_flattened(texts: Any) -> None:
    """Refuse lists of tokens that Dask has turned into their printed form."""
    first = require_documents(texts.head(_N_LOOKED_AT))
    if len(first) and all(isinstance(t, str) and _PRINTED_LIST.fullmatch(t) for t in first):
        raise ValueError(
            f"Dask seems to have turned lists into strings, such as {first[0]!r:.50}. "
            'To keep lists of tokens, call dask.config.set({"dataframe.convert-string": '
            "False}) before you make the series."
        )


def _quiet(learner: Any) -> Any:
    blank = clone(learner).set_params(verbose=0)
    return require("dask", "dask").delayed(blank, traverse=False)


@contextmanager
def _checked(number: int, texts: Any, y: Any, sample_weight: Any) -> Iterator[None]:
    try:
        for name, column in (("y", y), ("sample_weight", sample_weight)):
            if column is not None and not texts.index.equals(column.index):
                raise ValueError(
                    f"texts and {name} have different rows; take them from one frame."
                )
        check_not_flattened(texts)
        yield
    except ValueError as error:
        raise ValueError(f"In partition {number}: {error}") from error


def _count(
    blank: Any, number: int, texts: Any, y: Any, weights: Any = None
) -> list[Counts]:
    with _checked(number, texts, y, weights):
        if not len(texts):
            return []
        learner: CountingLearner = clone(blank)
        return learner.count(learner.training_data(texts, y, weights))


def _read(blank: Any, number: int, texts: Any, y: Any, weights: Any = None) -> _Read | None:
    with _checked(number, texts, y, weights):
        if not len(texts):
            return None
        data = clone(blank).training_data(texts, y, weights)
        return data.corpus(blank.text_settings()), data.targets


def _counts_of(part: _Read | None) -> list[Counts]:
    return [] if part is None else [Counts.of_corpus(*part)]


def _describe(part: _Read | None) -> tuple[Targets, Array, Array | None] | None:
    return None if part is None else (part[1], part[0].fingerprints(), part[0].lengths)


def _with_positions(part: _Read, terms: list[str]) -> tuple[Any, slice, Array]:
    corpus = part[0]
    assert corpus.vocabulary is not None
    positions = TermIndex(terms).absorb(
        corpus.vocabulary, add_words=False, add_phrases=False
    )
    return corpus.matrix, slice(None), positions


def _merged(parts: list[Any], retries: int) -> list[Counts]:
    dask = require("dask", "dask")
    while len(parts) > 1:
        groups = (parts[k : k + _FAN_IN] for k in range(0, len(parts), _FAN_IN))
        parts = [dask.delayed(_merge)(*group) for group in groups]
    counts: list[Counts] = dask.compute(parts[0], retries=retries)[0]
    if not counts:
        raise ValueError("texts holds no documents.")
    return counts


def _merge(*parts: list[Counts]) -> list[Counts]:
    first, *others = [part for part in parts if part] or [[]]
    # Dask may run a task again, so its inputs must stay as they are.
    merged = [deepcopy(counts) for counts in first]
    for other in others:
        for ours, theirs in zip(merged, other, strict=True):
            ours.merge(theirs)
    return merged
