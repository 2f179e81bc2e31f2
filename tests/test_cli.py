import csv
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, UMMLexiconLearner
from sklearn_emolex.cli._commands import emolex
from sklearn_emolex.datasets import load_lexicon
from sklearn_emolex.io import _table

FORMATS = {
    "csv": (
        lambda f, p: f.to_csv(p, index=False),
        lambda p: pd.read_csv(p, dtype={"id": str}, keep_default_na=False),
    ),
    "tsv": (
        lambda f, p: f.to_csv(p, sep="\t", index=False),
        lambda p: pd.read_table(p, dtype={"id": str}, keep_default_na=False),
    ),
    "xlsx": (
        lambda f, p: f.to_excel(p, index=False),
        lambda p: pd.read_excel(
            p, engine="openpyxl", dtype={"id": str}, keep_default_na=False
        ),
    ),
    "jsonl": (
        lambda f, p: f.to_json(p, orient="records", lines=True),
        lambda p: pd.read_json(p, lines=True, dtype=False),
    ),
    "parquet": (lambda f, p: f.to_parquet(p), pd.read_parquet),
}


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(_table, "CHUNK_ROWS", 50)


def run(command, status=0):
    arguments = command.split() if isinstance(command, str) else command
    result = CliRunner().invoke(emolex, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("method", "learner"),
    [("umm", UMMLexiconLearner), ("discriminative", KeywordSpottingClassifier)],
)
def test_learn_gives_the_librarys_lexicon(sample, suffix, method, learner):
    texts, labels = sample
    frame = pd.DataFrame({"Answer ": [*texts, "stray"], "LABEL": [*labels, None]})
    frame.iloc[0, 1] = f" {labels[0].upper()}"
    FORMATS[suffix][0](frame, f"a.{suffix}")
    result = run(f"learn a.{suffix} --text answer --method {method} -o a.json")
    assert "skipped 1 unlabelled" in result.stderr
    assert Lexicon.load("a.json") == learner().fit(texts, labels).lexicon_


@pytest.mark.parametrize("top", [1, 2.5])
def test_several_label_columns(sample, top):
    y = pd.get_dummies(sample[1]).astype(float)
    y.iloc[-1, -1] = top  # only the last chunk tells ratings from indicators
    y.replace(0, None).assign(text=sample[0]).to_csv(
        "a.csv", sep=";", decimal=",", index=False
    )
    run("learn a.csv --label anger,fear --label joy --label sadness --method umm -o a.json")
    assert Lexicon.load("a.json") == UMMLexiconLearner().fit(sample[0], y).lexicon_
    run("score a.csv --lexicon a.json -o b.csv")
    assert pd.read_csv("b.csv", sep=";")["predicted"][0] == "joy"


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("target", FORMATS)
def test_score_keeps_every_row_and_column(source, target):
    texts = ["I love it", "", "NA", 'so "scared",\nreally', " çok 😡 "] * 12
    frame = pd.DataFrame({"id": [f"00{i}" for i in range(60)], "text": texts})
    FORMATS[source][0](frame, f"in.{source}")
    run(f"score in.{source} -o out.{target}")
    found, model = (
        FORMATS[target][1](f"out.{target}"),
        KeywordSpottingClassifier(load_lexicon()),
    )
    assert found.iloc[:, :2].fillna("").to_numpy().tolist() == frame.to_numpy().tolist()
    labels = [model.predict([text])[0] if text else "" for text in texts]
    assert found["predicted"].fillna("").tolist() == labels
    assert_allclose(found.filter(like="score_"), model.transform(texts), atol=1e-4)
    assert_allclose(found["coverage"], model.coverage(texts), atol=1e-3)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffStudy, A;\r\n;\r\nText;Label\r\nso glad, yes;joy\r\n;\r\nlivid;anger\r\n",
        'sep=,\ntext, label\n"so glad, yes", joy\ntext, label\nlivid, anger',
        '"How,\nand why?",text,label\n1,"so glad, yes",joy\n2,livid,anger',
        "text|label|\rso glad, yes|joy|\rlivid|anger\r",
    ],
)
def test_files_as_people_save_them(content):
    Path("a.csv").write_bytes(content.encode())
    run("learn a.csv --method umm -o a.json")
    assert (
        Lexicon.load("a.json")
        == UMMLexiconLearner().fit(["so glad, yes", "livid"], ["joy", "anger"]).lexicon_
    )


