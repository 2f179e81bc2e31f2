"""How common each emotion is: in all, per group and over time."""

import warnings
from dataclasses import dataclass
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.analysis._held_out import (
    HeldOut,
    SampleWarning,
    as_model,
    cross_fit,
    evidence,
    predicted_table,
)
from sklearn_emolex.analysis._inputs import (
    Labels,
    Texts,
    read_groups,
    read_labels,
    read_periods,
    read_texts,
)
from sklearn_emolex.analysis._intervals import (
    corrected_shares,
    difference_interval,
    effective_size,
    group_sums,
    looks_random,
    share_interval,
)
from sklearn_emolex.methods._targets import LABELS

CORRECTED, PREDICTIONS = "corrected by labels", "predictions only"
_NOT_RANDOM = (
    "The model treats the labelled texts unlike the others, so the intervals may not hold. "
    "Either those texts were not picked at random, or the model has learned from them."
)
_SAW_LABELS = (
    "These labels cannot show the model's mistakes, since it has learned from them. The "
    "shares rest on the labels alone; for narrower intervals, give no ready lexicon."
)
_MOST_DIFFERENCES = 2_000_000  # rows; all pairs grow with the square of the groups


def emotion_shares(
    model: Any,
    texts: Any,
    y: Any = None,
    groups: Any = None,
    *,
    confidence: float = 0.95,
    scope: str = "population",
    cv: Any = None,
) -> Any:
    """Estimate the share of texts with each emotion, with intervals for the true share.

    Counting a model's predictions gives shares that are off by its mistakes. Here the
    labels of a random part of the texts measure those mistakes and correct for them, so
    the intervals hold however poor the model is; a better one narrows them. Read more
    in the :doc:`user guide </guide/findings>`.

    Parameters
    ----------
    model : classifier, Lexicon or None
        With ``y``, it is cloned and cross-fitted on the labelled texts. A ready lexicon
        or a frozen estimator is used as it is, and must not have learned from these
        labels. Without ``y``, it must be fitted or ready. None is the default learner.
    texts : sequence of str
        Blank and missing texts are left out.
    y : array-like of shape (n_texts,) or (n_texts, n_emotions), default=None
        Labels or label indicators, and None, NaN or "" for a text that has none. Within
        each group, the labelled texts must have been picked at random.
    groups : array-like of shape (n_texts,), default=None
        Each text's group. By default there is one, named "all".
    confidence : float, default=0.95
        The level of the intervals.
    scope : {"population", "texts"}, default="population"
        Whose share the interval is for: that of the population which the texts are a
        sample of, or, more narrowly, the one that labelling all these texts would give.
    cv : int, splitter or list of splits, default=None
        The folds of the labelled texts. None is 10, or 3 beyond 2,000 labels.

    Returns
    -------
    pandas.DataFrame
        A row for each ``group`` and ``emotion``, with its ``share`` and the interval
        from ``low`` to ``high``. ``n_texts`` and ``n_labelled`` count the group's texts,
        and ``n_effective`` is the number of labels that would be as precise with no
        model. ``basis`` is "corrected by labels" or, without ``y``, "predictions only";
        then there is no interval. A group with no labels gets the interval 0 to 1.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})
    >>> texts = ["glad", "glad to be alive", "eek", "eek"] * 100
    >>> emotion_shares(lexicon, texts)[["emotion", "share", "low", "basis"]]
       emotion  share  low             basis
    0     fear    0.5  NaN  predictions only
    1      joy    0.5  NaN  predictions only
    2  neutral    0.0  NaN  predictions only

    Forty labels show that half of what the lexicon takes for joy is fear.

    >>> y = ["joy", "fear", "fear", "fear"] * 10 + [None] * 360
    >>> emotion_shares(lexicon, texts, y).loc[:, "emotion":"high"].round(2)
      emotion  share   low  high
    0    fear   0.75  0.62  0.85
    1     joy   0.25  0.15  0.38
    """
    texts = read_texts(texts)
    names, codes = read_groups(groups, len(texts))
    shares = estimate(model, texts, y, codes, scope, cv)
    return shares.to_frame({"group": names}, confidence)


