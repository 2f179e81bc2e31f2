"""Times beside what a user would otherwise run. Run it on an idle machine."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import common
import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from common import fast_pipeline, read, show, timed
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from synthetic import CYRILLIC, make_corpus

import sklearn_emolex as lib

MILLION = 1_000_000
LEARNERS = {"UMM": lib.UMMLexiconLearner(), "MI": lib.MILexiconWeigher()}


def _median(function, *arguments):
    return float(np.median([timed(function, *arguments) for _ in range(3)]))


def _fit_and_predict(model, train, new):
    """Return the median times of a fit, and of the first prediction after it."""
    runs = [
        (timed(fresh.fit, *train), timed(fresh.predict, new))
        for fresh in map(clone, [model] * 3)
    ]
    return np.median(runs, axis=0)


def _race(models, train, new, peer=None):
    base = _fit_and_predict(peer or fast_pipeline(), train, new)
    rows = {"pipeline": {"fit (s)": base[0], "predict (s)": base[1]}}
    for name, model in models.items():
        times = _fit_and_predict(model, train, new)
        rows[name] = dict(zip(rows["pipeline"], times, strict=True))
        rows[name] |= {"fit ratio": base[0] / times[0], "predict ratio": base[1] / times[1]}
    return rows


def core(_):
    """Fit, predict and vectorize, on 20,000 and on a million short documents."""
    for size in (20_000, MILLION):
        train, new = make_corpus(size), make_corpus(size, seed=1)[0]
        words = CountVectorizer().fit(train[0]).vocabulary_
        print(f"{size:,} documents, {len(words):,} words")
        show(_race(LEARNERS, train, new), 3)
        theirs, ours = (
            _median(v.fit_transform, train[0])
            for v in (CountVectorizer(), lib.TermVectorizer())
        )
        print(f"TermVectorizer.fit_transform: {ours:.3f} s, ratio {theirs / ours:.1f}")


def enriched(_):
    """Stems, 1,000 bigrams and concepts, beside the pipeline with all bigrams."""
    concepts = lib.datasets.load_concepts("en")
    vectorizer = lib.TermVectorizer(stemmer="snowball", n_bigrams=1000, concepts=concepts)
    train = make_corpus(MILLION)
    models = {
        name: clone(m).set_params(vectorizer=vectorizer) for name, m in LEARNERS.items()
    }
    show(
        _race(
            models,
            train,
            make_corpus(MILLION, seed=1)[0],
            fast_pipeline(ngram_range=(1, 2)),
        ),
        2,
    )


def shapes(options):
    """UMM's ratios on other inputs."""
    texts, labels = make_corpus(200_000)
    real = read(options, "goemotions_ekman", "train")
    inputs = {
        "1,000 words a document": make_corpus(3000, length=1000),
        "Cyrillic": make_corpus(200_000, alphabet=CYRILLIC),
        "28 emotions": make_corpus(200_000, n_emotions=28),
        "pandas": (pd.Series(texts), pd.Series(labels)),
        "Arrow-backed": (pd.Series(pd.arrays.ArrowExtensionArray(pa.array(texts))), labels),
        "goemotions_ekman": real,
        "tremo": read(options, "tremo", "train"),
        "200 documents": (real[0][:200], real[1][:200]),
    }
    show(
        {
            name: _race({"UMM": LEARNERS["UMM"]}, data, data[0])["UMM"]
            for name, data in inputs.items()
        },
        3,
    )


def default(_):
    """Predict a million documents with the default lexicon, by the training data's size."""
    new, later = (make_corpus(MILLION, seed=seed)[0] for seed in (1, 2))
    rows = {}
    for size in (100_000, MILLION):
        train = make_corpus(size)
        ours = lib.KeywordSpottingClassifier().fit(*train)
        saved = pickle.dumps(ours)
        rows[size] = {
            "after fit": timed(ours.predict, new),
            "later call": timed(ours.predict, later),
            "after loading": np.median(
                [timed(pickle.loads(saved).predict, new) for _ in range(3)]
            ),
            "pipeline": _median(fast_pipeline().fit(*train).predict, new),
        }
        if size < MILLION:  # its text is prepared beforehand, and that is not timed
            fasttext = common.FastText().fit(*train)
            rows[size]["fastText"] = timed(fasttext.model.predict, fasttext.prepare(new))
    show(rows, 2)


def threads(_):
    """Predict four million documents with one thread, and with two."""
    new = [text for seed in range(1, 5) for text in make_corpus(MILLION, seed=seed)[0]]
    models = {"UMM": LEARNERS["UMM"], "default": lib.KeywordSpottingClassifier()}
    train, rows = make_corpus(100_000), {}
    for name, model in models.items():
        rows[name] = {
            n: _fit_and_predict(clone(model).set_params(n_jobs=n), train, new)[1]
            for n in (1, 2)
        }
    show(rows, 2)


