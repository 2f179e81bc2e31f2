"""The estimators among scikit-learn's own."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    MILexiconWeigher,
    PMILexiconLearner,
    TermVectorizer,
    UMMLexiconLearner,
)
from sklearn_emolex.datasets import load_concepts


def test_grid_search(sample):
    grid = {"mixture_weight": [0.5, 0.9], "cutoff": [None, 0.3]}
    assert GridSearchCV(UMMLexiconLearner(), grid).fit(*sample).best_score_ > 0.5


@pytest.mark.parametrize(
    "learner",
    [
        UMMLexiconLearner(),
        PMILexiconLearner(),
        PMILexiconLearner(top_n=30),
        DiscriminativeLexiconLearner(),
    ],
)
@pytest.mark.parametrize("multilabel", [False, True])
def test_the_classifier_after_a_learner_predicts_as_the_learner(
    sample, learner, multilabel
):
    texts, y = sample[0][2:], sample[1][2:]  # so that the fallback is not the first label
    y = pd.get_dummies(y).astype(int) if multilabel else y
    pipeline = make_pipeline(clone(learner), KeywordSpottingClassifier()).fit(texts, y)
    probes = [*texts, "zzz", "so"]
    assert_array_equal(
        pipeline.predict(probes), clone(learner).fit(texts, y).predict(probes)
    )
    assert not hasattr(pipeline[-1], "lexicon_")


def test_the_second_papers_pipeline(sample):
    vectorizer = TermVectorizer(n_bigrams=1000, concepts=load_concepts("en"))
    pipeline = make_pipeline(
        vectorizer, MILexiconWeigher(top_n=250), KeywordSpottingClassifier()
    )
    assert pipeline.fit(*sample).predict(["over the moon", "petrified"]).tolist() == [
        "joy",
        "fear",
    ]


def test_count_vectorizer_names_a_lexicon(sample):
    pipeline = make_pipeline(CountVectorizer(), MILexiconWeigher(top_n=20)).fit(*sample)
    lexicon = pipeline[1].lexicon_.with_vectorizer(pipeline[0])
    assert lexicon.terms == tuple(pipeline[0].get_feature_names_out())
    assert_array_equal(
        KeywordSpottingClassifier(lexicon).predict(sample[0]), pipeline.predict(sample[0])
    )


def test_a_search_over_models(sample):
    models = [MILexiconWeigher(), LinearSVC(), RandomForestClassifier(10), MultinomialNB()]
    pipeline = Pipeline([("terms", TermVectorizer()), ("model", MILexiconWeigher())])
    search = GridSearchCV(pipeline, {"model": models}).fit(*sample)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_lexicon_features_leak_no_labels(corpus):
    def score(features):
        model = make_pipeline(features, LinearSVC(random_state=0)).fit(*corpus("isear"))
        texts, labels = corpus("isear", "test")
        return f1_score(labels, model.predict(texts), average="macro")

    joined = make_union(TfidfVectorizer(), UMMLexiconLearner())
    assert score(joined) > score(TfidfVectorizer()) - 0.01
