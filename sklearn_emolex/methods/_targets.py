"""Labels, label indicators and ratings, in one form."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import SHARE, Decision, label_array
from sklearn_emolex.text._documents import column_names, is_missing, to_list

LABELS, INDICATORS, RATINGS = "labels", "indicators", "ratings"
_ROWS = (list, tuple, set, np.ndarray)


@dataclass(frozen=True)
class Tally:
    """What the decision rule needs to know of the training targets."""

    kind: str
    emotions: tuple[Any, ...]
    totals: Array  # the weight of each emotion's documents
    weight: float  # of all documents
    size: int  # the number of documents with some weight
    some_unlabelled: bool

    @property
    def scale(self) -> float:
        """The factor that lifts the mean weight to 1, for methods that need true counts."""
        return max(1.0, self.size / (self.weight or 1))

    def decision(self, share: float = SHARE) -> Decision:
        """Return the rule that turns scores into these targets."""
        if not self.weight:
            raise ValueError(
                "Every sample_weight is zero; at least one must be above zero."
            )
        present = [e for e, total in zip(self.emotions, self.totals, strict=True) if total]
        if len(present) < 2:
            raise ValueError(
                "A lexicon needs documents of at least two emotions, but y has "
                + (f"only one class: {present[0]!r}." if present else "only zeros.")
            )
        priors = self.totals / self.weight
        return Decision(
            emotions=self.emotions,
            priors=tuple(priors.tolist()),
            fallback=self.emotions[priors.astype(np.float32).argmax()],
            multilabel=self.kind == INDICATORS,
            share=share,
            may_be_empty=self.kind == INDICATORS and self.some_unlabelled,
        )


@dataclass(frozen=True)
class Targets:
    """Each document's emotions. Ratings are shares that sum to 1 in a document."""

    kind: str
    emotions: tuple[Any, ...]
    matrix: sparse.csr_matrix  # documents x emotions
    weights: Array

    def __getitem__(self, rows: Array) -> "Targets":
        return replace(self, matrix=self.matrix[rows], weights=self.weights[rows])

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def dense(self) -> Array:
        """The matrix, as an array."""
        return np.asarray(self.matrix.toarray())

    def tally(self) -> Tally:
        """Sum the targets up."""
        unlabelled = bool(self.weights[np.diff(self.matrix.indptr) == 0].any())
        totals, weight = self.weights @ self.matrix, float(self.weights.sum())
        return Tally(
            self.kind,
            self.emotions,
            totals,
            weight,
            int(np.count_nonzero(self.weights)),
            unlabelled,
        )


def read_targets(
    y: Any, size: int, sample_weight: Any = None, kind: str = "auto", classes: Any = None
) -> Targets:
    """Check ``y`` for ``size`` documents. ``kind`` may insist on ratings."""
    check_option(kind, "target", ("auto", RATINGS))
    if y is None:
        raise ValueError(
            "This estimator requires y to be passed, but the target y is None."
        )
    if isinstance(y, str):
        raise ValueError("y is a single string. Give a label for each document, in a list.")
    names = column_names(y)
    y = y.toarray() if sparse.issparse(y) else y
    if len(getattr(y, "shape", ())) > 1 or not hasattr(y, "__len__"):
        y = np.asarray(y if hasattr(y, "__array__") else list(y))
    elif isinstance(y, list | tuple) and y and isinstance(y[0], _ROWS):
        y = np.array(y, dtype=object)
    if len(y) != size:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {size} and {len(y)}."
        )
    if getattr(y, "shape", ())[1:] == (1,):
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. It is read as "
            "labels.",
            DataConversionWarning,
            stacklevel=4,
        )
        y = y[:, 0]
    if len(getattr(y, "shape", ())) > 1:
        kind, matrix = _read_table(y, kind)
        emotions = tuple(range(y.shape[1]) if names is None else names)
    elif kind == RATINGS:
        raise ValueError('target="ratings" needs a y with one column per emotion.')
    else:
        kind, (emotions, matrix) = LABELS, _read_labels(y, classes)
    return Targets(kind, emotions, matrix, _read_weights(sample_weight, size))


