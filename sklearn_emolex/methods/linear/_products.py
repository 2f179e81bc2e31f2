"""Multiplying sparse matrices by weights, in the compiled loop."""

import numpy as np
from scipy import sparse

from sklearn_emolex._kernels.sums import add_rows, add_single_rows
from sklearn_emolex._types import Array


def product(matrix: sparse.csr_matrix, lanes: Array) -> Array:
    """Return ``matrix @ lanes``, about three times as fast as SciPy does."""
    loop = add_single_rows if lanes.dtype == np.float32 else add_rows
    found = np.empty((matrix.shape[0], lanes.shape[1]), lanes.dtype)
    columns = np.asarray(matrix.indices, np.int32)
    values = np.asarray(matrix.data, lanes.dtype)
    loop(
        columns, values, matrix.indptr.astype(np.int64), np.ascontiguousarray(lanes), found
    )
    return found
