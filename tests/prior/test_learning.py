import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    compare,
)
from sklearn_emolex.datasets import load_lexicon, load_sample

TEXTS = ["so glad", "a happy day", "so sad", "a gloomy day", "so angry", "a furious day"]
LABELS = ["joy", "joy", "sadness", "sadness", "anger", "anger"]
UNSEEN = ["jubilant", "despondent", "irate"]


def fit(X=TEXTS, y=LABELS, **parameters):
    return DiscriminativeLexiconLearner(**parameters).fit(X, y)


def macro_f1(model, texts, labels):
    return f1_score(labels, model.predict(texts), average="macro")


def test_unseen_words_get_weights_whatever_the_labels_are_called():
    named, numbered = fit(), fit(y=[1, 1, 2, 2, 0, 0])
    assert named.predict(UNSEEN).tolist() == ["joy", "sadness", "anger"]
    assert_allclose(named.transform(UNSEEN), numbered.transform(UNSEEN))
    assert "jubilant" not in fit(prior=None).lexicon_


@pytest.mark.parametrize("strength", [1, 80], ids=["indicators", "ratings"])
def test_indicators_and_ratings_use_the_prior(strength):
    model = fit(y=strength * np.eye(3, dtype=int).repeat(2, axis=0))
    assert model.transform(UNSEEN).argmax(axis=1).tolist() == [0, 1, 2]


def test_the_priors_terms_are_marked_and_come_last():
    model = fit()
    lexicon = model.lexicon_
    assert {m.term: m.prior for m in model.explain("glad, jubilant").matches} == {
        "glad": False,
        "jubilant": True,
    }
    assert lexicon.to_frame(details=True)["(prior)"][["glad", "jubilant"]].tolist() == [
        0,
        1,
    ]
    assert set(lexicon.top_terms("joy", 2)) == {"glad", "happy"}
    assert "CC BY-SA" in lexicon.notes


def test_a_selection_leads_with_the_users_evidence_and_the_prior_fills_it_up():
    assert set(fit(top_n=2).lexicon_.terms) < {*" ".join(TEXTS).split()}
    lexicon = fit(top_n=30).lexicon_
    assert set(lexicon.top_terms("joy", 2)) == {"glad", "happy"}
    assert (lexicon.weights > 0).sum(axis=0).tolist() == [30, 30, 30]
    weights = fit(cutoff=1.0).lexicon_.weights
    assert len(weights) > 30
    assert weights[weights != 0].min() >= 1


@pytest.mark.parametrize("stemmer", ["prefix", "snowball", lambda word: word[:6]])
def test_the_prior_follows_the_text_settings(stemmer):
    vectorizer = TermVectorizer(stemmer=stemmer, stop_words=["elated"], negation=False)
    model = fit(vectorizer=vectorizer)
    lexicon = model.lexicon_
    assert model.predict(UNSEEN).tolist() == ["joy", "sadness", "anger"]
    assert len(set(lexicon.terms)) == len(lexicon)
    assert not any(term.startswith("not_") for term in lexicon.terms)
    assert lexicon.readable(*lexicon.as_terms(["despondent"])).startswith("despo")


def test_each_language_has_its_own_prior_or_none():
    turkish = fit(
        *load_sample("tr", return_X_y=True), vectorizer=TermVectorizer(language="tr")
    )
    assert turkish.predict(["hiddetli", "bahtiyarım"]).tolist() == ["anger", "joy"]
    finnish = TermVectorizer(language="fi")
    assert fit(vectorizer=finnish).lexicon_ == fit(vectorizer=finnish, prior=None).lexicon_


def test_a_lexicon_is_adapted_and_the_labels_overrule_it():
    entries = {"zorp": {"joy": 1}, "blick*": {"anger": 1}, "sick": {"sadness": 1}}
    prior = Lexicon.from_dict(entries | {"gladly": {"joy": 1}}).remove(["gladly"])
    slang = [f"sick {word}" for word in ["tune", "show", "game", "ride", "move", "song"]]
    model = fit(TEXTS + slang, LABELS + ["joy"] * len(slang), prior=prior)
    assert model.predict(["zorp", "blicked", "sick"]).tolist() == ["joy", "anger", "joy"]
    assert not any(model.lexicon_["gladly"].values())


def test_a_lexicons_columns_serve_labels_of_other_names():
    model = fit(y=list("aabbcc"), prior=load_lexicon("en"))
    assert model.predict(UNSEEN).tolist() == ["a", "b", "c"]


