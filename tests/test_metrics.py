from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sklearn_emolex import (
    KeywordSpottingClassifier,
    SLDALexiconLearner,
    TermVectorizer,
    UMMLexiconLearner,
    metrics,
)

rows = st.lists(st.integers(0, 2), min_size=5, max_size=5)


@given(rows.filter(any), rows)
def test_ties_get_the_mean_over_all_their_orders(ratings, scores):
    precisions, reciprocals = [], []
    for order in permutations(range(5)):
        ranked = [ratings[k] for k in sorted(order, key=lambda k: -scores[k])]
        places = np.flatnonzero(ranked) + 1
        precisions.append(np.mean(np.arange(1, len(places) + 1) / places))
        reciprocals.append(1 / (1 + ranked.index(max(ranked))))
    assert metrics.mean_average_precision([ratings], [scores]) == pytest.approx(
        np.mean(precisions)
    )
    assert metrics.mean_reciprocal_rank([ratings], [scores]) == pytest.approx(
        np.mean(reciprocals)
    )


def test_map_equals_scikit_learns_without_ties_and_skips_unrated_documents():
    rng = np.random.default_rng(0)
    truth, scores = rng.random((50, 6)) < 0.3, rng.random((50, 6))
    rated = truth.any(axis=1)
    expected = label_ranking_average_precision_score(truth[rated], scores[rated])
    assert metrics.mean_average_precision(truth, scores) == pytest.approx(expected)


@pytest.mark.parametrize("learner", [UMMLexiconLearner(), SLDALexiconLearner(max_iter=10)])
def test_perplexity_is_equation_16_on_the_mixture(sample, learner):
    model = learner.fit(*sample)
    rows = [model.terms_.index(word) for word in ("happy", "happy", "furious")]
    chances = 0.9 * model.emotion_models_[2, rows] + 0.1 * model.background_model_[rows]
    found = metrics.perplexity(
        model, ["happy happy zzz", "furious"], ["joy"] * 2, average=False
    )
    assert found == {"joy": pytest.approx(np.prod(chances) ** (-1 / 3))}
    assert model.emotion_models_.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", ["map", "mrr", "neg_perplexity", "coverage"])
def test_scorers_work_in_a_search(sample, name):
    ratings = pd.get_dummies(sample[1]) * 9
    search = GridSearchCV(
        UMMLexiconLearner(),
        {"mixture_weight": [0.1, 0.9], "top_n": [40]},
        scoring=getattr(metrics, f"{name}_scorer"),
    )
    scores = search.fit(sample[0], ratings).cv_results_["mean_test_score"]
    assert np.isfinite(scores).all()
    assert scores[0] != scores[1]


def test_scorers_give_no_credit_for_the_fallback_and_see_through_pipelines(sample):
    pipeline = make_pipeline(TermVectorizer(), UMMLexiconLearner()).fit(*sample)
    model = UMMLexiconLearner().fit(*sample)
    assert metrics.mrr_scorer(pipeline, ["zzz"], ["anger"]) == pytest.approx(
        np.mean(1 / np.arange(1, 5))
    )
    assert metrics.perplexity(pipeline, *sample) == pytest.approx(
        metrics.perplexity(model, *sample)
    )
    with pytest.raises(TypeError, match="no language models"):
        metrics.perplexity(KeywordSpottingClassifier(), *sample)


def test_umm_ranks_headlines_as_well_as_published(corpus):
    model = UMMLexiconLearner().fit(*corpus("semeval2007"))
    assert metrics.map_scorer(model, *corpus("semeval2007", "test")) >= 0.803
