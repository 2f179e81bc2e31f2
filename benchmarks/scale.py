"""Time and peak memory of large jobs, each in a process of its own. It needs Linux."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

import common
import joblib
import pandas as pd
from common import fast_pipeline, show, timed
from synthetic import make_corpus

import sklearn_emolex as lib

MILLION = 1_000_000
PANDAS_SCRIPT = """
import sys, joblib, pandas as pd
model, frame = joblib.load(sys.argv[1]), pd.read_csv(sys.argv[2])
chances = model.predict_proba(frame["text"])
frame["predicted"] = model.classes_[chances.argmax(axis=1)]
frame[list(model.classes_)] = chances.round(4)
frame.to_csv(sys.argv[3], index=False)
"""


def _megabytes(name):
    return (
        int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    )


def _apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _fit(model, texts, labels):
    model.fit(texts[:100], labels[:100]).predict(texts[:100])
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before = _megabytes("VmRSS")
    seconds = timed(model.fit, texts, labels)
    model.predict(texts)
    return {"fit (s)": seconds, "peak above the data (MB)": _megabytes("VmHWM") - before}


def _stream(n_chunks, n_bigrams):
    model = lib.UMMLexiconLearner(vectorizer=lib.TermVectorizer(n_bigrams=n_bigrams))
    lib.UMMLexiconLearner().partial_fit(*make_corpus(99)).partial_fit(
        *make_corpus(99)
    ).predict(["a"])
    chunks = (make_corpus(100_000, n_words=1_200_000, seed=k) for k in range(n_chunks))
    seconds = sum(timed(model.partial_fit, *chunk) for chunk in chunks)
    seconds += timed(lambda: model.lexicon_)
    return {"s": seconds, "terms": len(model.lexicon_), "peak (MB)": _megabytes("VmHWM")}


def memory(_):
    """Fit and predict a million documents."""
    models = {
        "pipeline": fast_pipeline(),
        "UMM": lib.UMMLexiconLearner(),
        "MI": lib.MILexiconWeigher(),
    }
    data = make_corpus(MILLION)
    show({name: _apart(_fit, model, *data) for name, model in models.items()})


def discriminative(_):
    """Fit and predict with the default learner."""
    model = lib.DiscriminativeLexiconLearner()
    sizes = [(100_000, 6), (100_000, 28), (MILLION, 6)]
    show(
        {
            f"{n:,} x {k}": _apart(_fit, model, *make_corpus(n, n_emotions=k))
            for n, k in sizes
        }
    )


def stream(_):
    """Stream chunks of 100,000 documents through partial_fit; making them is not timed."""
    runs = {"1 million": (10, 0), "10 million": (100, 0), "1 million, bigrams": (10, 1000)}
    show({name: _apart(_stream, *run) for name, run in runs.items()})


def command(options):
    """Score a million-row CSV file; the median of three runs."""
    for corpus in ("generated", "goemotions_ekman"):
        with tempfile.TemporaryDirectory() as folder:
            rows, out, peer, ours = (
                Path(folder) / n for n in ("a.csv", "b.csv", "c.joblib", "d.json")
            )
            _apart(_prepare, options, corpus, rows, peer, ours)
            emolex = [Path(sys.executable).with_name("emolex"), "score", rows, "-o", out]
            commands = {
                "pandas script": [sys.executable, "-c", PANDAS_SCRIPT, peer, rows, out],
                "emolex score": [*emolex, "--lexicon", ours],
                "with the ready lexicon": emolex,
            }
            runs = {name: map(_measure, [words] * 3) for name, words in commands.items()}
            show({name: pd.DataFrame(list(three)).median() for name, three in runs.items()})


def _prepare(options, corpus, rows, peer, ours):
    if corpus == "generated":
        train, new = make_corpus(50_000), make_corpus(MILLION, seed=1)[0]
    else:
        train, (test, _) = (
            common.read(options, corpus, part) for part in ("train", "test")
        )
        new = list(islice(cycle(train[0] + test), MILLION))
    joblib.dump(fast_pipeline().fit(*train), peer)
    model = lib.KeywordSpottingClassifier().fit(*train)
    model.annotate(["compiled"])
    model.lexicon_.save(ours)
    pd.DataFrame({"text": new}).to_csv(rows, index_label="id")
    print(f"{corpus}: {len(model.lexicon_):,} terms", flush=True)


def _measure(arguments):
    start = perf_counter()
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return {"s": perf_counter() - start, "peak (MB)": usage.ru_maxrss / 1024}


if __name__ == "__main__":
    common.run(__doc__, [command, memory, discriminative, stream])
