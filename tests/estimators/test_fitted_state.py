"""What a fit fixes, and what travels with it."""

import pickle
from copy import deepcopy
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

import sklearn_emolex as lib
from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)

WORDS = Lexicon.from_dict({"glad": {"joy": 1}, "mad": {"anger": 1}})


@dataclass(kw_only=True, repr=False, eq=False)
class ShareLearner(lib.CountingLearner):
    smoothing: float = 1.0

    def weigh(self, counts):
        return counts.by_emotion / (counts.occurrences[:, None] + self.smoothing)


def test_one_method_makes_a_learner(sample):
    texts, labels = sample
    model = ShareLearner(top_n=20).fit(texts, labels)
    streamed = (
        clone(model).partial_fit(texts[:7], labels[:7]).partial_fit(texts[7:], labels[7:])
    )
    assert streamed.lexicon_ == model.lexicon_
    swept = lib.sweep(model, {"smoothing": [1.0]}, texts, labels)["mean_test_score"]
    assert swept == pytest.approx(cross_val_score(model, texts, labels).mean())


def test_weights_of_another_shape_are_refused(sample):
    class Transposed(lib.CountingLearner):
        def weigh(self, counts):
            return counts.by_emotion.T

    with pytest.raises(ValueError, match="a row per term"):
        Transposed().fit(*sample)


@pytest.mark.parametrize("fit", [False, True])
def test_classes_are_sorted_whatever_the_lexicons_order(fit):
    texts, labels = ["glad", "mad", "so glad"], ["joy", "anger", "joy"]
    lexicon = WORDS.select(emotions=["joy", "anger"])
    model = KeywordSpottingClassifier(lexicon, fallback="joy")
    model = model.fit(texts, labels) if fit else model
    assert list(model.classes_) == list(model.get_feature_names_out()) == ["anger", "joy"]
    assert model.transform(["glad"]).tolist() == [[0, 1]]
    assert get_scorer("roc_auc")(model, texts, labels) == 1


def test_an_added_fallback_takes_its_sorted_place(sample):
    model = KeywordSpottingClassifier(fallback="hmm").fit(*sample)
    texts = ["", "so sad and lonely", "happy"]
    assert list(model.classes_) == ["anger", "fear", "hmm", "joy", "sadness"]
    for output in (model.decision_function(texts), model.predict_proba(texts)):
        assert list(model.classes_[output.argmax(axis=1)]) == ["hmm", "sadness", "joy"]


def test_encoded_labels_are_named_and_the_advice_works(sample):
    lexicon = KeywordSpottingClassifier().fit(*sample).lexicon_
    with pytest.raises(ValueError, match="encode y as 0 to k-1"):
        VotingClassifier([("a", KeywordSpottingClassifier(lexicon))]).fit(*sample)
    classes = sorted(set(sample[1]))
    encoded = lexicon.select(emotions=classes).rename({n: i for i, n in enumerate(classes)})
    chances = cross_val_predict(
        KeywordSpottingClassifier(encoded), *sample, method="predict_proba"
    )
    assert_allclose(chances, KeywordSpottingClassifier(lexicon).predict_proba(sample[0]))


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_neutral_column_does_not_turn_scores_into_counts(sample, output):
    learner = UMMLexiconLearner(include_neutral=True)
    pipeline = make_pipeline(clone(learner), KeywordSpottingClassifier())
    pipeline.set_output(transform=output).fit(*sample)
    assert_array_equal(pipeline.predict(sample[0]), learner.fit(*sample).predict(sample[0]))


@pytest.mark.parametrize(
    "vectorizer",
    [TfidfVectorizer(), CountVectorizer(tokenizer=str.split, token_pattern=None)],
)
def test_a_vectorizer_that_a_lexicon_cannot_follow_is_refused(sample, vectorizer):
    pipeline = make_pipeline(vectorizer, UMMLexiconLearner()).fit(*sample)
    with pytest.raises(ValueError, match="cannot score as this vectorizer"):
        pipeline[1].lexicon_.with_vectorizer(pipeline[0])


@pytest.mark.parametrize(
    "learner", [UMMLexiconLearner(), lib.DiscriminativeLexiconLearner()]
)
@pytest.mark.parametrize(
    "options", [{}, {"binary": True}, {"ngram_range": (1, 3), "stop_words": ["the"]}]
)
def test_a_named_lexicon_scores_as_its_count_vectorizer_did(sample, learner, options):
    odd = ["I don't, DON'T want a snake_case", "sooo &amp; #SoSad @sam 1234567 我很怕"]
    texts = [*sample[0], *odd, " ".join(sample[0][:20])]
    pipeline = make_pipeline(CountVectorizer(**options), clone(learner))
    pipeline.fit(texts, [*sample[1], "joy", "fear", "joy"])
    if options.get("binary") and pipeline[1].lexicon_.passage_length:
        with pytest.raises(ValueError, match="with its binary"):
            pipeline[1].lexicon_.with_vectorizer(pipeline[0])
        return
    named = KeywordSpottingClassifier(pipeline[1].lexicon_.with_vectorizer(pipeline[0]))
    assert_allclose(named.transform(texts), pipeline.transform(texts), atol=1e-9)


