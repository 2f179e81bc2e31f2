"""The training documents as the linear model takes them, wherever they lie."""

from dataclasses import dataclass

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._sums import passage_rates
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._features import with_fewer_private_words
from sklearn_emolex.methods.linear._partitions import Partitions
from sklearn_emolex.text._corpus import Corpus

_PART_SIZE = 1 << 17  # documents; smaller parts need less memory, and more adding up
_SMALL = 5000  # entries for which we can afford double precision; single is twice as quick
# A passage is as long as this quantile of the training documents, within limits. Longer
# passages leave more documents whole, and shorter ones keep long texts nearer to short.
_PASSAGE_QUANTILE, _PASSAGE_LIMITS = 0.75, (16, 48)


@dataclass(frozen=True)
class Sample:
    """The documents' parts, and here their terms' counts and a few numbers for each."""

    parts: Partitions
    counts: TermCounts
    targets: Targets
    copies: Array  # equal for documents with the same words
    distinct: Array  # marks one of each set of copies
    passages: Array  # how many passages each makes up, at least 1
    passage_length: float
    dtype: type

    @classmethod
    def of_corpus(cls, corpus: Corpus, counts: TermCounts, targets: Targets) -> "Sample":
        """Divide a corpus that is in memory."""
        counts = with_fewer_private_words(counts)
        matrix, lengths = corpus.matrix, corpus.lengths
        if lengths is None:
            lengths = matrix @ np.ones(matrix.shape[1])
        starts = range(0, len(corpus), _PART_SIZE)
        sources = Partitions(
            [(matrix, slice(k, k + _PART_SIZE), counts.positions) for k in starts],
            [min(_PART_SIZE, len(corpus) - k) for k in starts],
        )
        return cls.of_parts(sources, counts, targets, corpus.fingerprints(), lengths)

    @classmethod
    def of_parts(
        cls,
        sources: Partitions,
        counts: TermCounts,
        targets: Targets,
        copies: Array,
        lengths: Array,
    ) -> "Sample":
        """Prepare documents whose ``sources`` are as ``make_part`` takes them."""
        distinct = first_copies(copies, targets.weights)
        typical = np.quantile(lengths[distinct], _PASSAGE_QUANTILE)
        passage_length = float(np.clip(typical, *_PASSAGE_LIMITS).round())
        rates = passage_rates(lengths, passage_length)
        is_large = counts.settings is not None and counts.documents.sum() > _SMALL
        dtype = np.float32 if is_large else np.float64
        parts = sources.map(_documents.make_part, len(counts.terms), dtype, each=[rates])
        return cls(
            parts, counts, targets, copies, distinct, 1 / rates, passage_length, dtype
        )

    def holders(self, chosen: Array) -> Array:
        """Return for each term the number of ``chosen`` documents that hold it."""
        return self.parts.sum_by_term(
            len(self.counts.terms), _documents.count_documents, each=[chosen]
        )


def first_copies(copies: Array, weights: Array) -> Array:
    """Mark one of each set of copies among the documents that have a weight."""
    rows = np.flatnonzero(weights)
    first = np.zeros(len(copies), bool)
    first[rows[np.unique(copies[rows], return_index=True)[1]]] = True
    return first


def relative_weights(weights: Array, distinct: Array) -> Array:
    """Scale weights to a mean of 1 per distinct document: copies are no new evidence."""
    return np.asarray(weights * (distinct.sum() / (weights.sum() or 1)))
