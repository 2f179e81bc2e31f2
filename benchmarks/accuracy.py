"""Test scores of the lexicons beside their peers. Nothing is tuned on a test file."""

import re
import warnings

import common
import numpy as np
import pandas as pd
from common import LANGUAGES, MULTI_LABEL, SINGLE_LABEL, macro_f1, read, show
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import sklearn_emolex as lib
from sklearn_emolex.metrics import map_scorer, mrr_scorer


def _vectorizer(name):
    return lib.TermVectorizer(language=LANGUAGES.get(name, "en"))


def _score_all(options, make_models):
    rows = {}
    for name in SINGLE_LABEL:
        train, test = read(options, name, "train"), read(options, name, "test")
        models = make_models(_vectorizer(name))
        rows[name] = {
            key: macro_f1(model.fit(*train), *test) for key, model in models.items()
        }
    show(rows | {"mean": pd.DataFrame(rows).mean(axis=1).to_dict()})


def _calibration_error(model, texts, labels):
    confidence, right = (
        model.predict_proba(texts).max(axis=1),
        model.predict(texts) == labels,
    )
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(texts)


def default(options):
    """Macro-F1 and calibration of the default lexicon, and its macro-F1 with no prior."""
    rows = {}
    for name in SINGLE_LABEL + MULTI_LABEL:
        train, test = read(options, name, "train"), read(options, name, "test")
        model = lib.DiscriminativeLexiconLearner(vectorizer=_vectorizer(name))
        rows[name] = {"lexicon": macro_f1(model.fit(*train), *test)}
        if name in SINGLE_LABEL:
            rows[name]["calibration error (%)"] = 100 * _calibration_error(model, *test)
        rows[name]["prior=None"] = macro_f1(model.set_params(prior=None).fit(*train), *test)
    show(rows | {"mean": pd.DataFrame(rows).mean(axis=1).to_dict()}, 2)


def _joined(texts, labels, size, per_label):
    random, classes = np.random.default_rng(0), np.repeat(np.unique(labels), per_label)
    pools = {label: np.array(texts, object)[labels == label] for label in set(classes)}
    return [" ".join(random.choice(pools[label], size)) for label in classes], classes


def long_texts(options):
    """Recall of the worst label, on texts joined from comments that have one label."""
    train, test = (read(options, "goemotions_ekman", part) for part in ("train", "test"))
    sets = {
        "comments": train,
        "20 joined": _joined(*train, 20, 200),
        "400 joined": _joined(*train, 400, 20),
    }
    rows = {}
    for name, data in sets.items():
        model, rows[name] = lib.KeywordSpottingClassifier().fit(*data), {}
        for size, per_label in ((20, 300), (400, 50)):
            texts, labels = _joined(*test, size, per_label)
            bare = [re.sub(r"[^\w\s]", "", text) for text in texts]
            for form, each in ((f"{size}", texts), (f"{size}, no punctuation", bare)):
                right = pd.Series(model.predict(each) == labels)
                rows[name][form] = 100 * right.groupby(labels).mean().min()
    show(rows)


def ratings(options):
    """Ranking of SemEval-2007's headlines by the default lexicon."""
    model = lib.KeywordSpottingClassifier().fit(*read(options, "semeval2007", "train"))
    test = read(options, "semeval2007", "test")
    show(
        {
            "lexicon": {
                "MAP": 100 * map_scorer(model, *test),
                "MRR": 100 * mrr_scorer(model, *test),
            }
        }
    )


def lexicons(options):
    """Macro-F1 of the compact lexicon and of the count-based learners."""
    _score_all(
        options,
        lambda vectorizer: {
            "default, 250": lib.DiscriminativeLexiconLearner(
                vectorizer=vectorizer, top_n=250
            ),
            "UMM": lib.UMMLexiconLearner(vectorizer=vectorizer),
            "UMM, 250": lib.UMMLexiconLearner(vectorizer=vectorizer, top_n=250),
            "UMM, likelihood": lib.UMMLexiconLearner(
                vectorizer=vectorizer, mixture_weight="likelihood"
            ),
            "MI": lib.MILexiconWeigher(vectorizer=vectorizer),
            "PMI": lib.PMILexiconLearner(vectorizer=vectorizer),
            "WED": lib.WEDLexiconLearner(vectorizer=vectorizer),
        },
    )


def features(options):
    """Macro-F1 of an untuned SVM on TF-IDF, alone and joined by UMM's scores."""
    warnings.simplefilter("ignore", ConvergenceWarning)

    def models(vectorizer):
        joined = make_union(TfidfVectorizer(), lib.UMMLexiconLearner(vectorizer=vectorizer))
        return {
            "TF-IDF": make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0)),
            "TF-IDF + UMM": make_pipeline(joined, LinearSVC(random_state=0)),
        }

    _score_all(options, models)


def peers(options):
    """Macro-F1 of the peers."""
    _score_all(
        options,
        lambda _: {
            "word + character SVM": common.tuned_svm(characters=True),
            "word SVM": common.tuned_svm(characters=False),
            "naive Bayes": common.naive_bayes(),
            "random forest": common.random_forest(),
            "fastText": common.FastText(),
        },
    )
    rows = {}
    for name in MULTI_LABEL:
        train, test = read(options, name, "train"), read(options, name, "test")
        rows[name] = {
            key: macro_f1(
                common.tuned_svm(characters=letters, multilabel=True).fit(*train), *test
            )
            for key, letters in (("word + character SVM", True), ("word SVM", False))
        }
    show(rows)


if __name__ == "__main__":
    common.run(__doc__, [default, long_texts, ratings, lexicons, features, peers])
