"""Long documents, copies, weights and private strings, under default settings."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold

import sklearn_emolex as lib
from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    TermVectorizer,
    UMMLexiconLearner,
)
from sklearn_emolex.methods._folds import folds, same_terms
from sklearn_emolex.methods._reading_targets import read_targets
from sklearn_emolex.methods.linear import _features, _sample

LONG = "I am so happy. " * 50 + "I was scared."


def test_one_sentence_does_not_outweigh_fifty(sample):
    model = KeywordSpottingClassifier().fit(*sample)
    assert model.predict([LONG, LONG.replace(".", "")]).tolist() == ["joy", "joy"]


def test_a_long_text_is_scored_as_its_average_passage(sample):
    model = DiscriminativeLexiconLearner().fit(*sample)
    lexicon, counts = model.lexicon_, {"happy": 90, "lonely": 2, "scared": 8}
    text = " ".join(f"{word} @x " * n for word, n in counts.items())  # no bigrams
    shares = np.minimum(np.array([*counts.values()]) * lexicon.passage_length / 200, 1)
    weights = np.array([list(lexicon[word].values()) for word in counts])
    expected = lexicon.bias + shares @ weights / np.sqrt(shares.sum())
    assert_allclose(model.transform([text])[0], expected)
    assert_allclose(model.transform([text * 30])[0], expected)
    assert_allclose(model.explain(text).to_frame().sum().to_numpy(float), expected)


def joined(texts, labels, size, per_label):
    random, classes = np.random.default_rng(0), np.repeat(np.unique(labels), per_label)
    pools = {label: texts[labels == label].to_numpy(object) for label in set(classes)}
    return [" ".join(random.choice(pools[label], size)) for label in classes], classes


@pytest.mark.parametrize(("size", "per_label"), [(1, None), (20, 200), (400, 20)])
def test_joined_comments_keep_their_label(corpus, size, per_label):
    train = corpus("goemotions_ekman")
    model = KeywordSpottingClassifier().fit(
        *(joined(*train, size, per_label) if per_label else train)
    )
    for n in (20, 400):
        texts, labels = joined(*corpus("goemotions_ekman", "test"), n, 2000 // n + 20)
        for form in (texts, [re.sub(r"[^\w\s]", "", text) for text in texts]):
            assert (
                pd.Series(model.predict(form) == labels).groupby(labels).mean().min() >= 0.9
            )


def retyped(texts):
    return [*texts, *map(str.upper, texts), *(f"RT @sam:  {text}!!" for text in texts)]


@pytest.mark.parametrize("shuffle", [False, True])
def test_copies_share_a_fold(sample, shuffle):
    targets = read_targets(sample[1] * 3, 360)
    splits = folds(4, targets, same_terms(retyped(sample[0])), shuffle=shuffle)
    assert [len(test) for _, test in splits] == [90] * 4
    assert not any(set(train % 120) & set(test % 120) for train, test in splits)


def test_copies_are_judged_by_the_estimators_settings_too():
    texts = ["kızgın değil", "KIZGIN DEĞİL", "çok kızgın değil", "mutlu"]
    model = UMMLexiconLearner(vectorizer=TermVectorizer(language="tr", stop_words=["çok"]))
    assert len(set(same_terms(texts))) == 4
    assert len(set(same_terms(texts, model))) == 2


def test_groups_that_share_a_text_share_a_fold(sample):
    texts, groups = [*sample[0][:-1], sample[0][0].upper()], np.arange(120) // 2
    for _, test in folds(5, read_targets(sample[1], 120), same_terms(texts), groups):
        assert len({0, 1, 118, 119} & set(test)) in (0, 4)


def test_explicit_splits_are_used_as_given(sample):
    targets, groups = read_targets(sample[1], 120), np.arange(120) % 7
    for cv in (KFold(3), GroupKFold(3)):
        found = folds(
            cv, targets, np.zeros(120), groups if isinstance(cv, GroupKFold) else None
        )
        expected = cv.split(
            sample[0], groups=groups if isinstance(cv, GroupKFold) else None
        )
        assert [list(test) for _, test in found] == [list(test) for _, test in expected]


def test_copies_inflate_no_held_out_figure(sample):
    once, thrice = sample, (retyped(sample[0]), sample[1] * 3)

    def held_out(texts, labels):
        model = UMMLexiconLearner()
        winners = model.fit_transform(texts, labels).argmax(axis=1)
        swept = lib.sweep(model, {}, texts, labels)["mean_test_score"][0]
        return np.mean(model.classes_[winners] == labels), swept

    assert held_out(*thrice) == pytest.approx(held_out(*once), abs=0.05)


def test_copies_add_no_confidence(sample):
    once = KeywordSpottingClassifier().fit(*sample)
    thrice = KeywordSpottingClassifier().fit(sample[0] * 3, sample[1] * 3)
    confidence = [m.predict_proba(["so sad", "a bus"]).max(axis=1) for m in (once, thrice)]
    assert_allclose(*confidence, atol=0.1)


@pytest.mark.parametrize(
    "learner",
    [
        DiscriminativeLexiconLearner(),
        lib.MILexiconWeigher(),
        lib.PMILexiconLearner(),
        lib.SLDALexiconLearner(n_topics=4, max_iter=10),
    ],
)
def test_the_unit_of_survey_weights_does_not_matter(sample, learner):
    weighted = clone(learner).fit(*sample, sample_weight=np.full(120, 1000))
    assert_allclose(
        weighted.lexicon_.weights, learner.fit(*sample).lexicon_.weights, atol=2e-5
    )


def test_tokens_with_a_leading_space_are_their_words(sample):
    tokens = [[" " + word for word in text.split()] for text in sample[0]]
    vectorizer = TermVectorizer(n_bigrams=50)
    assert (vectorizer.fit_transform(tokens) != vectorizer.transform(tokens)).nnz == 0
    assert "happy" in vectorizer.terms_


def test_a_null_in_a_chunked_dictionary_is_missing():
    column = pa.chunked_array(
        [pa.array(c).dictionary_encode() for c in (["a", "b"], [None, "a"])]
    )
    for form in (column, pa.table({"only": column})):
        with pytest.raises(ValueError, match="text in row 2 is missing"):
            UMMLexiconLearner().fit(form, list("xyxy"))
    with pytest.raises(ValueError, match="label in row 2 is missing"):
        UMMLexiconLearner().fit(list("abcd"), column)


@pytest.mark.parametrize("form", [list, np.array])
def test_label_numbers_are_not_taken_for_ratings(form):
    texts, y = ["glad", "mad"], form([[0, 3], [1, 2]])
    with pytest.raises(ValueError, match=r"ratings.*label numbers"):
        UMMLexiconLearner().fit(texts, y)
    assert len(UMMLexiconLearner(target="ratings").fit(texts, y).classes_) == 2
    assert len(UMMLexiconLearner().fit(texts, form([[0, 80], [65, 10]])).classes_) == 2


def test_a_named_fallback_beats_the_bias(sample):
    model = KeywordSpottingClassifier(fallback="none").fit(*sample)
    texts = ["", "Привет, как дела?", "!", "so happy!"]
    assert model.predict(texts).tolist() == ["none", "none", "none", "joy"]
    assert_array_equal(
        KeywordSpottingClassifier(model.lexicon_).predict(texts), model.predict(texts)
    )
    for explanation in model.explain(texts):
        assert_allclose(
            explanation.to_frame().sum().to_numpy(float), [*explanation.scores.values()]
        )


@pytest.mark.parametrize("learner", [DiscriminativeLexiconLearner(), UMMLexiconLearner()])
def test_learned_emotions_are_not_merged(sample, learner):
    with pytest.raises(ValueError, match="Merge the labels"):
        learner.fit(*sample).lexicon_.rename({"fear": "anger"})


@pytest.mark.parametrize("options", [{}, {"top_n": 50}, {"vectorizer__n_bigrams": 5000}])
def test_private_strings_stay_out(sample, options, tmp_path):
    row = "Mrs Vandergraaffen and Vandergraaffen's son are petrified, call 5550142917"
    model = DiscriminativeLexiconLearner().set_params(**options)
    model.fit([*sample[0], row, row.upper()], [*sample[1], "fear", "fear"])
    model.lexicon_.save(tmp_path / "shared.json")
    assert not re.search(
        "ergraa|raaff|555014", (tmp_path / "shared.json").read_text("utf-8")
    )
    assert model.predict(["petrified"]) == ["fear"]


def test_of_very_many_private_words_only_a_sample_is_fitted(sample, monkeypatch):
    names = [f"qzx{a}{b}vik" for a in "bcdfgh" for b in "aeiou"]
    texts = [*sample[0], *(f"{name} is petrified" for name in names)]
    labels = [*sample[1], *["fear"] * len(names)]
    whole = DiscriminativeLexiconLearner().fit(texts, labels)
    monkeypatch.setattr(_features, "_MOST_PRIVATE_WORDS", 10)
    thinned = DiscriminativeLexiconLearner().fit(texts, labels)
    assert thinned.lexicon_.terms == whole.lexicon_.terms
    assert_array_equal(thinned.lexicon_.counts, whole.lexicon_.counts)
    fragments = [set(model.lexicon_.backoff.fragments) for model in (thinned, whole)]
    assert "<qzx" in fragments[0]
    assert fragments[0] < fragments[1]
    assert_array_equal(thinned.predict(texts), whole.predict(texts))


def test_a_few_copies_leave_the_other_rows_in_their_folds(sample):
    targets, distinct = read_targets(sample[1], 120), np.arange(120)
    copies = np.where(distinct < 4, 0, distinct)
    pairs = zip(folds(5, targets, copies), folds(5, targets, distinct), strict=True)
    for (_, found), (_, expected) in pairs:
        assert_array_equal(found[found >= 4], expected[expected >= 4])


def test_a_copy_leaves_no_fold_empty(sample):
    copies = np.maximum(np.arange(120), 1)
    assert all(len(test) for _, test in folds(120, read_targets(sample[1], 120), copies))


@pytest.mark.parametrize("part_size", [4, 70])
def test_the_fit_does_not_depend_on_the_size_of_its_parts(sample, monkeypatch, part_size):
    whole = DiscriminativeLexiconLearner().fit(*sample).lexicon_
    monkeypatch.setattr(_sample, "_PART_SIZE", part_size)
    parted = DiscriminativeLexiconLearner().fit(*sample).lexicon_
    assert_allclose(parted.weights, whole.weights, atol=2e-3)


def test_the_column_of_texts_is_refused_as_labels():
    texts = [f"text number {i}" for i in range(600)]
    with pytest.raises(ValueError, match="600 different labels, and the limit is 500"):
        KeywordSpottingClassifier().fit(texts, texts)


def test_the_default_learner_takes_a_prior_that_has_wildcards():
    model = KeywordSpottingClassifier(vectorizer=TermVectorizer(language="tr"))
    model.fit(*lib.datasets.load_sample("tr", return_X_y=True))
    assert model.predict(["KORKUYORUM"]) == ["fear"]
