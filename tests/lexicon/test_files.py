"""Saving a whole lexicon, and loading it again."""

import csv
import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import sklearn_emolex as lib
from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)
from sklearn_emolex.io import _content

SMALL = Lexicon.from_dict({"glad": {"joy": 0.5}, "fed up": {"anger": 1.25}})
TABLES = ["csv", "tsv", "xlsx"]
FORMATS = ["json", "npz", *TABLES]
VERSION_1 = Path(__file__).with_name("version_1.json")


@pytest.fixture
def learned():
    """A lexicon with stems, counts, a bias, a back-off and probabilities."""
    return Lexicon.load(VERSION_1)


def again(lexicon, suffix):
    lexicon.save(f"a.{suffix}")
    return Lexicon.load(f"a.{suffix}")


def read_rows(path="a.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def load_rows(rows, **options):
    with open("b.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return Lexicon.load("b.csv", **options)


def test_a_version_1_file_opens_whole(learned):
    old = json.loads(VERSION_1.read_bytes())
    learned.save("a.json")
    new = json.loads(Path("a.json").read_bytes())
    assert (old.pop("version"), new["version"]) == (1, 2)
    for section in ("decision", "settings"):
        assert old.pop(section).items() <= new[section].items()
    assert old.items() <= new.items()
    explanation = KeywordSpottingClassifier(learned).explain("Over the moon gladsome!")
    assert [match.term for match in explanation.matches] == ["glad", "gladsom", "!"]
    assert explanation.label == "joy"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "\ufeffstem,anger,joy\nagre,0.0,0.5\n'=),0.0,1.0\n"),
        ("a.tsv", "stem\temotion\tweight\nagre\tanger\t0\nagre\tjoy\t0.5\n'=)\tjoy\t1\n"),
    ],
)
def test_a_version_1_table_of_stems_is_not_stemmed_again(name, text):
    Path(name).write_text(text, "utf-8")
    with pytest.raises(ValueError, match="terms are stems"):
        Lexicon.load(name)
    lexicon = Lexicon.load(name, vectorizer=TermVectorizer(stemmer="snowball"))
    assert lexicon.terms == ("agre", "=)")
    assert lexicon["agreed"] == {"anger": 0, "joy": 0.5}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "learner",
    [
        lib.DiscriminativeLexiconLearner(top_n=30),
        UMMLexiconLearner(vectorizer=TermVectorizer(stemmer="snowball", stop_words="auto")),
        lib.MILexiconWeigher(vectorizer=TermVectorizer(concepts={"fed up": "angry"})),
        lib.PMILexiconLearner(vectorizer=TermVectorizer(language="tr", n_bigrams=20)),
        lib.WEDLexiconLearner(),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_every_format_gives_the_same_lexicon_back(sample, learner, suffix):
    lexicon = learner.fit(*sample).lexicon_
    assert again(lexicon, suffix) == lexicon


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_part_of_a_model_comes_back(learned, suffix):
    decision = replace(
        learned.decision, emotions=(1, 2), multilabel=True, offsets=(1.0, 0.1)
    )
    lexicon = replace(learned, decision=decision, notes='a "long",\nnote ' * 3000)
    assert again(lexicon, suffix) == lexicon
    empty = SMALL.select(cutoff=9)
    assert again(empty, suffix) == empty


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "emotions",
    [("NA", "=joy"), ("1", "2"), (True,), ("term", "id"), ("Joy", "joy", " a,b", "'c")],
)
def test_odd_terms_and_labels_come_back_exactly(suffix, emotions):
    terms = (
        "null",
        "007",
        "1e5",
        "true",
        "=1+1",
        "'=1",
        "-_-",
        'a "b", c',
        "ğ",
        "a\u2028b",
    )
    terms += ("#bias", " a", "a\r\nb", "_x000D_", "\ud83d", "safe*", "term", "```", "total")
    weights = np.random.default_rng(0).normal(size=(len(terms), len(emotions))) ** 9
    weights[-1] = weights[:-1].sum(axis=0)
    decision = replace(SMALL.decision, emotions=emotions)
    lexicon = replace(SMALL, terms=terms, weights=weights, decision=decision)
    assert again(lexicon, suffix) == lexicon
    if suffix == "csv":
        assert not any(row[0][0] in "=-+@" or row[0][0].isdigit() for row in read_rows())
        assert not any(name.startswith("=") for name in read_rows()[0])


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(
        st.text(st.characters(exclude_characters="\0"), min_size=1, max_size=6),
        st.floats(allow_nan=False, allow_infinity=False) | st.integers(-300, 70_000),
        min_size=1,
    ),
    st.sampled_from(FORMATS),
)
def test_any_terms_and_weights_come_back(entries, suffix):
    weights = np.array([[weight, 0] for weight in entries.values()], float)
    lexicon = replace(SMALL, terms=tuple(entries), weights=weights)
    assert again(lexicon, suffix) == lexicon


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([0, 255], "u1"), ([-1, 128], "i2"), ([-0.125, 3.2], "i2"), ([2**-30, 1], "f4")],
)
def test_npz_stores_the_smallest_type_that_is_exact(values, dtype):
    lexicon = replace(SMALL, weights=np.array([values, values]))
    assert again(lexicon, "npz") == lexicon
    with np.load("a.npz", allow_pickle=False) as archive:
        assert archive["weights"].dtype == dtype


