"""Reading ``y`` and ``sample_weight`` out of the containers that users hold them in."""

import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import label_array
from sklearn_emolex.methods._targets import (
    INDICATORS,
    LABELS,
    RATINGS,
    Targets,
    check_number_of_emotions,
)
from sklearn_emolex.text._documents import column_names, is_missing, to_array, to_list

_ROWS = (list, tuple, set, np.ndarray)
_SEVERAL = (
    "A y with several labels per document must be numbers, with one column per emotion. "
    "sklearn.preprocessing.MultiLabelBinarizer turns lists of labels into that, and "
    "numpy.stack a column of such rows."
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
        y = to_array(y if hasattr(y, "__array__") else list(y))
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
        check_number_of_emotions(y.shape[1])
        kind, matrix = _read_table(y, kind)
        emotions = tuple(range(y.shape[1]) if names is None else names)
    elif kind == RATINGS:
        raise ValueError('target="ratings" needs a y with one column per emotion.')
    else:
        kind, (emotions, matrix) = LABELS, _read_labels(y, classes)
    return Targets(kind, emotions, matrix, _read_weights(sample_weight, size))


def read_training_targets(
    y: Any, size: int, sample_weight: Any = None, kind: str = "auto", classes: Any = None
) -> Targets:
    """Check ``y`` as :func:`read_targets` does, and refuse what has two readings."""
    if not size:
        raise ValueError("X holds no documents.")
    targets = read_targets(y, size, sample_weight, kind, classes)
    unnamed = isinstance(y, list | tuple | np.ndarray)
    guessed_ratings = targets.kind == RATINGS and kind != RATINGS
    if guessed_ratings and unnamed and _like_label_numbers(y):
        raise ValueError(
            "y could be ratings, with a column per emotion, or lists of label numbers. "
            'For ratings, set target="ratings", or name the columns in a data frame. For '
            "label numbers, use sklearn.preprocessing.MultiLabelBinarizer."
        )
    return targets


def _like_label_numbers(y: Any) -> bool:
    """Tell whether no row repeats a number, and most numbers up to the top are in use."""
    values = np.sort(np.asarray(y, float), axis=1)
    if (values != values.round()).any() or not np.diff(values, axis=1).all():
        return False
    return bool(2 * len(np.unique(values)) >= values.max())


def emotion_table(
    y: Any, emotions: Sequence[Any], size: int, *, unseen: bool = False
) -> Array:
    """Return ``y`` with a column for each of ``emotions``, matched by name if it can be.

    With ``unseen``, other labels get further columns: a fold may lack a rare one.
    """
    targets = read_targets(y, size)
    known = [emotion in emotions for emotion in targets.emotions]
    if targets.kind == LABELS:
        matched = any(known) if unseen else all(known)
    else:
        same_width = len(known) == len(emotions)
        matched = same_width and all(known) and column_names(y) is not None
        nameless = tuple(range(len(emotions))) in (targets.emotions, tuple(emotions))
        if same_width and nameless and not matched:  # one side has only positions
            return targets.dense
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
    check_number_of_emotions(len(distinct))
    emotions = tuple(sorted(distinct))
    places = {emotion: i for i, emotion in enumerate(emotions)}
    codes = np.fromiter(map(places.__getitem__, labels), np.int32, len(labels))
    entries = np.ones(len(codes)), codes, np.arange(len(codes) + 1, dtype=np.int32)
    return emotions, sparse.csr_matrix(entries, shape=(len(codes), len(emotions)))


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
