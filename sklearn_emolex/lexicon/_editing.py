"""Deriving one lexicon from another. Each function returns a new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._data import PER_TERM, LexiconData
from sklearn_emolex.lexicon._entries import merge_rows, normalise, stem_spellings
from sklearn_emolex.lexicon._ranking import best, emotion_index, evidence
from sklearn_emolex.text._folding import is_stretched
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._terms import (
    NEGATION_PREFIX,
    contains,
    is_punctuation,
    is_wildcard,
    overlap_as_learned,
)

AnyLexicon = TypeVar("AnyLexicon", bound=LexiconData)


def take(lexicon: AnyLexicon, rows: Array) -> AnyLexicon:
    """Keep some terms."""
    terms = tuple(map(lexicon.terms.__getitem__, rows.tolist()))
    arrays: dict[str, Any] = {name: a[rows] for name, a in lexicon.per_term().items()}
    return replace(lexicon, terms=terms, **arrays)


def with_weights(lexicon: AnyLexicon, weights: Array) -> AnyLexicon:
    """Swap in selected weights, and drop the terms that have none left."""
    # The back-off would hand every dropped word a weight again.
    lexicon = replace(lexicon, weights=weights, backoff=None)
    weighted = weights.any(axis=1)
    if lexicon.settings is not None:
        return take(lexicon, np.flatnonzero(weighted))
    # The rows must go on following a matrix's columns.
    neutral = None if lexicon.neutral is None else lexicon.neutral * weighted
    return replace(lexicon, neutral=neutral)


def regroup(lexicon: AnyLexicon, groups: Mapping[Any, list[int]]) -> AnyLexicon:
    """Make each new emotion from a group of columns; the larger weight wins."""

    def merged(array: Any) -> Any:
        if array is None:
            return None
        return np.stack([array[..., g].max(axis=-1) for g in groups.values()], axis=-1)

    backoff = lexicon.backoff
    return replace(
        lexicon,
        weights=merged(lexicon.weights),
        counts=merged(lexicon.counts),
        bias=merged(lexicon.bias),
        backoff=backoff and replace(backoff, weights=merged(backoff.weights)),
        decision=lexicon.decision.regroup(tuple(groups), list(groups.values())),
    )


def name_rows(
    lexicon: AnyLexicon, entries: Sequence[str], settings: TextSettings
) -> AnyLexicon:
    """Name the rows by entries in normal form; rows that get the same name merge."""
    terms, rows = normalise(entries, settings)
    if lexicon.counts is None and not overlap_as_learned(terms):
        settings = replace(settings, longest_match=True)
    # A rare "sooo" must not give its weight to every "so".
    stretched = np.array(list(map(is_stretched, entries)), bool)
    rows[stretched & np.isin(rows, rows[~stretched])] = -1
    arrays: dict[str, Any] = {
        name: merge_rows(array, rows, len(terms), PER_TERM[name])
        for name, array in lexicon.per_term().items()
    }
    settings = with_marks(settings, terms)
    spellings = {**stem_spellings(entries, settings), **lexicon.spellings}
    return replace(
        lexicon, terms=tuple(terms), settings=settings, spellings=spellings, **arrays
    )


def with_marks(settings: TextSettings, terms: Sequence[str]) -> TextSettings:
    """Switch punctuation on if a term such as "!" needs it."""
    needed = any(is_punctuation(term) for term in terms if len(term) < 4)
    return replace(settings, punctuation=settings.punctuation or needed)


def set_entries(
    lexicon: AnyLexicon,
    entries: Sequence[str],
    terms: Sequence[str],
    weights: Iterable[Mapping[Any, float]],
) -> AnyLexicon:
    """Set the weights of entries, each of which has become the term beside it."""
    settings = with_marks(lexicon.require_settings("be edited"), terms)
    rows = list(zip(terms, weights, strict=True))
    lexicon = _set_weights(replace(lexicon, settings=settings), rows)
    changed = [entry for entry, term in zip(entries, terms, strict=True) if entry != term]
    if changed and (spellings := stem_spellings(changed, settings)):
        return replace(lexicon, spellings={**spellings, **lexicon.spellings})
    return lexicon


def _set_weights(
    lexicon: AnyLexicon, rows: Sequence[tuple[str, Mapping[Any, float]]]
) -> AnyLexicon:
    """Set some weights of some terms, which are added if new."""
    places = {term: i for i, term in enumerate(lexicon.terms)}
    for term, _ in rows:
        places.setdefault(term, len(places))
    more = len(places) - len(lexicon)
    arrays: dict[str, Any] = {
        name: np.concatenate([array, np.zeros((more, *array.shape[1:]), array.dtype)])
        for name, array in lexicon.per_term().items()
    }
    given: dict[tuple[int, int], float] = {}
    for term, weights in rows:
        for emotion, weight in weights.items():
            cell = places[term], emotion_index(lexicon.emotions, emotion)
            given[cell] = max(weight, given.get(cell, weight))
            arrays["weights"][cell] = given[cell]
        if "neutral" in arrays and not arrays["weights"][places[term]].any():
            arrays["neutral"][places[term]] = 0
    if "counts" in arrays:
        _credit_counts(arrays["counts"], [cell for cell in given if given[cell]], lexicon)
    return replace(lexicon, terms=tuple(places), **arrays)


def _credit_counts(
    counts: Array, cells: list[tuple[int, int]], lexicon: LexiconData
) -> None:
    """Give cells with no count that of their emotion's first term, to rank by weight."""
    for column in {column for _, column in cells}:
        weights, known = lexicon.weights[:, column], counts[: len(lexicon), column]
        first = best(weights, evidence(weights, known, lexicon.count_power), 1)
        rows = [row for row, k in cells if k == column and not counts[row, k]]
        counts[rows, column] = known[first].max(initial=1)


def block(lexicon: AnyLexicon, terms: Sequence[str]) -> AnyLexicon:
    """Leave terms as explicit zeros, plain and negated, and drop their phrases."""
    listed = set(lexicon.terms)
    if starts := tuple(term[:-1] for term in terms if is_wildcard(term)):
        words = (
            word for term in listed for word in term.removeprefix(NEGATION_PREFIX).split()
        )
        terms = [*terms, *sorted({word for word in words if word.startswith(starts)})]
    zeroed = dict.fromkeys(terms)
    for term in terms:
        negated = NEGATION_PREFIX + term
        if not term.startswith(NEGATION_PREFIX) and (lexicon.backoff or negated in listed):
            zeroed[negated] = None
    holds = contains(lexicon.terms, terms)
    kept = [i for i, term in enumerate(lexicon.terms) if term in zeroed or not holds[i]]
    zeros = dict.fromkeys(lexicon.emotions, 0.0)
    return _set_weights(
        take(lexicon, np.array(kept, np.intp)), [(term, zeros) for term in zeroed]
    )