def test_a_single_column_keeps_its_commas_and_empty_texts():
    Path("a.csv").write_text("text\nglad, so glad\n\nlivid\n\n")
    run("score a.csv -o b.csv")
    assert pd.read_csv("b.csv", keep_default_na=False)["text"].tolist() == [
        "glad, so glad",
        "",
        "livid",
    ]


def test_a_table_pasted_from_markdown():
    Path("a.csv").write_text("```csv\nid,text\n1,glad\n```\n")
    assert "Wrote 1 row" in run("score a.csv -o b.csv").stderr


def test_turkish_excel_files_in_and_out():
    rows = ["Yanıt;Duygu", "çok, çok, çok mutlu;sevinç", "kızgın;öfke"]
    Path("a.csv").write_bytes("\n".join(rows).encode("cp1254"))
    error = run("score a.csv --encoding cp1254 -o b.csv", 1).stderr
    assert "found 'Yanıt', 'Duygu'." in error
    note = run("score a.csv --text YANIT --encoding cp1254 -o b.csv").stderr
    assert "In 2, no word is a term of the ready English lexicon" in note
    assert Path("b.csv").read_text("utf-8").startswith("\ufeffYanıt;Duygu;predicted")


@pytest.mark.filterwarnings("default")
def test_stray_labels_are_named():
    Path("a.csv").write_text("text,label\n" + "glad,joy\nlivid,anger\n" * 30 + "mad,angr")
    assert "one or two rows: 'angr'" in run("learn a.csv --method umm -o a.json").stderr


def test_cells_are_copied_as_they_are():
    Path("a.tsv").write_text('text\tid\n"hi" she said\t 1\n')
    run("score a.tsv --literal-quotes -o b.tsv")
    assert Path("b.tsv").read_text().splitlines()[1].startswith('"hi" she said\t 1\t')
    Path("a.csv").write_text('text\nglad\n""\n')
    assert "2 rows" in run("score a.csv -o b.csv").stderr


def test_json_records_keep_their_own_keys_and_names_never_collide():
    records = [{"text": "glad", "predicted": [1]}, {"id": 2**70, "text": None}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("score a.jsonl -o b.jsonl")
    found = list(map(json.loads, Path("b.jsonl").read_text().splitlines()))
    assert [
        {k: v for k, v in r.items() if not k.startswith("emolex_")} for r in found
    ] == records


def test_text_never_becomes_a_formula():
    Path("a.jsonl").write_text('{"text": "=1+1", "n": "-5"}')
    run("score a.jsonl -o b.xlsx")
    cell = openpyxl.load_workbook("b.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    run("score a.jsonl -o b.csv")
    assert list(csv.reader(Path("b.csv").read_text().splitlines()))[1][:2] == [
        "'=1+1",
        "-5",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"answer,label\nglad,joy\n", "no column 'text'; found 'answer', 'label'"),
        (
            "a.csv",
            b"text,label\n" + b"glad,joy\n" * 30 + b"so, glad,joy\n",
            "row 32: it has 3 cells",
        ),
        (
            "a.csv",
            b'text,label\nglad,joy\n"so glad,joy\n',
            "row 3: a cell starts with a quote",
        ),
        (
            "a.tsv",
            b'text\tlabel\n"so\tjoy\nglad"\tjoy\n',
            "row 2: a cell starts with a quote",
        ),
        ("a.csv", b"text,label\nglad,joy\ncaf\xe9,joy\n", "row 3: this is not utf-8"),
        ("a.csv", b"text,TEXT,text\na,b,c\n", "more than one column"),
        ("a.tsv", b'text\t"a\nglad\t5"\nsad\tb\n', "row 1: a cell starts with a quote"),
        ("a.csv", b"Study,2020\ntext,label\na,joy\n", "If row 2 is the header"),
        ("a.csv", b"", "empty"),
        ("a.csv", b"id,type,label\n1,text,joy\n", "no column 'text'; found 'id'"),
        ("a.csv", b'"Q1" answer,text,label\n1,a,joy\n', "row 1: a cell starts"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "row 2"),
        ("a.jsonl", b'{"text": {"a": 1}, "label": "x"}\n', "row 1: expected a text"),
        ("a.xlsx", b"text,label\n", "not an Excel workbook"),
        ("a.parquet", b"text,label\n", "Parquet"),
        ("a.doc", b"text", "unknown file type"),
    ],
)
@pytest.mark.parametrize("command", ["learn {} -o old.json", "score {} -o old.csv"])
def test_an_error_is_one_line_and_loses_nothing(name, content, message, command):
    Path(name).write_bytes(content)
    (old := Path(command.split()[-1])).write_text("old")
    (line,) = run(command.format(name), status=1).stderr.splitlines()
    assert line.startswith(f"Error: {name}: ")
    assert message in line
    assert old.read_text() == "old"
    assert len(list(Path().iterdir())) == 2


