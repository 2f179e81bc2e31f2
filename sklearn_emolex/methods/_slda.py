"""Supervised latent Dirichlet allocation, a baseline of Bandhakavi et al. (2017)."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.methods._targets import Targets

_MAX_WORDS = 10**8
_SWEEPS_PER_REPORT = 10
# The sampler takes whole documents. More copies follow fractional weights more closely,
# and take longer.
_COPIES_AT_MEAN_WEIGHT = 3


def sample_topics(
    matrix: sparse.csr_matrix,
    targets: Targets,
    *,
    n_topics: int,
    variance: float,
    n_sweeps: int,
    seed: int,
    advance: Callable[[int], object],
) -> tuple[Array, Array]:
    """Fit sLDA. Return the terms' weights, and each emotion's distribution over terms."""
    documents = _documents(matrix, targets)
    responses = np.array([response for _, response in documents])
    n_emotions = len(targets.emotions)
    model = require("tomotopy", "slda").SLDAModel(
        k=n_topics, vars="l" * n_emotions, glm_param=[variance] * n_emotions, seed=seed
    )
    # Centred responses give a word that suits every emotion a weight near 0.
    centred = responses - responses.mean(axis=0)
    for (words, _), response in zip(documents, centred.tolist(), strict=True):
        model.add_doc(list(map(str, words)), y=response)
    for done in range(0, n_sweeps, _SWEEPS_PER_REPORT):
        sweeps = min(_SWEEPS_PER_REPORT, n_sweeps - done)
        model.train(sweeps, workers=1)  # more workers would not be repeatable
        advance(sweeps)

    term_given_topic = np.zeros((n_topics, matrix.shape[1]))
    used = list(map(int, model.used_vocabs))
    term_given_topic[:, used] = [model.get_topic_word_dist(k) for k in range(n_topics)]
    usage = np.array([np.bincount(doc.topics, minlength=n_topics) for doc in model.docs])
    models = responses.T @ usage @ term_given_topic
    models /= np.maximum(models.sum(axis=1, keepdims=True), 1e-300)
    return _weights(model, term_given_topic, n_emotions), models


def _weights(model: Any, term_given_topic: Array, n_emotions: int) -> Array:
    """Average the topics' regression coefficients by P(topic | term)."""
    joint = term_given_topic.T * model.get_count_by_topics()
    totals = joint.sum(axis=1, keepdims=True)
    coefficients = np.array([model.get_regression_coef(k) for k in range(n_emotions)])
    return np.asarray(joint / np.where(totals > 0, totals, 1) @ coefficients.T)


def _documents(
    matrix: sparse.csr_matrix, targets: Targets
) -> list[tuple[list[int], list[float]]]:
    """Return each document's words and responses, sorted so that row order is moot."""
    copies = targets.weights * targets.summary().scale
    if not np.allclose(copies, copies.round()):
        copies = np.maximum(_COPIES_AT_MEAN_WEIGHT * copies / copies.mean(), copies > 0)
    copies, matrix = copies.round(), matrix.ceil()
    size = (copies @ matrix).sum()
    if not 0 < size <= _MAX_WORDS:
        raise ValueError(f"sLDA takes from 1 to {_MAX_WORDS:,} words; X has {size:,.0f}.")
    documents = []
    for row, (start, stop) in enumerate(pairwise(matrix.indptr)):
        words = matrix.indices[start:stop].repeat(matrix.data[start:stop].astype(int))
        if len(words):
            documents += [(words.tolist(), targets.dense[row].tolist())] * int(copies[row])
    return sorted(documents)
