from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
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


def test_scorers_match_a_ready_lexicons_emotions_by_name():
    entries = {"glee": {"joy": 1}, "rage": {"anger": 1}, "eek": {"fear": 1}}
    model = KeywordSpottingClassifier(Lexicon.from_dict(entries))
    ratings = pd.DataFrame({"joy": [9, 0], "fear": [0, 0], "anger": [1, 5]})
    for ready in (model, KeywordSpottingClassifier(model.lexicon).fit()):
        assert metrics.mrr_scorer(ready, ["glee", "rage"], ratings) == 1
        assert metrics.mrr_scorer(ready, ["glee", "rage"], ["joy", "anger"]) == 1
        with pytest.raises(ValueError, match="y has the emotions"):
            metrics.mrr_scorer(ready, ["glee", "rage"], ratings[["joy", "anger"]].values)


@pytest.mark.parametrize("y", [["joy", "anger"], [[0, 1], [1, 0]]])
def test_scorers_give_no_credit_for_ties_or_the_fallback(y):
    model = UMMLexiconLearner().fit(["glad", "livid"], y)
    for text in ("glad livid", "a bus"):
        assert [metrics.mrr_scorer(model, [text], [label]) for label in y] == [0.75, 0.75]


def test_frames_are_matched_by_name_even_if_the_names_are_numbers(sample):
    texts, y = sample[0], pd.get_dummies(sample[1]).astype(int).set_axis(range(4), axis=1)
    model = UMMLexiconLearner().set_output(transform="pandas").fit(texts, y)
    assert model.score(texts, y[[3, 2, 1, 0]]) == model.score(texts, y) > 0.9
    scores = model.transform(texts)
    assert metrics.mean_average_precision(y[[3, 2, 1, 0]], scores) > 0.9


def test_a_label_that_training_never_saw_ranks_last():
    model = UMMLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"])
    X, y = ["glad", "so glad"], ["joy", "awe"]
    with pytest.warns(UserWarning, match="never saw the labels .'awe'"):
        found = metrics.mrr_scorer(model, X, y), metrics.perplexity(model, X, y)
    assert found == pytest.approx((2 / 3, metrics.perplexity(model, X[:1], y[:1])))
    with pytest.raises(ValueError, match="y has the emotions"):
        metrics.mrr_scorer(model, X, ["Joy", "Anger"])


def test_scorers_take_a_multi_label_forest():
    X = y = np.eye(3, dtype=int).repeat(9, axis=0)
    assert (
        metrics.map_scorer(RandomForestClassifier(5, random_state=0).fit(X, y), X, y) == 1
    )


@pytest.mark.parametrize(
    "wrap",
    [
        lambda learner: make_pipeline(TermVectorizer(), learner),
        lambda learner: make_pipeline(learner, KeywordSpottingClassifier()),
        lambda learner: GridSearchCV(learner, {}),
    ],
)
@pytest.mark.parametrize("measure", [metrics.coverage_scorer, metrics.perplexity])
def test_measures_find_the_learner_in_a_pipeline_or_a_search(wrap, measure, sample):
    new = ["so glad about the zebra", "livid and scared"], ["joy", "fear"]
    expected = measure(UMMLexiconLearner().fit(*sample), *new)
    assert measure(wrap(UMMLexiconLearner()).fit(*sample), *new) == pytest.approx(expected)


def test_word_scores_refuse_what_could_only_score_zero(sample):
    pipeline = make_pipeline(TermVectorizer(), UMMLexiconLearner()).fit(*sample)
    with pytest.raises(ValueError, match="with_vectorizer"):
        metrics.word_f1_score(pipeline[-1].lexicon_, ["happy"], ["joy"])
    with pytest.raises(ValueError, match="No label"):
        metrics.word_f1_score(Lexicon.from_dict({"glee": {"joy": 1}}), ["glee"], ["Joy"])
