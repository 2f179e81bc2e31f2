"""Word lists as people write them, and as they are published."""

from pathlib import Path

import pandas as pd
import pytest

from sklearn_emolex import KeywordSpottingClassifier, Lexicon

SMALL = Lexicon.from_dict({"glad": {"joy": 0.5}, "fed up": {"anger": 1.25}})
PLAIN = Lexicon.from_dict({"fed up": {"anger": 1}, "glad": {"joy": 1}})
PROSE = (
    'Terms of use: do not share, "sell or copy.\nVersion 0.92, 2011\n'
    '"Cite" us, word, by word\n\n' + "More\tprose.\n" * 15 + "And more, and more.\n" * 25
)


def load(text, name="a.csv", **options):
    Path(name).write_bytes(text.encode())
    return Lexicon.load(name, **options)


@pytest.mark.parametrize(
    "text",
    [
        "term,anger,joy\nglad,0,0.5\nfed up,1.25,0\n",
        '\ufeffList;;\r\n;;\r\nWord;anger ;joy\r\nGLAD;0;0,5\r\n;;\r\n"fed up";1,25;0\r\n',
        "My words, 2020\nWort;anger;joy\nglad;0;0,5\nfed up;1,25;0",
        "id,anger,Word,note,joy\n1,,glad,so so,0.5\n2,1.25,fed up\n,1.25,Total,,0.5\n",
        "n,score,word,emotion\n7,0,glad,anger\n8,.5,glad,joy\n9,1.25,fed up,anger.",
        ",anger,joy\nglad,0,.5\nfed up,1.25,0\n\n",
        "term,anger,joy\nglad,,50%\nterm,anger,joy\nfed up,125 %,no\n",
        "word,emotion,weight\nglad,anger,0\nglad,joy,0.5\nfed up,Anger,1.25\n",
        "Emotion|Word|Score\nanger|glad|0\njoy|glad|0.5\nanger|fed up|1.25",
        "glad\tanger\t0\nglad\tjoy\t0.5\nfed up\tanger\t1.25\n",
        "anger;glad;0\njoy;glad;0,5\nanger;fed up;1,25\n",
        "Wort,Art,Wert\nglad,anger,0\nglad,joy,0.5\nfed up,anger,1.25\nfed up,joy,0",
        '```csv\nterm,anger,joy\nglad,0,0.5\n"fed\nup",1.25,0\n```\n',
    ],
)
def test_tables_as_people_save_them(text):
    assert load(text) == SMALL


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "word,emotion\nfed up,anger\nglad,joy\n"),
        ("a.csv", "fed up,anger\nglad,joy\n"),
        ("a.txt", "anger\tfed up\njoy\tglad\n"),
        ("a.csv", "word,anger,joy\nfed up,x,\nglad,,X\n"),
        ("a.json", '{"anger": ["fed up"], "joy": ["glad"]}'),
        ("a.json", '{"fed up": ["anger"], "glad": ["joy"]}'),
        ("a.dic", "\ufeff%\r\n01\tanger\r\n2 joy\r\n%\r\nfed up 1\r\n\r\nglad\t2\t\r\n"),
        ("a.yml", "anger: [fed up]\njoy:\n  - glad\n"),
    ],
)
def test_a_list_without_weights_has_weights_of_1(name, text):
    assert load(text, name) == PLAIN