@pytest.mark.parametrize(("limit", "method"), [(10**6, ZIP_DEFLATED), (0, ZIP_STORED)])
def test_npz_compresses_small_arrays_and_records_no_time(
    learned, monkeypatch, limit, method
):
    monkeypatch.setattr(_content, "_MOST_COMPRESSED", limit)
    assert again(learned, "npz") == learned
    with ZipFile("a.npz") as archive:
        found = {(each.compress_type, each.date_time) for each in archive.infolist()}
    assert found == {(method, (1980, 1, 1, 0, 0, 0))}


def test_a_table_survives_sorting_and_a_data_frame(learned):
    learned.save("a.csv")
    frame = pd.read_csv("a.csv").assign(note="seen")
    frame.sort_values("joy").iloc[:, ::-1].to_csv("b.csv", sep=";", decimal=",")
    assert Lexicon.load("b.csv") == learned
    frame.sample(frac=1, random_state=0).to_excel("b.xlsx")
    assert Lexicon.load("b.xlsx") == learned


def test_an_edited_weight_takes_effect_and_nothing_else_changes(learned):
    learned.save("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    assert [cell.value for cell in book["terms"][1][:3]] == ["term", "anger", "joy"]
    next(row for row in book["terms"] if row[0].value == "glad")[2].value = 7
    book.save("a.xlsx")
    assert Lexicon.load("a.xlsx") == learned.update({"glad": {"joy": 7}})


def test_a_typed_term_is_normalised_and_a_saved_one_is_not(learned):
    learned.save("a.csv")
    rows = read_rows()
    copied = ["Agreed", *rows[2][1:]]
    loaded = load_rows([*rows, ["Annoying", "9"], copied])
    changes = {"annoy": {"anger": 9, "joy": 0}, "agreed": learned["annoy"]}
    assert loaded == learned.update(changes)


@pytest.mark.parametrize(
    ("typed", "term"),
    [("Furious", "furious"), ("hating", "hate"), ("Fed  Up!", "fed up"), ("GLAD", "glad")],
)
def test_a_term_typed_into_json_loads_as_from_a_table(learned, typed, term):
    lexicon = learned.update({"agreed": {"joy": 1}})  # its stem would be stemmed again
    lexicon.save("a.csv")
    rows = [[typed, *row[1:]] if row[0] == "annoy" else row for row in read_rows()]
    lexicon.save(path := Path("a.json"))
    path.write_text(path.read_text("utf-8").replace('"annoy",', f'"{typed}",'), "utf-8")
    loaded = Lexicon.load(path)
    assert loaded == load_rows(rows)
    assert set(loaded) == set(lexicon) - {"annoy"} | {term}
    assert loaded[term] == lexicon["annoy"]
    assert KeywordSpottingClassifier(loaded).predict([typed]) == ["anger"]


def test_terms_may_be_added_to_json_and_moved_in_it():
    vectorizer = TermVectorizer(stemmer="snowball")
    entries = {"agreed": {"joy": 1}, "glad": {"joy": 2}}
    Lexicon.from_dict(entries, vectorizer=vectorizer).save(path := Path("a.json"))
    changes = {"terms": ["Smiling", "glad", "agre"], "weights": [[3, 2, 1]]}
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))
    loaded = Lexicon.load(path)
    assert loaded.terms == ("glad", "agre", "smile")
    assert loaded.weights[:, 0].tolist() == [2, 1, 3]