def test_half_an_emoji_names_its_row():
    Path("a.jsonl").write_text('{"text": "glad"}\n{"text": "sad \\ud83d"}')
    assert "row 2: it holds a broken" in run("score a.jsonl -o b.csv", 1).stderr
    assert "2 rows" in run("score a.jsonl -o b.jsonl").stderr


def test_odd_rows_are_numbered_and_kept_across_chunks():
    texts = ["glad"] * 48 + [""] * 60 + ["livid"] * 60
    Path("a.csv").write_text("\n".join(["text", *texts, "", ""]))
    run("score a.csv -o b.csv")
    assert pd.read_csv("b.csv", keep_default_na=False)["text"].tolist() == texts
    assert b'"' not in Path("b.csv").read_bytes()
    Path("a.csv").write_text("Title\n\nid,text\n" + '1,"a\nb"\n' * 120 + '2,"c"d\n')
    assert "row 124: a cell starts" in run("score a.csv -o b.csv", 1).stderr


def test_a_bad_rating_names_its_row():
    Path("a.csv").write_text("text,joy,fear\nglad,5,0\neek,0,-2\n")
    assert "row 3: fear is '-2'" in run("learn a.csv --label joy,fear -o a.json", 1).stderr


def test_the_input_is_never_overwritten_and_a_lexicon_must_exist():
    Path("a.csv").write_text("text\nglad\n")
    Path("link.csv").symlink_to("a.csv")
    assert "input file" in run("score a.csv -o link.csv", 1).stderr
    assert "en: No such file" in run("score a.csv --lexicon en -o b.csv", 1).stderr


def test_explain_show_and_compare(sample):
    assert "-> joy" in run(["explain", "I am so happy"]).stdout
    assert "scared" in run("show").stdout
    pd.DataFrame({"text": sample[0], "label": sample[1]}).to_csv("a.csv")
    lines = run("compare a.csv --method umm --folds 2").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:5]] == [
        "umm",
        "svm",
        "random_forest",
        "naive_bayes",
    ]


def test_the_readmes_commands(sample):
    frame = pd.DataFrame({"text": sample[0], "label": sample[1]})
    frame.to_excel("answers.xlsx", index=False)
    frame[["text"]].to_csv("new.csv", index=False)
    for line in (Path(__file__).parents[1] / "README.md").read_text("utf-8").splitlines():
        if line.startswith("emolex "):
            run(line.removeprefix("emolex "))
    assert (pd.read_csv("scored.csv")["predicted"] == frame["label"]).mean() > 0.9
