"""Multiplying sparse matrices by weights, in the compiled loop."""

import numpy as np
from scipy import sparse

from sklearn_emolex._kernels import sums
from sklearn_emolex._types import Array


def product(matrix: sparse.csr_matrix, lanes: Array) -> Array:
    """Return ``matrix @ lanes``, about three times as fast as SciPy does."""
    loop = sums.add_single_rows if lanes.dtype == np.float32 else sums.add_rows
    found = np.empty((matrix.shape[0], lanes.shape[1]), lanes.dtype)
    loop(*_rows(matrix, lanes), found)
    return found


def add_transposed_product(matrix: sparse.csr_matrix, lanes: Array, out: Array) -> None:
    """Add ``matrix.T @ lanes`` to ``out``, with no copy of the matrix."""
    loop = sums.spread_single_rows if lanes.dtype == np.float32 else sums.spread_rows
    loop(*_rows(matrix, lanes), out)


def squared(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Square each entry, with no copy of the indices."""
    return sparse.csr_matrix((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)


def _rows(matrix: sparse.csr_matrix, lanes: Array) -> tuple[Array, Array, Array, Array]:
    return (
        np.asarray(matrix.indices, np.int32),
        np.asarray(matrix.data, lanes.dtype),
        matrix.indptr.astype(np.int64),
        np.ascontiguousarray(lanes),
    )
