import csv
import json
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    KeywordSpottingClassifier,
    Lexicon,
    UMMLexiconLearner,
    compare,
)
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
    expected = model.predict_proba(texts)
    expected[[not text for text in texts]] = float("nan")  # no answer, no emotion
    chances = found.filter(like="probability_").apply(pd.to_numeric)
    assert_allclose(chances, expected, atol=1e-4)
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
    assert "afraid" in run("show").stdout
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


def learned(options=""):
    run(f"learn {options} --method umm -o a.json")
    return Lexicon.load("a.json")


TWO = UMMLexiconLearner().fit(["glad", "livid"], ["joy", "anger"]).lexicon_


@pytest.mark.parametrize(
    "cells",
    [
        ["joy, fear", "anger", "Fear;anger"],
        ["['joy', 'fear']", "['anger']", "['fear' 'anger']"],
        [["joy", "fear"], ["anger"], ["fear", "anger"]],
    ],
)
def test_a_cell_may_hold_several_labels(cells):
    texts = ["glad eek", "livid", "eek livid"]
    frame = pd.DataFrame({"text": texts * 2, "label": cells * 2})
    suffix = "csv" if isinstance(cells[0], str) else "parquet"
    FORMATS[suffix][0](frame, f"a.{suffix}")
    y = pd.DataFrame({"anger": [0, 1, 1], "fear": [1, 0, 1], "joy": [1, 0, 0]})
    expected = UMMLexiconLearner().fit(texts * 2, pd.concat([y, y])).lexicon_
    assert learned(f"a.{suffix}") == expected


def test_labels_that_only_look_like_several():
    Path("a.csv").write_text("text;label\nglad;1,0\nlivid;2,0\n")
    assert len(learned("a.csv").emotions) == 2
    Path("a.csv").write_text("text;label\nglad;joy, mild\nlivid;anger\n")
    assert learned("a.csv --label-separators none").emotions == ("anger", "joy, mild")


def test_the_text_column_is_refused_as_labels():
    Path("a.csv").write_text("text\n" + "".join(f"word{i}\n" for i in range(600)))
    assert "the limit" in run("learn a.csv --label text -o a.json", 1).stderr


def test_qualtrics_further_rows_are_header():
    ids = '"{""ImportId"":""QID1_TEXT""}","{""ImportId"":""QID2""}"'
    Path("a.csv").write_text(f'Q1,Q2\n"How,\nthen?",Which?\n{ids}\nglad,joy\nlivid,anger\n')
    assert learned("a.csv --text Q1 --label Q2") == TWO
    assert "Wrote 2 rows" in run("score a.csv --text Q1 -o b.csv").stderr
    rows = [["Response ID", "How?"], ["R_1", "glad"]]
    pd.DataFrame(rows, columns=["ResponseId", "Q1"]).to_excel("a.xlsx", index=False)
    assert "Wrote 1 row" in run("score a.xlsx --text Q1 -o b.csv").stderr