def test_a_cell_may_list_several_emotions():
    assert load('word,emotion\nawe,"fear, joy"\n')["awe"] == {"fear": 1, "joy": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,anger,joy\nglad,0,high\nsad,1,0\nmad,1,0\n", "row 2: 'joy' is 'high'"),
        ("term,anger,joy\nglad,0,high\nsad,1,low\n", "row 2: 'joy' is 'high'"),
        ("term,anger,joy\nglad,0,1\nsad,NA,0\n", "row 3: 'anger' is 'NA'"),
        ("term,anger,joy\nglad,0,1\nsad,inf,0\n", "row 3: 'anger' is 'inf'"),
        ("term,anger,joy\nglad,0,1,2\nsad,1,0\nmad,1,0\n", "row 2: it has 4 cells"),
        ("term,anger,joy\nglad,0,1\n,1,0\n", "row 3 has no term"),
        ("term;anger;joy\nglad;1,250;0\n", "'1,250'"),
        ("term;anger;joy\nglad;1.250;0,5\n", r"'1\.250'"),
        ("term,joy,anger,frequency\nglad,1,0,2\n", "'frequency' seems to hold counts"),
        ("term,joy,anger,Zahl\nglad,1,0,20\nmad,0,1,3", "'Zahl' seems to hold counts"),
        ("word,emotion,freq\nglad,joy,20\n", "whether 'freq' holds the weights"),
        ("glad,0,1\nsad,1,0\n", "must be a header"),
        ("love\t3\nhate\t-3\n", "format="),
        ("glad\tjoy\thigh\nsad\tjoy\t0\n", "row 1: 'column 3' is 'high'"),
        ("glad,joy,n/a\nmad,anger,1\ncross,anger,1\n", "row 1: 'column 3' is 'n/a'"),
        ("glad,joy,\nmad,anger,1\ncross,anger,1\n", "row 1 has no weight"),
        ("anger,joy\nmad,glad\nlivid,merry\n", "not clear which column"),
        ("Wort,Art\nglad,joy\nmerry,joy\n", "header="),
        ("anger,joy\n0,1\n2,0\n", "no column holds words"),
        ("term,anger,joy\n,0,1\n,2,0\n", "row 2 has no term"),
        ("Nr,word,joy\n1,a,1\n2,b,0\n3,c,1\n4,d,1\n", "'Nr' seems to hold counts"),
        ("1,a,joy\n2,b,joy\n3,c,fear\n4,d,fear\n", "holds the weights"),
        ("word,joy,category\nglad,1,adjective\n", "row 2: 'category' is 'adjective'"),
        ("just words\n", "no rows"),
        ("term,joy\n", "no entries"),
        ("", "no rows"),
    ],
)
def test_an_unclear_table_names_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_users_can_name_the_columns():
    wide = "en,Wort,anger,joy,Zahl\na,glad,0,0.5,900\nb,fed up,1.25,0,7\n"
    assert load(wide, term_column="wort", emotion_columns=["anger", "joy"]) == SMALL
    long = "7,anger,0,glad\n8,joy,0.5,glad\n9,anger,1.25,fed up\n"
    assert load(long, term_column=4, emotion_columns=2, weight_column=3) == SMALL
    pairs = "Wort,Art,Beispiel\nfed up,anger,a\nglad,joy,b\n"
    assert load(pairs, term_column="Wort", emotion_columns="Art") == PLAIN


@pytest.mark.parametrize("emotions", [("yes", "no"), ("NA", "x"), ("1", "2")])
@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_terms_and_emotions_that_look_like_weights(emotions, suffix):
    terms = ["null", "007", "true", "word"]
    lexicon = Lexicon.from_dict({term: dict.fromkeys(emotions, 0.5) for term in terms})
    lexicon.export(f"a.{suffix}")
    assert Lexicon.load(f"a.{suffix}") == lexicon


def test_the_term_total_is_no_row_of_sums():
    assert "total" in load("term,anger,joy\nglad,0,1\nmad,1,0\ntotal,1,1\n").terms


NRC = "glad\tanger\t0\r\nglad\tjoy\t1\r\nnull\tanger\t0\r\nnull\tjoy\t0\r\n"
SENTIC = "Concepts,Anger,Disgust,Joy,Sad,Surprise ,Fear\r\n"
SENTIC += "glad,0,0,1,0,0,0\r\nfed_up,1,0,0,0,0,0\r\n"
INTENSITY = "word\temotion\temotion-intensity-score\nglad\tjoy\t0.7\n"
HASHTAG = "joy\t#glad\t1.5\njoy\tglad\t0.2\nfear\teek\t1\n"
DEPECHE = "Lemma#PoS\tAFRAID\tHAPPY\nglad#a\t0.1\t0.9\nglad#v\t0.6\t0.4\n"


@pytest.mark.parametrize(
    ("format", "text", "terms", "weights"),
    [
        ("nrc", NRC, "glad null", {"anger": 0, "joy": 1}),
        ("nrc", PROSE + NRC, "glad null", {"anger": 0, "joy": 1}),
        ("nrc", "word,anger,joy\nglad,0,1\n", "glad", {"anger": 0, "joy": 1}),
        ("nrc", "word\tjoy\t1\nglad\tjoy\t1\n", "word glad", {"joy": 1}),
        ("nrc-hashtag", PROSE + HASHTAG, "glad eek", {"joy": 1.5, "fear": 0}),
        ("nrc-intensity", INTENSITY, "glad", {"joy": 0.7}),
        (
            "nrc-intensity",
            PROSE + "term\tscore\tAffectDimension\nglad\t0.7\tjoy\n",
            "glad",
            {"joy": 0.7},
        ),
        ("depechemood", DEPECHE, "glad", {"AFRAID": 0.6, "HAPPY": 0.9}),
        (None, DEPECHE, "glad", {"AFRAID": 0.6, "HAPPY": 0.9}),
        (
            "depechemood",
            "\tAFRAID\tHAPPY\tfreq\nglad\t0.1\t0.9\t120\n\t0.5\t0.5\t3\n",
            "glad",
            {"AFRAID": 0.1, "HAPPY": 0.9},
        ),
    ],
)
def test_published_layouts(format, text, terms, weights):
    lexicon = load(text, "a.txt", format=format)
    assert lexicon.terms == tuple(terms.split())
    assert lexicon["glad"] == weights


def test_emosenticnet():
    lexicon = load(SENTIC, format="emosenticnet")
    assert lexicon.terms == ("glad", "fed up")
    assert lexicon["glad"]["Surprise"] == 0


