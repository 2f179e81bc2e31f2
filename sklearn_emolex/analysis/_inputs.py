"""Reading the columns of a study: texts, some labels, groups and dates."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.frozen import FrozenEstimator

from sklearn_emolex._extras import require
from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.io._cells import usual_spellings
from sklearn_emolex.methods._reading_targets import read_targets, splittable
from sklearn_emolex.methods._targets import RATINGS, Targets
from sklearn_emolex.text._arrow import ArrowTexts
from sklearn_emolex.text._documents import (
    Documents,
    as_documents,
    column_names,
    in_chunks,
    is_missing,
    require_documents,
    to_list,
)

BATCH = 50_000  # texts handled at once: more is hardly faster, and takes more memory
PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_TIME_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d:?(?:\d\d)?)$"


@dataclass(frozen=True)
class Texts:
    """What a model reads, and which rows are worth reading."""

    X: Any  # a list of documents, or the table or matrix that a pipeline takes
    documents: Documents | None  # None unless there is one column, of texts
    filled: Array  # blank texts are left out, or a missing answer would be an emotion

    def __len__(self) -> int:
        return len(self.filled)

    def only(self, mask: Array) -> "Texts":
        """Leave out more rows."""
        return replace(self, filled=self.filled & mask)

    def take(self, rows: Array, model: Any = None) -> Any:
        """Return some rows, in a form that ``model``, or else any model, reads."""
        if self.documents is not None and self.X is self.documents:
            inner = model.estimator if isinstance(model, FrozenEstimator) else model
            picked = pick(self.X, rows)
            return picked if isinstance(inner, LexiconEstimator) else list(picked)
        if hasattr(self.X, "iloc"):
            return self.X.iloc[rows]
        return self.X.take(rows) if hasattr(self.X, "column_names") else self.X[rows]


def pick(documents: Documents, rows: Array) -> Documents:
    """Return some documents. Arrow's stay in Arrow, which only our estimators read."""
    if isinstance(documents, ArrowTexts):
        picked: Documents = documents[rows]
        return picked
    return [documents[row] for row in rows.tolist()]


def read_texts(texts: Any) -> Texts:
    """Return texts in any container, or a table for a pipeline, as :class:`Texts`."""
    if isinstance(texts, Texts):
        return texts
    shape: Any = getattr(texts, "shape", ())
    if len(shape) == 2 and (shape[1] > 1 or as_documents(texts) is None):
        X = texts.tocsr() if sparse.issparse(texts) else texts
        return Texts(X, None, np.ones(shape[0], bool))
    documents = require_documents(texts)
    parts = map(_filled, in_chunks(documents, BATCH))
    filled = np.concatenate([np.zeros(0, bool), *parts])
    if not filled.any():
        raise ValueError("There are no texts to analyse: none was given, or all are blank.")
    return Texts(texts if len(shape) == 2 else documents, documents, filled)


def _filled(documents: Documents) -> Array:
    if isinstance(documents, ArrowTexts):
        return ~documents.blank()
    try:
        return np.array(list(map(bool, map(str.strip, documents))))
    except TypeError:  # lists of tokens, or missing values
        return np.array([not _is_blank(document) for document in documents])


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, list | tuple | np.ndarray):
        return not len(cell)
    return is_missing(cell) or (isinstance(cell, str) and not cell.strip())


@dataclass(frozen=True)
class Labels:
    """The labelled rows, and their labels."""

    rows: Array
    targets: Targets
    y: Any  # the same labels, as an estimator takes them

    def take(self, places: Array) -> Any:
        """Return some of the labels, as an estimator takes them."""
        return self.y.iloc[places] if hasattr(self.y, "iloc") else self.y[places]

    def among(self, texts: Texts) -> "Labels":
        """Return the labels of the texts that are not left out."""
        places = np.flatnonzero(texts.filled[self.rows])
        if not len(places):
            raise ValueError("None of the texts that are left has a label.")
        return Labels(self.rows[places], self.targets[places], self.take(places))


def read_labels(y: Any, texts: Texts) -> Labels:
    """Read labels or label indicators that may be missing for some texts."""
    if isinstance(y, Labels):
        return y.among(texts)
    if y is None or isinstance(y, str):
        raise ValueError(f"y must hold labels, with a row for each text; got {y!r}.")
    names = column_names(y)
    if len(getattr(y, "shape", ())) == 2:
        cells = y.toarray() if sparse.issparse(y) else np.asarray(y)
    else:
        cells = _as_array(to_list(y))
    if len(cells) != len(texts):
        raise ValueError(
            f"y has {len(cells):,} rows, but there are {len(texts):,} texts. Give a row "
            "for each text, with None or NaN where it has no label."
        )
    cells = cells[:, 0] if cells.shape[1:] == (1,) else cells
    rows = np.flatnonzero(_labelled(cells) & texts.filled)
    if not len(rows):
        raise ValueError("y holds no label for any text. Without labels, leave y out.")
    if cells.ndim == 2:
        given = require("pandas", "pandas").DataFrame(cells[rows], columns=names)
    else:  # NaN turns a column of whole numbers into floats
        given = _one_spelling([_whole(label) for label in cells[rows].tolist()])
    targets = read_targets(given, len(rows))
    if targets.kind == RATINGS:
        raise ValueError(
            "y holds numbers other than 0 and 1. Turn ratings into labels or label "
            "indicators first, as with ratings.idxmax(axis=1)."
        )
    given = given.astype(float).astype(int) if cells.ndim == 2 else given
    return Labels(rows, targets, splittable(given, targets))


