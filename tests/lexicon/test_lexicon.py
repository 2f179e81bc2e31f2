import dataclasses
import pickle

import numpy as np
import pytest

import sklearn_emolex as lib
from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)

LEARNERS = [
    UMMLexiconLearner,
    lib.MILexiconWeigher,
    lib.PMILexiconLearner,
    lib.WEDLexiconLearner,
]


def test_is_immutable(sample):
    lexicon = pickle.loads(pickle.dumps(UMMLexiconLearner().fit(*sample).lexicon_))
    with pytest.raises(dataclasses.FrozenInstanceError):
        lexicon.terms = ()
    for array in (lexicon.weights, lexicon.neutral, lexicon.counts):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(TypeError):
        lexicon.spellings["a"] = "b"


@pytest.mark.parametrize("learner", LEARNERS)
def test_top_n_select_and_top_terms_share_one_ranking(sample, learner):
    full, small = learner().fit(*sample).lexicon_, learner(top_n=7).fit(*sample).lexicon_
    assert small == full.select(top_n=7)
    strengths = full.weights * (1 if learner is lib.MILexiconWeigher else full.counts)
    for k, emotion in enumerate(full.emotions):
        top = full.top_terms(emotion, 7)
        assert set(top) == {term for term in small if small[term][emotion]}
        found = [strengths[full.terms.index(term), k] for term in top]
        assert found == pytest.approx(sorted(strengths[:, k], reverse=True)[:7])


def test_cutoff_is_on_the_weight_and_can_come_from_one_emotion(sample):
    full = lib.MILexiconWeigher().fit(*sample).lexicon_
    cutoff = full.cutoff_at("joy", 5)
    assert cutoff == np.sort(full.weights[:, 2])[-5]
    small = lib.MILexiconWeigher(cutoff=("joy", 5)).fit(*sample).lexicon_
    assert small == full.select(cutoff=cutoff)
    assert np.count_nonzero(small.weights) == np.sum(full.weights >= cutoff)


def test_emotions_can_be_restricted_and_renamed(sample):
    model = KeywordSpottingClassifier().fit(*sample)
    lexicon = model.lexicon_.select(emotions=["joy", "anger"]).rename({"joy": "happiness"})
    assert lexicon.emotions == ("happiness", "anger")
    scores = KeywordSpottingClassifier(lexicon).transform(["so delightfully happy"])
    assert scores == pytest.approx(model.transform(["so delightfully happy"])[:, [0, 2]])
    merged = Lexicon.from_dict({"a": {"rage": 1, "ire": 3}}).rename({"rage": "ire"})
    assert merged["a"] == {"ire": 3}
    with pytest.raises(ValueError, match="Unknown emotion 'Joy'"):
        lexicon.select(emotions=["Joy"])


def test_a_restricted_lexicon_falls_back_within_its_emotions():
    lexicon = UMMLexiconLearner().fit(list("abcdef"), list("xxxyzz")).lexicon_
    assert KeywordSpottingClassifier(lexicon.select(emotions=["y", "z"])).predict([""]) == [
        "z"
    ]


def test_entries_are_normalised_and_the_larger_weight_stays():
    entries = {
        "CRYING": {"sad": 1},
        "cries!": {"sad": 3},
        "can’t  stand": {"anger": 1},
        "not_happy": {"sad": 1},
    }
    lexicon = Lexicon.from_dict(entries, vectorizer=TermVectorizer(stemmer="snowball"))
    assert lexicon.terms == ("cri", "can't stand", "not_happi")
    assert lexicon["cried"]["sad"] == 3
    predicted = KeywordSpottingClassifier(lexicon).predict(
        ["I can't stand it", "never happy"]
    )
    assert predicted.tolist() == ["anger", "sad"]


@pytest.mark.parametrize(
    "entry", ["well-being", "at the end of my rope", "心花怒放", "❤️", ":D", "!", "#Glad"]
)
def test_an_entry_matches_itself(entry):
    model = KeywordSpottingClassifier(Lexicon.from_dict({entry: {"joy": 1}}))
    assert model.transform([f"so {entry} now", "so now"]).tolist() == [[1], [0]]


def test_entries_that_cannot_match_are_reported():
    entries = {entry: {"joy": 1} for entry in ("ok", "the", "yes, sir", "@sam")}
    with pytest.warns(UserWarning, match="3 of 4 .* 'the', 'yes, sir', '@sam'"):
        Lexicon.from_dict(entries, vectorizer=TermVectorizer(stop_words=["the"]))


@pytest.mark.parametrize(
    "entries", [{}, {"a": {"joy": np.nan}}, {"": {"joy": 1}}, {"a": 1}, {1: {"joy": 1}}]
)
def test_bad_entries_are_refused(entries):
    with pytest.raises((ValueError, TypeError), match=r"Emotions|finite|ntr"):
        Lexicon.from_dict(entries)


