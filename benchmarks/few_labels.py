"""Accuracy with few labels or none: learning curves, ready lexicons and seeds.

The part "curves-embeddings" needs sentence-transformers.
"""

import argparse
from pathlib import Path

import numpy as np
from common import LANGUAGES, macro_f1, read, run, show, timed
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
)
from sklearn_emolex.datasets import load_lexicon

ENGLISH = ("isear", "tales", "carer")
SIZES = (30, 100, 300, 1000)
DRAWS = 5
ENCODERS = {"en": "all-MiniLM-L6-v2", "tr": "paraphrase-multilingual-MiniLM-L12-v2"}
XED_EMOTIONS = "anger anticipation disgust fear joy sadness surprise trust"
SEEDS = {
    "anger": ["angry", "furious", "mad", "annoyed", "rage"],
    "disgust": ["disgusted", "disgusting", "gross", "revolting", "nauseous"],
    "fear": ["afraid", "scared", "fear", "terrified", "frightened"],
    "guilt": ["guilty", "guilt", "remorse", "regret", "sorry"],
    "joy": ["happy", "joy", "glad", "delighted", "cheerful"],
    "sadness": ["sad", "unhappy", "sorrow", "grief", "depressed"],
    "shame": ["ashamed", "shame", "embarrassed", "humiliated", "disgrace"],
}


def learner(name, **parameters):
    """Return the default learner for a corpus's language."""
    vectorizer = TermVectorizer(language=LANGUAGES.get(name, "en"))
    return DiscriminativeLexiconLearner(vectorizer=vectorizer, **parameters)


def tfidf_svm():
    """Return a class-balanced SVM on words and characters. So few rows allow no search."""
    words = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    letters = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(1, 5))
    model = LinearSVC(class_weight="balanced", random_state=0)
    return make_pipeline(make_union(words, letters), model)


def draws(n_rows, size):
    """Return random samples of a training file's rows, or all of a short one."""
    if size >= n_rows:
        return [np.arange(n_rows)]
    return [np.random.default_rng(s).permutation(n_rows)[:size] for s in range(DRAWS)]


def curve(model, train, test):
    """Return a model's mean test macro-F1 for each number of training rows."""
    (X, y), scores = train, {}
    for size in SIZES:
        samples = draws(len(y), size)
        fits = (model.fit([X[row] for row in rows], y.iloc[rows]) for rows in samples)
        scores[size] = np.mean([macro_f1(fitted, *test) for fitted in fits])
    return scores


def show_curves(options, curve_of):
    """Print each corpus's curve, and the mean of the English ones."""
    rows = {}
    for name in (*ENGLISH, "tremo"):
        rows[name] = curve_of(
            name, read(options, name, "train"), read(options, name, "test")
        )
    rows["English mean"] = {n: np.mean([rows[name][n] for name in ENGLISH]) for n in SIZES}
    show(rows)


def curves(options):
    """Score the default learner by its number of training rows."""
    show_curves(options, lambda name, *data: curve(learner(name), *data))


def curves_alone(options):
    """Do the same with prior=None."""
    show_curves(options, lambda name, *data: curve(learner(name, prior=None), *data))


def curves_tfidf(options):
    """Do the same with an SVM on TF-IDF."""
    show_curves(options, lambda name, *data: curve(tfidf_svm(), *data))


def curves_embeddings(options):
    """Do the same with logistic regression on sentence embeddings."""
    from sentence_transformers import SentenceTransformer

    def curve_of(name, train, test):
        encoder = SentenceTransformer(ENCODERS[LANGUAGES.get(name, "en")])
        texts, labels = train
        rows = np.unique(np.concatenate(draws(len(texts), max(SIZES))))
        vectors = encoder.encode([texts[row] for row in rows], normalize_embeddings=True)
        tested = encoder.encode(test[0], normalize_embeddings=True)
        model = LogisticRegression(C=4, class_weight="balanced", max_iter=1000)
        by_row = dict(zip(rows, vectors, strict=True))
        return curve(model, (by_row, labels), (tested, test[1]))

    show_curves(options, curve_of)


def on_shared_emotions(lexicon, texts, labels):
    """Return the macro-F1 among the emotions that a corpus shares with a lexicon."""
    labels = np.array([{"Happy": "joy"}.get(label, label.lower()) for label in labels])
    shared = sorted(set(labels) & set(lexicon.emotions) - {"neutral"})
    rows = np.flatnonzero(np.isin(labels, shared))
    model = KeywordSpottingClassifier(lexicon.select(emotions=shared))
    predicted = model.predict([texts[row] for row in rows])
    return 100 * f1_score(labels[rows], predicted, average="macro")


