"""Times beside what a user would otherwise run. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import common
import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from common import LANGUAGES, draw, fast_pipeline, read, read_sentences, show, timed
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import sklearn_emolex as lib

MILLION = 1_000_000
ENGLISH = "goemotions_ekman"
LEARNERS = {"UMM": lib.UMMLexiconLearner(), "MI": lib.MILexiconWeigher()}


def _median(function, *arguments):
    return float(np.median([timed(function, *arguments) for _ in range(3)]))


def _race(runs, rounds=5):
    """Time each model's fit, and its first prediction, in turns. The first is the peer."""
    times = {name: [] for name in runs}
    for _ in range(rounds):
        for name, (model, train, new) in runs.items():
            fresh = clone(model)
            times[name].append((timed(fresh.fit, *train), timed(fresh.predict, new)))
    medians = {name: np.median(pairs, axis=0) for name, pairs in times.items()}
    peer = next(iter(medians.values()))
    columns = "fit (s)", "predict (s)", "fit ratio", "predict ratio"
    return {
        name: dict(zip(columns, [*own, *peer / own], strict=True))
        for name, own in medians.items()
    }


def _in_language(model, corpus):
    return clone(model).set_params(vectorizer__language=LANGUAGES.get(corpus, "en"))


def core(options):
    """Fit on drawn sentences, and predict as many others."""
    for corpus, size in [(ENGLISH, MILLION), (ENGLISH, 20_000), ("xed_ru", 200_000)]:
        train, new = draw(options, corpus, size, 0), draw(options, corpus, size, 1)[0]
        models = {name: _in_language(model, corpus) for name, model in LEARNERS.items()}
        models = {"pipeline": fast_pipeline(), **models}
        print(f"{size:,} of {corpus}")
        show(_race({name: (model, train, new) for name, model in models.items()}), 3)


def default(options):
    """Train the default lexicon on a corpus, and predict sentences drawn from it."""
    for corpus, size in [(ENGLISH, MILLION), ("tremo", 200_000), ("xed_ru", 200_000)]:
        train, new = read_sentences(options, corpus), draw(options, corpus, size, 1)[0]
        model = _in_language(lib.KeywordSpottingClassifier(), corpus)
        runs = {"pipeline": (fast_pipeline(), train, new), "list": (model, train, new)}
        threaded = clone(model).set_params(n_jobs=2)
        forms = {
            "Arrow": pa.array,
            "polars": pl.Series,
            "pandas": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
        }
        for name, make in forms.items() if corpus == ENGLISH else ():
            runs[f"{name}, n_jobs=2"] = threaded, train, make(new)
        print(f"{size:,} of {corpus}")
        show(_race(runs), 3)


def default_fit(options):
    """Fit the default lexicon, beside an untuned SVM on TF-IDF."""
    train = read_sentences(options, ENGLISH)
    models = {
        "SVM": make_pipeline(TfidfVectorizer(), LinearSVC()),
        "default": lib.KeywordSpottingClassifier(),
        "prior=None": lib.DiscriminativeLexiconLearner(prior=None),
    }
    show(_race({name: (m, train, train[0]) for name, m in models.items()}), 3)


def enriched(options):
    """Stems, 1,000 bigrams and concepts, beside the pipeline with all bigrams."""
    concepts = lib.datasets.load_concepts("en")
    vectorizer = lib.TermVectorizer(stemmer="snowball", n_bigrams=1000, concepts=concepts)
    data = draw(options, ENGLISH, 200_000, 0), draw(options, ENGLISH, 200_000, 1)[0]
    models = {
        "pipeline": fast_pipeline(ngram_range=(1, 2)),
        "UMM": lib.UMMLexiconLearner(vectorizer=vectorizer),
    }
    show(_race({name: (model, *data) for name, model in models.items()}), 2)
    theirs, ours = (
        _median(each.fit_transform, data[1])
        for each in (CountVectorizer(), lib.TermVectorizer())
    )
    print(f"TermVectorizer().fit_transform: {ours:.3f} s, ratio {theirs / ours:.1f}")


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
        saved, dump = Path(folder) / "a.npz", Path(folder) / "a.joblib"
        pairs = {
            "predict_proba": ((ours.predict_proba, texts), (peer.predict_proba, texts)),
            "decision_function": (
                (ours.decision_function, texts),
                (peer.predict_log_proba, texts),
            ),
            "rank": ((ours.rank, texts), (lambda: peer.predict_proba(texts).argsort(),)),
            "score": ((ours.score, texts, labels), (peer.score, texts, labels)),
            "explain 1,000": ((ours.explain, texts[:1000]), (contributions, texts[:1000])),
            "explain 1,000, read every match": (
                (lambda: [each.matches for each in ours.explain(texts[:1000])],),
                (contributions, texts[:1000]),
            ),
            "save": ((ours.lexicon_.save, saved), (joblib.dump, peer, dump)),
            "load": ((lib.Lexicon.load, saved), (joblib.load, dump)),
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

    def uncompiled(code):
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.check_call([sys.executable, "-c", code], env=environment)

    code = (
        "import sklearn_emolex as e; e.KeywordSpottingClassifier({}).predict(['gladsome'])"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "a.npz")
        lib.KeywordSpottingClassifier().fit(
            *read(options, "goemotions_ekman", "train")
        ).lexicon_.save(path)
        show(
            {
                "import sklearn.naive_bayes": python("import sklearn.naive_bayes"),
                "ready lexicon": python(code.format("e.datasets.load_lexicon()")),
                "the same, with nothing compiled": {
                    "s": _median(uncompiled, code.format("e.datasets.load_lexicon()"))
                },
                "default lexicon of goemotions_ekman": python(
                    code.format(f"e.Lexicon.load({path!r})")
                ),
            },
            2,
        )


_IN_A_NEW_PROCESS = """
import sys, time, sklearn_emolex as e
texts = list(open(sys.argv[1], encoding="utf-8"))
model = e.KeywordSpottingClassifier(e.datasets.load_lexicon())
model.predict(texts[:100])
start = time.perf_counter()
model.predict(texts)
print(time.perf_counter() - start)
"""


def fresh(options):
    """Seconds for the ready lexicon on a million texts, before memory is in use."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.txt"
        path.write_text("\n".join(draw(options, ENGLISH, MILLION, 1)[0]), "utf-8")
        command = [sys.executable, "-c", _IN_A_NEW_PROCESS, path]
        seconds = [float(subprocess.check_output(command)) for _ in range(5)]
    show({"ready lexicon": {"s": np.median(seconds)}}, 2)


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
        texts, labels = lib.datasets.load_sample(return_X_y=True)
        model.fit(texts * 9, labels * 9).explain(pa.array(["unseeen"] * 999))
    large = [core, default, default_fit, enriched, fresh]
    common.run(__doc__, [*large, single, operations, start, search])
