"""The experiments of both papers, on the corpora that can be had."""

import argparse
import json
from itertools import product

import common
import numpy as np
import pandas as pd
from common import macro_f1, read, show
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline

import sklearn_emolex as lib
from sklearn_emolex import metrics

EKMAN = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]
SYNONYMS = {"sad": "sadness", "happy": "joy", "afraid": "fear", "angry": "anger"}
SIZES = [10, 25, 50, 100, 250, 500, 1000, None]


def _learners():
    return {
        "UMM": lib.UMMLexiconLearner(),
        "UMM, likelihood": lib.UMMLexiconLearner(mixture_weight="likelihood"),
        "PMI": lib.PMILexiconLearner(),
        "WED": lib.WEDLexiconLearner(),
        "sLDA": lib.SLDALexiconLearner(),
    }


def _general_lexicons(options, emotions):
    """Return the user's lexicons on ``emotions``; one that is lacking has no words."""
    found = {}
    for format, path in options.lexicon:
        lexicon = lib.Lexicon.load(path, format=format)
        lexicon = lexicon.rename(
            {e: SYNONYMS.get(e.lower(), e.lower()) for e in lexicon.emotions}
        )
        entries = {term: dict.fromkeys(emotions, 0) | lexicon[term] for term in lexicon}
        found[format] = lib.Lexicon.from_dict(entries).select(emotions=emotions)
    return found


def perplexity(options):
    """First paper, Figure 2: test perplexity of the emotions' language models."""
    rows = {}
    for name in ("isear", "semeval2007", "carer"):
        train, test = read(options, name, "train"), read(options, name, "test")
        rows[name] = {
            key: metrics.perplexity(learner.fit(*train), *test)
            for key, learner in _learners().items()
            if hasattr(learner, "log_likelihood")
        }
    show(rows, 0)


def words(options):
    """First paper, Table 2: macro-F1 on one-word cues of Ekman's emotions, over 5 folds."""
    files = [options.data / "goodnews" / f"{split}.csv" for split in ("train", "test")]
    frame = pd.concat(pd.read_csv(file, keep_default_na=False) for file in files)
    frame["label"] = frame["label"].str.replace(r".*_surprise", "surprise", regex=True)
    frame = frame[frame["label"].isin(EKMAN)]
    general, folds = _general_lexicons(options, EKMAN), []
    for train, test in KFold(5, shuffle=True, random_state=0).split(frame):
        train, test = frame.iloc[train], frame.iloc[test]
        cues = [
            (cue, label)
            for listed, label in zip(test["cues"], test["label"], strict=True)
            for cue in json.loads(listed)
            if len(cue.split()) == 1
        ]
        learned = {
            k: m.fit(train["text"], train["label"]).lexicon_ for k, m in _learners().items()
        }
        folds.append(
            {
                name: 100 * metrics.word_f1_score(lexicon, *zip(*cues, strict=True))
                for name, lexicon in (learned | general).items()
            }
        )
    show({"F-score": pd.DataFrame(folds).mean().to_dict()})


def ranking(options):
    """First paper, Table 3: ranking the emotions of SemEval-2007's test headlines."""
    train, (texts, ratings) = (read(options, "semeval2007", s) for s in ("train", "test"))
    scores = {
        name: model.fit(*train).transform(texts) for name, model in _learners().items()
    }
    for name, lexicon in _general_lexicons(options, EKMAN).items():
        scores[name] = lib.KeywordSpottingClassifier(lexicon).transform(texts)
    scores["random"] = np.zeros(ratings.shape)  # ties score the mean over all orders
    scores["constant"] = np.tile(train[1].mean(), (len(texts), 1))
    show(
        {
            name: {
                "MAP": 100 * metrics.mean_average_precision(ratings, found),
                "MRR": 100 * metrics.mean_reciprocal_rank(ratings, found),
            }
            for name, found in scores.items()
        }
    )