def without_first_term(lexicon):
    lexicon.save(path := Path("a.json"))
    content = json.loads(path.read_bytes())
    del content["terms"][0]
    for name, array in lexicon.per_term().items():
        content[name] = array[1:].T.tolist()
    path.write_text(json.dumps(content))
    return path


def test_deleting_a_term_from_json_warns_if_a_back_off_will_weigh_it(learned):
    with pytest.warns(UserWarning, match=r"\(1 in all\), so the back-off") as caught:
        assert Lexicon.load(without_first_term(learned)).terms == learned.terms[1:]
    assert caught[0].filename == __file__
    plain = without_first_term(replace(learned, backoff=None))
    assert Lexicon.load(plain).terms == learned.terms[1:]


def test_json_without_checksums_keeps_its_terms():
    lexicon = replace(SMALL, terms=("Glad", "fed up"))
    lexicon.save(path := Path("a.json"))
    content = json.loads(path.read_bytes())
    del content["term_checksums"]
    path.write_text(json.dumps(content))
    assert Lexicon.load(path) == lexicon


def test_a_table_that_lost_a_part_is_never_silently_another_model(learned):
    learned.save("a.csv")
    header, *rows = read_rows()
    for i, row in enumerate(rows):
        if row[0].startswith("#") and not row[0].startswith("#fragment"):
            with pytest.raises(ValueError, match="#"):
                load_rows([header, *rows[:i], *rows[i + 1 :]])
    for i in range(len(header)):
        with pytest.raises(ValueError, match=r"column|another model"):
            load_rows([row[:i] + row[i + 1 :] for row in [header, *rows]])
    with pytest.raises(ValueError, match="'fear' holds numbers"):
        load_rows([[*header, "fear"], *([*row, 1] for row in rows)])
    with pytest.raises(ValueError, match="seems to hold sums"):
        load_rows([header, *rows, ["Total", 3, -1]])
    with pytest.warns(UserWarning, match="back-off now weighs them"):
        load_rows([header, *rows[1:]])
    plain = [header, *(row for row in rows if row[0][0] != "#")]
    with pytest.raises(ValueError, match=r'another model.*format="wide"'):
        load_rows(plain)
    assert_array_equal(load_rows(plain, format="wide").weights, learned.weights)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("version", 3, "version 3"),
        ("weights", ..., "'weights' is missing"),
        ("bias", ..., "'bias' is missing"),
        ("format", ..., "not a saved lexicon"),
        ("weights", [[1]], "weights"),
        ("weights", [[1, 2], [3]], "weights"),
        ("terms", ["a"] * 8, "terms must.*repeated"),
        ("terms", list(range(8)), "terms has a value of the wrong type"),
        ("bias", [None, 1], "bias"),
        ("bias", ["1", "2"], "bias"),
        ("bias", [float("nan"), 1], "bias"),
        ("normalize", "false", "normalize"),
        ("notes", 3, "notes"),
        ("count_power", float("nan"), "count_power"),
        ("spellings", {"so": 1}, "spellings"),
        ("settings", None, "settings"),
        ("decision", [], "decision"),
        ("decision.temperature", 0, "decision.temperature must be above 0"),
        ("decision.temperature", "1", "decision.temperature"),
        ("decision.priors", [1], "prior"),
        ("decision.priors", [float("nan"), 1], "decision.priors"),
        ("decision.multilabel", True, "decision.offsets"),
        ("decision.emotions", "ab", "decision.emotions"),
        ("decision.fallback", {}, "decision.fallback"),
        ("settings.stemmer", "os.system", "settings.stemmer"),
        ("settings.stop_words", "the", "settings.stop_words"),
        ("settings.concepts", [["a"]], "settings.concepts"),
        ("backoff.sizes", [3, 600], "backoff.sizes"),
        ("term_checksums", "abcd", "term_checksums"),
        ("term_checksums", [1], "term_checksums"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_its_field(key, value, message):
    content = part = json.loads(VERSION_1.read_bytes())
    *section, name = key.split(".")
    if section:
        part = content[section[0]]
    part.pop(name) if value is ... else part.update({name: value})
    Path("b.json").write_text(json.dumps(content))
    with pytest.raises(ValueError, match=rf"b\.json.*{message}"):
        Lexicon.load("b.json")


def test_a_setting_is_checked_in_a_table_too(learned):
    learned.save("a.csv")
    text = Path("a.csv").read_text("utf-8")
    Path("a.csv").write_text(
        text.replace("temperature = 0.9708", "temperature = 0"), "utf-8"
    )
    with pytest.raises(ValueError, match=r"decision\.temperature must be above 0"):
        Lexicon.load("a.csv")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_that_was_cut_short_is_refused(learned, suffix):
    learned.save(path := Path(f"a.{suffix}"))
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="Cannot load"):
        Lexicon.load(path)


