"""How strongly each term of a language stands for each emotion, from 0 to about 1.

Kernel ridge regression spreads the written lists to the words that lie near them.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from lexicons import written
from lexicons.encoder import Encoder
from lexicons.vocabulary import Vocabulary

# The lists of the other languages have these emotions. Each gathers some of the English
# lists' emotions, in full or in part.
BROAD = {
    "anger": {"anger": 1, "annoyance": 1, "jealousy": 0.8, "contempt": 0.6},
    "disgust": {"disgust": 1, "contempt": 0.9},
    "fear": {"fear": 1, "anxiety": 1},
    "joy": {
        **dict.fromkeys(["joy", "pride", "relief", "gratitude", "amusement"], 1),
        **{"hope": 0.8, "calm": 0.8, "admiration": 0.8, "anticipation": 0.7, "trust": 0.5},
    },
    "sadness": {
        **dict.fromkeys(["sadness", "grief", "loneliness", "disappointment"], 1),
        "boredom": 0.5,
    },
    "surprise": {"surprise": 1, "confusion": 0.7},
    "shame": {"shame": 1, "embarrassment": 1},
    "guilt": {"guilt": 1},
    "love": {"love": 1},
}
# The higher the sharpness, the less far a label spreads. The higher the ridge, the less
# one label counts against its neighbours.
WORD_SHARPNESS, WORD_RIDGE = 4, 1.5
SENTENCE_SHARPNESS, SENTENCE_RIDGE = 2, 0.5
NATIVE_RIDGE = 0.6
# The encoder puts all the words that it hardly knows together, where a few listed ones
# would speak for them. So a sample of unlisted words counts, weakly, as neutral.
ORDINARY_WORDS, ORDINARY_RIDGE = 4000, 5
SENTENCE_SHARE = 0.35  # sentences know situations, but blur the words for feelings
SHORTEST_STEM = 4  # letters that two words must share to be taken for relatives
BLOCK = 500  # rows of a kernel that are in memory at once


def merge(strengths: np.ndarray, names: list[str], groups: dict) -> np.ndarray:
    """Return for each group of emotions the strength of its strongest member."""
    columns = [
        np.max([share * strengths[:, names.index(e)] for e, share in group.items()], axis=0)
        for group in groups.values()
    ]
    return np.stack(columns, axis=1)


class Teacher:
    """Gives any language's word vectors a strength for each fine emotion."""

    def __init__(self, english: Vocabulary, encoder: Encoder) -> None:
        words = written.words("en", written.fine_emotions())
        rows, strengths, ridges = _with_ordinary(english, words)
        self._by_words = _regression(
            english.vectors[rows], strengths, WORD_SHARPNESS, ridges
        )
        sentences = written.sentences()
        vectors = encoder(sentences.texts)
        vectors = normalize(vectors - vectors.mean(axis=0))
        self._by_sentences = _regression(
            vectors, sentences.strengths, SENTENCE_SHARPNESS, SENTENCE_RIDGE
        )

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Return a row of strengths per vector."""
        situations = self._by_sentences(vectors)
        situations -= situations.mean(axis=0)
        return np.maximum(self._by_words(vectors) + SENTENCE_SHARE * situations, 0)


def english_affect(english: Vocabulary, teacher: Teacher) -> np.ndarray:
    """Return each English term's strength for the fine emotions."""
    listed = written.words("en", written.fine_emotions())
    return _with_listed(english, _for_all_forms(english, teacher(english.vectors)), listed)


def carried_affect(vocabulary: Vocabulary, teacher: Teacher) -> tuple:
    """Return each term's strengths for the broad emotions, and for the fine ones."""
    fine = _for_all_forms(vocabulary, teacher(vocabulary.vectors))
    broad = merge(fine, written.fine_emotions(), BROAD)
    listed = written.words(vocabulary.language, list(BROAD))
    if not listed.texts:
        return broad, fine
    rows = vocabulary.rows(listed.texts)
    corrections = _corrections(vocabulary, rows, listed.strengths - broad[rows])
    broad = np.maximum(broad + corrections, 0)
    return _with_listed(vocabulary, broad, listed), fine


