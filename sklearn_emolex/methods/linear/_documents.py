"""All that is computed from documents. Each function sees one part of them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon import _sums
from sklearn_emolex.methods.linear._products import add_transposed_product, product, squared
from sklearn_emolex.text._corpus import move_columns, sparse_rows
from sklearn_emolex.text._tables import scramble

Terms = Array | slice
# A shorter document is learned from whole, since its label may rest on one sentence.
_LEAST_PASSAGES = 4
# A part with up to this share of all terms gets columns for those alone. It then costs less
# than the vocabulary, but its weights must be picked out at each step.
_MOST_OWN_COLUMNS = 0.5


class Part(NamedTuple):
    """Some documents, with a column for each of ``terms``."""

    terms: Terms
    shares: sparse.csr_matrix  # how much each term counts, as a lexicon would count it
    passages: Array  # into how many each document is dealt for training


def make_part(
    source: tuple[sparse.csr_matrix, slice, Array], rates: Array, n_terms: int, dtype: type
) -> Part:
    """Take some rows of a matrix of counts, given the term of each column or -1.

    ``rates`` are as for ``count_once``.
    """
    matrix, documents, positions = source
    counts = matrix[documents]
    held = np.zeros(counts.shape[1], bool)
    held[counts.indices] = True
    held &= positions >= 0
    terms = np.flatnonzero(np.bincount(positions[held]))
    if len(terms) > _MOST_OWN_COLUMNS * n_terms:
        terms = np.arange(n_terms)
    else:
        positions = np.where(held, terms.searchsorted(positions), -1)
    shares = move_columns(counts, positions, len(terms))
    rows = _sums.Rows(*sparse_rows(shares))
    weighted = np.zeros(len(terms), np.int32)
    shares.data = _sums.count_once(rows, rates, weighted)[0].values.astype(dtype)
    is_long = rates * _LEAST_PASSAGES <= 1
    passages = np.where(is_long, np.round(1 / rates), 1).astype(np.int32)
    return Part(terms if len(terms) < n_terms else slice(None), shares, passages)


def sum_over_documents(part: Part, amounts: Array) -> tuple[Terms, Array]:
    """Return for each term the sum of its documents' rows of ``amounts``, by its share."""
    return part.terms, part.shares.T @ amounts.astype(part.shares.dtype)


def count_documents(part: Part, chosen: Array) -> tuple[Terms, Array]:
    """Return the number of ``chosen`` documents that hold each term."""
    entries = part.shares.indices[chosen.repeat(np.diff(part.shares.indptr))]
    return part.terms, np.bincount(entries, minlength=part.shares.shape[1])


def _restricted(part: Part, rows: Array, used: Array) -> sparse.csr_matrix:
    matrix, own = part.shares[rows], used[part.terms]
    return matrix if own.all() else matrix[:, own]


