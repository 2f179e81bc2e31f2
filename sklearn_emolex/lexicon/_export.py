"""Plain word lists for tools that know nothing of stems, negation or a bias."""

import re
from pathlib import Path

import numpy as np

from sklearn_emolex._numbering import distinct_places
from sklearn_emolex._types import Array
from sklearn_emolex.io._lexicon_files import EXPORTED, pick_format, write_word_list
from sklearn_emolex.io._word_lists import WordList
from sklearn_emolex.lexicon import _ranking
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._entries import merge_rows, normal_forms, swap_words
from sklearn_emolex.text._terms import NEGATION_PREFIX

# In a dictionary every entry counts 1, so the weak terms of a learned lexicon stay out.
_MOST_LEARNED = 250  # per emotion; more find more texts, and more wrongly
_SHARE_OF_STRONG = 1 / 3  # of the median of its ten best; lower lets "me" and "but" in
_SHARE_OF_TOP = 0.5  # of a term's highest weight, which a further emotion needs
_SHORTEST_STEM = 5  # that becomes a wildcard; "happ*" would match "happen"
# LIWC and quanteda would read these as patterns, or as the % that divides a .dic file.
_NOT_LITERAL = re.compile(r"[?\x00-\x1f]|\*.|(?<!\w)\*$|^%|^\s|\s$")


def export(lexicon: LexiconData, path: Path, format: str | None, top_n: int | None) -> None:
    """Write a word list, as :meth:`Lexicon.export` describes."""
    settings = lexicon.require_settings("be exported")
    format = pick_format(path, format, EXPORTED)
    is_dictionary = format in ("dic", "yaml")
    weights = _members(lexicon) if is_dictionary else lexicon.weights
    if thinned := is_dictionary and lexicon.is_learned and top_n is None:
        weights, top_n = _strong(weights, lexicon), _MOST_LEARNED
    rows = np.arange(len(lexicon))
    if top_n is not None:
        strengths = _ranking.evidence(weights, lexicon.counts, lexicon.count_power)
        weights = _ranking.selected(weights, strengths, lexicon.emotions, top_n, None)
        rows = np.flatnonzero(weights.any(axis=1))
    places = {lexicon.terms[row]: row for row in rows.tolist()}
    if thinned:
        _drop_covered_phrases(weights, places)
    pairs = [(swap_words(term, lexicon.spellings), row) for term, row in places.items()]
    meanings = normal_forms([term for _, term in settings.concepts], settings)
    for (phrase, _), term in zip(settings.concepts, meanings, strict=True):
        if term in places:
            pairs.append((phrase, places[term]))
    if is_dictionary and settings.stemmer in ("prefix", "snowball"):
        pairs += [(f"{term}*", row) for term, row in places.items() if _is_long_stem(term)]
    write_word_list(path, _merged(pairs, weights, lexicon), format)


def _members(lexicon: LexiconData) -> Array:
    """Return the weights, but only where a dictionary should list the term."""
    if lexicon.decision.scale:
        raise ValueError(
            "A dictionary has categories and no weights, so it cannot hold a scale. Export "
            "it as CSV."
        )
    weights = lexicon.weights
    # A term with a weight for every emotion would else be listed under nearly all.
    graded = weights.all(axis=1, keepdims=True) | (lexicon.bias is not None)
    lowest = graded * _SHARE_OF_TOP * weights.max(axis=1, keepdims=True)
    # The other tools would count the "happy" of "not happy" whatever we list.
    plain = [
        not term.startswith(NEGATION_PREFIX) and not _NOT_LITERAL.search(term)
        for term in lexicon.terms
    ]
    kept = (weights > 0) & (weights >= lowest) & np.array(plain, bool)[:, None]
    return np.where(kept, weights, 0.0)


def _strong(weights: Array, lexicon: LexiconData) -> Array:
    """Zero the weights that are far below those of their emotion's best terms."""
    # In a .dic file, quanteda reads "and 15" as the word "and" in category 15.
    numbered = [re.search(r" \d", term) is not None for term in lexicon.terms]
    weights = np.where(np.array(numbered, bool)[:, None], 0.0, weights)
    strengths = _ranking.evidence(weights, lexicon.counts, lexicon.count_power)
    lowest = np.zeros(len(lexicon.emotions))
    for column, (own, strength) in enumerate(zip(weights.T, strengths.T, strict=True)):
        if len(best := _ranking.best(own, strength, 10)):
            lowest[column] = _SHARE_OF_STRONG * np.median(own[best])
    return np.where(weights >= lowest, weights, 0.0)


def _drop_covered_phrases(weights: Array, places: dict[str, int]) -> None:
    """Unlist "so glad" wherever "glad" is listed, as LIWC and quanteda count them once."""
    for term, row in places.items():
        for word in term.split(" "):
            if word != term and word in places:
                weights[row, weights[places[word]] > 0] = 0


def _is_long_stem(term: str) -> bool:
    return len(term) >= _SHORTEST_STEM and term.isalpha()


def _merged(pairs: list[tuple[str, int]], weights: Array, lexicon: LexiconData) -> WordList:
    """Give each entry the weights of its row; of two rows, the larger."""
    entries, targets = distinct_places(entry for entry, _ in pairs)
    values = weights[[row for _, row in pairs]]
    emotions = list(map(str, lexicon.emotions))
    merged = merge_rows(values, targets, len(entries), np.maximum)
    return WordList(entries, emotions, merged)
