"""Each option of the default learner, on data that is made here."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import f1_score, log_loss

from sklearn_emolex import DiscriminativeLexiconLearner, TermVectorizer
from sklearn_emolex.methods.linear import _fitting, _solver


def noisy(size, seed, rare=0.08):
    """Return texts whose words lean only a little to their label, which is seldom 1."""
    random = np.random.default_rng(seed)
    y = (random.random(size) < rare).astype(int)
    words = random.integers(0, 40, (size, 6)) + 6 * y[:, None]
    return [" ".join(f"w{k}" for k in row) for row in words], y


def learner(**options):
    return DiscriminativeLexiconLearner(
        vectorizer=TermVectorizer(language=None, n_bigrams=0), **options
    )


def test_a_smaller_c_gives_smaller_weights(sample):
    sizes = [
        np.abs(learner(C=C).fit(*sample).lexicon_.weights).mean() for C in (0.01, 1, 100)
    ]
    assert 2 * sizes[0] < sizes[1] < sizes[2] / 2


def test_balance_reaches_the_costs_and_not_only_the_thresholds(monkeypatch):
    monkeypatch.setattr(_fitting, "best_thresholds", lambda scores, _: np.zeros(2))
    shares = [
        learner(balanced=b).fit(*noisy(2000, 0)).predict(noisy(999, 1)[0]).mean()
        for b in (False, True)
    ]
    assert shares[1] > 2 * shares[0]


def test_without_the_back_off_an_unseen_word_has_no_weight(sample):
    for backoff in (False, True):
        model = learner(backoff=backoff).fit(*sample)
        assert bool(model.explain("frightful").matches) == backoff
        assert (model.lexicon_.backoff is not None) == backoff


@pytest.mark.parametrize("indicators", [False, True])
def test_thresholds_raise_the_macro_f1(monkeypatch, indicators):
    def score():
        (texts, y), (new, truth) = noisy(4000, 0), noisy(4000, 1)
        if indicators:
            y, truth = np.eye(2)[y], np.eye(2)[truth]
        return f1_score(truth, learner().fit(texts, y).predict(new), average="macro")

    tuned = score()
    monkeypatch.setattr(_fitting, "best_thresholds", lambda scores, _: np.zeros(2))
    assert tuned > score() + 0.02


def test_the_folds_of_cv_set_the_temperature():
    (texts, y), (new, truth) = noisy(300, 0, rare=0.5), noisy(2000, 1, rare=0.5)
    rows = np.arange(300)
    fair, leaky = (learner(C=100, cv=cv).fit(texts, y) for cv in (3, [(rows, rows)]))
    assert (
        log_loss(truth, fair.predict_proba(new))
        < log_loss(truth, leaky.predict_proba(new)) - 0.02
    )


def test_a_solver_that_has_not_converged_says_so(sample, monkeypatch):
    monkeypatch.setattr(_solver, "_MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning, match="not converged"):
        learner().fit(*sample)
