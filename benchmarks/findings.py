"""Whether the intervals of emotion_shares hold, and how fast the analyses are."""

import argparse
import tracemalloc
from collections import defaultdict
from functools import partial
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd
from common import LANGUAGES, read, run, show
from scipy.stats import norm
from sklearn.frozen import FrozenEstimator

from sklearn_emolex import KeywordSpottingClassifier, TermVectorizer, analysis
from sklearn_emolex.analysis._held_out import cross_fit
from sklearn_emolex.analysis._inputs import read_labels, read_texts
from sklearn_emolex.datasets import load_lexicon

CORPORA = ("isear", "carer", "tremo")
N_TEXTS, N_LABELS = 3000, 300
# The groups' relative sizes. The smallest of four has about 15 labels, and a month 12.
DESIGNS = {
    "overall": [1],
    "2 groups": [1, 1],
    "4 groups": [11, 6, 2, 1],
    "24 groups": [1] * 24,
}


def default_model(name):
    """Return the default classifier for a corpus's language."""
    vectorizer = TermVectorizer(language=LANGUAGES.get(name, "en"))
    return KeywordSpottingClassifier(vectorizer=vectorizer)


def assign(labels, sizes, random):
    """Deal texts into groups whose shares of each emotion truly differ."""
    codes, emotions = pd.factorize(labels)
    chances = sizes * np.exp(random.normal(0, 0.5, (len(emotions), len(sizes))))
    limits = np.cumsum(chances / chances.sum(axis=1, keepdims=True), axis=1)
    return (random.random((len(codes), 1)) > limits[codes, :-1]).sum(axis=1)


def count(labels, groups, emotions):
    """Return each group's number of texts with each emotion."""
    counts = np.zeros((groups.max() + 1, len(emotions)))
    np.add.at(counts, (groups, emotions.get_indexer(labels)), 1)
    return counts


def true_shares(labels, groups, emotions):
    """Return each group's share of each emotion."""
    counts = count(labels, groups, emotions)
    return counts / counts.sum(axis=1, keepdims=True)


def wilson_width(counts, sizes):
    """Return the width of the 95% interval that labels give alone."""
    z = norm.ppf(0.975)
    return 2 * z * np.sqrt(counts * (1 - counts / sizes) + z**2 / 4) / (sizes + z**2)


def judge(shares, truth, emotions, rarest):
    """Return one table's hits: in all cells, in the hardest ones, and in differences."""

    def true(table, key):
        return truth[table[key], emotions.get_indexer(table["emotion"])]

    def covers(table, values):
        return (table["low"].values - 1e-9 <= values) & (
            values <= table["high"].values + 1e-9
        )

    hits = covers(shares, true(shares, "group"))
    # An emotion that no labelled text has gets no row, which counts as a miss.
    found = {"shares": hits.sum() / truth.size}
    found["rarest emotion"] = hits[shares["emotion"] == rarest].sum() / len(truth)
    if len(truth) > 1:
        found["last group"] = hits[shares["group"] == len(truth) - 1].mean()
        table = analysis.share_differences(shares)
        gaps = true(table, "group") - true(table, "other")
        hits = covers(table, gaps)
        found["differences"] = hits.mean()
        found["rarest: differences"] = hits[table["emotion"] == rarest].mean()
    return found


def relative_width(shares, counts):
    """Return the intervals' mean width, against that from these counts of labels alone."""
    alone = wilson_width(counts, np.maximum(counts.sum(axis=1, keepdims=True), 1))
    return (shares["high"] - shares["low"]).mean() / alone.mean()


