"""Fitting the English weights to labelled text."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from scipy.special import softmax

from lexicons import written
from lexicons.affect import BROAD, merge
from lexicons.ready import EKMAN, PASSAGE_LENGTH, SMALLEST_WEIGHT, weights_of
from lexicons.table import STRONG, Table, of_strengths
from sklearn_emolex.datasets import fetch_goemotions, fetch_xed
from sklearn_emolex.lexicon._sums import passage_rates
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import stack
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._terms import NEGATION_PREFIX
from sklearn_emolex.text._vocabulary import TermIndex

CLASSES = [*EKMAN, "neutral"]
# Curiosity, approval and the like are no emotions of Ekman's, and with them "?" would mean
# surprise and "no" anger. A comment that has only such labels is left out.
GOEMOTIONS = {
    "anger": "anger annoyance",
    "disgust": "disgust",
    "fear": "fear nervousness",
    "joy": "admiration amusement excitement gratitude joy love optimism pride relief",
    "sadness": "disappointment embarrassment grief remorse sadness",
    "surprise": "surprise",
    "neutral": "neutral",
}
# How much each source counts, in documents; the neutral pages get only their share of it.
MASS = {
    "GoEmotions": 8000,
    "XED": 3000,
    "sentences": 14_000,
    "words": 6000,
    "pages": 10_000,
}
NEUTRAL_SHARE = 0.19  # of a source's mass; higher makes more texts neutral
STIFFNESS = 0.7  # how hard a weight is drawn to what the word lists gave it
SPARSITY = 0.02  # the cost of any weight; higher makes the lexicon shorter
NEGATED_WORDS = 3000  # the most frequent words may have weight when negated
STEPS = 120


class Source(NamedTuple):
    """Texts, each with its share of every class."""

    texts: list[str]
    shares: np.ndarray


def corpora(data_home: Path | None) -> dict:
    """Fetch the public corpora."""
    return {
        "GoEmotions": fetch_goemotions("train", data_home=data_home),
        "XED": fetch_xed(data_home=data_home),
    }


def sources(fetched: dict) -> dict[str, Source]:
    """Return all the labelled texts, with their labels regrouped."""
    found = {}
    for name, groups in [("GoEmotions", GOEMOTIONS), ("XED", {e: e for e in CLASSES})]:
        corpus = fetched[name]
        members = [[n in groups[e].split() for e in CLASSES] for n in corpus.target_names]
        found[name] = Source(corpus.data, corpus.target @ np.array(members))
    # Faint weights must not add up to a feeling in a long text that has none.
    comments, shares = found["GoEmotions"]
    plain = [
        text for text, row in zip(comments, shares, strict=True) if row[-1] == row.sum() > 0
    ]
    pages = [" ".join(plain[start : start + 10]) for start in range(0, len(plain), 10)]
    found["pages"] = Source(pages, np.tile(np.array(CLASSES) == "neutral", (len(pages), 1)))

    fine = written.fine_emotions()
    feelings = written.words("en", fine, ("feelings", "emoji"))
    for name, (texts, strengths) in [
        ("sentences", written.sentences()),
        ("words", feelings),
    ]:
        shares = merge(merge(strengths, fine, BROAD), list(BROAD), EKMAN)
        shares[shares < 0.7] = 0  # boredom and trust are too unlike any of the six
        found[name] = Source(texts, np.column_stack([shares, ~strengths.any(axis=1)]))
    return found


def fit(table: Table, labelled: dict[str, Source]) -> tuple[Table, np.ndarray, np.ndarray]:
    """Return the table with more negated terms, its weights, and the bias."""
    # "Can't wait" and "not fair" have a feeling, but "not angry" is to have none.
    common = table[np.arange(NEGATED_WORDS)]
    common = common[~common.names & (common.broad.max(axis=1) < STRONG)]
    negated = [NEGATION_PREFIX + term for term in common.terms]
    table += of_strengths(negated, np.zeros_like(common.fine))
    vectors = np.hstack([table.fine, table.meaning])
    terms, start = table.terms.tolist(), weights_of(table)
    return table, *_fit_weights(
        terms, start, vectors, table.silent | table.doubtful, labelled
    )


def _fit_weights(
    terms: list[str],
    start: np.ndarray,
    vectors: np.ndarray,
    silent: np.ndarray,
    labelled: dict,
) -> tuple[np.ndarray, np.ndarray]:
    """Return non-negative weights and a bias, by multinomial logistic regression.

    A weight is its ``start``, plus a part of its own, plus a learned function of the
    term's vector, through which the words that no text holds learn too.
    """
    documents, truth = _stacked(terms, labelled)
    start, vectors, allowed = (
        torch.tensor(array, dtype=torch.float32)
        for array in (start, vectors, ~silent[:, None])
    )
    own = torch.zeros(start.shape, requires_grad=True)
    shared = torch.zeros(vectors.shape[1], len(EKMAN), requires_grad=True)
    bias = torch.full((len(EKMAN),), -2.0, requires_grad=True)
    optimizer = torch.optim.Adam([own, shared, bias], lr=0.15)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, STEPS)
    for _ in range(STEPS):
        weights = torch.relu(start + own + vectors @ shared) * allowed
        by_weight, by_bias = _slopes(
            documents, truth, weights.detach().numpy(), bias.detach().numpy()
        )
        penalty = STIFFNESS / 2 * (own.square().sum() + shared.square().sum())
        optimizer.zero_grad()
        torch.autograd.backward(
            [penalty, weights, bias], [None, by_weight + SPARSITY, by_bias]
        )
        optimizer.step()
        schedule.step()
    weights = weights.detach().numpy()
    return weights * (weights > SMALLEST_WEIGHT), bias.detach().numpy()


def _slopes(
    documents: sparse.csr_matrix, truth: np.ndarray, weights: np.ndarray, bias: np.ndarray
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the gradients of the log loss. Neutral scores 0, whatever the text."""
    matches = documents @ (weights > SMALLEST_WEIGHT).any(axis=1, keepdims=True)
    factors = np.maximum(matches, 1) ** -0.5
    scores = np.pad(documents @ weights * factors + bias, ((0, 0), (0, 1)))
    errors = (softmax(scores, axis=1) * truth.sum(axis=1, keepdims=True) - truth)[:, :-1]
    return torch.tensor(documents.T @ (errors * factors)), torch.tensor(errors.sum(axis=0))


def _stacked(terms: list[str], labelled: dict) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Return which terms each text holds, and how much it counts for each class."""
    texts, parts = [], []
    for name, source in labelled.items():
        rows = np.flatnonzero(source.shares.any(axis=1))
        shares = source.shares[rows] / source.shares[rows].sum(axis=1, keepdims=True)
        wanted = np.append(
            np.full(len(EKMAN), (1 - NEUTRAL_SHARE) / len(EKMAN)), NEUTRAL_SHARE
        )
        parts.append(MASS[name] * wanted * shares / np.maximum(shares.sum(axis=0), 1))
        texts += [source.texts[row] for row in rows]
    analyzer = Analyzer(TextSettings(), TermIndex(terms))
    counts, lengths = stack(analyzer.batches(texts), analyzer.vocabulary)
    # As in scoring, a term counts by its occurrences per passage, up to 1.
    shares = (sparse.diags(passage_rates(lengths, PASSAGE_LENGTH)) @ counts).minimum(1)
    return shares.tocsr().astype(np.float32), np.vstack(parts).astype(np.float32)
