"""A plain word list, and how to make one from entries that each name an emotion."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io._cells import name_key, usual_spellings
from sklearn_emolex.io._layouts import TERM, USUAL_EMOTIONS


class WordList(NamedTuple):
    """Entries and their weights, as a file holds them."""

    entries: list[str]
    emotions: list[str]
    weights: Array
    heading: str = TERM  # of the entries' column, in lower case
    scale: bool = False
    language: str | None = None  # if the file tells it; "" for one that we do not know


def from_pairs(
    entries: Sequence[str], labels: Sequence[str], values: Array | None = None
) -> WordList:
    """Give each entry a row. A weight is by default 1, and of two the larger stays."""
    usual = usual_spellings(Counter(labels))
    pairs = set(zip(entries, labels, strict=True))
    # "Joy" and "joy" are one emotion, unless some entry has both.
    if len({(entry, usual[label]) for entry, label in pairs}) == len(pairs):
        labels = [usual[label] for label in labels]
    rows = {entry: i for i, entry in enumerate(dict.fromkeys(entries))}
    columns = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    weights = np.full((len(rows), len(columns)), -np.inf)
    if entries:
        cells = [rows[entry] for entry in entries], [columns[label] for label in labels]
        np.maximum.at(weights, cells, 1.0 if values is None else values)
    return WordList(list(rows), list(columns), np.where(weights == -np.inf, 0.0, weights))


def from_groups(groups: dict[str, list[str]]) -> WordList:
    """Give the words of each emotion a weight of 1. An emotion may have none."""
    rows = {word: i for i, word in enumerate(dict.fromkeys(chain(*groups.values())))}
    weights = np.zeros((len(rows), len(groups)))
    for column, words in enumerate(groups.values()):
        weights[[rows[word] for word in words], column] = 1
    return WordList(list(rows), list(groups), weights)


def which_are_emotions(first: Sequence[str], second: Sequence[str]) -> int | None:
    """Tell which of two unnamed columns, 0 or 1, holds emotions, if the cells show it."""
    distinct = [set(map(name_key, set(column))) for column in (first, second)]
    usual = [len(names.intersection(USUAL_EMOTIONS)) / len(names) for names in distinct]
    if max(usual) > 0.5 and usual[0] != usual[1]:
        return int(usual[1] > usual[0])
    fewer = int(len(distinct[1]) <= len(distinct[0]))
    return fewer if 3 * len(distinct[fewer]) <= 2 * len(first) else None
