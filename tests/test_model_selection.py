import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.stats import t as student
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import sklearn_emolex as lib
from sklearn_emolex import (
    MILexiconWeigher,
    TermVectorizer,
    UMMLexiconLearner,
    compare,
    sweep,
)
from sklearn_emolex.datasets import load_lexicon
from sklearn_emolex.metrics import coverage_scorer, neg_perplexity_scorer
from sklearn_emolex.prior import _overlap

GRID = {"mixture_weight": [0.3, 0.9], "cutoff": [None, 0.4, ("joy", 9)], "top_n": [None, 8]}


def assert_same(learner, grid, X, y, **options):
    found = sweep(learner, grid, X, y, **options)
    expected = GridSearchCV(learner, grid, refit=False, **options).fit(X, y).cv_results_
    assert found["params"] == expected["params"]
    assert set(found) == {key for key in expected if "time" not in key}
    for key in ("split1_test_score", "mean_test_score", "std_test_score"):
        assert_allclose(found[key], expected[key], atol=1e-12)


@pytest.mark.parametrize(
    "scoring",
    [None, "f1_macro", "balanced_accuracy", coverage_scorer, neg_perplexity_scorer],
)
def test_sweep_equals_grid_search(sample, scoring):
    learner = UMMLexiconLearner(vectorizer=TermVectorizer(n_bigrams=20, min_df=2))
    assert_same(learner, GRID, *sample, scoring=scoring, cv=3)


@pytest.mark.parametrize("factor", [1, 7])
def test_sweep_takes_indicators_ratings_and_matrices(sample, factor):
    y = pd.get_dummies(sample[1]) * factor
    grid = [{"scheme": ["simple"]}, {"top_n": [3, 30]}]
    assert_same(MILexiconWeigher(), grid, sample[0], y)
    assert_same(MILexiconWeigher(), grid, TermVectorizer().fit_transform(sample[0]), y)


def test_sweep_refuses_what_changes_the_counts(sample):
    with pytest.raises(ValueError, match="GridSearchCV"):
        sweep(UMMLexiconLearner(), {"vectorizer__min_df": [1, 2]}, *sample)
    with pytest.raises(TypeError, match="GridSearchCV"):
        sweep(lib.DiscriminativeLexiconLearner(), {"top_n": [1]}, *sample)


def test_compare_shares_folds_and_tests_one_tail(sample):
    cv = KFold(4, shuffle=True, random_state=0)
    models = {"all": UMMLexiconLearner(), "few": UMMLexiconLearner(top_n=2)}
    table = compare(models, *sample, cv=cv)
    assert list(table.index) == ["all", "few", "svm", "random_forest", "naive_bayes"]
    first, second = (
        cross_val_score(m, *sample, cv=cv, scoring="f1_macro") for m in models.values()
    )
    assert_array_equal(table.loc["few", "split0":], second)
    gaps = first - second
    assert table.loc["few", "p_value"] == pytest.approx(
        student.sf(gaps.mean() / gaps.std(ddof=1) * 2, 3)
    )


@pytest.mark.parametrize("factor", [1, 7])
def test_compare_takes_indicators_and_ratings(sample, factor):
    table = compare(
        [UMMLexiconLearner()], sample[0], pd.get_dummies(sample[1]) * factor, cv=2
    )
    assert np.isfinite(table["score"]).all()
    assert table["score"].max() > 0.4


def test_frequent_terms_are_stable_and_rare_ones_are_not(sample):
    table = lib.term_stability(UMMLexiconLearner(), *sample, n=15, n_resamples=20)
    joy = table[table["emotion"] == "joy"].set_index("term")
    assert joy.loc["happy", "documents"] == sum(
        "happy" in t and "not" not in t for t in sample[0]
    )
    assert joy.loc["happy", "stability"] > 0.9 > joy["stability"].min()


def test_sweep_agrees_with_a_search_when_a_fold_lacks_a_class(sample):
    order = np.argsort(sample[1], kind="stable")
    X, y = (np.array(column)[order].tolist() for column in sample)
    assert_same(lib.PMILexiconLearner(), {"smoothing": [1, 4]}, X, y, cv=KFold(3))