def shares_over_time(
    model: Any,
    texts: Any,
    y: Any = None,
    *,
    dates: Any,
    period: str = "month",
    confidence: float = 0.95,
    scope: str = "population",
    cv: Any = None,
) -> Any:
    """Estimate each emotion's share in each period, as :func:`emotion_shares` does.

    Parameters
    ----------
    model, texts, y, confidence, scope, cv
        As in :func:`emotion_shares`. A period's interval rests on its own labels, so
        few labels call for long periods.
    dates : array-like of shape (n_texts,)
        Dates, times, years, or strings such as "2024-03-31". A time counts as its own
        clock shows it, whatever the zone. Texts with no date are left out, with a warning.
    period : {"day", "week", "month", "quarter", "year"}, default="month"
        Weeks start on Monday.

    Returns
    -------
    pandas.DataFrame
        The table of :func:`emotion_shares`, with ``period``, its first day, in place of
        ``group``, and ``last_day``. A period with no texts has no rows.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}})
    >>> dates = ["2024-01-05", "2024-01-20", "2024-03-02"]
    >>> table = shares_over_time(lexicon, ["glad", "a bus", "glad"], dates=dates)
    >>> table.query("emotion == 'joy'")[["period", "last_day", "share"]]
          period   last_day  share
    0 2024-01-01 2024-01-31    0.5
    2 2024-03-01 2024-03-31    1.0
    """
    texts = read_texts(texts)
    periods, codes = read_periods(dates, period, len(texts))
    if undated := np.count_nonzero(texts.filled & (codes < 0)):
        if undated == texts.filled.sum():
            raise ValueError("No text has a date.")
        warnings.warn(f"Texts with no date are in no period: {undated:,}.", stacklevel=2)
    texts = texts.only(codes >= 0)
    keys = {"period": periods.start_time, "last_day": periods.end_time.normalize()}
    return estimate(model, texts, y, codes, scope, cv).to_frame(keys, confidence)


def share_differences(
    shares: Any, *, reference: Any = None, confidence: float = 0.95
) -> Any:
    """Compare the shares of groups or periods, with an interval for each difference.

    Each interval holds by itself. Among twenty differences that are truly zero, expect
    one 95% interval to exclude zero.

    Parameters
    ----------
    shares : pandas.DataFrame
        The table of :func:`emotion_shares` or :func:`shares_over_time`, or rows of it.
    reference : object, default=None
        The group, or the first day of the period, that every other is compared with. By
        default, all pairs are compared.
    confidence : float, default=0.95
        The level of the intervals.

    Returns
    -------
    pandas.DataFrame
        For each ``group``, ``other`` group and ``emotion``: the ``difference``, which is
        the group's share minus the other's, with ``low``, ``high`` and ``basis``. Shares
        of predictions get no interval.

    Examples
    --------
    >>> y = ["joy"] * 30 + ["fear"] * 20 + ["joy"] * 10 + ["fear"] * 40
    >>> groups = ["north"] * 50 + ["south"] * 50
    >>> shares = emotion_shares(None, [f"text {i}" for i in range(100)], y, groups)
    >>> share_differences(shares).loc[:, :"high"].round(2)
       group  other emotion  difference   low  high
    0  north  south    fear        -0.4 -0.56 -0.21
    1  north  south     joy         0.4  0.21  0.56
    """
    pandas = require("pandas", "pandas")
    check_confidence(confidence)
    key = group_column(shares)
    names, emotions, (share, size) = as_grid(shares, key, "emotion", "share", "n_effective")
    if len(names) < 2:
        raise ValueError(f"A difference needs two groups, but there is only {list(names)}.")
    if reference is not None:
        place = _place_of(reference, names)
        first = np.delete(np.arange(len(names)), place)
        second = np.full_like(first, place)
    elif len(names) ** 2 * len(emotions) / 2 > _MOST_DIFFERENCES:
        raise ValueError(f"{len(names):,} groups make too many pairs. Name a reference.")
    else:
        first, second = np.triu_indices(len(names), k=1)
    difference = share[first] - share[second]
    low = high = np.full_like(difference, np.nan)
    if is_corrected(shares):
        low, high = difference_interval(
            share[first], size[first], share[second], size[second], confidence
        )
    table = pandas.DataFrame(
        {
            key: names[first].repeat(len(emotions)),
            "other": names[second].repeat(len(emotions)),
            "emotion": list(emotions) * len(first),
            "difference": difference.ravel(),
            "low": low.ravel(),
            "high": high.ravel(),
            "basis": shares["basis"].iloc[0],
        }
    )
    table.attrs["confidence"] = confidence
    return table


