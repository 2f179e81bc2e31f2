"""Generated corpora, which show how time and memory grow."""

from functools import cache

import numpy as np

EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
LATIN = "etaoinshrdlcumwfgypbvk"


@cache
def _vocabulary(n_words):
    rng = np.random.default_rng(0)
    sizes = 1.5 + 0.5 * np.log(np.arange(2, n_words + 2)) + rng.normal(0, 1.5, n_words)
    ends = np.cumsum(np.clip(sizes, 2, 16).astype(int))
    letters = "".join(rng.choice(list(LATIN), ends[-1]))
    words = np.array([letters[a:b] for a, b in zip([0, *ends], ends, strict=False)], "O")
    words[[12, 150, 400]] = "not", "never", "😡"
    return words, np.cumsum(1 / np.arange(3, n_words + 3))


def make_corpus(
    n_documents: int,
    *,
    n_words: int = 400_000,
    length: int = 14,
    n_emotions: int = 6,
    seed: int = 0,
) -> tuple[list[str], list[str]]:
    """Return texts and labels. Corpora that differ only in seed share their words.

    Words follow Zipf's law, frequent ones are short, and a fifth of each document
    leans to its emotion. There are capitals, commas, negators and a few emoji.
    """
    words, zipf = _vocabulary(n_words)
    rng = np.random.default_rng(seed + 1)
    labels = rng.integers(n_emotions, size=n_documents)
    lengths = rng.poisson(length - 1, n_documents) + 1
    ranks = np.searchsorted(zipf, rng.random(lengths.sum()) * zipf[-1])
    leaning = ranks - ranks % n_emotions + np.repeat(labels, lengths)
    ranks = np.where(rng.random(len(ranks)) < 0.2, leaning % n_words, ranks)
    tokens, ends = words[ranks], np.cumsum(lengths)
    tokens[ends - lengths] = [word.capitalize() for word in tokens[ends - lengths]]
    tokens[rng.random(len(tokens)) < 0.04] += ","
    listed = tokens.tolist()
    texts = [" ".join(listed[b - n : b]) + "." for b, n in zip(ends, lengths, strict=True)]
    names = [*EMOTIONS, *(f"emotion{i}" for i in range(6, n_emotions))]
    return texts, [names[label] for label in labels]
