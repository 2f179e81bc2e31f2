"""Labels, label indicators and ratings, in one form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import Decision

LABELS, INDICATORS, RATINGS = "labels", "indicators", "ratings"
MAX_EMOTIONS = 500  # memory grows with terms times emotions


def check_number_of_emotions(n: int) -> None:
    """Refuse more emotions than any scheme has."""
    if n > MAX_EMOTIONS:
        raise ValueError(
            f"y has {n:,} different labels, and the limit is {MAX_EMOTIONS}. Is it the "
            "column of texts, or of identifiers?"
        )


@dataclass(frozen=True)
class TargetSummary:
    """What the decision rule needs to know of the training targets."""

    kind: str
    emotions: tuple[Any, ...]
    totals: Array  # the weight of each emotion's documents
    weight: float  # of all documents
    size: int  # the number of documents with some weight
    least_weight: float  # among those
    some_unlabelled: bool

    @property
    def scale(self) -> float:
        """The factor that turns weights into numbers of documents.

        Weights of which the least is 1 count copies. Any others, such as a survey's, say
        only how documents compare, so their mean becomes 1.
        """
        return 1.0 if self.least_weight == 1 else self.size / (self.weight or 1)

    def merged(self, other: "TargetSummary") -> "TargetSummary":
        """Return the summary of our documents and ``other``'s."""
        emotions = self._joint_emotions(other)
        totals = np.zeros(len(emotions))
        for part in (self, other):
            totals[[emotions.index(e) for e in part.emotions]] += part.totals
        return TargetSummary(
            kind=self.kind,
            emotions=emotions,
            totals=totals,
            weight=self.weight + other.weight,
            size=self.size + other.size,
            least_weight=min(self.least_weight, other.least_weight),
            some_unlabelled=self.some_unlabelled or other.some_unlabelled,
        )

    def _joint_emotions(self, other: "TargetSummary") -> tuple[Any, ...]:
        ours, theirs = self.emotions, other.emotions
        if self.kind != other.kind:
            raise ValueError(
                f"This y holds {other.kind}, but the earlier one held {self.kind}. If all "
                'are ratings, set target="ratings".'
            )
        if self.kind != LABELS:
            if set(ours) != set(theirs):
                raise ValueError(f"y has the columns {theirs}, not {ours}.")
            return ours
        if len({isinstance(emotion, str) for emotion in ours + theirs}) > 1:
            raise ValueError(f"The labels {theirs} are not of the type of {ours}.")
        emotions = tuple(sorted({*ours, *theirs}))
        check_number_of_emotions(len(emotions))
        return emotions

    def decision(self) -> Decision:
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
            rated=self.kind == RATINGS,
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

    @classmethod
    def joined(cls, parts: Sequence["Targets"]) -> "Targets":
        """Return the targets of several chunks of documents."""
        summary = reduce(TargetSummary.merged, [part.summary() for part in parts])
        matrices = [part.with_emotions(summary.emotions).matrix for part in parts]
        weights = np.concatenate([part.weights for part in parts])
        return cls(summary.kind, summary.emotions, sparse.vstack(matrices, "csr"), weights)

    def with_emotions(self, emotions: tuple[Any, ...]) -> "Targets":
        """Return the targets with the columns of ``emotions``, which include ours."""
        places = np.array([emotions.index(e) for e in self.emotions], np.int32)
        entries = self.matrix.data, places[self.matrix.indices], self.matrix.indptr
        matrix = sparse.csr_matrix(entries, shape=(len(self), len(emotions)))
        return replace(self, emotions=emotions, matrix=matrix)

    def with_weights(self, weights: Array) -> "Targets":
        """Return the targets with other weights."""
        return replace(self, weights=weights.astype(float))

    def dominant(self) -> Array:
        """Return the column of each document's strongest emotion."""
        return self.matrix.indices if self.kind == LABELS else self.dense.argmax(axis=1)

    def summary(self) -> TargetSummary:
        """Sum the targets up."""
        counted = self.weights[self.weights > 0]
        return TargetSummary(
            kind=self.kind,
            emotions=self.emotions,
            totals=self.weights @ self.matrix,
            weight=float(counted.sum()),
            size=len(counted),
            least_weight=float(counted.min(initial=np.inf)),
            some_unlabelled=bool(self.weights[np.diff(self.matrix.indptr) == 0].any()),
        )
