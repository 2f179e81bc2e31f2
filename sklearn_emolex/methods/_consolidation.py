"""The consolidated lexicon of Toçoğlu and Alpkoçak (2019)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sklearn_emolex.lexicon._editing import take
from sklearn_emolex.lexicon._entries import merge_rows, normal_forms
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._terms import contains


def shared_settings(every: Sequence[TextSettings]) -> TextSettings:
    """Return settings that read the bigrams and the concepts of all."""
    different = {name for other in every for name in every[0].differences(other)}
    if different := different - {"n_bigrams", "concepts"}:
        raise ValueError(
            "The learners must share every text setting but n_bigrams and concepts, and "
            f"theirs differ in {', '.join(sorted(different))}."
        )
    concepts = sorted({pair for settings in every for pair in settings.concepts})
    if len(dict(concepts)) < len(concepts):
        raise ValueError("The learners map one phrase to different concepts.")
    amounts = [settings.n_bigrams for settings in every]
    n_bigrams = "repeated" if "repeated" in amounts else max(amounts)
    return replace(every[0], concepts=tuple(concepts), n_bigrams=n_bigrams)


def consolidate(lexicons: Sequence[Lexicon]) -> Lexicon:
    """Merge lexicons of the same documents, keeping the larger weight of a shared term."""
    first = lexicons[0]
    terms, settings = first.terms, None
    if first.settings is not None:
        settings = shared_settings([x.require_settings("be merged") for x in lexicons])
        lexicons = [_without_replaced(lexicon, settings) for lexicon in lexicons]
        terms = tuple(sorted({term for lexicon in lexicons for term in lexicon.terms}))
    places = {term: row for row, term in enumerate(terms)}
    rows = np.array([places[t] for lexicon in lexicons for t in lexicon.terms], np.intp)
    arrays: dict[str, Any] = {}
    for name in first.per_term():  # the documents are the same, so counts are not added
        stacked = np.concatenate([lexicon.per_term()[name] for lexicon in lexicons])
        arrays[name] = merge_rows(stacked, rows, len(terms), np.maximum)
    spellings = {k: v for lexicon in lexicons for k, v in lexicon.spellings.items()}
    return replace(first, terms=terms, settings=settings, spellings=spellings, **arrays)


def _without_replaced(lexicon: Lexicon, settings: TextSettings) -> Lexicon:
    """Drop the terms that can no longer occur once concepts have replaced their words."""
    own = set(lexicon.require_settings("be merged").concepts)
    others = [pair for pair in settings.concepts if pair not in own]
    plain = replace(settings, concepts=(), stop_words=())
    phrases = normal_forms([phrase for phrase, _ in others], plain)
    names = normal_forms([name for _, name in others], plain)
    replaced = [phrase for phrase in set(phrases) - set(names) if phrase]
    gone = np.array(contains(lexicon.terms, replaced), bool)
    return take(lexicon, np.flatnonzero(~gone))
