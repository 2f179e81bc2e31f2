"""Terms with a vector each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sklearn_emolex._numbering import distinct_places
from sklearn_emolex._types import Array
from sklearn_emolex.text._tables import StringTable, pack

# A user's word vectors: a function from a list of words to a matrix, or a mapping.
WordVectors = Callable[[list[str]], Any] | Mapping[str, Any]

_AXES = 64  # of a user's vectors; more were no more accurate, and are slower
_AXES_WORDS = 20_000  # enough to find the axes


@dataclass(frozen=True, eq=False)
class TermVectors:
    """Distinct terms, and a row of ``vectors`` for each."""

    terms: tuple[str, ...]
    vectors: Array

    def rows(self, terms: Sequence[str]) -> Array:
        """Return each term's row, or -1."""
        return self._index.number(pack(terms), add=False)

    def of(self, terms: Sequence[str]) -> Array:
        """Return each term's vector, or zeros."""
        rows = self.rows(terms)
        found = np.zeros((len(rows), self.vectors.shape[1]), self.vectors.dtype)
        found[rows >= 0] = self.vectors[rows[rows >= 0]]
        return found

    def take(self, rows: Array) -> "TermVectors":
        """Keep some terms."""
        terms = tuple(map(self.terms.__getitem__, rows.tolist()))
        return TermVectors(terms, self.vectors[rows])

    def renamed(self, names: Sequence[str | None]) -> "TermVectors":
        """Give each term a new name, or None to drop it. Namesakes get their mean."""
        terms, rows = distinct_places(names)
        sums = np.zeros((len(terms), self.vectors.shape[1]), self.vectors.dtype)
        np.add.at(sums, rows[rows >= 0], self.vectors[rows >= 0])
        sums /= np.bincount(rows[rows >= 0])[:, None]
        return TermVectors(tuple(terms), sums)

    @cached_property
    def typical_length(self) -> float:
        """The root mean square of the lengths of the vectors that are not zero."""
        squares = np.square(self.vectors).sum(axis=1)
        return float(np.sqrt(squares[squares > 0].mean())) if squares.any() else 1.0

    @cached_property
    def _index(self) -> StringTable:
        table = StringTable()
        table.number(pack(self.terms))
        return table


def look_up(source: WordVectors, words: list[str]) -> Array:
    """Return a user's vectors of words, which a mapping must all hold."""
    found = (
        [source[word] for word in words] if isinstance(source, Mapping) else source(words)
    )
    try:
        vectors = np.asarray(found, np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "The word vectors must be rows of numbers, all as long."
        ) from error
    if vectors.ndim != 2 or len(vectors) != len(words) or not vectors.shape[1]:
        raise ValueError(
            f"The word vectors must have a row per word. For a list of {len(words)} words "
            f"they have the shape {vectors.shape}."
        )
    if not np.isfinite(vectors).all():
        word = words[np.isfinite(vectors).all(axis=1).argmin()]
        raise ValueError(f"The vector of {word!r} is not finite.")
    return vectors


def standardised(vectors: Array) -> Array:
    """Centre vectors, keep their main axes, and give them length 1. Zeros stay zeros."""
    known = vectors.any(axis=1)
    if not known.any():
        return vectors[:, :1]
    centred = (vectors - vectors[known].mean(axis=0)) * known[:, None]
    if vectors.shape[1] > _AXES:
        sample = unit_rows(centred[:_AXES_WORDS])
        centred = centred @ np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:]
    return unit_rows(centred)


def unit_rows(vectors: Array) -> Array:
    """Give each row length 1, unless it is all zeros."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1), 1e-12)[:, None])