def _place_of(reference: Any, names: Any) -> int:
    """Return the place of a group, or of the period that starts on a date."""
    pandas = require("pandas", "pandas")
    name, shown = reference, names
    if isinstance(names, pandas.DatetimeIndex):
        # As a string, "2024" would match every period of that year.
        name, shown = pandas.to_datetime(str(reference), errors="coerce"), names.astype(str)
    if name not in names:
        raise ValueError(f"reference must be one of {list(shown)}; got {reference!r}.")
    return int(names.get_loc(name))


def group_column(table: Any) -> str:
    """Return the column that divides a table of shares, or of their differences."""
    return "period" if "period" in table else "group"


def is_corrected(table: Any) -> bool:
    """Tell whether labels have corrected a table of shares, or of their differences."""
    return bool(table["basis"].iloc[0] == CORRECTED)


def as_grid(
    table: Any, rows: str, columns: str, *values: str
) -> tuple[Any, Any, list[Array]]:
    """Return a long table's row and column names, and a matrix for each of ``values``."""
    if absent := [name for name in (rows, columns, *values) if name not in table]:
        raise ValueError(f"The table lacks the columns {absent}; it has {list(table)}.")
    row_codes, row_names = table[rows].factorize()
    column_codes, column_names = table[columns].factorize()
    if not len(table) or table.duplicated([rows, columns]).any():
        raise ValueError(f"The table must have one row for each {rows} and {columns}.")
    grids = np.full((len(values), len(row_names), len(column_names)), np.nan)
    grids[:, row_codes, column_codes] = table[list(values)].to_numpy(float).T
    return row_names, column_names, list(grids)


def pooled(shares: Any) -> Any:
    """Return the shares in all the texts, from groups that were labelled unevenly."""
    _, emotions, (share, sizes, labelled, effective) = as_grid(
        shares, "group", "emotion", "share", "n_texts", "n_labelled", "n_effective"
    )
    weights = sizes / sizes.sum(axis=0)
    with np.errstate(divide="ignore"):  # a group with no labels leaves the whole unknown
        size = 1 / np.sum(weights**2 / effective, axis=0, keepdims=True)
    whole = Shares(
        present=np.ones(1, bool),
        emotions=list(emotions),
        share=np.sum(weights * share, axis=0, keepdims=True),
        n_texts=sizes.sum(axis=0)[:1].astype(int),
        n_labelled=labelled.sum(axis=0)[:1].astype(int),
        n_effective=size,
    )
    return whole.to_frame({"group": ["all"]}, shares.attrs["confidence"])


def check_confidence(confidence: float) -> None:
    """Raise an error unless this is a level between 0 and 1."""
    check_scalar(
        confidence, "confidence", Real, min_val=0, max_val=1, include_boundaries="neither"
    )


@dataclass(frozen=True)
class Shares:
    """The estimates for the groups that have texts, as groups x emotions."""

    present: Array  # a mask of those groups
    emotions: list[Any]
    share: Array
    n_texts: Array
    n_labelled: Array
    n_effective: Array  # NaN for shares of predictions

    def to_frame(self, keys: dict[str, Any], confidence: float) -> Any:
        """Return the long table, led by the columns ``keys``, which name the groups."""
        pandas = require("pandas", "pandas")
        check_confidence(confidence)
        low, high = share_interval(self.share, self.n_effective, confidence)
        width = len(self.emotions)
        columns = {
            key: pandas.Series(compress(names, self.present)).repeat(width).to_numpy()
            for key, names in keys.items()
        }
        columns |= {
            "emotion": self.emotions * len(self.share),
            "share": self.share.ravel(),
            "low": low.ravel(),
            "high": high.ravel(),
            "n_texts": self.n_texts.repeat(width),
            "n_labelled": self.n_labelled.repeat(width),
            "n_effective": self.n_effective.ravel(),
            "basis": CORRECTED if self.n_labelled.any() else PREDICTIONS,
        }
        table = pandas.DataFrame(columns)
        table.attrs["confidence"] = confidence
        return table


