"""Word lists for other tools."""

from pathlib import Path

import pytest
import yaml

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)

LEXICON = Lexicon.from_dict(
    {
        "glad": {"joy": 0.5},
        "fed up": {"anger": 2, "fear": 0.25},
        "not_glad": {"anger": 1},
        "calm": {"anger": -1},
        "no": {"fear": 1},
        "?": {"fear": 1},
        "=)": {"joy": 1},
    }
)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_a_table_holds_every_weight(suffix):
    LEXICON.export(f"a.{suffix}")
    assert Lexicon.load(f"a.{suffix}") == LEXICON


def test_the_tables_are_plain():
    LEXICON.export("a.csv", top_n=1)
    assert Path("a.csv").read_text("utf-8-sig").splitlines() == [
        "term,anger,fear,joy",
        "fed up,2,0,0",
        "no,0,1,0",
        "'=),0,0,1",
    ]
    LEXICON.export("a.txt", format="nrc")
    assert Path("a.txt").read_text().splitlines()[1:3] == [
        "glad\tfear\t0.0",
        "glad\tjoy\t0.5",
    ]


def test_a_dictionary_lists_what_other_tools_would_match_as_we_do():
    LEXICON.export("a.dic")
    assert Path("a.dic").read_text() == (
        "%\n1\tanger\n2\tfear\n3\tjoy\n%\n=)\t3\nfed up\t1\t2\nglad\t3\nno\t2\n"
    )
    LEXICON.export("a.yml")
    groups = {"anger": ["fed up"], "fear": ["fed up", "no"], "joy": ["glad", "=)"]}
    assert yaml.safe_load(Path("a.yml").read_text()) == groups
    for name in ("a.dic", "a.yml"):
        assert Lexicon.load(name)["fed up"] == {"anger": 1, "fear": 1, "joy": 0}


def test_stems_become_words_and_wildcards():
    vectorizer = TermVectorizer(stemmer="snowball", concepts={"over the moon": "sunny"})
    texts, labels = ["delighted", "sunny", "annoying"], ["joy", "joy", "anger"]
    lexicon = UMMLexiconLearner(vectorizer=vectorizer).fit(texts, labels).lexicon_
    lexicon.export("a.yml")
    joy = set(yaml.safe_load(Path("a.yml").read_text())["joy"])
    assert joy >= {"delighted", "delight*", "sunny", "over the moon"}
    lexicon.export("a.csv")
    assert set(Lexicon.load("a.csv").terms) == {*texts, "over the moon"}


def test_a_learned_dictionary_keeps_the_strong_terms(sample):
    lexicon = DiscriminativeLexiconLearner().fit(*sample).lexicon_
    lexicon.export("a.yml")
    groups = yaml.safe_load(Path("a.yml").read_text("utf-8"))
    assert [name for name, words in groups.items() if "scared" in words] == ["fear"]
    assert all(0 < len(words) <= 250 for words in groups.values())
    assert "afraid" in groups["fear"]
    assert "am afraid" not in groups["fear"]
    assert not {"a", "to", "was", "this"} & set(groups["fear"])
    lexicon.export("a.yml", top_n=3)
    assert set(yaml.safe_load(Path("a.yml").read_text("utf-8"))["fear"]) == set(
        lexicon.top_terms("fear", 3)
    )


def test_a_scale_is_no_dictionary():
    Path("a.txt").write_text("love\t3\nhate\t-3\n")
    scale = Lexicon.load("a.txt", format="afinn")
    with pytest.raises(ValueError, match="cannot hold a scale"):
        scale.export("a.dic")
    for name in ("a.csv", "a.tsv"):
        scale.export(name)
        assert Lexicon.load(name) == scale


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "dic", "yml"])
def test_wildcards_come_back(suffix):
    Lexicon.from_dict({"Safe*": {"trust": 1}, "safest": {"joy": 1}}).export(f"a.{suffix}")
    model = KeywordSpottingClassifier(Lexicon.load(f"a.{suffix}"))
    assert model.predict(["safety", "safest"]).tolist() == ["trust", "joy"]
