import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, UMMLexiconLearner
from sklearn_emolex.analysis import confusion_table, mistake_terms, scores_per_emotion

LEXICON = Lexicon.from_dict({"glad": {"joy": 3, "fear": 1}, "eek": {"fear": 1}})


@pytest.mark.parametrize("fitted", [True, False])
@pytest.mark.filterwarnings("ignore:The model has learned")  # as it has, here
def test_scores_and_confusions_equal_scikit_learns(sample, fitted):
    texts, labels = sample
    model, cv = UMMLexiconLearner(), KFold(3)
    if fitted:
        predicted = model.fit(texts[:60], labels[:60]).predict(texts)
    else:
        predicted = cross_val_predict(model, texts, labels, cv=cv)
    scores = scores_per_emotion(model, texts, labels, cv=cv)
    assert_allclose(
        scores.iloc[:, 1:5].T,
        precision_recall_fscore_support(labels, predicted, average=None),
    )
    table = confusion_table(model, texts, labels, cv=cv)
    assert_array_equal(table, confusion_matrix(labels, predicted))
    worst = (table.to_numpy() * (1 - np.eye(4))).max()
    assert mistake_terms(model, texts, labels, cv=cv)["n_texts"][0] == worst


@pytest.mark.filterwarnings("ignore:The model has learned")  # as it has, here
def test_indicators_are_matched_by_name(sample):
    texts, y = sample[0], pd.get_dummies(sample[1]).astype(int)
    model = KeywordSpottingClassifier().fit(texts[:60], y[:60])
    expected = precision_recall_fscore_support(y, model.predict(texts), average=None)
    scores = scores_per_emotion(model, texts, y.iloc[:, ::-1])
    assert_allclose(scores.iloc[::-1, 1:5].T, expected)


def test_the_lexicon_and_the_labels_may_have_other_emotions():
    texts, y = ["glad", "a bus", "eek", "glad"], ["guilt", "fear", "fear", None]
    table = confusion_table(LEXICON, texts, y)
    assert table.to_dict("index") == {
        "fear": {"fear": 1, "guilt": 0, "joy": 0, "neutral": 1},
        "guilt": {"fear": 0, "guilt": 0, "joy": 1, "neutral": 0},
    }
    with pytest.raises(ValueError, match="rename"):
        confusion_table(LEXICON, texts, ["Joy", "Fear", "Fear", "Joy"])


def test_a_terms_push_is_its_part_of_the_gap():
    texts = ["glad glad eek", "glad", "glad", "a bus"]
    table = mistake_terms(LEXICON, texts, ["fear", "fear", "joy", "joy"])
    assert table.iloc[0].tolist() == ["fear", "joy", 2, "glad", 2, (3 - 1) * 3 / 2]
    assert table.iloc[1].dropna().tolist() == ["joy", "neutral", 1, 0, 0]
    assert len(table) == 2
    assert mistake_terms(LEXICON, ["glad", "eek"], ["joy", "fear"]).empty


def test_the_only_text_of_an_emotion_is_a_mistake_with_no_terms(sample):
    table = mistake_terms(None, sample[0][:20], ["awe"] + ["calm"] * 19, n_mistakes=2)
    assert table.query("label == 'awe'")["push"].tolist() == [0]


def test_scikit_learns_nameless_indicators_follow_the_columns_of_y(sample):
    texts, y = sample[0], pd.get_dummies(sample[1]).astype(int)
    model = make_pipeline(CountVectorizer(), OneVsRestClassifier(MultinomialNB())).fit(
        texts, y
    )
    expected = precision_recall_fscore_support(y, model.predict(texts), average=None)
    assert_allclose(scores_per_emotion(model, texts, y).iloc[:, 1:5].T, expected)
