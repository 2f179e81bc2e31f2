"""Deriving one lexicon from another. Each function returns a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import share_for
from sklearn_emolex.lexicon._entries import merge_rows, normalise
from sklearn_emolex.lexicon._ranking import emotion_index
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vocabulary import NEGATED, contains

if TYPE_CHECKING:
    from sklearn_emolex.lexicon._lexicon import Lexicon

# What has a row per term, and how two rows that become one are combined.
PER_TERM = {
    "weights": np.maximum,
    "neutral": np.minimum,
    "counts": np.add,
    "document_counts": np.maximum,
}


def _per_term(lexicon: "Lexicon") -> dict[str, Array]:
    arrays = {name: getattr(lexicon, name) for name in PER_TERM}
    return {name: array for name, array in arrays.items() if array is not None}


def take(lexicon: "Lexicon", rows: Array) -> "Lexicon":
    """Keep some terms."""
    terms = tuple(map(lexicon.terms.__getitem__, rows.tolist()))
    arrays: dict[str, Any] = {name: a[rows] for name, a in _per_term(lexicon).items()}
    return replace(lexicon, terms=terms, **arrays)


def with_weights(lexicon: "Lexicon", weights: Array) -> "Lexicon":
    """Swap in selected weights, and drop the terms that have none left."""
    # The back-off would hand every dropped word a weight again.
    lexicon = replace(lexicon, weights=weights, backoff=None)
    if lexicon.bias is None:
        decision = replace(lexicon.decision, share=share_for(weights))
        lexicon = replace(lexicon, decision=decision)
    if lexicon.settings is None:  # the rows must go on following a matrix's columns
        neutral = lexicon.neutral
        return replace(
            lexicon, neutral=None if neutral is None else neutral * weights.any(axis=1)
        )
    return take(lexicon, np.flatnonzero(weights.any(axis=1)))


def regroup(lexicon: "Lexicon", groups: Mapping[Any, list[int]]) -> "Lexicon":
    """Make each new emotion from a group of columns; the larger weight wins."""

    def merged(array: Any, how: np.ufunc = np.maximum) -> Any:
        if array is None:
            return None
        return np.stack(
            [how.reduce(array[..., g], axis=-1) for g in groups.values()], axis=-1
        )

    backoff = lexicon.backoff
    return replace(
        lexicon,
        weights=merged(lexicon.weights),
        counts=merged(lexicon.counts, np.add),
        bias=merged(lexicon.bias),
        backoff=backoff and replace(backoff, weights=merged(backoff.weights)),
        decision=lexicon.decision.regroup(tuple(groups), list(groups.values())),
    )


def name_rows(
    lexicon: "Lexicon", entries: Sequence[str], settings: TextSettings
) -> "Lexicon":
    """Name the rows by entries in normal form; rows that get the same name merge."""
    terms, rows = normalise(entries, settings)
    arrays: dict[str, Any] = {
        name: merge_rows(array, rows, len(terms), PER_TERM[name])
        for name, array in _per_term(lexicon).items()
    }
    return replace(
        lexicon, terms=tuple(terms), settings=with_marks(settings, terms), **arrays
    )


def with_marks(settings: TextSettings, terms: Sequence[str]) -> TextSettings:
    """Switch punctuation on if a term such as "!" needs it."""
    needed = any(
        not term[0].isalnum() and (len(term) == 1 or term == "...") for term in terms
    )
    return replace(settings, punctuation=settings.punctuation or needed)


def set_weights(
    lexicon: "Lexicon", rows: Sequence[tuple[str, Mapping[Any, float]]]
) -> "Lexicon":
    """Set some weights of some terms, which are added if new."""
    places = {term: i for i, term in enumerate(lexicon.terms)}
    for term, _ in rows:
        places.setdefault(term, len(places))
    more = len(places) - len(lexicon)
    arrays: dict[str, Any] = {
        name: np.concatenate([array, np.zeros((more, *array.shape[1:]), array.dtype)])
        for name, array in _per_term(lexicon).items()
    }
    given: dict[tuple[int, int], float] = {}
    for term, weights in rows:
        for emotion, weight in weights.items():
            cell = places[term], emotion_index(lexicon.emotions, emotion)
            arrays["weights"][cell] = given[cell] = max(weight, given.get(cell, weight))
        if "neutral" in arrays and not arrays["weights"][places[term]].any():
            arrays["neutral"][places[term]] = 0
    return replace(lexicon, terms=tuple(places), **arrays)


def block(lexicon: "Lexicon", terms: Sequence[str]) -> "Lexicon":
    """Leave terms as explicit zeros, plain and negated, and drop their phrases."""
    zeroed = dict.fromkeys(terms)
    for term in terms:
        negated = NEGATED + term
        if not term.startswith(NEGATED) and (lexicon.backoff or negated in lexicon.terms):
            zeroed[negated] = None
    holds = contains(lexicon.terms, terms)
    kept = [i for i, term in enumerate(lexicon.terms) if term in zeroed or not holds[i]]
    zeros = dict.fromkeys(lexicon.emotions, 0.0)
    return set_weights(
        take(lexicon, np.array(kept, np.intp)), [(term, zeros) for term in zeroed]
    )
