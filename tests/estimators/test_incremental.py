import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import sklearn_emolex as lib
from sklearn_emolex import TermVectorizer, UMMLexiconLearner, _work
from sklearn_emolex.datasets import load_concepts, load_sample

RICH = TermVectorizer(stemmer="prefix", n_bigrams=25, min_df=2, concepts=load_concepts())
LEARNERS = [
    UMMLexiconLearner(vectorizer=RICH, top_n=15),
    lib.MILexiconWeigher(vectorizer=RICH),
    lib.PMILexiconLearner(),
    lib.WEDLexiconLearner(),
    lib.ConsolidatedLexiconLearner(
        [UMMLexiconLearner(vectorizer=TermVectorizer(n_bigrams=n)) for n in (0, 9)]
    ),
]


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda e: type(e).__name__)
@settings(max_examples=8)
@given(st.integers(0, 1000), st.integers(1, 60), st.booleans())
def test_any_chunking_gives_the_lexicon_of_one_fit(learner, seed, n_chunks, rated):
    texts, y = map(np.array, load_sample(return_X_y=True))
    rng = np.random.default_rng(seed)
    y = pd.get_dummies(y).to_numpy() * 2 + rng.random((len(y), 4)) if rated else y
    streamed = clone(learner)
    for rows in np.array_split(rng.permutation(len(texts)), n_chunks):
        streamed.partial_fit(texts[rows], y[rows])
    found, expected = streamed.lexicon_, clone(learner).fit(texts, y).lexicon_
    assert (found.terms, found.spellings) == (expected.terms, expected.spellings)
    assert_allclose(found.weights, expected.weights, atol=1e-12)
    assert found.decision.fallback == expected.decision.fallback


def test_partial_fit_goes_on_from_a_fit_and_from_a_pickle(sample):
    texts, labels = sample
    model = pickle.loads(pickle.dumps(UMMLexiconLearner().fit(texts[:2], labels[:2])))
    model.partial_fit(texts[2:], labels[2:])
    assert "lexicon_" not in vars(model)
    assert model.emotion_models_.shape[0] == len(model.classes_) == 4
    assert model.lexicon_ == UMMLexiconLearner().fit(texts, labels).lexicon_
    assert len(model.fit(texts[:2], labels[:2]).classes_) == 2


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (["fresh"] * 200 + [None], ["new"] * 201),
        (["fresh"], [None]),
        (["fresh"], [7]),
        (["fresh"], [[0, 1, 0, 0]]),
        (np.ones((1, 3)), ["joy"]),
    ],
)
def test_a_chunk_that_fails_changes_nothing(sample, X, y):
    model = UMMLexiconLearner().partial_fit(*sample)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=r"missing|type|holds|merged"):
        model.partial_fit(X, y)
    assert pickle.dumps(model) == before


def test_columns_are_matched_by_name(sample):
    texts, y = sample[0], pd.get_dummies(sample[1])
    model = (
        lib.MILexiconWeigher()
        .partial_fit(texts[:50], y[:50])
        .partial_fit(texts[50:], y.iloc[50:, ::-1])
    )
    assert model.lexicon_ == lib.MILexiconWeigher().fit(texts, y).lexicon_


def test_likelihood_is_refused(sample):
    with pytest.raises(ValueError, match="held-out"):
        UMMLexiconLearner(mixture_weight="likelihood").partial_fit(*sample)


@pytest.mark.parametrize(
    "learner", [*LEARNERS, lib.KeywordSpottingClassifier()], ids=lambda e: type(e).__name__
)
def test_results_do_not_depend_on_n_jobs(sample, learner, monkeypatch):
    monkeypatch.setattr(_work, "_MIN_ROWS", 10)
    monkeypatch.setattr(_work, "_TASK_ROWS", 7)
    one, three = (clone(learner).set_params(n_jobs=n).fit(*sample) for n in (None, 3))
    assert one.lexicon_ == three.lexicon_
    assert_array_equal(one.transform(sample[0]), three.transform(sample[0]))


def test_a_class_with_no_documents_is_never_predicted():
    texts, y = load_sample(return_X_y=True)
    new = [" ".join(texts[i::7]) for i in range(7)]  # mixed, so every score is negative
    plain = lib.PMILexiconLearner().fit(texts, y)
    model = lib.PMILexiconLearner().partial_fit(texts, y, classes=["awe"])
    assert (plain.transform(new) < 0).all()
    assert_array_equal(model.predict(new), plain.predict(new))
    assert set(model.rank(new)[:, -1]) == {"awe"}
    assert lib.metrics.mrr_scorer(model, new, model.predict(new)) == 1


def test_merge_adds_counts_and_refuses_other_columns():
    X, y = pd.DataFrame({"glad": [2, 0], "livid": [0, 1]}), ["joy", "anger"]
    merged = UMMLexiconLearner().fit(X, y).merge(UMMLexiconLearner().fit(X, y))
    assert_array_equal(merged.lexicon_.counts, [[0, 4], [2, 0]])
    with pytest.raises(ValueError, match="different columns"):
        merged.merge(UMMLexiconLearner().fit(X[["livid", "glad"]], y))