def test_a_scorer_may_ask_sweep_about_other_texts(sample):
    def scorer(model, X, y):
        return model.transform(["happy"]).max() + (model.predict(["scared"])[0] == "fear")

    assert_same(UMMLexiconLearner(), {"top_n": [3, None]}, *sample, scoring=scorer)
    with pytest.raises(ValueError, match="one scorer"):
        sweep(UMMLexiconLearner(), {}, *sample, scoring=["accuracy"])


def test_any_form_of_indicators_gives_the_same_scores(sample):
    texts, y = sample[0], pd.get_dummies(sample[1]).astype(int)
    ready = lib.KeywordSpottingClassifier(UMMLexiconLearner().fit(texts, y).lexicon_)
    forms = (
        y,
        pl.DataFrame(y[y.columns[::-1]].to_dict("list")),
        sparse.csr_matrix(y.values),
        y.values.tolist(),
    )
    compared = {compare(ready, texts, form, baselines=[]).score.item() for form in forms}
    swept = {sweep(UMMLexiconLearner(), {}, texts, f)["mean_test_score"][0] for f in forms}
    assert np.ptp(list(compared)) < 1e-12
    assert len(swept) == 1


def test_compare_keeps_every_row_and_takes_tokens(sample):
    tokens, y = [text.split() for text in sample[0]], pd.factorize(np.array(sample[1]))[0]
    twins = [UMMLexiconLearner(), UMMLexiconLearner()]
    table = compare(twins, tokens, y.astype(object), baselines="naive_bayes")
    assert table.index.tolist()[1:] == ["UMMLexiconLearner() (2)", "naive_bayes"]


def test_a_label_that_y_lacks_is_a_miss_and_no_class():
    weights = {"glad": {"joy": 1}, "livid": {"anger": 1}, "wow": {"surprise": 1}}
    texts = [f"{word} w{k}" for k in range(2) for word in ("glad", "wow", "livid")]
    y, folds = ["joy", "joy", "anger"] * 2, KFold(2)
    table = compare(lib.Lexicon.from_dict(weights), texts, y, baselines=[], cv=folds)
    assert table["score"].item() == pytest.approx((2 / 3 + 1) / 2)


def test_compare_refuses_a_lexicon_that_saw_the_texts_beside_any_other(sample, monkeypatch):
    known = {"GoEmotions": _overlap.fingerprints(sample[0])}
    monkeypatch.setattr(_overlap, "_known", lambda: known)
    stemmed = UMMLexiconLearner(vectorizer=TermVectorizer(stemmer="prefix"))
    with pytest.raises(ValueError, match="learned from GoEmotions"):
        compare([load_lexicon(), stemmed], *sample, baselines=[])


def test_compare_reads_ratings_as_its_estimators_do(sample):
    learner, y = UMMLexiconLearner(target="ratings"), pd.get_dummies(sample[1])
    folds = KFold(3, shuffle=True, random_state=0)
    table = compare(learner, sample[0], y, baselines=["svm"], cv=folds)
    expected = cross_val_score(learner, sample[0], y, cv=folds).mean()
    assert table["score"].iloc[0] == pytest.approx(expected)


def test_compare_needs_something_to_compare(sample):
    with pytest.raises(ValueError, match="nothing to compare"):
        compare([], *sample, baselines=[])


def test_compare_keeps_copies_and_groups_together(sample):
    def score(texts, **options):
        y = list(sample[1]) * 3
        return compare(UMMLexiconLearner(), texts, y, baselines=[], **options).score.item()

    edited = [f"{text} w{k}" for k in range(3) for text in sample[0]]
    retyped = [*sample[0], *map(str.upper, sample[0]), *(f"@sam  {t}!" for t in sample[0])]
    fair = score(edited, cv=None, groups=list(range(120)) * 3)
    assert score(retyped) == score(sample[0] * 3) < 0.8
    assert fair < 0.8 < score(edited)
    with pytest.raises(ValueError, match="too few groups"):
        score(edited, groups=[1] * 360)


def test_stability_refuses_a_lexicon_that_cannot_change(sample):
    fitted = UMMLexiconLearner().fit(*sample)
    frozen, classifier = FrozenEstimator(fitted), lib.KeywordSpottingClassifier
    for fixed in (
        frozen,
        classifier(frozen),
        classifier(fitted.lexicon_),
        FrozenEstimator(classifier().fit(*sample)),
    ):
        with pytest.raises(ValueError, match="needs a learner"):
            lib.term_stability(fixed, *sample)
