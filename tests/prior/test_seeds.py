import numpy as np
import pytest
from sklearn.metrics import f1_score

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, TermVectorizer

SEEDS = {"hunger": ["Hungry", "starving"], "nostalgia": ["nostalgic", "reminisce"]}
FINNISH = {
    "ilo": [1, 0.1],
    "riemu": [0.9, 0],
    "suru": [-1, 0.1],
    "murhe": [-0.9, 0],
    "pöytä": [0, -1],
    "tuoli": [0, 1],
}


def test_seeds_spread_to_words_that_were_not_given():
    lexicon = Lexicon.from_seeds(SEEDS)
    texts = ["I am famished", "fond memories", "of the"]
    assert KeywordSpottingClassifier(lexicon).predict(texts).tolist() == [*SEEDS, "neutral"]
    assert lexicon["hungry"] == {"hunger": 1, "nostalgia": 0}
    assert lexicon.top_terms("hunger", 2) == ["hungry", "starving"]


def test_the_terms_follow_the_vectorizer():
    vectorizer = TermVectorizer(stemmer="prefix", stop_words=["appetite"])
    lexicon = Lexicon.from_seeds(SEEDS, vectorizer=vectorizer)
    assert "famis" in lexicon.terms
    assert "famished" not in lexicon.terms
    assert "appetite" not in lexicon


@pytest.mark.parametrize(
    "options",
    [
        {"vectors": FINNISH},
        {
            "vectors": lambda words: [FINNISH[word] for word in words],
            "words": list(FINNISH),
        },
    ],
)
def test_vectors_of_any_language_will_do(options):
    seeds, finnish = {"joy": ["ilo"], "sadness": ["suru"]}, TermVectorizer(language="fi")
    lexicon = Lexicon.from_seeds(seeds, vectorizer=finnish, **options)
    predicted = KeywordSpottingClassifier(lexicon).predict(["Riemu!", "murhe", "pöytä"])
    assert predicted.tolist() == ["joy", "sadness", "neutral"]


def test_a_function_is_asked_for_the_public_words():
    def endings(words):
        return np.array([[w.endswith("lık"), w.endswith("mak"), 0.1] for w in words])

    seeds, turkish = (
        {"noun": ["yalnızlık"], "verb": ["korkmak"]},
        TermVectorizer(language="tr"),
    )
    lexicon = Lexicon.from_seeds(seeds, vectorizer=turkish, vectors=endings)
    predicted = KeywordSpottingClassifier(lexicon).predict(["hastalık", "yazmak"])
    assert predicted.tolist() == ["noun", "verb"]


def test_a_seed_without_a_vector_counts_as_itself():
    with pytest.warns(UserWarning, match="peckishly"):
        lexicon = Lexicon.from_seeds({"hunger": ["hungry", "peckishly"]})
    assert lexicon["peckishly"] == {"hunger": 1}


@pytest.mark.parametrize(
    ("seeds", "options", "message"),
    [
        ({"joy": "glad"}, {}, "must look like"),
        (["glad"], {}, "must look like"),
        ({}, {}, "at least one emotion"),
        ({"joy": []}, {}, "no seeds for 'joy'"),
        ({"joy": ["zzxq"]}, {}, "No seed of 'joy'"),
        ({"joy": ["@sam"]}, {}, "no word at all"),
        (
            {"joy": ["mutlu"]},
            {"vectorizer": TermVectorizer(language="tr")},
            "pass vectors=",
        ),
        ({"joy": ["glad"]}, {"vectors": "glove"}, "must be a function"),
        ({"joy": ["glad"]}, {"vectors": lambda words: [[1.0]]}, "a row per word"),
        ({"joy": ["glad"]}, {"vectors": {"glad": [np.nan]}}, "'glad' is not finite"),
        (
            {"joy": ["ilo"]},
            {
                "vectors": lambda w: np.eye(len(w)),
                "vectorizer": TermVectorizer(language="fi"),
            },
            "words=",
        ),
    ],
)
def test_bad_seeds_and_vectors_are_refused(seeds, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Lexicon.from_seeds(seeds, **options)


def test_a_few_seeds_classify_real_text(corpus):
    seeds = {
        "anger": "anger angry irritated outraged hate",
        "disgust": "disgust disgusting nasty sickening repulsive",
        "fear": "fear afraid panic anxious horror",
        "guilt": "guilt guilty fault blame apologize",
        "joy": "joy happy pleased excited wonderful",
        "sadness": "sad sadness cry miserable lonely",
        "shame": "shame ashamed embarrassing shameful blush",
    }
    lexicon = Lexicon.from_seeds({emotion: some.split() for emotion, some in seeds.items()})
    texts, labels = corpus("isear")
    predicted = KeywordSpottingClassifier(lexicon).fit(texts, labels).predict(texts)
    assert f1_score(labels, predicted, average="macro") > 0.45


def test_stems_read_as_words_and_as_the_seeds_first():
    vectorizer = TermVectorizer(stemmer="snowball")
    lexicon = Lexicon.from_seeds({"joy": ["happy"]}, vectorizer=vectorizer)
    assert lexicon.readable("happi") == "happy"
    assert lexicon.readable("happili") == "happily"
    lexicon.save("seeded.npz")
    assert Lexicon.load("seeded.npz") == lexicon


def test_a_seed_that_is_a_mark_matches():
    with pytest.warns(UserWarning, match="count only as themselves"):
        lexicon = Lexicon.from_seeds({"doubt": ["unsure", "?"]})
    assert KeywordSpottingClassifier(lexicon).predict(["?"]).tolist() == ["doubt"]


def test_a_chinese_seed_does_not_count_within_a_longer_word():
    smile, wry_smile, sad = "笑", "苦笑", "难过"
    vectors = {smile: [1, 0], wry_smile: [-1, 0.1], sad: [-1, 0], "桌子": [0, 1]}
    lexicon = Lexicon.from_seeds(
        {"joy": [smile], "sadness": [sad]},
        vectorizer=TermVectorizer(language="zh"),
        vectors=vectors,
    )
    found = KeywordSpottingClassifier(lexicon).explain(["他苦笑了", "他笑了"])
    assert [[match.term for match in each.matches] for each in found] == [
        [wry_smile],
        [smile],
    ]
    assert [each.label for each in found] == ["sadness", "joy"]
