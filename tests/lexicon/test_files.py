import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)

SMALL = Lexicon.from_dict({"glad": {"joy": 0.5}, "fed up": {"anger": 1.25}})
PROSE = (
    'Terms of use: do not share, "sell or copy.\nVersion 0.92, 2011\n\n'
    + "More\tprose.\n" * 30
)


def load(tmp_path, text, name="words.txt", **options):
    (tmp_path / name).write_bytes(text.encode())
    return Lexicon.load(tmp_path / name, **options)


def test_a_version_1_file_opens_whole(tmp_path):
    path = Path(__file__).with_name("version_1.json")
    lexicon = Lexicon.load(path)
    lexicon.save(tmp_path / "again.json")
    old = json.loads(path.read_bytes())
    new = json.loads((tmp_path / "again.json").read_bytes())
    assert new == old | {"decision": new["decision"] | old["decision"]}
    explanation = KeywordSpottingClassifier(lexicon).explain("Over the moon gladsome!")
    assert [match.term for match in explanation.matches] == ["glad", "gladsom", "!"]
    assert explanation.label == "joy"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.update(version=2), "version 2"),
        (lambda c: c.pop("weights"), "'weights' is missing"),
        (lambda c: c["weights"].pop(), "damaged"),
        (lambda c: c.update(terms=["a", "a"]), "repeated"),
        (lambda c: c.update(terms=[1, 2]), "damaged"),
        (lambda c: c.update(bias=[None, 1]), "damaged"),
        (lambda c: c["decision"].update(priors=[1]), "damaged"),
        (lambda c: c["settings"].update(stemmer="os.system"), "damaged"),
        (lambda c: c.pop("format"), "not a saved lexicon"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, change, message):
    SMALL.save(tmp_path / "a.json")
    text = (tmp_path / "a.json").read_text("utf-8")
    change(content := json.loads(text))
    with pytest.raises(ValueError, match=rf"b\.json.*{message}"):
        load(tmp_path, json.dumps(content), "b.json")
    with pytest.raises(ValueError, match="damaged"):
        load(tmp_path, text[:-9], "b.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text("old")

    def fill_the_disk(path, *_):
        path.write_bytes(b"half")
        raise OSError("No space left")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        SMALL.save(tmp_path / "a.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_mistyped_path_or_format_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        Lexicon.load(tmp_path / "en")
    with pytest.raises(ValueError, match="unknown lexicon format"):
        SMALL.save(tmp_path / "a.pkl")


def test_a_stemmer_function_is_asked_for_again(sample, tmp_path):
    lexicon = (
        UMMLexiconLearner(vectorizer=TermVectorizer(stemmer=str.strip))
        .fit(*sample)
        .lexicon_
    )
    lexicon.save(tmp_path / "a.json")
    with pytest.raises(ValueError, match=r"str\.strip.*stemmer="):
        Lexicon.load(tmp_path / "a.json")
    assert Lexicon.load(tmp_path / "a.json", stemmer=str.strip) == lexicon


@pytest.mark.parametrize("suffix", ["json", "csv", "tsv"])
@pytest.mark.parametrize(
    "emotions",
    [("NA", "=joy"), ("1", "2"), ("true",), ("emotion", "id"), ("Joy", "joy", "a,b")],
)
def test_terms_and_weights_come_back_exactly(tmp_path, suffix, emotions):
    entries = [
        "null",
        "nan",
        "007",
        "1e5",
        "true",
        "=)",
        "=1+1",
        "'=1+1",
        "-_-",
        'a "b", c',
        "<b>x</b>",
        "ğ",
    ]
    rng = np.random.default_rng(0)
    with warnings.catch_warnings(action="ignore"):
        lexicon = Lexicon.from_dict(
            {e: {k: rng.normal() ** 9 for k in emotions} for e in entries}
        )
        lexicon.save(path := tmp_path / f"a.{suffix}")
        loaded = Lexicon.load(path)
    assert len(loaded) == len(entries)
    assert (loaded.terms, loaded.emotions) == (lexicon.terms, lexicon.emotions)
    assert_array_equal(loaded.weights, lexicon.weights)
    cells = path.read_text("utf-8-sig").replace("\t", "\n").replace(",", "\n").split("\n")
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_a_table_says_what_it_leaves_out_and_stems_stay(sample, tmp_path, suffix):
    vectorizer = TermVectorizer(stemmer="snowball", n_bigrams=99)
    model = UMMLexiconLearner(vectorizer=vectorizer).fit(*sample)
    with pytest.warns(UserWarning, match="text settings.*neutral weights, counts"):
        model.lexicon_.save(path := tmp_path / f"a.{suffix}")
    with pytest.raises(ValueError, match="terms are stems"):
        Lexicon.load(path)
    loaded = KeywordSpottingClassifier(Lexicon.load(path, vectorizer=vectorizer))
    assert_array_equal(loaded.transform(sample[0]), model.transform(sample[0]))


@pytest.mark.parametrize(
    "text",
    [
        "term,anger,joy\nglad,0,0.5\nfed up,1.25,0\n",
        "\ufeffMy words;;\r\n;;\r\nWord;anger ;joy\r\n"
        'GLAD;0;0,5\r\n;;\r\n"fed up";1,25;0\r\n',
        "id,anger,Word,note,joy\n1,,glad,so so,0.5\n2,1.25,fed up\n,1.25,Total,,0.5\n",
        "n,score,word,emotion\n7,0,glad,anger\n8,.5,glad,joy\n9,1.25,fed up,anger.",
        ",anger,joy\nglad,0,.5\nfed up,1.25,0\n\n",
        "word,emotion,weight\nglad,anger,0\nglad,joy,0.5\nfed up,Anger,1.25\n",
        "Emotion|Word|Score\nanger|glad|0\njoy|glad|0.5\nanger|fed up|1.25",
        "glad\tanger\t0\nglad\tjoy\t0.5\nfed up\tanger\t1.25\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert load(tmp_path, text, "a.csv") == SMALL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,anger,joy\nglad,0,high\nsad,1,0\nmad,1,0\n", "line 2 has the weight 'high'"),
        ("term,anger,joy\nglad,0,1,2\nsad,1,0\nmad,1,0\n", "line 2 needs 3 cells"),
        ("term;anger;joy\nglad;1,250;0\n", "'1,250'"),
        ("glad,0,1\nsad,1,0\n", "must be a header"),
        ("glad\tjoy\thigh\nsad\tjoy\t0\n", "line 1"),
        ("just words\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, text, "a.csv")


@pytest.mark.filterwarnings("ignore:A table holds only")
@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_users_own_tokens_come_back_exactly(tmp_path, suffix):
    lexicon = UMMLexiconLearner().fit([["well-known", "'s"], ["s"]], ["a", "b"]).lexicon_
    lexicon.save(tmp_path / f"a.{suffix}")
    assert Lexicon.load(tmp_path / f"a.{suffix}").terms == lexicon.terms


def test_a_detailed_frame_loads_as_its_weights(sample, tmp_path):
    lexicon = UMMLexiconLearner().fit(*sample).lexicon_
    loaded = load(tmp_path, lexicon.to_frame(details=True).to_csv(), "a.csv")
    assert_array_equal(loaded.weights, lexicon.weights)


def test_a_file_holds_no_word_that_selection_dropped(sample, tmp_path):
    learner = UMMLexiconLearner(vectorizer=TermVectorizer(stemmer="prefix"), top_n=3)
    learner.fit(*sample).lexicon_.save(tmp_path / "a.json")
    assert "grandmother" not in (tmp_path / "a.json").read_text("utf-8")


NRC = "glad\tanger\t0\r\nglad\tjoy\t1\r\nnull\tanger\t0\r\nnull\tjoy\t0\r\n"
SENTIC = "Concepts,Anger,Disgust,Joy,Sad,Surprise ,Fear\r\n"
SENTIC += "glad,0,0,1,0,0,0\r\nfed_up,1,0,0,0,0,0\r\n"


@pytest.mark.parametrize(
    ("format", "text", "terms", "emotion", "weight"),
    [
        ("nrc", NRC, ("glad", "null"), "joy", 1),
        ("nrc", PROSE + NRC, ("glad", "null"), "joy", 1),
        (
            "nrc-hashtag",
            PROSE + "joy\t#glad\t1.5\njoy\tglad\t0.2\nfear\teek\t1\n",
            ("glad", "eek"),
            "joy",
            1.5,
        ),
        (
            "nrc-intensity",
            "word\temotion\temotion-intensity-score\nglad\tjoy\t0.7\n",
            ("glad",),
            "joy",
            0.7,
        ),
        ("emosenticnet", SENTIC, ("glad", "fed up"), "Surprise", 0),
        (
            "depechemood",
            "Lemma#PoS\tAFRAID\tHAPPY\nglad#a\t0.1\t0.9\nglad#v\t0.6\t0.4\n",
            ("glad",),
            "AFRAID",
            0.6,
        ),
    ],
)
def test_published_layouts(tmp_path, format, text, terms, emotion, weight):
    lexicon = load(tmp_path, text, format=format)
    assert lexicon.terms == terms
    assert lexicon["glad"][emotion] == weight


def test_wordnet_affect(tmp_path):
    (tmp_path / "anger.txt").write_text("n#05588822 fury fed_up\na#01 cross\n")
    (tmp_path / "joy.txt").write_text("a#02 glad\n")
    lexicon = Lexicon.load(tmp_path, format="wordnet-affect")
    assert lexicon.terms == ("fury", "fed up", "cross", "glad")
    assert lexicon["fed up"] == {"anger": 1, "joy": 0}


@pytest.mark.parametrize(
    "content",
    [
        '```csv\nterm,anger,joy\n"fed\nup",2,0\nglad,0,1\n```\n',
        '"fed\nup"\tanger\t2\nglad\tjoy\t1\n```\n',
    ],
)
def test_a_line_break_in_a_term_and_a_markdown_fence(content):
    Path("a.csv").write_text(content)
    expected = Lexicon.from_dict({"fed up": {"anger": 2}, "glad": {"joy": 1}})
    assert Lexicon.load("a.csv") == expected
