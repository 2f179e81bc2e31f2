"""A language's ready lexicon, for Ekman's six emotions and neutral."""

import numpy as np

from lexicons import written
from lexicons.affect import BROAD, merge
from lexicons.dictionary import lemma
from lexicons.table import Table
from sklearn_emolex import Lexicon
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.text._settings import TextSettings

EKMAN = {
    "anger": {"anger": 1},
    "disgust": {"disgust": 1},
    "fear": {"fear": 1},
    "joy": {"joy": 1, "love": 1},
    "sadness": {"sadness": 1, "shame": 0.9, "guilt": 0.9},
    "surprise": {"surprise": 1},
}
FLOOR = 0.17  # a strength up to this is noise; higher makes more texts neutral
FULL_WEIGHT = 7.0  # of a word whose strength is 1, in log-odds
SMALLEST_WEIGHT = 0.3  # lesser ones only clutter an explanation
BIAS = -1.9  # of each emotion beside neutral, where no labelled text says better
CENTRAL_WORDS = 25  # of each emotion's list, which get its highest weights
COMMON = 25_000  # in English, or with no lists, words of a later rank are not central
STEM = 4  # central words that begin with as many like letters count as one
PASSAGE_LENGTH = 24  # tokens; a longer text is scored as the mean of such passages


def weights_of(table: Table) -> np.ndarray:
    """Return weights for Ekman's emotions, from strengths for the broad ones."""
    strengths = np.minimum(merge(table.broad, list(BROAD), EKMAN), 1)
    weights = FULL_WEIGHT * np.maximum(strengths - FLOOR, 0) / (1 - FLOOR)
    return weights * (weights > SMALLEST_WEIGHT) * ~(table.silent | table.doubtful)[:, None]


def lexicon_of(
    language: str, table: Table, weights: np.ndarray, bias: np.ndarray, notes: str
) -> Lexicon:
    """Package the terms that have weight. Neutral scores 0, whatever the text."""
    weights = _central_first(language, table, weights)
    kept = weights.any(axis=1)
    unspaced = language in ("zh", "ja")
    if unspaced:  # a word must hide those within it, as 爱尔兰 (Ireland) does 爱 (love)
        weighted = set(table.terms[kept])
        kept |= [not weighted.isdisjoint(_parts(term)) for term in table.terms]
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(table.terms[rows])]
    classes = sorted([*EKMAN, "neutral"])
    place = classes.index("neutral")
    return Lexicon(
        terms=tuple(table.terms[rows]),
        weights=np.insert(weights[rows].astype(float), place, 0, axis=1).round(2),
        bias=np.insert(bias.astype(float), place, 0).round(2),
        decision=Decision(tuple(classes), fallback=None, temperature=1.0),
        settings=TextSettings(language=language, longest_match=unspaced),
        count_repeats=False,
        normalize=True,
        passage_length=PASSAGE_LENGTH,
        notes=notes,
    )


def _central_first(language: str, table: Table, weights: np.ndarray) -> np.ndarray:
    """Let the words that head an emotion's list outweigh its chance extremes."""
    weights = np.minimum(weights, FULL_WEIGHT).round(1)
    places = {term: row for row, term in enumerate(table.terms)}
    lists = written.word_lists(language)
    for column, emotion in enumerate(EKMAN):
        central: list[str] = []
        if lists:
            feelings = lists[emotion]["feelings"]
        else:  # the strongest of the common words stand in
            common = weights[:COMMON, column] * [t.isalpha() for t in table.terms[:COMMON]]
            feelings = table.terms[np.argsort(-common, kind="stable")[:200]].tolist()
        if language == "en":  # its lists run to rare words early
            feelings = [term for term in feelings if places[term] < COMMON]
        for term in feelings:
            is_new = not term.startswith(tuple(other[:STEM] for other in central))
            is_new &= lemma(term, language) not in (lemma(t, language) for t in central)
            if is_new and weights[places[term], column] > weights[places[term]].sum() / 2:
                central.append(term)
        rows = [places[term] for term in central[:CENTRAL_WORDS]]
        weights[rows, column] = FULL_WEIGHT + 0.02 * (CENTRAL_WORDS - np.arange(len(rows)))
    return weights


def _parts(term: str) -> list[str]:
    return [term[start:end] for end in range(len(term) + 1) for start in range(end)]