def estimate(
    model: Any,
    texts: Texts,
    y: Any,
    codes: Array,
    scope: str = "population",
    cv: Any = None,
) -> Shares:
    """Return the shares in the groups that ``codes`` number."""
    check_option(scope, "scope", ("population", "texts"))
    model = as_model(model, has_labels=y is not None)
    sizes = np.bincount(codes[texts.filled], minlength=codes.max() + 1)
    present = sizes > 0
    codes = (np.cumsum(present) - 1)[codes]  # number only the groups that have texts
    sizes = sizes[present]
    if y is None:
        emotions, share = _mean_predictions(model, texts, codes, sizes)
        unknown = np.full_like(share, np.nan)
        return Shares(present, emotions, share, sizes, np.zeros_like(sizes), unknown)

    labels = read_labels(y, texts)
    held_out = cross_fit(model, texts, labels, cv)
    sums, predictions = _gather_evidence(held_out, texts, labels, codes, len(sizes))
    labelled_codes = codes[labels.rows]
    means = sums / sizes[:, None]
    if held_out.saw_labels(texts, labels):
        warnings.warn(_SAW_LABELS, SampleWarning, stacklevel=3)
        predictions, means = np.zeros_like(predictions), np.zeros_like(means)
    elif not looks_random(predictions, labelled_codes, means):
        warnings.warn(_NOT_RANDOM, SampleWarning, stacklevel=3)
    share, left = corrected_shares(labels.targets.dense, predictions, labelled_codes, means)
    if labels.targets.kind == LABELS:  # clipping at 0 may have added to the sum
        share /= share.sum(axis=1, keepdims=True)
    counts = np.bincount(labelled_codes, minlength=len(sizes))
    n_effective = effective_size(left, counts, sizes, scope)
    return Shares(present, list(labels.targets.emotions), share, sizes, counts, n_effective)


def _mean_predictions(
    model: Any, texts: Texts, codes: Array, sizes: Array
) -> tuple[list[Any], Array]:
    total: Any = 0
    filled = np.flatnonzero(texts.filled)
    for fitted, places in HeldOut.of_fitted(model, texts).batches(filled):
        rows = filled[places]
        emotions, table = predicted_table(fitted, texts.take(rows, fitted))
        total += group_sums(table, codes[rows], len(sizes))
    return emotions, total / sizes[:, None]


def _gather_evidence(
    held_out: HeldOut, texts: Texts, labels: Labels, codes: Array, n_groups: int
) -> tuple[Array, Array]:
    """Return the model's output summed per group, and for each labelled text."""
    place = np.full(len(texts), -1)
    place[labels.rows] = np.arange(len(labels.rows))
    # By class, since a fold's model may never have seen a rare one.
    sums: dict[Any, Array] = {}
    labelled: dict[Any, Array] = {}
    filled = np.flatnonzero(texts.filled)
    for model, places in held_out.batches(filled):
        rows = filled[places]
        classes, table = evidence(model, texts.take(rows, model))
        # The top value shows how sure the model is, which gives away texts that it knows.
        classes, table = [*classes, None], np.column_stack([table, table.max(axis=1)])
        totals = group_sums(table, codes[rows], n_groups)
        known = np.flatnonzero(place[rows] >= 0)
        for k, name in enumerate(classes):
            if name not in sums:
                sums[name], labelled[name] = np.zeros(n_groups), np.zeros(len(labels.rows))
            sums[name] += totals[:, k]
            labelled[name][place[rows[known]]] = table[known, k]
    return np.column_stack(list(sums.values())), np.column_stack(list(labelled.values()))