def coverage(options):
    """Coverage of 95% intervals, and their width against labels alone, in percent."""
    # A draw takes 3,000 texts with replacement, so the corpus is the population. The
    # "texts" columns are for scope="texts", whose truth is the share in the draw itself.
    for name in options.corpora:
        texts, labels = read(options, name, "train")
        texts, labels = np.array(texts, object), labels.to_numpy(object)
        emotions = pd.Series(labels).value_counts().index
        random = np.random.default_rng(options.seed)
        groupings = {d: assign(labels, sizes, random) for d, sizes in DESIGNS.items()}
        lengths = np.array(list(map(len, texts)))
        groupings["by length"] = np.searchsorted(np.quantile(lengths, [0.5, 0.9]), lengths)
        truths = {d: true_shares(labels, g, emotions) for d, g in groupings.items()}
        wrong = load_lexicon("en" if name == "tremo" else "tr")
        results = defaultdict(list)
        for _ in range(options.draws):
            rows = random.integers(len(texts), size=N_TEXTS)
            drawn, y = read_texts(texts[rows]), labels[rows]
            known = read_labels(np.where(np.arange(N_TEXTS) < N_LABELS, y, None), drawn)
            # The folds do not depend on the groups, so one fit serves every design.
            fitted = cross_fit(default_model(name), drawn, known)
            for kind, model in {"default": fitted, "wrong language": wrong}.items():
                for design, groups in groupings.items():
                    groups = groups[rows]
                    estimate = partial(analysis.emotion_shares, model, drawn, known, groups)
                    shares = estimate()
                    found = judge(shares, truths[design], emotions, emotions[-1])
                    counts = count(y[:N_LABELS], groups[:N_LABELS], emotions)
                    found["width"] = relative_width(shares, counts)
                    if design in ("overall", "4 groups"):
                        truth = true_shares(y, groups, emotions)
                        own = judge(estimate(scope="texts"), truth, emotions, emotions[-1])
                        found["texts: shares"] = own["shares"]
                        found["texts: differences"] = own.get("differences", np.nan)
                    results[name, kind, design].append(found)
        show({key: 100 * pd.DataFrame(found).mean() for key, found in results.items()})


def speed(options):
    """Best CPU time of three against one predict, and memory, on a million texts."""
    pool, labels = read(options, "carer", "train")
    random = np.random.default_rng(0)
    rows = random.integers(len(pool), size=1_000_000)
    texts, y = [pool[row] for row in rows], labels.to_numpy(object)[rows]
    known = np.where(np.arange(len(texts)) < N_LABELS, y, None)
    groups = pd.Series(random.choice(["north", "south"], len(texts)))
    if options.column:
        texts = pd.Series(texts)
    dates = pd.Timestamp("2023") + pd.to_timedelta(
        random.integers(730, size=len(texts)), "D"
    )
    model = KeywordSpottingClassifier().fit(*read(options, "carer", "test"))
    frozen, book = FrozenEstimator(model), ". ".join(texts)
    shares = analysis.emotion_shares
    jobs = {
        "predict": lambda: model.predict(texts),
        "emotion_shares, no labels": lambda: shares(model, texts, None, groups),
        "emotion_shares, frozen": lambda: shares(frozen, texts, known, groups),
        "the fits alone": lambda: shares(None, texts[:N_LABELS], known[:N_LABELS]),
        "emotion_shares, with its fits": lambda: shares(None, texts, known, groups),
        "shares_over_time": lambda: analysis.shares_over_time(
            frozen, texts, known, dates=dates
        ),
        "word_shift": lambda: analysis.word_shift(model, texts, groups),
        "concordance": lambda: analysis.concordance(model, texts, "happy"),
        "term_matches": lambda: analysis.term_matches(model, texts),
        "emotion_arc, passages": lambda: analysis.emotion_arc(model, texts),
        "emotion_arc, one text": lambda: analysis.emotion_arc(model, book),
        "scores_per_emotion": lambda: analysis.scores_per_emotion(model, texts, y),
        "confusion_table": lambda: analysis.confusion_table(model, texts, y),
        "mistake_terms": lambda: analysis.mistake_terms(model, texts, y),
    }
    table = {}
    for name, job in jobs.items():
        tracemalloc.start()  # this run also compiles and warms the caches
        result = job()
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        del result
        seconds = min(repeat(job, timer=process_time, number=1, repeat=3))
        table[name] = {"seconds": seconds, "peak MB": peak / 1e6, "kept MB": kept / 1e6}
        if name.endswith("with its fits"):
            seconds -= table["the fits alone"]["seconds"]
        table[name]["predicts, fits aside"] = seconds / table["predict"]["seconds"]
    del table["the fits alone"]["predicts, fits aside"]
    show(table, digits=2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0, help="of the draws")
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--column", action="store_true", help="time a pandas column")
    run(__doc__, [coverage, speed], parser)
