"""Time and peak memory of large jobs, each in a process of its own. It needs Linux."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter, process_time

import common
import dask.dataframe as dd
import joblib
import numpy as np
import pandas as pd
from common import fast_pipeline, show, timed
from distributed import Client, LocalCluster
from sklearn.base import clone
from synthetic import make_corpus

import sklearn_emolex as lib

MILLION = 1_000_000
ENGLISH = "goemotions_ekman"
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


def memory(options):
    """Fit and predict a million documents."""
    models = {
        "pipeline": fast_pipeline(),
        "UMM": lib.UMMLexiconLearner(),
        "MI": lib.MILexiconWeigher(),
    }
    data = common.draw(options, ENGLISH, MILLION, 0)
    show({name: _apart(_fit, model, *data) for name, model in models.items()})


def _fit_default(make, size):
    found = _fit(lib.DiscriminativeLexiconLearner(), *make(size))
    return found | {"whole process (MB)": _megabytes("VmHWM")}


def discriminative(options):
    """Fit the default learner on drawn sentences."""
    drawn = partial(common.draw, options, ENGLISH, seed=0)
    show({f"{n:,}": _apart(_fit_default, drawn, n) for n in (260_000, 2_600_000)})


def _fail_once(marker, part):
    if 0 in part.index and not marker.exists():
        marker.touch()
        raise OSError("This partition fails once.")
    return part


def _fit_on_cluster(folder):
    """Return the model of a folder of Parquet files, and what its fit took."""
    model, marker = lib.KeywordSpottingClassifier(), folder / "failed"
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as workers, Client(workers) as client:
        client.run(_warm_up)
        _warm_up()
        frame = dd.read_parquet(folder / "*.parquet")
        meta = dd.utils.make_meta(frame)
        frame = frame.map_partitions(partial(_fail_once, marker), meta=meta)
        before = process_time(), sum(client.run(process_time).values())
        seconds = timed(lib.distributed.fit, model, frame["text"], frame["label"])
        if not marker.exists():
            raise RuntimeError("No partition failed.")
        return model, {
            "cluster (s)": seconds,
            "client's CPU (s)": process_time() - before[0],
            "workers' CPU (s)": sum(client.run(process_time).values()) - before[1],
            "client's peak (MB)": _megabytes("VmHWM"),
            "workers' peak (MB)": sum(client.run(_megabytes, "VmHWM").values()),
        }


def _warm_up():
    lib.KeywordSpottingClassifier().fit(*make_corpus(2000))


def cluster(options):
    """Fit the default learner on two worker processes, with a partition that fails once."""
    test = common.read(options, ENGLISH, "test")
    corpora = {ENGLISH: common.read_sentences(options, ENGLISH)}
    for size in (260_000, 2_600_000):
        corpora[f"{size:,} drawn"] = common.draw(options, ENGLISH, size, 0)
    _warm_up()
    columns = {}
    for name, (texts, labels) in corpora.items():
        whole = pd.DataFrame({"text": texts, "label": labels})
        n_files = max(4, len(whole) // 250_000)
        with tempfile.TemporaryDirectory() as folder:
            for k, rows in enumerate(np.array_split(whole.index, n_files)):
                whole.loc[rows].to_parquet(f"{folder}/{k}.parquet", index=True)
            spread, costs = _apart(_fit_on_cluster, Path(folder))
        plain = lib.KeywordSpottingClassifier()
        columns[name] = {
            "plain fit (s)": timed(plain.fit, texts, labels),
            "its macro-F1": common.macro_f1(plain, *test),
            "cluster's macro-F1": common.macro_f1(spread, *test),
            **costs,
        }
    show(pd.DataFrame(columns).to_dict("index"), 2)


def growth(_):
    """Seconds on generated text, at one size and at ten times that."""
    model = lib.KeywordSpottingClassifier().fit(*make_corpus(2000))

    def seconds(n):
        text = " ".join(make_corpus(n)[0])
        entries = {f"word{i:x}": {"joy": 1} for i in range(n)}
        lexicon = lib.Lexicon.from_dict(entries)
        some = dict(islice(entries.items(), n // 25))
        return {
            "predict one text of n sentences": timed(model.predict, [text]),
            "explain it": timed(lambda: model.explain(text).matches),
            "fit on two such texts": timed(clone(model).fit, [text, text[::-1]], [0, 1]),
            "from_dict of n terms": timed(lib.Lexicon.from_dict, entries),
            "update n / 25 of them": timed(lexicon.update, some),
            "remove them": timed(lexicon.remove, some),
        }

    seconds(100)
    show(pd.DataFrame({n: seconds(n) for n in (20_000, 200_000)}).to_dict("index"), 3)


def stream(_):
    """Stream chunks of 100,000 documents through partial_fit; making them is not timed."""
    runs = {"1 million": (10, 0), "10 million": (100, 0), "1 million, bigrams": (10, 1000)}
    show({name: _apart(_stream, *run) for name, run in runs.items()})


def command(options):
    """Score a million-row CSV file; the median of three runs."""
    with tempfile.TemporaryDirectory() as folder:
        rows, out, peer, ours = (
            Path(folder) / n for n in ("a.csv", "b.csv", "c.joblib", "d.json")
        )
        _apart(_prepare, options, rows, peer, ours)
        emolex = [Path(sys.executable).with_name("emolex"), "score", rows, "-o", out]
        commands = {
            "pandas script": [sys.executable, "-c", PANDAS_SCRIPT, peer, rows, out],
            "emolex score": [*emolex, "--lexicon", ours],
            "with the ready lexicon": emolex,
        }
        runs = {name: map(_measure, [words] * 3) for name, words in commands.items()}
        show({name: pd.DataFrame(list(three)).median() for name, three in runs.items()})


def _prepare(options, rows, peer, ours):
    train = common.read_sentences(options, ENGLISH)
    new = common.draw(options, ENGLISH, MILLION, 1)[0]
    joblib.dump(fast_pipeline().fit(*train), peer)
    model = lib.KeywordSpottingClassifier().fit(*train)
    model.annotate(["compiled"])
    model.lexicon_.save(ours)
    pd.DataFrame({"text": new}).to_csv(rows, index_label="id")
    print(f"{len(model.lexicon_):,} terms", flush=True)


def _measure(arguments):
    start = perf_counter()
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return {"s": perf_counter() - start, "peak (MB)": usage.ru_maxrss / 1024}


if __name__ == "__main__":
    common.run(__doc__, [command, memory, discriminative, cluster, growth, stream])