def test_edits_give_a_new_lexicon(sample):
    lexicon = (
        UMMLexiconLearner(vectorizer=TermVectorizer(n_bigrams=999)).fit(*sample).lexicon_
    )
    edited = lexicon.update({"Chuffed": {"joy": 2}, "glad": {"anger": 0.5}}).remove(
        ["HAPPY"]
    )
    assert edited["glad"] == lexicon["glad"] | {"anger": 0.5}
    assert KeywordSpottingClassifier(edited).predict(["chuffed"]) == ["joy"]
    assert [term for term in edited if "happy" in term] == ["happy", "not_happy"]
    assert not any(edited["not_happy"].values())
    assert "chuffed" not in lexicon


@pytest.mark.parametrize("learner", [lib.DiscriminativeLexiconLearner, UMMLexiconLearner])
def test_an_added_term_ranks_by_its_weight_and_is_no_prior(sample, learner):
    lexicon = learner().fit(*sample).lexicon_
    top = lexicon.top_terms("joy", 5)
    weight = lexicon[top[0]]["joy"]
    edited = lexicon.update({"zorp": {"joy": 1.1 * weight}, "blim": {"joy": weight / 99}})
    edited.save("a.csv")
    for each in (edited, Lexicon.load("a.csv"), edited.select(top_n=6)):
        assert each.top_terms("joy", 6) == ["zorp", *top]
        assert "(prior)" not in repr(KeywordSpottingClassifier(each).explain("zorp"))


def test_a_term_of_the_prior_that_is_edited_is_no_longer_the_priors(sample):
    lexicon = lib.DiscriminativeLexiconLearner().fit(*sample).lexicon_
    edited = lexicon.update({"jubilant": {"fear": 99}}).remove(["elated"])
    for each, expected in ((lexicon, [True] * 3), (edited, [False, False, True])):
        marks = each.to_frame(details=True)["(prior)"]
        assert marks[["jubilant", "elated", "gleeful"]].tolist() == expected
    assert edited.top_terms("fear", 1) == ["jubilant"]
    assert edited.top_terms("joy") == lexicon.top_terms("joy")


def test_a_stem_is_shown_as_a_real_word(sample):
    lexicon = (
        UMMLexiconLearner(vectorizer=TermVectorizer(stemmer="snowball"))
        .fit(*sample)
        .lexicon_
    )
    assert "cri" in lexicon.top_terms("sadness")
    assert "cried" in lexicon.top_terms("sadness", readable=True)
    assert lexicon.to_frame(details=True).loc["not_happi", "(word)"] == "not_happy"


def test_pages_escape_users_text():
    model = UMMLexiconLearner().fit([["<i>x</i>"], ["y"]], ["<script>", "b"])
    page = (
        model.lexicon_._repr_html_()
        + model.explain([["<i>x</i>", "<img>"]])[0]._repr_html_()
    )
    assert not any(tag in page for tag in ("<i>", "<script>", "<img>"))
    assert "&lt;i&gt;x&lt;/i&gt;</mark>" in page


def test_what_can_be_no_term_is_simply_absent():
    vectorizer = TermVectorizer(stop_words=["the"])
    lexicon = Lexicon.from_dict({"happy": {"joy": 1}}, vectorizer=vectorizer)
    assert "the" not in lexicon
    assert all(lexicon.get(entry) is None for entry in ("@sam", "", "'", "a\0", 7))
    assert lexicon.remove(["happy", "@sam"])["happy"] == {"joy": 0}


def test_many_terms_are_removed_at_once():
    lexicon = Lexicon.from_dict({f"w{i}": {"joy": 1} for i in range(20_000)})
    assert lexicon.remove(lexicon.terms[::2]).weights.sum() == 10_000


def test_looking_up_a_negated_word_finds_only_the_wildcards_that_match_it():
    lexicon = Lexicon.from_dict({"no*": {"anger": 1}, "not_glad*": {"anger": 3}})
    assert lexicon["nope"] == {"anger": 1}
    assert lexicon["not_gladly"] == {"anger": 3}
    assert "not_happy" not in lexicon


def test_a_term_that_is_added_under_a_stemmer_keeps_its_word():
    vectorizer = TermVectorizer(stemmer="snowball")
    lexicon = Lexicon.from_dict({"smiling": {"joy": 1}}, vectorizer=vectorizer)
    assert lexicon.update({}) == lexicon
    edited = lexicon.update({"Happy": {"joy": 3}, "smiled": {"joy": 2}})
    assert edited.top_terms("joy") == ["happi", "smile"]
    edited.export("words.csv")
    assert Lexicon.load("words.csv").top_terms("joy") == ["happy", "smiling"]