def _one_spelling(labels: list[Any]) -> list[Any]:
    """Give typed labels that differ only in case or spaces their most frequent spelling."""
    uses = Counter(label for label in labels if isinstance(label, str))
    spellings = usual_spellings(uses)
    return [spellings[label] if isinstance(label, str) else label for label in labels]


def _as_array(items: list[Any]) -> Array:
    """Return labels as a column, and rows of indicators, or None for one, as a table."""
    if {list, tuple, np.ndarray}.isdisjoint(map(type, items)):
        return np.fromiter(items, object, len(items))
    widths = {np.size(item) for item in items if not is_missing(item)}
    if len(widths) > 1:
        raise ValueError(
            "The rows of y differ in length. Several labels per text need a column of 0 "
            "and 1 per emotion, as sklearn.preprocessing.MultiLabelBinarizer makes."
        )
    blank = [None] * widths.pop()
    return np.array([blank if is_missing(item) else item for item in items], object)


def _labelled(cells: Array) -> Array:
    """Return a mask of the rows that are filled in. None may be half filled."""
    filled: Array = np.asarray(require("pandas", "pandas").notna(cells))
    if cells.dtype.kind in "OU":
        # NumPy writes "nan" for a NaN among strings.
        filled[filled] = [str(cell).strip() not in ("", "nan") for cell in cells[filled]]
    if cells.ndim == 1:
        return filled
    for row in np.flatnonzero(filled.any(axis=1) & ~filled.all(axis=1))[:1]:
        raise ValueError(
            f"Row {row} of y is partly missing. A labelled row needs 0 or 1 for every "
            "emotion, and an unlabelled row none."
        )
    return filled[:, 0]


def _whole(label: Any) -> Any:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def read_groups(groups: Any, size: int) -> tuple[list[Any], Array]:
    """Return the groups in order, and each text's place among them.

    They are sorted, or follow the order of an ordered pandas categorical.
    """
    if groups is None:
        return ["all"], np.zeros(size, np.intp)
    flat = len(getattr(groups, "shape", ())) < 2 and not isinstance(groups, str)
    members = to_list(groups) if flat else []
    if len(members) != size:
        raise ValueError(f"groups must be a list or a series, with {size} rows.")
    present = set(members)
    if any(map(is_missing, present)):
        row = next(row for row, group in enumerate(members) if is_missing(group))
        raise ValueError(
            f"The group in row {row} is missing. Drop the row, or name a group for it."
        )
    kind: Any = getattr(groups, "dtype", None)
    if getattr(kind, "ordered", False):
        names = [group for group in kind.categories if group in present]
    elif any(isinstance(group, str) for group in present):
        names = sorted(present, key=str)
    else:
        names = sorted(present)
    places = {group: place for place, group in enumerate(names)}
    return names, np.fromiter(map(places.__getitem__, members), np.intp, size)


def read_periods(dates: Any, period: str, size: int) -> tuple[Any, Array]:
    """Return the periods that hold a date, in order, and each date's place among them.

    A missing date has the place -1.
    """
    check_option(period, "period", tuple(PERIODS))
    pandas = require("pandas", "pandas")
    if len(getattr(dates, "shape", ())) > 1 or len(dates) != size:
        raise ValueError(f"dates must be a list or a series, with {size} rows.")
    if not isinstance(dates, pandas.Series | pandas.Index | np.ndarray):
        dates = to_list(dates)
    given = pandas.Index(dates)
    parsed = parse_dates(given)
    for row in np.flatnonzero(parsed.isna() & given.notna()):
        if not _is_blank(given[row]):
            raise ValueError(
                f"The date in row {row}, {str(given[row])!r}, is not written like "
                "2024-03-31. Convert the column first, with pandas.to_datetime and its "
                "format or unit."
            )
    codes, periods = parsed.to_period(PERIODS[period]).factorize(sort=True)
    return periods, codes


def parse_dates(dates: Any, form: str | None = None) -> Any:
    """Return an index of dates as times on their own clocks, and NaT for what is unclear.

    With no ``form``, only ISO dates are read: 03/04/2024 has two readings.
    """
    pandas = require("pandas", "pandas")
    if isinstance(dates, pandas.DatetimeIndex):
        return dates.tz_localize(None)
    if isinstance(dates, pandas.PeriodIndex):
        return dates.to_timestamp()
    codes, distinct = dates.factorize(use_na_sentinel=False)
    written = pandas.Index([str(_whole(date)).strip() for date in distinct.tolist()])
    if form is None:
        written = written.str.replace(_TIME_ZONE, r"\1", regex=True)
    parsed = pandas.to_datetime(
        written, format=form or "ISO8601", errors="coerce", utc=True
    )
    return parsed.tz_localize(None)[codes]