def ready(options):
    """Score the ready lexicons with no labels, on the emotions that a corpus shares."""
    scores = {}
    for name in (*ENGLISH, "goodnews", "tremo"):
        lexicon = load_lexicon(LANGUAGES.get(name, "en"))
        scores[name] = on_shared_emotions(lexicon, *read(options, name, options.split))
    scores["mean of the first three"] = np.mean([scores[name] for name in ENGLISH])
    show({"macro-F1": scores})


def neutral(options):
    """Find the share of texts that the English lexicon calls neutral."""
    model = KeywordSpottingClassifier(load_lexicon("en"))
    texts, labels = read(options, "goemotions_ekman", options.split)
    comments = [text for text, y in zip(texts, labels, strict=True) if y == "neutral"]
    samples = {
        "isear": read(options, "isear", options.split)[0],
        "neutral comments": comments,
        "those, joined by 20": [
            " ".join(comments[i : i + 20]) for i in range(0, len(comments), 20)
        ],
    }
    show(
        {
            "neutral": {
                k: 100 * np.mean(model.predict(v) == "neutral") for k, v in samples.items()
            }
        }
    )
    print(f"goemotions_ekman, macro-F1: {macro_f1(model, texts, labels):.1f}")


def subtitles(options):
    """Score the other languages' lexicons on XED's translated lines that have one label."""
    rows, emotions = {}, XED_EMOTIONS.split()
    for path in sorted((options.data / "xed_projected").glob("??.tsv")):
        cells = [line.rpartition("\t") for line in path.read_text("utf-8").splitlines()]
        single = [
            (text, emotions[int(y) - 1]) for text, _, y in cells if y.strip().isdigit()
        ]
        score = on_shared_emotions(load_lexicon(path.stem), *zip(*single, strict=True))
        rows[path.stem] = score
    show({"macro-F1": rows})


def feelings(options):
    """Find how often "I feel X" gets its emotion, for the words of feelings.txt."""
    model = KeywordSpottingClassifier(load_lexicon("en"))
    here = Path(__file__).parent
    lists = (here.parent / "scripts/data/words_en.toml").read_text("utf-8")
    listed = set(map(str.strip, lists.replace("\n", ",").split(",")))
    lines = (here / "feelings.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    pairs = [(word, emotion) for emotion, *words in rows for word in words]
    predicted = model.predict([f"I feel {word}" for word, _ in pairs])
    right = predicted == [emotion for _, emotion in pairs]
    new = np.array([word not in listed for word, _ in pairs])
    parts = {"all": right, "in the training lists": right[~new], "not in them": right[new]}
    show({name: {"words": len(r), "right": 100 * r.mean()} for name, r in parts.items()})
    print(
        "Wrong:",
        *(f"{w} ({p})" for (w, e), p in zip(pairs, predicted, strict=True) if p != e),
    )


def seeds(options):
    """Score a lexicon from five seeds for each of isear's labels."""
    texts, labels = read(options, "isear", options.split)
    predicted = KeywordSpottingClassifier(Lexicon.from_seeds(SEEDS)).predict(texts)
    # The rare text with no match is "neutral": a mistake, but no eighth class.
    print(f"{100 * f1_score(labels, predicted, labels=list(SEEDS), average='macro'):.1f}")


def speed(options):
    """Time a fit on 300 rows in milliseconds, and prediction in microseconds per text."""
    rows = {}
    for name in ("isear", "tremo"):
        texts, labels = read(options, name, "train")
        many = texts * (100_000 // len(texts))
        for prior in ("auto", None):
            model = learner(name, prior=prior)
            fit = min(timed(model.fit, texts[:300], labels[:300]) for _ in range(5))
            predict = min(timed(model.predict, many) for _ in range(5)) / len(many)
            rows[f"{name}, prior={prior}"] = {"fit": 1e3 * fit, "predict": 1e6 * predict}
    show(rows, digits=2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--split", default="test", help="the file to score with no labels")
    parts = [curves, curves_alone, curves_tfidf, curves_embeddings]
    run(__doc__, [*parts, ready, neutral, subtitles, feelings, seeds, speed], parser)
