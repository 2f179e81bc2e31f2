"""The prior's place in the linear model: weights gain ``vectors @ matrix``."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._ranking import Cutoff, best, cutoff_weight, evidence
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._priors import Prior
from sklearn_emolex.prior._vectors import TermVectors

# How far the matrix may move a document's scores, at 100 documents. It shrinks with the
# fourth root of their number. Larger trusts the prior more, and a word's own counts less.
_FREEDOM = 1.3
# Training words' vectors count as at least this share of a typical one's length. Else a few
# faint ones would earn a huge matrix, and unseen words huge weights.
_FAINTEST = 0.25
_NAMESAKE_WORTH = 300  # documents; more keeps a lexicon longer, even if it is wrong
_EVEN_SHARE = 1.0  # of the matrix's freedom; less favours the cells that the counts favour


class Vectors(NamedTuple):
    """The prior's vectors of the terms at ``rows``. The other terms have none."""

    rows: Array
    values: Array
    start: Array  # the matrix that the fit is drawn to
    scales: Array  # how far each of its cells may move
    typical_length: float

    @classmethod
    def of(cls, prior: Prior | None, counts: TermCounts, dtype: type) -> "Vectors":
        """Look up the training terms."""
        prior = prior or Prior(TermVectors((), np.zeros((0, 0))))
        rows, values = prior.vectors_of(counts.terms if prior.table.terms else [])
        zeros = np.zeros((values.shape[1], counts.by_emotion.shape[1]))
        start = zeros if prior.start is None else prior.start
        return cls(rows, values.astype(dtype), start, zeros, prior.table.typical_length)

    def none(self) -> "Vectors":
        """Return vectors for no term."""
        return Vectors(
            self.rows[:0], self.values[:0, :0], self.start[:0], self.scales[:0], 1
        )

    def among(self, kept: Array) -> "Vectors":
        """Renumber the rows for only the terms in the mask ``kept``, which has all ours."""
        return self._replace(rows=(np.cumsum(kept) - 1)[self.rows])

    def weights(self, matrix: Array, n_terms: int) -> Array:
        """Return what each term gains by its vector."""
        weights = np.zeros((n_terms, matrix.shape[1]))
        weights[self.rows] = self.values @ matrix
        return weights

    def scaled(self, inside: Array, total: Array, shares: Array, size: float) -> "Vectors":
        """Set the scales. A cell is the freer, the more surely the counts support it.

        Terms occur ``inside`` each emotion, and ``total`` times in ``size`` documents, of
        which the emotions have these ``shares``.
        """
        if not len(self.rows):
            return self
        squares = total[self.rows] @ self.values**2
        length = np.sqrt(squares.sum() / (total.sum() or 1))
        length = max(length, _FAINTEST * self.typical_length)
        excess = self.values.T @ (inside[self.rows] - np.outer(total[self.rows], shares))
        variances = np.outer(squares, np.maximum(shares * (1 - shares), 1e-3)) + 1e-12
        support = _EVEN_SHARE + np.maximum(excess, 0) ** 2 / variances
        freedom = _FREEDOM * (size / 100) ** -0.25 / length
        # A few rows must not undo what an emotion's namesake in a lexicon knows.
        freedom = freedom * np.where(
            self.start.any(axis=0), size / (size + _NAMESAKE_WORTH), 1
        )
        return self._replace(scales=freedom * np.sqrt(support / support.mean()))


def unseen_terms(
    prior: Prior, matrix: Array, seen: list[str], backoff: Backoff | None
) -> tuple[tuple[str, ...], Array]:
    """Return the prior's terms that training did not see, and their weights."""
    is_new = np.ones(len(prior.table.terms) + 1, bool)
    is_new[prior.table.rows(seen)] = False
    terms = tuple(compress(prior.table.terms, is_new.tolist()))
    return terms, prior.weights(matrix, backoff)[is_new[:-1]]


def left_over(
    lexicon: Lexicon,
    backoff: Backoff | None,
    weights: Array,
    top_n: int | None,
    cutoff: Cutoff,
) -> Array:
    """Keep the unseen terms' weights that pass ``cutoff``, as far as ``top_n`` has room."""
    strengths = evidence(lexicon.weights, lexicon.counts, lexicon.count_power)
    lowest = cutoff_weight(cutoff, lexicon.weights, strengths, lexicon.emotions)
    weights = np.where(weights >= max(lowest, 0), weights, 0)
    if top_n is None:
        return weights
    room = top_n - np.count_nonzero(lexicon.weights, axis=0)
    if backoff is not None:
        room -= np.count_nonzero(backoff.weights, axis=0)
    kept = np.zeros_like(weights)
    for column in np.flatnonzero(room > 0):
        rows = best(weights[:, column], weights[:, column], room[column])
        kept[rows, column] = weights[rows, column]
    return kept


def with_terms(
    lexicon: Lexicon,
    prior: Prior,
    terms: tuple[str, ...],
    weights: Array,
    backoff: Backoff | None,
) -> Lexicon:
    """Add terms that no training document held, and the prior's credit."""
    arrays = {
        name: np.concatenate([array, np.zeros((len(terms), *array.shape[1:]), array.dtype)])
        for name, array in lexicon.per_term().items()
    }
    arrays["weights"][len(lexicon) :] = weights
    return replace(
        lexicon,
        terms=lexicon.terms + terms,
        spellings={**prior.spellings, **lexicon.spellings},
        backoff=backoff,
        notes=prior.notes,
        **arrays,  # type: ignore[arg-type]
    )


def joined_backoff(ours: Backoff | None, prior: Prior, matrix: Array) -> Backoff | None:
    """Add a prior lexicon's back-off to ours."""
    theirs = prior.backoff
    if theirs is None or (ours is not None and ours.sizes != theirs.sizes):
        return ours
    weights = dict(zip(theirs.fragments, theirs.weights @ matrix, strict=True))
    if ours is not None:
        for fragment, row in zip(ours.fragments, ours.weights, strict=True):
            weights[fragment] = weights.get(fragment, 0) + row
    return replace(theirs, fragments=tuple(weights), weights=np.array([*weights.values()]))
