"""The count-based methods against independent references."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import mutual_info_score

from sklearn_emolex import (
    MILexiconWeigher,
    PMILexiconLearner,
    TermVectorizer,
    UMMLexiconLearner,
    WEDLexiconLearner,
)
from sklearn_emolex.metrics import classify_words

rng = np.random.default_rng(0)
X = rng.poisson(0.6, (60, 12)) + np.eye(60, 12, dtype=int)
Y = rng.integers(3, size=60)
COUNTS = np.array([X[k == Y].sum(axis=0) for k in range(3)]).T
INDICATORS = (rng.random((60, 3)) < 0.4).astype(int)


@pytest.mark.parametrize("y", [Y, INDICATORS])
def test_mi_equals_scikit_learns_in_bits(y):
    members = np.eye(3)[y] if y.ndim == 1 else y
    expected = [[mutual_info_score(x > 0, member) for member in members.T] for x in X.T]
    weights = (
        MILexiconWeigher(scheme="simple", association="any").fit(X, y).lexicon_.weights
    )
    assert_allclose(weights, np.array(expected) / np.log(2), atol=1e-12)

    positive = np.array(
        [[np.cov(x > 0, member)[0, 1] > 1e-9 for member in members.T] for x in X.T]
    )
    assert_allclose(
        MILexiconWeigher(scheme="simple").fit(X, y).lexicon_.weights, weights * positive
    )


def test_advanced_mi_is_equation_2():
    counts = X * (rng.random(X.shape) < 0.2)
    tf = np.array([counts[k == Y].sum(axis=0) for k in range(3)]).T
    simple = MILexiconWeigher(scheme="simple").fit(counts, Y).lexicon_.weights
    expected = (
        simple * np.log2(np.maximum(tf, 1)) / np.maximum((tf > 0).sum(axis=1), 1)[:, None]
    )
    assert_allclose(MILexiconWeigher().fit(counts, Y).lexicon_.weights, expected)
    scaled = MILexiconWeigher().fit(counts, Y, sample_weight=np.full(60, 1 / 64))
    assert_allclose(scaled.lexicon_.weights, expected)


def test_mi_counts_a_term_once_and_umm_every_time(sample):
    for learner, factor in ((MILexiconWeigher(), 1), (UMMLexiconLearner(), 2)):
        once, twice = learner.fit(*sample).transform(["happy", "happy happy"])
        assert_allclose(twice, factor * once)


@pytest.mark.parametrize(
    "mixture", [0.1, 0.5, 0.9, 1, [0.2, 0.6, 1], {2: 0.3, 1: 0.5, 0: 0.9}]
)
def test_em_converges_to_the_exact_solution(mixture):
    exact = UMMLexiconLearner(mixture_weight=mixture).fit(X, Y)
    em = UMMLexiconLearner(mixture_weight=mixture, solver="em", max_iter=10**6).fit(X, Y)
    assert_allclose(em.emotion_models_, exact.emotion_models_, atol=1e-5)


def test_em_warns_if_it_stops_early():
    with pytest.warns(ConvergenceWarning):
        assert UMMLexiconLearner(solver="em", max_iter=2).fit(X, Y).n_iter_ == 2


def test_umm_maximises_the_likelihood_and_follows_equations_11_and_12():
    model = UMMLexiconLearner(mixture_weight=0.3).fit(X, Y)
    neutral = X.sum(axis=0) / X.sum()
    best = minimize(
        lambda theta: -COUNTS[:, 0] @ np.log(0.3 * theta + 0.7 * neutral),
        neutral,
        bounds=[(0, 1)] * 12,
        constraints={"type": "eq", "fun": lambda theta: theta.sum() - 1},
        tol=1e-12,
    )
    assert_allclose(model.emotion_models_[0], best.x, atol=1e-5)
    assert_allclose(model.background_model_, neutral)
    columns = np.column_stack([*model.emotion_models_, neutral])
    found = np.column_stack([model.lexicon_.weights, model.lexicon_.neutral])
    assert_allclose(found, columns / columns.sum(axis=1, keepdims=True))
    assert_allclose(model.transform(X), X @ model.lexicon_.weights)


def planted(share, size=3000):
    rng = np.random.default_rng(1)
    labels = rng.choice(["anger", "fear", "joy"], size)
    words = [
        [
            f"{label}{rng.integers(10)}"
            if rng.random() < share
            else f"w{rng.zipf(1.3) % 2000}"
            for _ in range(8)
        ]
        for label in labels
    ]
    return list(map(" ".join, words)), labels


@pytest.mark.parametrize(
    "learner", [UMMLexiconLearner, MILexiconWeigher, PMILexiconLearner]
)
def test_a_planted_lexicon_is_recovered(learner):
    lexicon = learner().fit(*planted(0.3)).lexicon_
    for emotion in lexicon.emotions:
        words = [f"{emotion}{k}" for k in range(10)]
        assert classify_words(lexicon, words) == [emotion] * 10
        # By weight times count, the corpus's most frequent word may join them.
        assert set(lexicon.top_terms(emotion, 11)) > set(words)


def test_likelihood_picks_the_best_lambda_on_held_out_documents():
    texts, labels = planted(0.3, 600)
    matrix = TermVectorizer().fit_transform(texts)
    train, test = np.arange(500), np.arange(500, 600)
    totals = [
        UMMLexiconLearner(mixture_weight=k / 10)
        .fit(matrix[train], labels[train])
        .log_likelihood(matrix[test])[0]
        for k in range(1, 11)
    ]
    expected = [
        (1 + np.argmax([total[labels[test] == emotion, k].sum() for total in totals])) / 10
        for k, emotion in enumerate(["anger", "fear", "joy"])
    ]
    model = UMMLexiconLearner(mixture_weight="likelihood", cv=[(train, test)]).fit(
        texts, labels
    )
    assert_allclose(model.mixture_weight_, expected)
    assert max(expected) < 1


@pytest.mark.parametrize("mixture", [0, 1.5, "best", [0.5], {0: 0.5}, np.nan])
def test_a_bad_lambda_is_refused(mixture):
    with pytest.raises(ValueError, match="mixture_weight"):
        UMMLexiconLearner(mixture_weight=mixture).fit(X, Y)


def test_pmi_tends_to_its_formula():
    outside = COUNTS.sum(axis=1, keepdims=True) - COUNTS
    expected = np.log2(COUNTS * outside.sum(axis=0) / (COUNTS.sum(axis=0) * outside))
    assert_allclose(
        PMILexiconLearner(smoothing=1e-9).fit(X, Y).lexicon_.weights, expected, atol=1e-8
    )


def test_wed_is_its_formula():
    ratings = rng.random((60, 3))
    sums = (X / X.sum(axis=1, keepdims=True)).T @ (
        ratings / ratings.sum(axis=1, keepdims=True)
    )
    weights = WEDLexiconLearner().fit(X, ratings).lexicon_.weights
    assert_allclose(weights, sums / sums.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    "learner", [UMMLexiconLearner, MILexiconWeigher, PMILexiconLearner, WEDLexiconLearner]
)
@pytest.mark.parametrize("name", ["tales", "xed_fi", "semeval2007"])
def test_texts_and_their_matrix_give_one_lexicon(corpus, learner, name):
    texts, y = corpus(name)
    vectorizer = TermVectorizer()
    by_matrix = (
        learner()
        .fit(vectorizer.fit_transform(texts), y)
        .lexicon_.with_vectorizer(vectorizer)
    )
    by_texts = learner().fit(texts, y).lexicon_
    assert by_matrix.terms == by_texts.terms
    assert_allclose(by_matrix.weights, by_texts.weights, atol=1e-12)
    assert_array_equal(by_matrix.document_counts, by_texts.document_counts)


@pytest.mark.parametrize(
    "learner", [UMMLexiconLearner, MILexiconWeigher, PMILexiconLearner, WEDLexiconLearner]
)
def test_a_weight_repeats_a_text(sample, learner):
    texts, labels = sample
    repeats = np.arange(len(texts)) % 3
    weighted = learner().fit(texts, labels, sample_weight=repeats).lexicon_
    repeated = learner().fit(np.repeat(texts, repeats), np.repeat(labels, repeats)).lexicon_
    assert_allclose(weighted.weights, repeated.weights, atol=1e-12)