def single(options):
    """Microseconds for one new document at a time, by the size of the training data."""
    real, new = (
        read(options, "goemotions_ekman", "train"),
        read(options, "goemotions_ekman", "test")[0],
    )
    rows = {}
    for size in (1000, len(real[0])):
        models = {
            "pipeline": fast_pipeline(),
            **LEARNERS,
            "default": lib.KeywordSpottingClassifier(),
        }
        rows[size] = {}
        for name, model in models.items():
            model.fit(real[0][:size], real[1][:size]).predict(["warm"])
            seconds = sum(timed(model.predict, [text]) for text in new)
            rows[size][name] = 1e6 * seconds / len(new)
    show(rows, 0)


def operations(options):
    """Milliseconds for other operations, with the default lexicon of goemotions_ekman."""
    texts, labels = read(options, "goemotions_ekman", "train")
    ours, peer = (
        lib.KeywordSpottingClassifier().fit(texts, labels),
        fast_pipeline().fit(texts, labels),
    )
    names = peer[0].get_feature_names_out()

    def contributions(texts):  # the nearest that the pipeline comes to an explanation
        weights = peer[1].feature_log_prob_.T
        return [
            dict(zip(names[r.indices], weights[r.indices] * r.data[:, None], strict=True))
            for r in peer[0].transform(texts)
        ]

    with tempfile.TemporaryDirectory() as folder:
        json, dump = Path(folder) / "a.json", Path(folder) / "a.joblib"
        pairs = {
            "predict_proba": ((ours.predict_proba, texts), (peer.predict_proba, texts)),
            "decision_function": (
                (ours.decision_function, texts),
                (peer.predict_log_proba, texts),
            ),
            "rank": ((ours.rank, texts), (lambda: peer.predict_proba(texts).argsort(),)),
            "score": ((ours.score, texts, labels), (peer.score, texts, labels)),
            "explain 1,000": ((ours.explain, texts[:1000]), (contributions, texts[:1000])),
            "save": ((ours.lexicon_.save, json), (joblib.dump, peer, dump)),
            "load": ((lib.Lexicon.load, json), (joblib.load, dump)),
        }
        show(
            {
                k: {"ours": 1e3 * _median(*a), "pipeline": 1e3 * _median(*b)}
                for k, (a, b) in pairs.items()
            }
        )


def start(options):
    """Seconds for a new process to import, load a lexicon and predict."""

    def python(code):
        return {"s": _median(subprocess.check_call, [sys.executable, "-c", code])}

    code = (
        "import sklearn_emolex as e; e.KeywordSpottingClassifier({}).predict(['gladsome'])"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "a.json")
        lib.KeywordSpottingClassifier().fit(
            *read(options, "goemotions_ekman", "train")
        ).lexicon_.save(path)
        show(
            {
                "import sklearn.naive_bayes": python("import sklearn.naive_bayes"),
                "ready lexicon": python(code.format("e.datasets.load_lexicon()")),
                "default lexicon of goemotions_ekman": python(
                    code.format(f"e.Lexicon.load({path!r})")
                ),
            },
            2,
        )


def search(options):
    """10 values of λ by 10 cutoffs, with 5 folds, on tremo."""
    data = read(options, "tremo", "train")
    learner = lib.UMMLexiconLearner(vectorizer=lib.TermVectorizer(language="tr"))
    grid = {"mixture_weight": np.arange(1, 11) / 10, "cutoff": np.arange(10) / 20}
    rows = {}
    for scoring in ("accuracy", "f1_macro", "balanced_accuracy"):
        slow = GridSearchCV(learner, grid, scoring=scoring, refit=False)
        theirs = timed(slow.fit, *data)
        ours = _median(
            lambda scoring=scoring: lib.sweep(learner, grid, *data, scoring=scoring)
        )
        found = lib.sweep(learner, grid, *data, scoring=scoring)["mean_test_score"]
        gap = np.abs(found - slow.cv_results_["mean_test_score"]).max()
        rows[scoring] = {
            "GridSearchCV (s)": theirs,
            "sweep (s)": ours,
            "ratio": theirs / ours,
            "largest gap": gap,
        }
    show(rows, 4)


if __name__ == "__main__":
    for model in (*LEARNERS.values(), lib.KeywordSpottingClassifier()):  # compile first
        model.fit(*make_corpus(200)).predict(["unseen"])
    common.run(
        __doc__,
        [core, enriched, shapes, default, threads, single, operations, start, search],
    )