@pytest.mark.filterwarnings("ignore:.*never match")
def test_a_quote_is_plain_text_in_a_published_list():
    text = 'joy\t"\t1\njoy\tglad\t2\nfear\t"eek\t3\n'
    assert load(text, format="nrc-hashtag")["glad"]["joy"] == 2


def test_nrcs_translations():
    text = "English Word\tanger\tjoy\tSpanish Word\nglad\t0\t1\talegre\n"
    lexicon = load(text + "aback\t0\t0\tNO TRANSLATION\n", format="nrc")
    assert (lexicon.terms, lexicon.settings.language) == (("alegre",), "es")
    assert load(text, format="nrc", language="en").terms == ("glad",)
    with pytest.raises(ValueError, match="Spanish Word"):
        load(text)
    names = ["English (en)", "French (fr)", "Chinese (Simplified) (zh-CN)", "Anger", "Joy"]
    pd.DataFrame([["glad", "content", "高兴", 0, 1]], columns=names).to_excel("a.xlsx")
    assert Lexicon.load("a.xlsx", format="nrc")["glad"] == {"Anger": 0, "Joy": 1}
    assert Lexicon.load("a.xlsx", format="nrc", language="fr").terms == ("content",)
    with pytest.raises(ValueError, match="no column for the language 'de'"):
        Lexicon.load("a.xlsx", format="nrc", language="de")


@pytest.mark.parametrize(
    ("format", "text", "width"),
    [
        ("afinn", "word\t0\nlove\t3\nhate\t-3\n", 1),
        ("afinn", "word,score\nlove,3\nhate,-3\n", 1),
        (None, "word,valence\nlove,3\nhate,-3\n", 1),
        ("vader", "love\t3\t0.4\t[3, 3, 4]\r\nhate\t-3\t1.0\t[-4, -3, -2]", 1),
        ("nrc-vad", "love\t3\t0.5\t0.6\nhate\t-3\t0.8\t0.4\n", 3),
        (
            "nrc-vad",
            "Word\tValence\tArousal\tDominance\nlove\t3\t0\t0\nhate\t-3\t0\t0\n",
            3,
        ),
        (
            "warriner",
            ",Word,V.Mean.Sum,V.SD.M,A.Mean.Sum,D.Mean.Sum\n1,love,3,NA,1,1\n2,hate,-3,1,1,1",
            3,
        ),
    ],
)
def test_a_scale_scores_and_does_not_predict(format, text, width):
    lexicon = load(text, format=format)
    assert lexicon.emotions == ("valence", "arousal", "dominance")[:width]
    lexicon.save("a.npz")
    model = KeywordSpottingClassifier(Lexicon.load("a.npz"))
    assert model.transform(["love", "hate"])[:, 0].tolist() == [3, -3]
    with pytest.raises(ValueError, match="scale"):
        model.predict(["love"])


def test_a_wrong_format_is_refused():
    with pytest.raises(ValueError, match="Is format= right"):
        load("love\t3\t0.5\t0.6\n", format="afinn")


def test_wordnet_affect_with_and_without_ids():
    Path("anger.txt").write_text("n#05588822 fury fed_up\ncross\n")
    Path("joy.txt").write_text("glad merry\n")
    lexicon = Lexicon.load(".", format="wordnet-affect")
    assert lexicon.terms == ("fury", "fed up", "cross", "glad", "merry")
    assert lexicon["fed up"] == {"anger": 1, "joy": 0}


def test_liwcs_conditions_are_reported():
    with pytest.warns(UserWarning, match="'like' depend"):
        lexicon = load("%\n1\ta\n2\tb\n3\tc\n%\nlike\t(02 3)1/2\t3\n", "a.dic")
    assert lexicon["like"] == {"a": 0, "b": 1, "c": 1}


def test_yaml_keeps_words_as_text_and_joins_nested_keys():
    lexicon = load("bad:\n  anger: [no, 007]\n  fear: eek\njoy: []\n", "a.yaml")
    assert lexicon.terms == ("no", "007", "eek")
    assert lexicon.emotions == ("bad.anger", "bad.fear", "joy")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dic", "glad\t1\n", "two lines of %"),
        ("a.dic", "%\n1\tjoy\n%\nglad\t2\n", "row 4: '2' is not a category"),
        ("a.dic", "%\n1\tjoy\n%\nglad\n", "row 4: 'glad' has no category"),
        ("a.dic", "%\n1\tjoy\n1\tfear\n%\n", "row 3"),
        ("a.yml", "- glad\n", "expected emotions"),
        ("a.yml", "joy: [glad\n", "not YAML"),
        ("a.yml", "a: &a [x, y]\nb: [*a, *a]\n", "alias"),
        ("a.json", '{"glad": {"joy": 1}}', "from_dict"),
    ],
)
def test_a_bad_dictionary_names_the_cause(name, text, message):
    with pytest.raises(ValueError, match=message):
        load(text, name)
