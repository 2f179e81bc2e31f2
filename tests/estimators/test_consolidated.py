import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

import sklearn_emolex as lib
from sklearn_emolex import ConsolidatedLexiconLearner, MILexiconWeigher, TermVectorizer
from sklearn_emolex.datasets import load_concepts, load_sample


def weigher(**settings):
    return MILexiconWeigher(scheme="simple", vectorizer=TermVectorizer(**settings))


def test_the_larger_weight_wins_and_replaced_terms_go(sample):
    members = [
        weigher(n_bigrams=300),
        weigher(concepts={"glad": "happy", "fed up": "angry"}),
    ]
    merged = ConsolidatedLexiconLearner(members).fit(*sample).lexicon_
    first, second = (member.fit(*sample).lexicon_ for member in members)
    assert {"so glad", "glad", "fed up"} <= set(first.terms) - set(merged.terms)
    assert "i am" in merged.terms
    for term in set(first.terms) & set(second.terms):
        assert merged[term] == {
            e: max(first[term][e], second[term][e]) for e in merged.emotions
        }


def test_the_four_lexicons_share_a_search_and_survive_saving(tmp_path):
    texts, labels = load_sample("tr", return_X_y=True)
    extras = [{}, {"n_bigrams": 50}, {"concepts": load_concepts("tr")}]
    models = [weigher(language="tr", stemmer="prefix", **extra) for extra in extras]
    models.append(ConsolidatedLexiconLearner(models[1:]))
    search = GridSearchCV(Pipeline([("model", models[0])]), {"model": models}).fit(
        texts, labels
    )
    assert search.cv_results_["mean_test_score"].min() > 0.5
    for model in models:
        model.fit(texts, labels).lexicon_.save(tmp_path / "a.json")
        loaded = lib.KeywordSpottingClassifier(lib.Lexicon.load(tmp_path / "a.json"))
        assert_array_equal(loaded.transform(texts), model.transform(texts))


@pytest.mark.parametrize(
    ("learners", "message"),
    [
        ([], "one class"),
        ([MILexiconWeigher(), lib.UMMLexiconLearner()], "one class"),
        ([lib.DiscriminativeLexiconLearner()], "count-based"),
        ([weigher(), weigher(stemmer="prefix")], "differ in stemmer"),
        (
            [weigher(concepts={"a": "b"}), weigher(concepts={"a": "c"})],
            "different concepts",
        ),
    ],
)
def test_learners_must_be_alike(sample, learners, message):
    with pytest.raises(ValueError, match=message):
        ConsolidatedLexiconLearner(learners).fit(*sample)


def test_settings_that_would_go_unused_are_refused(sample):
    outer = TermVectorizer(language="tr")
    with pytest.raises(ValueError, match="unused"):
        ConsolidatedLexiconLearner([weigher()], vectorizer=outer).fit(*sample)
    with pytest.raises(ValueError, match="Set target"):
        ConsolidatedLexiconLearner([MILexiconWeigher(target="ratings")]).fit(*sample)


def test_the_order_of_the_learners_does_not_matter(sample):
    members = [lib.PMILexiconLearner(top_n=3), lib.PMILexiconLearner()]
    one, other = (
        ConsolidatedLexiconLearner(m).fit(*sample) for m in (members, members[::-1])
    )
    assert one.lexicon_ == other.lexicon_