def test_columns_by_number():
    Path("a.tsv").write_text("glad, yes\t1\tx\nlivid\t4,27\ty\n")
    assert "give their numbers" in run("learn a.tsv -o a.json", 1).stderr
    assert learned("a.tsv --text 1 --label 2").emotions == ("1", "27", "4")
    Path("a.csv").write_text("answer,feeling\n" + "glad,joy\nlivid,anger\n" * 2)
    assert "--header" in run("learn a.csv --text 1 --label 2 -o a.json", 1).stderr
    assert learned("a.csv --text 1 --label 2 --header").emotions == TWO.emotions
    Path("a.txt").write_text("glad\nso, so sad\nwell, no\nlivid, yes\n")
    run("score a.txt --text 1 -o b.csv")
    assert pd.read_csv("b.csv")["1"].tolist() == Path("a.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "n_emotions"), [("goemotions/native/dev.tsv", 28), ("xed_en/native/*.tsv", 8)]
)
def test_corpora_as_they_are_published(data, name, n_emotions, monkeypatch):
    monkeypatch.setattr(_table, "CHUNK_ROWS", 10_000)
    lexicon = learned(f"{next(data.glob(name))} --text 1 --label 2")
    assert (len(lexicon.emotions), lexicon.decision.multilabel) == (n_emotions, True)


def test_bad_rows_are_counted_and_can_be_skipped():
    Path("a.csv").write_text("text|label\nglad|joy\n" + "a|b|joy\n" * 64 + "livid|anger\n")
    error = run("learn a.csv -o a.json", 1).stderr
    assert all(part in error for part in ("row 3:", "64 rows", "pass --skip-bad-rows."))
    assert learned("a.csv --skip-bad-rows") == TWO
    assert "Skipped 64" in run("score a.csv --skip-bad-rows -o b.csv").stderr


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,glad\n2,"so sad\n3,well, no\n4,eek\n5,it is 5"\n',
        'text,label\nglad,joy\n"so sad,sadness\nit is 5",joy\n',
        'text;id;label\nglad;1;joy\n"so sad;2;sadness\neek;3;fear\nhm;4;about 5"\n',
        'text\nglad\n"so sad\neek\nit is 5"\n',
    ],
)
def test_a_stray_quote_swallows_no_rows(content):
    Path("a.csv").write_text(content)
    assert "row 3: a cell starts with a quote" in run("score a.csv -o b.csv", 1).stderr
    assert "Wrote 2 rows" in run("score a.csv --trust-quotes -o b.csv").stderr


def test_real_paragraphs_are_not_taken_for_rows():
    texts = ["Hi,\nthanks", "a, b\n\nc, d\ne, f", "it cost\n1,000 dollars", "one\ntwo 5"]
    for columns in (["text"], ["id", "text"], ["text", "id"]):
        pd.DataFrame({"id": 1, "text": texts})[columns].to_csv("a.csv", index=False)
        assert "Wrote 4 rows" in run("score a.csv -o b.csv").stderr


def test_nested_parquet_columns_are_unchanged():
    big = 1234567890123456789
    row = {"text": "glad", "tags": ["a", "b"], "user": {"name": "x", "id": big}, "id": big}
    rows = [row, dict.fromkeys(row) | {"user": {"name": "y", "id": None}}]
    pq.write_table(pa.Table.from_pylist(rows), "a.parquet")
    for suffix in ("parquet", "jsonl", "csv", "xlsx"):
        run(f"score a.parquet -o b.{suffix}")
    assert pq.read_table("b.parquet", columns=list(row)).to_pylist() == rows
    assert json.loads(Path("b.jsonl").read_text().splitlines()[0]).items() >= row.items()
    for cells in (
        pd.read_csv("b.csv", dtype=str),
        pd.read_excel("b.xlsx", engine="openpyxl", dtype=str),
    ):
        assert list(map(json.loads, cells.iloc[0, 1:4])) == list(row.values())[1:]


def test_odd_values_give_valid_files():
    Path("a.jsonl").write_text('{"text": "sad \\ud83d\\u0001", "n": NaN, "m": [NaN]}')
    run("score a.jsonl -o b.jsonl")
    record = json.loads(Path("b.jsonl").read_text(), parse_constant=pytest.fail)
    assert (record["n"], record["m"]) == (None, [None])
    run("score a.jsonl -o b.xlsx")
    assert openpyxl.load_workbook("b.xlsx").active["A2"].value == "sad _xD83D__x0001_"
    run("score b.xlsx -o c.jsonl")
    assert json.loads(Path("c.jsonl").read_text())["text"] == record["text"]


def test_a_workbook_gives_its_real_table():
    book = openpyxl.Workbook()
    for row in (
        ["text"],
        ["glad_x000D_\nyes"],
        *[["livid"]] * 300,
        ["eek", None, "a note"],
    ):
        book.active.append(row)
    book.active["XFC1"] = " "
    book.active["XFD1"].number_format = book.active["XFD9"].number_format = "0.0"
    book.save("a.xlsx")
    run("score a.xlsx -o b.parquet")
    found = pd.read_parquet("b.parquet")
    assert list(found.columns[:3]) == ["text", "column_2", "predicted"]
    assert (found.iloc[0, 0], found.iloc[-1, 1]) == ("glad\r\nyes", "a note")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml[: len(xml) * 3 // 4], "it is damaged"),
        (lambda xml: xml + b" " * 60_000_000, "the limit is 100 times"),
    ],
)
def test_a_damaged_or_swelling_workbook_is_one_line(change, message):
    pd.DataFrame({"text": ["glad"] * 2000}).to_excel("a.xlsx", index=False)
    with zipfile.ZipFile("a.xlsx") as old, zipfile.ZipFile("b.xlsx", "w") as new:
        for name in old.namelist():
            content = change(old.read(name)) if "sheet1" in name else old.read(name)
            new.writestr(name, content, zipfile.ZIP_DEFLATED)
    assert message in run("score b.xlsx -o b.csv", 1).stderr.splitlines()[-1]


def test_a_cell_that_loses_its_space_stays_text():
    Path("a.csv").write_text("id, text\n1, =1+1\n")
    run("score a.csv -o b.csv")
    assert pd.read_csv("b.csv")["text"][0] == "'=1+1"


def test_spss_value_labels():
    frame = pd.DataFrame(
        {"text": ["glad", "livid", "hm"], "label": [1, 2, None], "a": [1, 0, 0], "b": 2}
    )
    names = {"label": {1: "joy", 2: "anger"}, "a": {0: "not at all"}}
    pyreadstat.write_sav(frame, "a.sav", variable_value_labels=names)
    assert learned("a.sav") == TWO
    ratings = UMMLexiconLearner(target="ratings").fit(frame["text"], frame[["a", "b"]])
    assert learned("a.sav --label a,b") == ratings.lexicon_
    for suffix in ("csv", "xlsx", "jsonl", "parquet"):
        run(f"score a.sav -o b.{suffix}")
        assert FORMATS[suffix][1](f"b.{suffix}")["label"][:2].tolist() == ["joy", "anger"]
    assert "only read" in run("score a.sav -o b.sav", 1).stderr
    Path("c.sav").write_text("text")
    assert "not an SPSS file" in run("score c.sav -o b.csv", 1).stderr


@pytest.mark.filterwarnings("default")
def test_escape_codes_are_shown_as_text():
    Path("a.csv").write_text("text,label\nglad,\x1b]0joy\x07\nlivid,anger\n")
    Path("w.csv").write_text("word,emotion\n\x1b]0;x\x07,joy\n")
    for command, status in [
        ("learn a.csv --method umm -o a.json", 0),
        ("show a.json", 0),
        ("explain glad --lexicon a.json", 0),
        ("show w.csv", 0),
        ("show \x1b]0;.csv", 1),
    ]:
        output = run(command, status).output
        assert "\x1b" not in output
        assert "\x07" not in output
    assert r"\x1b]0joy\x07" in run("show a.json").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_a_terminated_run_leaves_no_draft():
    Path("a.csv").write_text("text\n" + "so glad\n" * 3_000_000)
    code = "from sklearn_emolex.cli import main; main()"
    command = [sys.executable, "-c", code, "score", "a.csv", "-o", "b.jsonl"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(
            p.stat().st_size for p in Path().glob(".*")
        ):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_every_command_takes_a_lexicons_format_and_language():
    Path("fr.txt").write_bytes("content\t3\nfâché\t-3\n".encode("cp1252"))
    assert "pass --lexicon-encoding (such" in run("show fr.txt", 1).stderr
    assert "its --format." in run("show fr.txt --lexicon-encoding cp1252", 1).stderr
    options = "--format afinn --language fr --lexicon-encoding cp1252"
    assert "content" in run(f"show fr.txt {options}").stdout
    assert "-3.000" in run(f"explain fâché --lexicon fr.txt {options}").stdout
    Path("a.csv").write_text("text\ncontent\npas content\n")
    run(f"score a.csv --lexicon fr.txt {options} -o b.csv")
    found = pd.read_csv("b.csv")
    assert list(found.columns) == ["text", "score_valence", "coverage"]
    assert found["score_valence"].tolist() == [3, 0]


def test_show_writes_every_format():
    Path("a.csv").write_text("Wort,joy,anger,freq\nglad,1,0,50\nlivid,0,1,70\n")
    assert "with --emotion-columns, or" in run("show a.csv", 1).stderr
    expected = Lexicon.load("a.csv", emotion_columns=["joy", "anger"])
    for suffix in ("csv", "tsv", "xlsx", "dic", "yml", "json", "npz", "csv --whole"):
        run(f"show a.csv --term-column wort --emotion-columns joy,anger -o b.{suffix}")
        assert Lexicon.load(f"b.{suffix.split()[0]}") == expected


def test_show_refuses_whole_without_a_file():
    assert "Name one with -o" in run("show --whole", 1).stderr


def test_compare_takes_groups_and_writes_its_table(sample):
    frame = pd.DataFrame({"text": sample[0], "label": sample[1], "who": list("abc") * 40})
    frame.to_csv("a.csv")
    printed = run("compare a.csv --method umm --folds 3 --groups who -o b.xlsx").stdout
    assert "F1 per emotion" in printed
    found = pd.read_excel("b.xlsx", engine="openpyxl", index_col="method").loc["umm"]
    expected = compare(
        [UMMLexiconLearner()], *sample, cv=3, groups=frame["who"], per_emotion=True
    )
    assert_allclose(found[["score", "f1_joy"]], expected.iloc[0][["score", "f1_joy"]])


def test_only_the_default_learner_takes_a_prior():
    Path("a.csv").write_text("text,label\nglad,joy\nlivid,anger\n")
    error = run("learn a.csv --method umm --prior w.csv -o a.json", 1).stderr
    assert "Only the discriminative method" in error
    assert "w.csv: No such file" in run("learn a.csv --prior w.csv -o a.json", 1).stderr


@pytest.mark.parametrize("prior", ["none", "words.dic"])
def test_learn_starts_from_the_prior_that_is_named(sample, prior):
    pd.DataFrame({"text": sample[0], "label": sample[1]}).to_csv("a.csv")
    Path("words.dic").write_text("%\n1\tjoy\n2\tfear\n%\nchuffed\t1\nscared\t2\nglad\t1\n")
    run(f"learn a.csv --prior {prior} -o a.npz")
    start = None if prior == "none" else Lexicon.load(prior)
    expected = DiscriminativeLexiconLearner(prior=start).fit(*sample).lexicon_
    assert Lexicon.load("a.npz") == expected


def test_the_language_picks_the_ready_lexicon():
    assert "-> fear" in run(["explain", "Tengo mucho miedo", "--language", "es"]).stdout
    assert "miedo" in run("show --language es -n 50").stdout
    Path("a.csv").write_text("text\nTengo mucho miedo\n")
    assert "ready 'es' lexicon" in run("score a.csv --language es -o b.csv").stderr
    assert pd.read_csv("b.csv")["predicted"][0] == "fear"
