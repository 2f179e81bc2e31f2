"""Bringing entries from outside into the form that text takes."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sklearn_emolex import _compiled as c
from sklearn_emolex._types import Array
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vocabulary import NEGATION_PREFIX


def is_entry(entry: object) -> bool:
    """Tell whether something could be a word or a phrase."""
    return isinstance(entry, str) and bool(entry.strip()) and "\0" not in entry


def normal_forms(entries: Sequence[str], settings: TextSettings) -> list[str | None]:
    """Return the term that each entry matches as, or None if it cannot match."""
    for entry in entries:
        if not is_entry(entry):
            raise ValueError(f"An entry must be a word or a phrase; got {entry!r}.")
    if not entries:
        return []
    bare = [entry.strip().removeprefix(NEGATION_PREFIX) for entry in entries]
    analyzer = Analyzer(replace(settings, punctuation=True))
    tokens, _ = analyzer.tokenize(bare, 0, len(bare))
    rows = np.repeat(np.arange(len(bare)), np.diff(tokens.bounds))
    marks = tokens.units & c.PUNCTUATION == c.PUNCTUATION
    alone = (np.diff(tokens.bounds) == 1)[rows]
    kept = np.flatnonzero((tokens.units & c.DROPPED == 0) & (~marks | alone))
    # A phrase cannot match if a break lies anywhere from its first word to its last.
    breaks = np.append(0, np.cumsum(tokens.units & c.BREAKS > 0))
    neighbours = rows[kept[1:]] == rows[kept[:-1]]
    broken = rows[kept[1:]][neighbours & (breaks[kept[1:] + 1] > breaks[kept[:-1]])]
    bounds = np.searchsorted(rows[kept], np.arange(len(bare) + 1))
    names = analyzer.spell(tokens.units[kept], bounds)
    for row in broken:
        names[row] = ""
    return [
        NEGATION_PREFIX * entry.strip().startswith(NEGATION_PREFIX) + name if name else None
        for entry, name in zip(entries, names, strict=True)
    ]


def normalise(entries: Sequence[str], settings: TextSettings) -> tuple[list[str], Array]:
    """Return the distinct terms of entries, and each entry's place among them.

    An entry that cannot match is reported, and kept as it is.
    """
    forms = normal_forms(entries, settings)
    pairs = list(zip(entries, forms, strict=True))
    if dead := [entry for entry, form in pairs if form is None]:
        some = ", ".join(map(repr, dead[:10])) + ", ..." * (len(dead) > 10)
        warnings.warn(
            f"{len(dead)} of {len(entries)} entries can never match, being stop words, "
            f"links, or phrases with punctuation inside: {some}",
            stacklevel=3,
        )
    places: dict[str, int] = {}
    names = (form or " ".join(entry.split()) for entry, form in pairs)
    rows = np.array([places.setdefault(name, len(places)) for name in names], np.intp)
    return list(places), rows


def merge_rows(values: Array, rows: Array, size: int, how: np.ufunc) -> Array:
    """Send ``values`` to their rows (-1: none), and combine those that share one."""
    sources = np.empty(size + 1, np.intp)
    sources[rows] = np.arange(len(rows))
    merged: Array = values.take(sources[:size], axis=0)
    others = np.flatnonzero((sources[rows] != np.arange(len(rows))) & (rows >= 0))
    how.at(merged, rows[others], values[others])
    return merged