def emotion_table(
    y: Any, emotions: Sequence[Any], size: int, *, unseen: bool = False
) -> Array:
    """Return ``y`` with a column for each of ``emotions``, matched by name if it can be.

    With ``unseen``, other labels get further columns: a fold may lack a rare one.
    """
    targets, numbered = read_targets(y, size), tuple(range(len(emotions)))
    known = [emotion in emotions for emotion in targets.emotions]
    matched = any(known) if unseen else all(known)
    if targets.kind != LABELS:
        matched = len(known) == len(emotions)
        by_name = column_names(y) is not None and all(known)
        if matched and not by_name and numbered in (targets.emotions, tuple(emotions)):
            return targets.dense
        matched &= by_name
    if not matched:
        raise ValueError(
            f"y has the emotions {list(targets.emotions)}, but the estimator has "
            f"{list(emotions)}."
        )
    columns = list(dict.fromkeys([*emotions, *targets.emotions]))
    if more := columns[len(emotions) :]:
        warnings.warn(f"The estimator never saw the labels {more} of y.", stacklevel=2)
    table = np.zeros((size, len(columns)))
    table[:, list(map(columns.index, targets.emotions))] = targets.dense
    return table


def splittable(y: Any, targets: Targets) -> Any:
    """Return ``y`` in a form that scikit-learn can split and score, names and all."""
    if targets.kind == LABELS:
        return label_array(targets.emotions)[targets.matrix.indices]
    if sparse.issparse(y):
        return y.toarray()
    return y if len(getattr(y, "shape", ())) == 2 else np.asarray(y)


def _read_labels(y: Any, classes: Any) -> tuple[tuple[Any, ...], sparse.csr_matrix]:
    labels = to_list(y)
    try:
        distinct = set(labels)
    except TypeError:
        raise ValueError(_SEVERAL) from None
    if bad := {
        x for x in distinct if is_missing(x) or (isinstance(x, str) and not x.strip())
    }:
        row = next(i for i, label in enumerate(labels) if label in bad)
        raise ValueError(
            f"The label in row {row} is missing ({labels[row]!r}): y contains NaN, "
            "None or an empty string. Drop that row."
        )
    distinct.update(() if classes is None else to_list(classes))
    distinct = {x.item() if isinstance(x, np.generic) else x for x in distinct}
    if any(isinstance(x, tuple | frozenset) for x in distinct):
        raise ValueError(_SEVERAL)
    if any(isinstance(x, float) and not x.is_integer() for x in distinct):
        raise ValueError(
            "Unknown label type: y is one continuous column, or holds infinity. Give "
            "labels, or ratings with one column per emotion."
        )
    if not any(all(isinstance(x, kind) for x in distinct) for kind in (str, Real)):
        types = sorted({type(label).__name__ for label in distinct})
        raise ValueError(
            f"Unknown label type: labels must be all strings or all numbers; got {types}."
        )
    emotions = tuple(sorted(distinct))
    places = {emotion: i for i, emotion in enumerate(emotions)}
    codes = np.fromiter(map(places.__getitem__, labels), np.int32, len(labels))
    entries = np.ones(len(codes)), codes, np.arange(len(codes) + 1, dtype=np.int32)
    return emotions, sparse.csr_matrix(entries, shape=(len(codes), len(emotions)))


_SEVERAL = (
    "A y with several labels per document must be numbers, with one column per emotion. "
    "sklearn.preprocessing.MultiLabelBinarizer turns lists of labels into that, and "
    "numpy.stack a column of such rows."
)


def _read_table(y: Array, kind: str) -> tuple[str, sparse.csr_matrix]:
    if y.dtype == object:
        y = np.where(np.frompyfunc(is_missing, 1, 1)(y).astype(bool), np.nan, y)
    try:
        values = y.astype(float).reshape(y.shape[:2])
    except (TypeError, ValueError):
        raise ValueError(_SEVERAL) from None
    for bad, cause in (
        (~np.isfinite(values), "missing or infinite"),
        (values < 0, "below 0"),
    ):
        for row, column in np.argwhere(bad)[:1]:
            raise ValueError(
                f"The rating in row {row}, column {column} of y is {cause} "
                f"({values[row, column]}). Ratings must be 0 or more."
            )
    if kind == "auto" and ((values == 0) | (values == 1)).all():
        return INDICATORS, sparse.csr_matrix(values)
    totals = values.sum(axis=1, keepdims=True)
    return RATINGS, sparse.csr_matrix(values / np.where(totals, totals, 1))


def _read_weights(sample_weight: Any, size: int) -> Array:
    weights = np.array(1.0 if sample_weight is None else np.asarray(sample_weight), float)
    weights = np.full(size, weights) if weights.ndim == 0 else weights
    if weights.shape != (size,):
        raise ValueError(f"sample_weight has shape {weights.shape}; expected ({size},).")
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        raise ValueError(
            f"sample_weight in row {row} is {weights[row]}; it must be 0 or more."
        )
    return weights