def _normalised(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Scale rows for length, as a lexicon's scores are."""
    scales = _sums.length_scales(matrix @ np.ones(matrix.shape[1], matrix.dtype))
    matrix.data *= scales.astype(matrix.dtype).repeat(np.diff(matrix.indptr))
    return matrix


def _dealt(shares: sparse.csr_matrix, passages: Array) -> sparse.csr_matrix:
    """Give each document a row per passage, and each term its share of those rows.

    Whole long documents are told apart so easily that their weights would not carry over
    to shorter ones.
    """
    sizes = np.diff(shares.indptr)
    n, first_row = passages.repeat(sizes), (passages.cumsum() - passages).repeat(sizes)
    copies = np.maximum(np.round(shares.data * n), 1).astype(np.int32)
    # Where a term starts is as if random, and the same in any partition.
    places = np.arange(shares.nnz) - shares.indptr[:-1].repeat(sizes)
    hashes = scramble(places + sizes.repeat(sizes).astype(np.int64) ** 2)
    starts = (hashes % n.astype(np.uint64)).astype(np.int64)
    entry = np.arange(shares.nnz).repeat(copies)
    turn = np.arange(len(entry)) - (copies.cumsum() - copies)[entry]
    rows = first_row[entry] + (starts[entry] + turn) % n[entry]
    values = np.ones(len(entry), shares.dtype)
    shape = passages.sum(), shares.shape[1]
    return sparse.csr_matrix((values, (rows, shares.indices[entry])), shape)


def scores(part: Part, rows: Array, weights: Array, bias: Array) -> Array:
    """Return the scores of the documents in the mask ``rows``."""
    used = weights.any(axis=1)
    own = weights[part.terms][used[part.terms]]
    return np.asarray(_normalised(_restricted(part, rows, used)) @ own + bias)


class Examples(NamedTuple):
    """A part's training documents, as the solver needs them."""

    terms: Terms  # among those that the solver uses
    matrix: sparse.csr_matrix
    truth: Array  # in lanes
    costs: Array


def make_examples(part: Part, truth: Array, costs: Array, used: Array) -> Examples:
    """Keep the documents that have a cost, and the ``used`` terms."""
    rows = costs.any(axis=1)
    matrix, truth, costs = _restricted(part, rows, used), truth[rows], costs[rows]
    if (passages := part.passages[rows]).max(initial=1) > 1:
        whole = passages == 1
        matrix = sparse.vstack(
            [matrix[whole], _dealt(matrix[~whole], passages[~whole])], "csr"
        )
        order = np.argsort(~whole, kind="stable")
        order = order.repeat(passages[order])
        truth, costs = truth[order], costs[order] / passages[order, None]
    matrix = _normalised(matrix)
    terms = part.terms
    if not isinstance(terms, slice):
        terms = (np.cumsum(used) - 1)[terms[used[terms]]]
    truth, costs = (_sums.in_lanes(a.astype(matrix.dtype)) for a in (truth, costs))
    return Examples(terms, matrix, truth, costs)


class Tangent(NamedTuple):
    """The log loss of some examples at some weights, and its derivatives by the scores."""

    examples: Examples
    loss: float
    slopes: Array
    curvatures: Array


def tangent(examples: Examples, weights: Array, bias: Array) -> Tangent:
    """Evaluate the loss."""
    found = _forward(examples, weights, bias)
    truth, costs, chances = examples.truth, examples.costs, expit(found)
    losses = np.log1p(np.exp(-np.abs(found))) + np.maximum(found, 0) - truth * found
    loss = float((costs * losses).sum(dtype=float))
    return Tangent(
        examples, loss, costs * (chances - truth), costs * chances * (1 - chances)
    )


def loss(at: Tangent) -> float:
    """Return the loss."""
    return at.loss


def gradient(at: Tangent) -> tuple[Terms, Array]:
    """Return the loss's gradient by the weights, and in a last row by the bias."""
    return _backward(at.examples, at.slopes)


def hessian_product(at: Tangent, weights: Array, bias: Array) -> tuple[Terms, Array]:
    """Multiply a step by the loss's Hessian; the result is laid out as the gradient is."""
    change = _forward(at.examples, weights, bias)
    change *= at.curvatures
    return _backward(at.examples, change)


def hessian_diagonal(at: Tangent) -> tuple[Terms, Array]:
    """Return the diagonal of the loss's Hessian, laid out as the gradient is."""
    squares = at.examples._replace(matrix=squared(at.examples.matrix))
    return _backward(squares, at.curvatures)


def _forward(examples: Examples, weights: Array, bias: Array) -> Array:
    if not isinstance(examples.terms, slice):
        weights = weights.take(examples.terms, axis=0)
    found = product(examples.matrix, weights)
    found += bias
    return found


def _backward(examples: Examples, errors: Array) -> tuple[Terms, Array]:
    rows = np.zeros((examples.matrix.shape[1] + 1, errors.shape[1]), errors.dtype)
    add_transposed_product(examples.matrix, errors, rows)
    rows[-1] = np.ones(len(errors), errors.dtype) @ errors
    terms = examples.terms
    return terms if isinstance(terms, slice) else np.append(terms, -1), rows
