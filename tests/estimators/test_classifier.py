import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV

from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)

LEXICON = Lexicon.from_dict(
    {
        "glad": {"joy": 1, "sadness": 0.25},
        "fed up": {"anger": 2},
        "up": {"joy": 0.5},
        "blue": {"sadness": 1},
    }
)
BUS = ["the bus leaves at noon"]


def test_a_ready_lexicon_falls_back_to_neutral():
    model = KeywordSpottingClassifier(LEXICON).fit()
    assert model.classes_.tolist() == ["anger", "joy", "neutral", "sadness"]
    assert model.predict([*BUS, "not glad", "glad"]).tolist() == [
        "neutral",
        "neutral",
        "joy",
    ]
    assert model.decision_function([*BUS, "glad"]).argmax(axis=1).tolist() == [2, 1]
    assert model.rank(["glad"]).tolist() == [["joy", "sadness", "anger", "neutral"]]
    assert clone(model).lexicon is LEXICON


def test_the_fallback_is_the_most_frequent_label_or_the_one_given():
    texts, labels = ["livid", "glad", "happy"], ["anger", "joy", "joy"]
    for lexicon in (LEXICON, UMMLexiconLearner()):
        assert KeywordSpottingClassifier(lexicon).fit(texts, labels).predict(BUS) == ["joy"]
        model = KeywordSpottingClassifier(lexicon, fallback="none").fit(texts, labels)
        assert (
            model.predict(BUS)
            == KeywordSpottingClassifier(model.lexicon_).predict(BUS)
            == ["none"]
        )
    assert KeywordSpottingClassifier(LEXICON, fallback="anger").predict(BUS) == ["anger"]


def test_a_tie_goes_to_the_more_frequent_label_and_then_to_the_first():
    model = UMMLexiconLearner().fit(["livid", "glad", ""], ["anger", "joy", "joy"])
    assert np.ptp(model.transform(["livid glad"])) == 0
    assert model.predict(["livid glad"]) == ["joy"]
    tied = Lexicon.from_dict({"odd": {"joy": 1, "anger": 1}})
    assert KeywordSpottingClassifier(tied).predict(["odd"]) == ["anger"]


def test_indicators_keep_the_emotions_above_half_the_top_score():
    y = pd.DataFrame([[1, 0, 0], [0, 1, 1]], columns=["sadness", "joy", "anger"])
    model = KeywordSpottingClassifier(LEXICON).fit(["a", "b"], y)
    assert model.predict(["glad", "glad blue", "fed up"]).tolist() == [
        [0, 1, 0],
        [1, 1, 0],
        [0, 0, 1],
    ]


def test_no_label_is_predicted_only_if_training_had_such_documents():
    model = UMMLexiconLearner().fit(["glad", "livid", "bus"], [[1, 0], [0, 1], [0, 0]])
    assert model.predict(["zzz"]).tolist() == [[0, 0]]


def test_explanations_give_spans_in_the_original_text():
    text = "😡 İ’m FED   up, so glad"
    _, explanation = KeywordSpottingClassifier(LEXICON).explain(["çok\0 glad", text])
    found = [(m.term, text[m.start : m.end]) for m in explanation.matches]
    assert found == [("fed up", "FED   up"), ("up", "up"), ("glad", "glad")]
    assert explanation.label == "anger"


def test_a_concept_is_explained_by_its_whole_phrase():
    vectorizer = TermVectorizer(concepts={"over the moon": "glad"})
    model = KeywordSpottingClassifier(
        Lexicon.from_dict({"glad": {"joy": 1}}, vectorizer=vectorizer)
    )
    assert model.explain("So over the moon now").matches[0][:3] == ("glad", 3, 16)


def test_coverage_is_per_document():
    coverage = KeywordSpottingClassifier(LEXICON).coverage(["fed up!", "so glad", "", *BUS])
    assert coverage.tolist() == [1, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("features", "expected"),
    [("sum", [0, 2.5, 0.5]), ("count", [0, 3, 0]), ("max", [0, 1, 0.25])],
)
def test_features(features, expected):
    model = KeywordSpottingClassifier(LEXICON, features=features)
    assert model.transform(["glad glad up", ""]).tolist() == [expected, [0, 0, 0]]


def test_many_documents_are_predicted_as_few_are():
    model, texts = KeywordSpottingClassifier(LEXICON), ["glad", "fed up", *BUS]
    assert_array_equal(model.predict(texts * 4000), np.tile(model.predict(texts), 4000))


def test_the_neutral_feature(sample):
    model = UMMLexiconLearner(include_neutral=True).fit(*sample)
    assert_allclose(model.transform(["I am happy"]).sum(), 3)
    assert model.get_feature_names_out()[-1] == "(neutral)"
    with pytest.raises(ValueError, match="needs a UMM lexicon"):
        KeywordSpottingClassifier(LEXICON, include_neutral=True).transform(BUS)


def test_a_frozen_learner_is_not_refitted_and_a_learner_is_cloned(sample):
    learner = UMMLexiconLearner().fit(*sample)
    lexicon, texts, labels = learner.lexicon_, ["a", "b"], ["joy", "fear"]
    assert (
        KeywordSpottingClassifier(FrozenEstimator(learner)).fit(texts, labels).lexicon_
        is lexicon
    )
    assert KeywordSpottingClassifier(learner).fit(texts, labels).lexicon_.terms == (
        "a",
        "b",
    )
    assert learner.lexicon_ is lexicon


def test_a_ready_lexicon_takes_only_columns_that_it_can_verify():
    model = KeywordSpottingClassifier(LEXICON)
    frame = pd.DataFrame(np.eye(4), columns=LEXICON.terms)
    assert_array_equal(model.transform(frame), LEXICON.weights)
    for X in (frame.to_numpy(), frame.iloc[:, ::-1]):
        with pytest.raises(ValueError, match="cannot tell"):
            model.predict(X)


def test_a_grid_reaches_the_default_learner(sample):
    search = GridSearchCV(KeywordSpottingClassifier(), {"lexicon__top_n": [3]}, cv=2).fit(
        *sample
    )
    assert len(search.best_estimator_.lexicon_) <= 12


def test_only_calibrated_lexicons_have_probabilities():
    assert hasattr(KeywordSpottingClassifier(), "predict_proba")
    for model in (
        UMMLexiconLearner(),
        *map(KeywordSpottingClassifier, (LEXICON, UMMLexiconLearner())),
    ):
        assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (
            KeywordSpottingClassifier(LEXICON, vectorizer=TermVectorizer(language="tr")),
            "differ in language",
        ),
        (KeywordSpottingClassifier(LEXICON), "lexicon.rename"),
        (KeywordSpottingClassifier("mine.json"), "Lexicon.load"),
        (
            KeywordSpottingClassifier(
                UMMLexiconLearner(vectorizer=TermVectorizer()), vectorizer=TermVectorizer()
            ),
            "not both",
        ),
    ],
)
def test_misuse_is_refused(model, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(["a", "b"], ["Joy", "Anger"])


def test_scikit_learns_scorers_take_a_ready_lexicon_with_no_fit():
    model = KeywordSpottingClassifier(Lexicon.from_dict({"glad": {"joy": 1}}))
    assert model.classes_.tolist() == ["joy", "neutral"]
    assert get_scorer("accuracy")(model, ["glad", "a bus"], ["joy", "joy"]) == 0.5


def test_a_files_name_in_place_of_a_lexicon_is_explained():
    with pytest.raises(TypeError, match=r"Lexicon\.load"):
        KeywordSpottingClassifier("mine.json").predict(["glad"])
