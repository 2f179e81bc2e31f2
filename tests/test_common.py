"""What every estimator must do."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.utils import estimator_checks as checks

import sklearn_emolex as lib
from sklearn_emolex import KeywordSpottingClassifier, Lexicon, TermVectorizer
from sklearn_emolex.metrics import mean_reciprocal_rank

ESTIMATORS = [
    lib.UMMLexiconLearner(),
    lib.MILexiconWeigher(),
    lib.PMILexiconLearner(),
    lib.WEDLexiconLearner(),
    lib.SLDALexiconLearner(n_topics=8, max_iter=50),
    lib.DiscriminativeLexiconLearner(),
    lib.ConsolidatedLexiconLearner(
        [lib.UMMLexiconLearner(), lib.UMMLexiconLearner(mixture_weight=0.5)]
    ),
    KeywordSpottingClassifier(),
    KeywordSpottingClassifier(lib.UMMLexiconLearner()),
]
PROBES = ["I am so HAPPY, happy!", "not scared 😡", "zzz", "", "delightfully fed up"]


@pytest.fixture(params=ESTIMATORS, ids=lambda e: type(e).__name__)
def model(request):
    return clone(request.param)


@pytest.fixture(params=["labels", "indicators", "ratings"])
def task(request, sample):
    texts, labels = sample
    if request.param == "labels":
        return texts, labels
    table = pd.get_dummies(labels).astype(int).iloc[:, ::-1]
    table.iloc[::5, 0] = 1
    return texts, table * [1, 20, 30, 40] if request.param == "ratings" else table


@pytest.mark.filterwarnings("ignore", "error::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks(model):
    results = checks.check_estimator(model)
    assert len(results) > 60
    assert {result["status"] for result in results} == {"passed"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "check",
    [
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
        checks.check_set_output_transform_polars,
        checks.check_global_output_transform_pandas,
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
        checks.check_get_feature_names_out_error,
        checks.check_dataframe_column_names_consistency,
        checks.check_classifiers_multilabel_representation_invariance,
        checks.check_classifiers_multilabel_output_format_predict,
        checks.check_classifiers_multilabel_output_format_decision_function,
    ],
)
def test_checks_that_must_be_called_by_hand(model, check):
    check(type(model).__name__, model)


def test_learns_the_sample(model, sample):
    assert model.fit(*sample).score(*sample) > 0.5


def test_predict_rank_and_decision_function_agree(model, task):
    model.fit(*task)
    texts = task[0] + PROBES
    predicted, margins, ranks = (
        model.predict(texts),
        model.decision_function(texts),
        model.rank(texts),
    )
    if predicted.ndim == 2:
        assert_array_equal(predicted, margins > 0)
        assert predicted.any(axis=1).all()
    else:
        assert_array_equal(predicted, ranks[:, 0])
        assert_array_equal(ranks, model.classes_[np.argsort(-margins, axis=1)])
    assert_array_equal(ranks[:, 0], model.classes_[margins.argmax(axis=1)])
    assert_array_equal(model.annotate(texts).labels, predicted)


def test_two_classes_give_one_margin(model, sample):
    model.fit(sample[0], [label == "joy" for label in sample[1]])
    assert_array_equal(model.decision_function(PROBES) > 0, model.predict(PROBES))


def test_explanations_add_up(model, task):
    model.fit(*task)
    for explanation, scores in zip(
        model.explain(PROBES), model.transform(PROBES), strict=True
    ):
        assert_allclose(list(explanation.scores.values()), scores)
        assert_allclose(explanation.to_frame().sum().to_numpy(float), scores, atol=1e-12)


def test_a_saved_lexicon_predicts_as_the_fitted_model(model, task, tmp_path):
    model.set_params(vectorizer__stemmer="snowball", vectorizer__n_bigrams=50).fit(*task)
    model.lexicon_.save(tmp_path / "lexicon.json")
    loaded = Lexicon.load(tmp_path / "lexicon.json")
    assert loaded == model.lexicon_
    margins = KeywordSpottingClassifier(loaded).decision_function(PROBES)
    assert_array_equal(margins, model.decision_function(PROBES))


def test_survives_pickle_and_skops(model, sample):
    expected = model.fit(*sample).transform(PROBES)
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(PROBES), expected)
    dumped = skops.io.dumps(model)
    loaded = skops.io.loads(dumped, trusted=skops.io.get_untrusted_types(data=dumped))
    assert_array_equal(loaded.transform(PROBES), expected)


def test_fits_are_repeatable(model, task):
    assert clone(model).fit(*task).lexicon_ == model.fit(*task).lexicon_


def test_a_frame_names_the_emotions_and_ratings_are_scored_by_rank(model, sample):
    texts, labels = sample
    ratings = pd.get_dummies(labels).iloc[:, ::-1] * 50
    model.fit(texts, ratings)
    assert list(model.classes_) == list(model.get_feature_names_out()) == list(ratings)
    expected = mean_reciprocal_rank(ratings, model.transform(texts))
    assert model.score(texts, ratings.iloc[:, ::-1]) == pytest.approx(expected)
    assert (
        model.set_params(target="ratings").fit(texts, ratings > 0).predict(texts).ndim == 1
    )


def test_a_zero_weight_leaves_a_document_out(model, sample):
    texts, labels = sample
    model.fit(
        [*texts, "accountant"], [*labels, "joy"], sample_weight=[1] * len(texts) + [0]
    )
    assert "accountant" not in model.lexicon_.terms


def test_fit_transform_is_out_of_fold(model, sample):
    texts, labels = sample
    cv = KFold(3, shuffle=True, random_state=0)
    features = model.set_params(cv=cv).fit_transform(texts, labels)
    assert_allclose(
        model.transform(texts), clone(model).fit(texts, labels).transform(texts)
    )
    train, test = next(cv.split(texts))
    fold = (
        clone(model).set_params(cv=3).fit(np.array(texts)[train], np.array(labels)[train])
    )
    assert_allclose(features[test], fold.transform(np.array(texts)[test]), atol=1e-4)


def test_copes_with_classes_of_one_row(model):
    assert model.fit_transform(["so glad", "so livid"], ["joy", "anger"]).shape == (2, 2)
    assert model.predict([]).shape == (0,)


def test_a_grid_over_the_default_vectorizer(model, sample):
    search = GridSearchCV(model, {"vectorizer__min_df": [1, 3]}, cv=2, error_score="raise")
    assert len(set(search.fit(*sample).cv_results_["mean_test_score"])) == 2
    assert model.vectorizer is None


def test_processes_give_the_same_scores(model, sample):
    scores = cross_val_score(model, *sample, cv=2, n_jobs=2)
    assert_array_equal(scores, cross_val_score(model, *sample, cv=2))


def test_set_output_keeps_the_index(model, sample):
    texts = pd.DataFrame({"text": sample[0]}, index=range(7, 7 + len(sample[0])))
    model.set_output(transform="pandas")
    for frame in (model.fit_transform(texts, sample[1]), model.transform(texts)):
        assert list(frame) == ["anger", "fear", "joy", "sadness"]
        assert frame.index.equals(texts.index)


def test_metadata_routing(model, sample):
    weights = np.array([label != "fear" for label in sample[1]], float)
    with sklearn.config_context(enable_metadata_routing=True):
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        results = cross_validate(
            model, *sample, cv=2, params={"sample_weight": weights}, return_estimator=True
        )
    assert not results["estimator"][0].lexicon_.counts[:, 1].any()


def test_verbose_shows_progress(model, sample, capsys):
    model.fit(*sample).predict(PROBES)
    assert capsys.readouterr().err == ""
    model.set_params(verbose=1).fit(*sample)
    assert "100%" in capsys.readouterr().err


def test_a_matrix_lexicon_needs_its_vectorizer(model, sample, tmp_path):
    vectorizer = TermVectorizer()
    matrix = vectorizer.fit_transform(sample[0])
    model.fit(matrix, sample[1])
    for use in (
        model.predict,
        model.explain,
        lambda _: model.lexicon_.save(tmp_path / "a.json"),
    ):
        with pytest.raises(ValueError, match="with_vectorizer"):
            use(PROBES)
    named = KeywordSpottingClassifier(model.lexicon_.with_vectorizer(vectorizer))
    assert_allclose(named.transform(sample[0]), model.transform(matrix), atol=1e-12)


def test_a_text_lexicon_refuses_a_matrix(model, sample):
    model.fit(*sample)
    with pytest.raises(ValueError, match="cannot tell which term"):
        model.predict(np.ones((1, len(model.lexicon_))))


@pytest.mark.parametrize(
    ("texts", "y", "message"),
    [
        (["a", None], ["x", "y"], "row 1 is missing"),
        (["a", "b"], ["x", None], "label in row 1 is missing"),
        (["a", "b"], pd.Series(["x", pd.NA], dtype="string"), "label in row 1 is missing"),
        (["a", "b"], np.array([1, np.nan]), "label in row 1 is missing"),
        (["a", "b"], ["x", "x"], "only one class"),
        (["", " "], ["x", "y"], "no terms"),
        ([], [], "no documents"),
        (["a", "b"], ["x"], "inconsistent"),
        (["a", "b"], ["x", 1], "all strings or all numbers"),
        (["a", "b"], [[3, -1], [0, 2]], "row 0, column 1 of y is below 0"),
        (["a", "b"], [[3, 1], [None, 2]], "row 1, column 0 of y is missing"),
        (["a", "b"], [["x", "y"], ["y"]], "MultiLabelBinarizer"),
        ("a b", ["x"], "Wrap it"),
    ],
)
def test_bad_input_names_the_cause(model, texts, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(texts, y)
    with pytest.raises(NotFittedError):
        model.predict(["a"])


def test_importing_loads_no_extra():
    code = (
        "import sys, sklearn.model_selection, sklearn.pipeline; before = set(sys.modules);"
        "from sklearn_emolex import *; print(*set(sys.modules) - before)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    extras = "Stemmer simplemma stopwordsiso tomotopy matplotlib pandas click tqdm dask"
    assert not loaded & set(extras.split())


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    with pytest.raises(ImportError, match=r"pip install .*\[text\]"):
        TermVectorizer(stemmer="snowball").fit(["glad"])


def test_predicting_loads_none_of_the_slow_modules():
    code = (
        "import sys, sklearn.base; before = set(sys.modules); import sklearn_emolex as e;"
        "e.KeywordSpottingClassifier(e.datasets.load_lexicon()).predict(['gladsome']);"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sklearn_emolex" in loaded
    assert not {"scipy.stats", "sklearn.metrics"} & set(loaded)
    assert all(hasattr(lib, name) for name in dir(lib))
