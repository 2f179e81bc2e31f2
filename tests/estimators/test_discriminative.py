from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    TermVectorizer,
)
from sklearn_emolex.lexicon._sums import in_lanes
from sklearn_emolex.methods.linear._documents import Examples
from sklearn_emolex.methods.linear._partitions import Partitions
from sklearn_emolex.methods.linear._prior import Vectors
from sklearn_emolex.methods.linear._solver import Basis, solve


def test_the_solver_equals_logistic_regression_on_the_expanded_features():
    rng = np.random.default_rng(0)
    documents, fragments = (
        sparse.csr_matrix(rng.random(s) < 0.3, dtype=float) for s in ((80, 9), (9, 4))
    )
    scales, costs = rng.random((15, 2)) + 0.5, rng.random((80, 2)) + 0.5
    truth = (rng.random((80, 2)) < 0.4).astype(float)
    parts = [
        Examples(
            np.arange(9),
            documents[r],
            in_lanes(truth[r]),
            in_lanes(costs[r]),
        )
        for r in (slice(30), slice(30, 80))
    ]
    rows, values = np.array([0, 4, 5]), rng.normal(size=(3, 2))
    vectors = Vectors(rows, values, np.zeros((2, 2)), scales[13:], 1.0)
    basis = Basis(fragments, vectors, scales, np.zeros((15, 2)))
    found = solve(Partitions(parts, [30, 50]), basis, tol=1e-13)
    for k in range(2):
        expanded = sparse.hstack([documents, documents @ fragments]).toarray()
        expanded = np.hstack([expanded, documents[:, rows] @ values]) * scales[:, k]
        expanded = np.column_stack([expanded, np.full(80, 0.3)])
        reference = LogisticRegression(fit_intercept=False, tol=1e-8, solver="newton-cg")
        reference.fit(expanded, truth[:, k], sample_weight=costs[:, k])
        scores = documents @ found.weights[:, k] + found.bias[k]
        assert_allclose(scores, reference.decision_function(expanded), atol=1e-4)


def test_the_preconditioner_saves_products(sample, monkeypatch):
    def n_products():
        with patch.object(Basis, "change", autospec=True, side_effect=Basis.change) as spy:
            DiscriminativeLexiconLearner(C=30).fit(*sample)
        return spy.call_count

    preconditioned = n_products()
    monkeypatch.setattr("sklearn_emolex.methods.linear._solver._DIAGONAL_SHARE", 0)
    assert preconditioned < 0.9 * n_products()


def test_a_score_is_the_bias_plus_normalised_distinct_weights(sample):
    model = DiscriminativeLexiconLearner().fit(*sample)
    lexicon = model.lexicon_
    rows = [lexicon.terms.index(term) for term in ("happy", "lonely", "!")]
    expected = lexicon.bias + lexicon.weights[rows].sum(axis=0) / np.sqrt(3)
    assert_allclose(model.transform(["Happy! Lonely! Happy!"])[0], expected)
    assert model.predict([""]) == model.classes_[lexicon.bias.argmax()]


def test_an_unseen_word_is_weighed_by_its_fragments(sample):
    model = DiscriminativeLexiconLearner(prior=None).fit(*sample)
    backoff, word = model.lexicon_.backoff, "<frightful>"
    parts = [word[i : i + n] for n in range(3, 7) for i in range(len(word) - n + 1)]
    rows = [backoff.fragments.index(part) for part in parts if part in backoff.fragments]
    (match,) = model.explain("frightful").matches
    assert match.backoff
    assert_allclose(
        list(match.weights.values()),
        backoff.weights[rows].sum(axis=0) / np.sqrt(len(parts)),
    )
    assert model.predict(["frightful"]) == ["fear"]
    assert [m.term for m in model.explain("not frightful").matches] == ["not"]


def test_korean_words_share_single_syllables():
    model = DiscriminativeLexiconLearner().fit(
        ["좋아", "좋다", "싫어", "싫다"], [1, 1, 0, 0]
    )
    assert model.predict(["참좋은", "참싫은"]).tolist() == [1, 0]
    assert "좋" in model.lexicon_.backoff.fragments


def test_setting_only_the_language_switches_nothing_off(sample):
    model = KeywordSpottingClassifier(vectorizer=TermVectorizer(language="en")).fit(*sample)
    assert model.lexicon_ == DiscriminativeLexiconLearner().fit(*sample).lexicon_
    assert {"fed up", "!"} <= set(model.lexicon_.terms)


def test_a_removed_word_stays_without_weight(sample):
    lexicon = (
        DiscriminativeLexiconLearner().fit(*sample).lexicon_.remove(["fed", "Frightful"])
    )
    assert "fed up" not in lexicon
    assert not any(lexicon["fed"].values())
    scores = KeywordSpottingClassifier(lexicon).transform(["fed", "frightful", ""])
    assert_array_equal(scores, [lexicon.bias] * 3)


def test_top_n_counts_the_back_off_too(sample):
    lexicon = DiscriminativeLexiconLearner(prior=None, top_n=12).fit(*sample).lexicon_
    weights = np.vstack([lexicon.weights, lexicon.backoff.weights])
    assert ((weights != 0).sum(axis=0) <= 12).all()
    assert weights.any(axis=1).all()


@pytest.mark.parametrize("top_n", [None, 20])
def test_cutoff_holds_after_the_refit(sample, top_n):
    weights = (
        DiscriminativeLexiconLearner(cutoff=1.0, top_n=top_n).fit(*sample).lexicon_.weights
    )
    assert weights[weights != 0].min() >= 1


def test_a_cutoff_above_every_weight_leaves_the_bias(sample):
    model = DiscriminativeLexiconLearner(cutoff=1e6).fit(*sample)
    assert len(model.lexicon_) == 0
    assert len(set(model.predict(sample[0]))) == 1


def test_is_accurate_and_calibrated_on_a_real_corpus(corpus):
    model = KeywordSpottingClassifier().fit(*corpus("isear"))
    texts, labels = corpus("isear", "test")
    predicted, chances = model.predict(texts), model.predict_proba(texts)
    assert f1_score(labels, predicted, average="macro") > 0.597  # the tuned SVM's
    assert_array_equal(model.classes_[chances.argmax(axis=1)], predicted)
    assert_allclose(chances.sum(axis=1), 1)
    assert abs(chances.max(axis=1).mean() - (predicted == labels).mean()) < 0.04


def test_multilabel_on_a_real_corpus(corpus):
    model = KeywordSpottingClassifier(vectorizer=TermVectorizer(language="fi")).fit(
        *corpus("xed_fi")
    )
    texts, y = corpus("xed_fi", "test")
    assert f1_score(y, model.predict(texts), average="macro") > 0.42
    assert_allclose(model.predict_proba(texts).mean(axis=0), y.mean(), atol=0.03)


def test_a_short_list_names_the_words_that_its_fragments_would_hide(corpus):
    lexicon = DiscriminativeLexiconLearner(top_n=20).fit(*corpus("isear")).lexicon_
    assert "angry" in lexicon.top_terms("anger", 3)
    assert "fear" in lexicon.top_terms("fear", 3)