def _with_ordinary(vocabulary: Vocabulary, listed: written.Labelled) -> tuple:
    """Return the rows, strengths and ridges of listed terms, and of some ordinary ones."""
    rows = vocabulary.rows(listed.texts)
    _, related = vocabulary.lemma_means(rows, listed.strengths)
    unlisted = np.flatnonzero(~related[: len(vocabulary.vectors)])
    ordinary = unlisted[:: max(len(unlisted) // ORDINARY_WORDS, 1)]
    strengths = np.pad(listed.strengths, ((0, len(ordinary)), (0, 0)))
    ridges = np.repeat([WORD_RIDGE, ORDINARY_RIDGE], [len(rows), len(ordinary)])
    return np.append(rows, ordinary), strengths, ridges


def _regression(
    known: np.ndarray, values: np.ndarray, sharpness: float, ridge: float | np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from vectors to values, which is 0 far from the ``known``."""
    duals = _solve(_nearness(known, known, sharpness), values, ridge)
    return lambda vectors: _predict(vectors, known, sharpness, duals)


def _predict(
    vectors: np.ndarray, known: np.ndarray, sharpness: float, duals: np.ndarray
) -> np.ndarray:
    blocks = np.split(vectors, range(BLOCK, len(vectors), BLOCK))
    return np.vstack([_nearness(block, known, sharpness) @ duals for block in blocks])


def _corrections(
    vocabulary: Vocabulary, rows: np.ndarray, errors: np.ndarray
) -> np.ndarray:
    """Spread the errors on listed terms to the words that mean or begin the same."""
    stems = TfidfVectorizer(analyzer=_stems, dtype=np.float32).fit_transform(
        vocabulary.terms
    )
    known = vocabulary.vectors[rows]
    kernel = (
        _nearness(known, known, WORD_SHARPNESS) + (stems[rows] @ stems[rows].T).toarray()
    )
    duals = _solve(kernel, errors, NATIVE_RIDGE)
    by_meaning = _predict(vocabulary.vectors, known, WORD_SHARPNESS, duals)
    return _for_all_forms(vocabulary, by_meaning) + stems @ (stems[rows].T @ duals)


def _stems(term: str) -> list[str]:
    ends = () if " " in term else range(SHORTEST_STEM, len(term) + 1)
    return [term + " ", *(term[:end] for end in ends)]


def _nearness(vectors: np.ndarray, known: np.ndarray, sharpness: float) -> np.ndarray:
    return np.exp(sharpness * (vectors @ known.T - 1))


def _solve(kernel: np.ndarray, values: np.ndarray, ridge: float | np.ndarray) -> np.ndarray:
    kernel[np.diag_indices_from(kernel)] += ridge
    return linalg.solve(kernel, values, assume_a="pos")


def _for_all_forms(vocabulary: Vocabulary, values: np.ndarray) -> np.ndarray:
    """Draw each encoded word halfway to its lemma's mean, and give the rest that mean."""
    means, _ = vocabulary.lemma_means(np.arange(len(values)), values)
    means[: len(values)] = (means[: len(values)] + values) / 2
    return means


def _with_listed(
    vocabulary: Vocabulary, strengths: np.ndarray, listed: written.Labelled
) -> np.ndarray:
    """Draw listed terms, and less so their other forms, to what the lists say."""
    rows = vocabulary.rows(listed.texts)
    targets, related = vocabulary.lemma_means(rows, listed.strengths)
    trust = 0.4 * related
    targets[rows] = listed.strengths
    trust[rows] = np.where(listed.strengths.any(axis=1), 0.6, 1)
    return (strengths + trust[:, None] * (targets - strengths)).astype(np.float32)
