"""A whole lexicon from a few words per emotion."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sklearn_emolex._numbering import distinct_places
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import Decision, sorted_labels
from sklearn_emolex.lexicon._editing import with_marks
from sklearn_emolex.lexicon._entries import merge_rows, normal_forms, stem_spellings
from sklearn_emolex.lexicon._vectors import plain_settings, user_vectors
from sklearn_emolex.prior import _shipped
from sklearn_emolex.prior._spreading import spread
from sklearn_emolex.prior._vectors import TermVectors, WordVectors
from sklearn_emolex.text._settings import TextSettings

_DECIMALS = 3  # further digits would only fill files


def seeded_fields(
    seeds: Mapping[Any, Iterable[str]],
    settings: TextSettings,
    vectors: WordVectors | None,
    words: Iterable[str] | None,
) -> dict[str, Any]:
    """Return the fields of the lexicon that the seeds spread to."""
    by_emotion = _checked(seeds, settings)
    all_seeds = [seed for some in by_emotion.values() for seed in some]
    if vectors is not None:
        meaning = user_vectors(vectors, settings.language, all_seeds, words)
        if len(meaning.terms) <= len(set(all_seeds)):
            raise ValueError(
                f"There is no word list for language={settings.language!r}, so pass the "
                "words that the seeds may spread to as words=."
            )
        affect, notes = None, "Spread from seed words."
    elif settings.language != "en" or words is not None:
        raise ValueError(
            "We ship vectors only for our English words. For another language, or for "
            "words=, pass vectors=: a function from a list of words to their vectors."
        )
    else:
        meaning = _shipped.table("en", ("meaning",))
        affect = _shipped.table("en").of(meaning.terms)
        notes = f"Spread from seed words through {_shipped.CREDIT}."
    spread_weights = spread(meaning.vectors, affect, _seed_rows(by_emotion, meaning))

    # A seed has full weight, and for no emotion but those that it was given for.
    own = np.array([[seed in some for some in by_emotion.values()] for seed in all_seeds])
    reached = spread_weights.any(axis=1) & ~np.isin(meaning.terms, all_seeds)
    entries = all_seeds + list(meaning.take(np.flatnonzero(reached)).terms)
    terms, weights = _as_terms(entries, np.vstack([own, spread_weights[reached]]), settings)
    spellings = stem_spellings(entries, settings) | stem_spellings(all_seeds, settings)
    return {
        "terms": terms,
        "weights": weights.round(_DECIMALS),
        "decision": Decision(tuple(by_emotion)),
        # The terms are whole words, so "笑" (to smile) must not count within "苦笑".
        "settings": replace(with_marks(settings, terms), longest_match=True),
        "spellings": spellings,
        "notes": notes,
    }


def _checked(
    seeds: Mapping[Any, Iterable[str]], settings: TextSettings
) -> dict[Any, list[str]]:
    """Return each emotion's seeds in the spelling that vectors are looked up by."""
    if not isinstance(seeds, Mapping) or not all(
        isinstance(some, Iterable) and not isinstance(some, str) for some in seeds.values()
    ):
        raise TypeError('Seeds must look like {"awe": ["wonder", "majestic"]}.')
    if not seeds:
        raise ValueError("There must be seeds for at least one emotion.")
    checked = {}
    for emotion in sorted_labels(list(seeds)):
        given = list(seeds[emotion])
        if not given:
            raise ValueError(f"There are no seeds for {emotion!r}.")
        for seed, term in zip(given, normal_forms(given, settings), strict=True):
            if term is None:
                raise ValueError(f"The seed {seed!r} is a stop word, or is no word at all.")
        forms = normal_forms(given, plain_settings(settings.language))
        checked[emotion] = list(dict.fromkeys(filter(None, forms)))
    return checked


def _seed_rows(by_emotion: dict[Any, list[str]], meaning: TermVectors) -> list[Array]:
    found, unknown = [], []
    for emotion, seeds in by_emotion.items():
        rows = meaning.rows(seeds)
        if rows.max() < 0:
            raise ValueError(
                f"No seed of {emotion!r} has a vector: {', '.join(seeds)}. Try commoner "
                "words. Names of people and of their groups have none."
            )
        found.append(rows[rows >= 0])
        unknown += [seed for seed, row in zip(seeds, rows, strict=True) if row < 0]
    if unknown:
        warnings.warn(
            f"These seeds have no vector, and so count only as themselves: {unknown}",
            stacklevel=4,
        )
    return found


def _as_terms(
    entries: list[str], weights: Array, settings: TextSettings
) -> tuple[tuple[str, ...], Array]:
    """Stem the entries and drop stop words. Of namesakes, the larger weight stays."""
    terms, rows = distinct_places(normal_forms(entries, settings))
    return tuple(terms), merge_rows(weights.astype(float), rows, len(terms), np.maximum)