def test_a_lexicon_lends_its_text_settings():
    model = fit(["çok mutlu", "çok üzgün"], ["joy", "sadness"], prior=load_lexicon("tr"))
    assert model.lexicon_.settings.language == "tr"
    with pytest.raises(ValueError, match="The prior has language='tr'"):
        fit(prior=load_lexicon("tr"), vectorizer=TermVectorizer(language="de"))


def test_word_vectors_are_a_prior_in_any_language():
    vectors = {"ilo": [1, 0], "riemu": [0.9, 0.1], "suru": [-1, 0], "murhe": [-0.9, 0.1]}
    finnish = TermVectorizer(language="fi")
    model = fit(["ilo", "suru"], ["joy", "sadness"], prior=vectors, vectorizer=finnish)
    assert model.predict(["riemu", "murhe"]).tolist() == ["joy", "sadness"]


def test_a_function_weighs_public_words_and_lists_no_private_one():
    def endings(words):
        return np.array([[w.endswith("ness"), w.endswith("ing"), 0.1] for w in words])

    texts = ["darkness", "kindness", "walking", "singing Zbrzyskiing"]
    model = fit(texts, ["noun", "noun", "verb", "verb"], prior=endings, backoff=False)
    assert model.predict(["fitness", "cooking"]).tolist() == ["noun", "verb"]
    assert "zbrzyskiing" not in model.lexicon_


def test_bad_priors_are_refused():
    for prior in ("nrc.txt", 3, ["glad"]):
        with pytest.raises(ValueError, match="prior must be"):
            fit(prior=prior)
    with pytest.raises(ValueError, match="needs texts"):
        fit(CountVectorizer().fit_transform(TEXTS), prior=load_lexicon("en"))


@pytest.mark.parametrize(("name", "language"), [("tales", "en"), ("tremo", "tr")])
def test_a_hundred_rows_go_much_further(corpus, name, language):
    texts, labels = corpus(name)
    vectorizer = TermVectorizer(language=language)
    alone, helped = (
        macro_f1(
            fit(texts[:100], labels[:100], prior=prior, vectorizer=vectorizer),
            texts[100:3000],
            labels[100:3000],
        )
        for prior in (None, "auto")
    )
    assert helped > alone + 0.05


def test_a_prior_that_hurts_is_dropped(corpus):
    texts, labels = corpus("carer")  # its labels follow a list of keywords
    dropped, alone = fit(texts, labels), fit(texts, labels, prior=None)
    assert dropped.lexicon_.terms == alone.lexicon_.terms
    # The two solvers start from different weights, and stop within their tolerance.
    assert (dropped.predict(texts) == alone.predict(texts)).mean() > 0.995


def test_last_months_lexicon_keeps_its_knowledge_but_not_for_its_own_rows(corpus):
    texts, labels = corpus("isear")
    old, new, test = slice(3000), slice(3000, 3100), slice(3100, None)
    before = fit(texts[old], labels[old])
    after = fit(texts[new], labels[new], prior=before.lexicon_)
    scores = [macro_f1(model, texts[test], labels[test]) for model in (before, after)]
    assert scores[1] > scores[0] - 0.03
    with pytest.warns(UserWarning, match="many of these texts"):
        fit(texts[2000:3500], labels[2000:3500], prior=before.lexicon_)


@pytest.mark.parametrize(
    ("name", "source"), [("goemotions_ekman", "GoEmotions"), ("xed_en", "XED")]
)
def test_what_was_learned_from_the_users_texts_is_left_out(corpus, name, source):
    texts, y = (part[:300] for part in corpus(name))
    auto = fit(texts, y).lexicon_
    assert source not in auto.notes
    assert source in fit().lexicon_.notes
    with pytest.warns(UserWarning, match=source):
        assert_array_equal(
            fit(texts, y, prior=load_lexicon()).lexicon_.weights, auto.weights
        )
    with pytest.raises(ValueError, match=f"learned from {source}"):
        compare([KeywordSpottingClassifier(load_lexicon())], texts, y)


def test_other_texts_of_the_same_corpus_are_no_overlap(corpus):
    texts, labels = (part[:300] for part in corpus("goemotions_ekman", "test"))
    assert "GoEmotions" in fit(texts, labels).lexicon_.notes
    table = compare(
        [KeywordSpottingClassifier(load_lexicon())], texts, labels, baselines=[], cv=2
    )
    assert table["score"].item() > 0.3
