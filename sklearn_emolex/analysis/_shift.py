"""The terms behind a difference between two groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex.analysis._inputs import read_groups, read_texts
from sklearn_emolex.analysis._reading import term_totals
from sklearn_emolex.io._cells import listing


def word_shift(
    model: Any,
    texts: Any,
    groups: Any,
    *,
    between: Sequence[Any] | None = None,
    emotion: Any = None,
) -> Any:
    """Split the difference between two groups' mean scores into a part per term.

    A score is a sum over terms, so the parts add up exactly (Gallagher et al., 2021).
    They explain the model's scores: no labels correct them.

    Parameters
    ----------
    model : estimator or Lexicon
        Fitted or ready. It may be a pipeline or a search that holds a lexicon.
    texts : sequence of str
        Blank and missing texts are left out.
    groups : array-like of shape (n_texts,)
    between : pair, default=None
        The group, and the other that it is compared with. If there are only two, they
        are taken in sorted order by default.
    emotion : object, default=None
        The only emotion to list.

    Returns
    -------
    pandas.DataFrame
        A row for each ``emotion`` and ``term``, largest part first. ``use`` and
        ``other_use`` are the term's mean count per text in ``group`` and ``other``, as
        the lexicon counts it, so after any scaling for length. The ``contribution`` is
        their difference times the term's ``weight``. An emotion's contributions sum to
        the group's mean score minus the other's.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "thrilled": {"joy": 3}})
    >>> texts = ["thrilled", "a bus", "glad", "glad"]
    >>> word_shift(lexicon, texts, ["north", "north", "south", "south"])
       group  other emotion      term  contribution  weight  use  other_use
    0  north  south     joy  thrilled           1.5     3.0  0.5        0.0
    1  north  south     joy      glad          -1.0     1.0  0.0        1.0
    """
    pandas = require("pandas", "pandas")
    texts = read_texts(texts)
    names, codes = read_groups(groups, len(texts))
    pair = _pair(names, between)
    uses, weights = [], []
    for name in pair:
        rows = np.flatnonzero((codes == names.index(name)) & texts.filled)
        if not len(rows):
            raise ValueError(f"All the texts of the group {name!r} are blank.")
        totals = term_totals(model, texts, rows)
        uses.append(pandas.Series(totals.factor / len(rows), totals.terms))
        weights.append(pandas.DataFrame(totals.weights, totals.terms))
    emotions = totals.emotions
    if emotion is not None and emotion not in emotions:
        raise ValueError(f"emotion must be one of {emotions}; got {emotion!r}.")

    weight = pandas.concat(weights)
    weight = weight[~weight.index.duplicated()]
    use, other_use = (u.reindex(weight.index, fill_value=0).to_numpy() for u in uses)
    tables = []
    for column, name in enumerate(emotions):
        if emotion is not None and name != emotion:
            continue
        values = weight[column].to_numpy()
        parts = values * (use - other_use)
        rows = np.flatnonzero((values != 0) & ((use != 0) | (other_use != 0)))
        rows = rows[np.argsort(-np.abs(parts[rows]), kind="stable")]
        columns = {
            "group": [pair[0]] * len(rows),
            "other": [pair[1]] * len(rows),
            "emotion": [name] * len(rows),
            "term": weight.index[rows],
            "contribution": parts[rows],
            "weight": values[rows],
            "use": use[rows],
            "other_use": other_use[rows],
        }
        tables.append(pandas.DataFrame(columns))
    return pandas.concat([t for t in tables if len(t)] or tables, ignore_index=True)


def shift_totals(shift: Any) -> Any:
    """Return each emotion's whole difference, from the largest to the smallest."""
    totals = shift.groupby("emotion")["contribution"].sum()
    return totals.sort_values(key=abs, ascending=False, kind="stable")


def _pair(names: list[Any], between: Sequence[Any] | None) -> list[Any]:
    pair = names if between is None else list(between)
    if len(pair) != 2 or pair[0] == pair[1] or any(name not in names for name in pair):
        raise ValueError(
            f"A word shift compares two groups: name them in between=. The groups are "
            f"{listing(names)}."
        )
    return pair
