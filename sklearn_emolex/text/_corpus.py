"""Documents as a sparse matrix of counts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex._work import silent
from sklearn_emolex.text._analyzer import Analyzer, Batch
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import grown, scramble
from sklearn_emolex.text._vocabulary import Selection, Vocabulary

_BLOCK = 1 << 17  # rows; work on a whole large matrix would need copies of it


def stack(
    batches: Iterable[Batch], vocabulary: Vocabulary
) -> tuple[sparse.csr_matrix, Array]:
    """Join batches into a compact matrix of counts. Also return the documents' lengths."""
    # The arrays grow in place: many small pieces would stay in memory once freed.
    counts, columns, n_entries = np.zeros(0, np.uint8), np.zeros(0, np.int32), 0
    bounds, lengths = [np.zeros(1, np.int64)], [np.zeros(0, np.int32)]
    for batch in batches:
        ones = np.ones(len(batch.columns), np.int32), batch.columns, batch.bounds
        shape = batch.stop - batch.start, vocabulary.size
        part = sparse.csr_matrix(ones, shape, copy=True)
        part.sum_duplicates()
        start, n_entries = n_entries, n_entries + part.nnz
        wide = np.promote_types(counts.dtype, np.min_scalar_type(part.data.max(initial=0)))
        counts = grown(counts.astype(wide, copy=False), n_entries)
        columns = grown(columns, n_entries)
        counts[start:n_entries], columns[start:n_entries] = part.data, part.indices
        bounds.append(part.indptr[1:].astype(np.int64) + start)
        lengths.append(batch.lengths().astype(np.int32))
    entries = counts[:n_entries], columns[:n_entries], np.concatenate(bounds)
    matrix = sparse.csr_matrix(entries, (len(entries[2]) - 1, vocabulary.size))
    return matrix, np.concatenate(lengths)


def sparse_rows(matrix: sparse.csr_matrix) -> tuple[Array, Array, Array]:
    """Return a matrix's columns, values and bounds, as the compiled loops take them."""
    return (
        np.require(matrix.indices, np.int32, ("C", "W")),
        np.require(matrix.data, np.float64, ("C", "W")),
        np.require(matrix.indptr, np.int64, ("C", "W")),
    )


def move_columns(
    matrix: sparse.csr_matrix, positions: Array, size: int
) -> sparse.csr_matrix:
    """Send each column to its position, dropping those at -1."""
    if not size:
        return sparse.csr_matrix((matrix.shape[0], 0))
    indices = positions.astype(np.int32)[matrix.indices]
    data = matrix.data.astype(np.result_type(matrix.dtype, np.int32)) * (indices >= 0)
    entries = data, np.maximum(indices, 0, out=indices), matrix.indptr.copy()
    moved = sparse.csr_matrix(entries, shape=(matrix.shape[0], size))
    moved.eliminate_zeros()
    moved.sum_duplicates()
    return moved


@dataclass(frozen=True)
class Corpus:
    """Counts of every candidate term, so that folds need not read the text again.

    A user's own matrix has no vocabulary, settings or lengths.
    """

    matrix: sparse.csr_matrix
    vocabulary: Vocabulary | None = None
    settings: TextSettings | None = None
    lengths: Array | None = None  # in tokens

    @classmethod
    def read(
        cls,
        documents: Documents,
        settings: TextSettings,
        advance: Callable[[int], object] = silent,
    ) -> "Corpus":
        """Count the terms of documents."""
        return cls.read_chunks([documents], settings, advance)

    @classmethod
    def read_chunks(
        cls,
        chunks: Iterable[Documents],
        settings: TextSettings,
        advance: Callable[[int], object] = silent,
    ) -> "Corpus":
        """Count the terms of documents that come a chunk at a time."""
        analyzer = Analyzer(settings)
        batches = (b for chunk in chunks for b in analyzer.batches(chunk, advance=advance))
        matrix, lengths = stack(batches, analyzer.vocabulary)
        return cls(matrix, analyzer.learned_vocabulary(), settings, lengths)

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, rows: Array) -> "Corpus":
        lengths = None if self.lengths is None else self.lengths[rows]
        return replace(self, matrix=self.matrix[rows], lengths=lengths)

    def fingerprints(self) -> Array:
        """Return a number per document, which documents with the same words share.

        Phrases and punctuation are left out, and it does not depend on the vocabulary.
        In a user's own matrix, the whole row counts.
        """
        hashes = None if self.vocabulary is None else self.vocabulary.word_hashes()
        sums = np.zeros(len(self), np.uint64)
        for start, matrix in self.blocks():
            if hashes is None:
                bits = matrix.data.astype(float).view(np.uint64)
                codes = scramble(scramble(matrix.indices) ^ bits)
            else:
                codes = hashes[matrix.indices]
            filled = np.flatnonzero(np.diff(matrix.indptr))
            sums[start + filled] = np.add.reduceat(codes, matrix.indptr[filled])
        return sums

    def blocks(self) -> Iterator[tuple[int, sparse.csr_matrix]]:
        """Yield the rows in blocks, each after the number of its first."""
        for start in range(0, len(self), _BLOCK):
            whole = len(self) <= _BLOCK
            yield start, self.matrix if whole else self.matrix[start : start + _BLOCK]

    def select(self) -> Selection:
        """Return the terms that the settings keep in these documents."""
        assert self.vocabulary is not None
        assert self.settings is not None
        matrix = self.matrix
        documents = np.bincount(matrix.indices, minlength=matrix.shape[1])
        occurrences = documents
        if self.settings.n_bigrams:
            occurrences = np.bincount(matrix.indices, matrix.data, matrix.shape[1])
        return self.vocabulary.select(self.settings, documents, occurrences)