def test_npz_never_unpickles():
    np.savez("a.npz", content=np.array([{}], object))
    with pytest.raises(ValueError, match="allow_pickle"):
        Lexicon.load("a.npz")


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    Path("a.json").write_text("old")

    def fill_the_disk(path, *_):
        path.write_bytes(b"half")
        raise OSError("No space left")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        SMALL.save("a.json")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_mistyped_path_format_or_language_is_an_error():
    with pytest.raises(FileNotFoundError):
        Lexicon.load("en")
    with pytest.raises(ValueError, match="unknown lexicon format"):
        SMALL.save("a.pkl")
    with pytest.raises(ValueError, match="written by export"):
        SMALL.save("a.dic")
    SMALL.save("a.csv")
    with pytest.raises(ValueError, match="for the language 'en', not 'fr'"):
        Lexicon.load("a.csv", language="fr")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_stemmer_function_is_asked_for_again(suffix):
    vectorizer = TermVectorizer(stemmer=str.strip)
    lexicon = Lexicon.from_dict({"glad": {"joy": 1}}, vectorizer=vectorizer)
    with pytest.raises(ValueError, match=r"str\.strip.*stemmer="):
        again(lexicon, suffix)
    assert Lexicon.load(f"a.{suffix}", stemmer=str.strip) == lexicon


def test_a_detailed_frame_loads_as_its_weights(sample):
    lexicon = UMMLexiconLearner().fit(*sample).lexicon_
    lexicon.to_frame(details=True).to_csv("a.csv")
    assert_array_equal(Lexicon.load("a.csv").weights, lexicon.weights)


def test_a_file_holds_no_word_that_selection_dropped(sample):
    learner = UMMLexiconLearner(vectorizer=TermVectorizer(stemmer="prefix"), top_n=3)
    learner.fit(*sample).lexicon_.save("a.json")
    assert "grandmother" not in Path("a.json").read_text("utf-8")
