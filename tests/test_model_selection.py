import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import t as student
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import sklearn_emolex as lib
from sklearn_emolex import (
    MILexiconWeigher,
    TermVectorizer,
    UMMLexiconLearner,
    compare,
    sweep,
)
from sklearn_emolex.metrics import coverage_scorer, neg_perplexity_scorer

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