@pytest.mark.parametrize("read_first", [False, True])
def test_reading_an_attribute_changes_nothing(sample, read_first):
    model = UMMLexiconLearner().partial_fit(*sample)
    if read_first:
        assert len(model.classes_) == 4
    assert model.set_params(top_n=1).lexicon_ == UMMLexiconLearner().fit(*sample).lexicon_


@pytest.mark.parametrize(
    "model",
    [
        UMMLexiconLearner().partial_fit(["glad"], ["joy"]),
        KeywordSpottingClassifier("mine.json"),
        KeywordSpottingClassifier(WORDS, features="banana"),
    ],
)
def test_hasattr_never_raises(model):
    assert not any(hasattr(model, name) for name in ("classes_", "lexicon_", "n_iter_"))


def test_parameters_act_at_the_fit(sample):
    model = KeywordSpottingClassifier(UMMLexiconLearner()).fit(*sample)
    before = model.decision_function(["zzz"]), model.transform(["happy happy"])
    model.set_params(fallback="none", features="max")
    assert_array_equal(model.decision_function(["zzz"]), before[0])
    assert_array_equal(model.transform(["happy happy"]), before[1])
    assert model.fit(*sample).predict(["zzz"]) == ["none"]


def test_parameters_are_checked_with_no_fit():
    with pytest.raises(ValueError, match="features must be"):
        KeywordSpottingClassifier(WORDS, features="banana").transform(["glad"])


@pytest.mark.parametrize(
    "row",
    [
        ["so glad"],
        ["Glad!"],
        ["glad"],
        ["glad-ish"],
        ["#glad"],
        ["<glad>"],
        ["not", "glad"],
    ],
)
def test_a_rows_result_does_not_depend_on_its_batch(row):
    model = KeywordSpottingClassifier(WORDS)
    alone, beside = model.explain([row])[0], model.explain([["a", "b"], row, ["c d"]])[1]
    assert alone == beside
    assert (alone.label == "joy") == (row[0] not in ("<glad>", "not"))


def test_the_rule_for_several_labels_follows_from_the_weights():
    first, second = {"a": {"joy": 1, "fear": 0.2}}, {"b": {"joy": -1}}
    edited = Lexicon.from_dict(first).update(second)
    assert edited == Lexicon.from_dict(first | second)
    y = pd.DataFrame({"fear": [1, 0], "joy": [0, 1]})
    assert KeywordSpottingClassifier(edited).fit(["a", "b"], y).predict(["a"]).all()


@pytest.mark.parametrize(
    "learner",
    [
        UMMLexiconLearner(
            top_n=3, vectorizer=TermVectorizer(stemmer="prefix", n_bigrams=10)
        ),
        UMMLexiconLearner(vectorizer=TermVectorizer(min_df=2)),
        lib.SLDALexiconLearner(n_topics=2, max_iter=5, vectorizer=TermVectorizer(min_df=2)),
        lib.ConsolidatedLexiconLearner([lib.MILexiconWeigher()], top_n=3),
        KeywordSpottingClassifier(UMMLexiconLearner(top_n=3)),
        KeywordSpottingClassifier(),
    ],
)
def test_what_a_fit_dropped_does_not_travel(sample, learner):
    learner.fit([*sample[0], "so happy, Qwzyxby"], [*sample[1], "joy"])
    learner.predict(["confidentiwl"])
    dumped = pickle.dumps(learner).lower()
    assert b"qwzyx" not in dumped
    assert b"confidentiwl" not in dumped
    assert_array_equal(
        pickle.loads(pickle.dumps(learner)).predict(sample[0]), learner.predict(sample[0])
    )


def test_a_fit_that_dropped_words_goes_on_in_memory_only(sample):
    model = UMMLexiconLearner(top_n=3).fit(*sample)
    assert deepcopy(model).partial_fit(["glad"], ["awe"]).classes_.size == 5
    loaded = pickle.loads(pickle.dumps(model))
    assert loaded.mixture_weight_.tolist() == [0.9] * 4
    with pytest.raises(ValueError, match="start with partial_fit"):
        loaded.partial_fit(*sample)
    with pytest.raises(ValueError, match="left out"):
        loaded.log_likelihood(["glad"])


def test_a_stream_goes_on_from_read_only_memory(sample):
    texts, labels = sample
    model = UMMLexiconLearner(vectorizer=TermVectorizer(n_bigrams=9))
    joblib.dump(clone(model).partial_fit(texts[:60], labels[:60]), "model.joblib")
    loaded = joblib.load("model.joblib", mmap_mode="r").partial_fit(texts[60:], labels[60:])
    assert loaded.lexicon_ == model.fit(texts, labels).lexicon_


@pytest.mark.parametrize(
    "learner", [lib.MILexiconWeigher(), lib.DiscriminativeLexiconLearner()]
)
def test_chunks_give_the_lexicon_of_one_fit(sample, learner):
    texts, labels = map(np.array, sample)
    chunks = ((texts[rows], labels[rows]) for rows in np.split(np.arange(120), [1, 1, 50]))
    assert clone(learner).fit_chunks(chunks).lexicon_ == learner.fit(*sample).lexicon_


def test_different_stemmer_functions_are_not_merged(sample):
    one, other = (
        UMMLexiconLearner(vectorizer=TermVectorizer(stemmer=stem)).fit(*sample)
        for stem in (lambda word: word[:4], lambda word: word[:5])
    )
    with pytest.raises(ValueError, match="differ in stemmer"):
        one.merge(other)