def transfer(options):
    """First paper, Table 4: learn on carer, and test on isear's shared emotions."""
    train, (texts, labels) = read(options, "carer", "train"), read(options, "isear", "test")
    shared = sorted(set(train[1]) & set(labels))
    test = np.array(texts)[labels.isin(shared)], labels[labels.isin(shared)]
    learners = _learners() | {
        "MI": lib.MILexiconWeigher(),
        "default": lib.DiscriminativeLexiconLearner(),
    }
    lexicons = {
        k: m.fit(*train).lexicon_.select(emotions=shared) for k, m in learners.items()
    }
    rows = {}
    for name, lexicon in (lexicons | _general_lexicons(options, shared)).items():
        model = lib.KeywordSpottingClassifier(lexicon).fit()
        rows[name] = {
            "macro-F1": macro_f1(model, *test),
            "MRR": 100 * metrics.mrr_scorer(model, *test),
        }
    show(rows)


def _four_lexicons(stemmer, scheme):
    def weigher(**extra):
        vectorizer = lib.TermVectorizer(
            language="tr", stemmer=stemmer, stop_words="auto", **extra
        )
        return lib.MILexiconWeigher(scheme=scheme, vectorizer=vectorizer)

    bigram, concept = (
        weigher(n_bigrams=1000),
        weigher(concepts=lib.datasets.load_concepts("tr")),
    )
    consolidated = lib.ConsolidatedLexiconLearner([bigram, concept])
    return {
        "basic": weigher(),
        "bigram": bigram,
        "concept": concept,
        "consolidated": consolidated,
    }


def turkish(options):
    """Second paper: accuracy on TREMO. The best lexicon is chosen on the training file."""
    train, test = read(options, "tremo", "train"), read(options, "tremo", "test")
    settings = product([None, "prefix", "snowball", "lemma"], ["simple", "advanced"])
    models = {setting: _four_lexicons(*setting) for setting in settings}
    print("Figure 2: stemmers, schemes and lexicons")
    show(
        {
            f"{stemmer}, {scheme}": {
                k: 100 * m.fit(*train).score(*test) for k, m in four.items()
            }
            for (stemmer, scheme), four in models.items()
        }
    )
    candidates = [model for four in models.values() for model in four.values()]
    search = GridSearchCV(Pipeline([("model", candidates[0])]), {"model": candidates}).fit(
        *train
    )
    setting = list(models)[search.best_index_ // 4]
    kind = list(models[setting])[search.best_index_ % 4]
    best = models[setting][kind]
    print(f"Best by cross-validation: {setting}, {kind}")

    print("Figure 3: terms per emotion")
    sized = {n: lib.KeywordSpottingClassifier(best.lexicon_.select(top_n=n)) for n in SIZES}
    show({"accuracy": {n or "all": 100 * model.score(*test) for n, model in sized.items()}})
    cutoff = best.lexicon_.cutoff_at("Happy", 250)
    cut = best.lexicon_.select(cutoff=cutoff)
    print(f"Table 7: terms of {len(best.lexicon_):,} at the cutoff {cutoff:.2g}")
    show({"terms": (cut.to_frame() > 0).sum().to_dict()})

    print("Tables 8 to 12: confusion matrices (rows are true), and totals")
    finalists = {
        "MI, all terms": best,
        "MI, cutoff": lib.KeywordSpottingClassifier(cut),
        "SVM": common.tuned_svm(characters=False).fit(*train),
        "random forest": common.random_forest().fit(*train),
        "naive Bayes": common.naive_bayes().fit(*train),
    }
    totals = {}
    for name, model in finalists.items():
        predicted = model.predict(test[0])
        print(name)
        print(
            pd.DataFrame(confusion_matrix(test[1], predicted), best.classes_, best.classes_)
        )
        measures = precision_recall_fscore_support(test[1], predicted, average="macro")[:3]
        values = 100 * np.array([np.mean(predicted == test[1]), *measures])
        totals[name] = dict(
            zip(("accuracy", "precision", "recall", "F1"), values, strict=True)
        )
    show(totals)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "--lexicon",
        nargs=2,
        action="append",
        default=[],
        metavar=("FORMAT", "PATH"),
        help="your copy of a general-purpose lexicon, such as: --lexicon nrc EmoLex.txt",
    )
    common.run(__doc__, [perplexity, words, ranking, transfer, turkish], parser)
