from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from sklearn_emolex import Lexicon, analysis
from sklearn_emolex.cli._commands import emolex
from sklearn_emolex.io import _table

LEXICON = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 2}})


def run(command, status=0):
    result = CliRunner().invoke(emolex, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(autouse=True)
def table(monkeypatch, _leave_nothing_behind):
    monkeypatch.setattr(_table, "CHUNK_ROWS", 50)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "text": random.choice(
                ["=1+1 glad", "so glad", "eek \x1b[2J", "a bus", ""], 200
            ),
            "coded": random.choice(["joy", "fear", None, None], 200),
            "wave": random.choice([2, 10], 200),
            "day": pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 90, 200), "D"),
        }
    )
    frame.to_csv("data.csv", index=False)
    LEXICON.save("mine.json")
    return frame


@pytest.mark.parametrize("name", ["data.csv", "data.xlsx", "data.parquet"])
def test_shares_equal_the_librarys(table, name):
    # pandas would write a formula, and cannot write an escape code.
    table.replace("[=\x1b]", "", regex=True).to_excel("data.xlsx", index=False)
    table.to_parquet("data.parquet")
    start = f"shares {name} --lexicon mine.json --label coded -o out.csv"
    arguments, bounds = (LEXICON, table["text"], table["coded"]), ["low", "high"]
    shares = analysis.emotion_shares(*arguments, table["wave"])
    run(f"{start} --group wave")
    assert_allclose(pd.read_csv("out.csv")[bounds], shares[bounds])
    run(f"{start} --group wave --differences")
    assert_allclose(
        pd.read_csv("out.csv")[bounds], analysis.share_differences(shares)[bounds]
    )
    run(f"{start} --date day")
    months = analysis.shares_over_time(*arguments, dates=table["day"])
    assert_allclose(pd.read_csv("out.csv")[bounds], months[bounds])
    assert pd.read_csv("out.csv")["period"][0] == "2024-01-01"


def test_shares_without_labels_say_so():
    output = run("shares data.csv --lexicon mine.json")
    assert "predictions only" in output
    assert "pass --label" in output


def test_several_labels_in_a_cell_are_indicators():
    pd.DataFrame(
        {"text": ["glad", "eek"] * 2, "label": ["joy, fear", "fear", "", ""]}
    ).to_csv("several.csv")
    run("shares several.csv --lexicon mine.json -o out.csv")
    assert pd.read_csv("out.csv")["share"].tolist() == pytest.approx([1, 0.5])


@pytest.mark.filterwarnings("default:Texts with no date")
def test_dates_in_another_form_need_it_named():
    Path("days.csv").write_text("text,day\nglad,03/04/2024\neek,\n")
    command = "shares days.csv --lexicon mine.json --date day"
    assert "row 2: the date '03/04/2024'" in run(command, 1)
    output = run(f"{command} --date-format %d/%m/%Y")
    assert "2024-04-01" in output
    assert "no date are in no period: 1" in output


def test_context_names_the_files_rows_and_keeps_text_as_text(table):
    run("context data.csv glad --lexicon mine.json -o out.csv")
    lines = pd.read_csv("out.csv")
    assert lines["row"].tolist() == list(
        table.index[table["text"].str.contains("glad")] + 2
    )
    assert not lines["before"].str.startswith("=").any()
    assert "\x1b" not in run("context data.csv eek --lexicon mine.json")
    run("matches data.csv --lexicon mine.json -o out.parquet")
    assert pd.read_parquet("out.parquet")["joy"].sum() == len(lines)


def test_a_shift_adds_up(table):
    run("shift data.csv --lexicon mine.json --group wave --emotion joy -o out.csv")
    means = (
        table[table["text"] != ""]
        .groupby("wave")["text"]
        .agg(lambda texts: texts.str.contains("glad").mean())
    )
    assert pd.read_csv("out.csv")["contribution"].sum() == pytest.approx(
        means[2] - means[10]
    )


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("shares data.csv --label coded --group wave", "n_effective"),
        ("shares data.csv --label coded --date day --reference 2024-01-01", "difference"),
        ("shift data.csv --group wave --between 10 2", "contribution"),
        ("arc story.txt --peaks", "So glad!"),
        ("check data.csv --label coded", "precision"),
        ("check data.csv --label coded --show confusion", "neutral"),
        ("check data.csv --label coded --show mistakes", "push"),
    ],
)
def test_a_finding_is_printed_and_drawn(command, printed):
    Path("story.txt").write_text("A bus. " * 9 + "So glad! " + "A bus. " * 9)
    assert printed in run(f"{command} --lexicon mine.json --figure out.svg")
    assert "<svg" in Path("out.svg").read_text()


def test_a_report_finds_its_columns_and_replaces_no_file_unasked(table):
    names = {"coded": "Label", "wave": "group", "day": "date"}
    table.rename(columns=names).to_csv("data.csv", index=False)
    assert "For more sections" not in run("report data.csv")
    page = Path("data-report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Over time", "Differences", "cross-fitted"))
    assert "exists" in run("report data.csv", 1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shares data.csv --group wave --date day", "not both"),
        ("shares data.csv --group region", "region"),
        ("shares data.csv -o data.csv", "input file"),
        ("shares data.csv --figure out.doc", ".pdf"),
        ("shift data.csv --group day", "--between"),
        ("report data.csv -o out.pdf", ".html"),
        ("arc absent.txt", "absent.txt"),
    ],
)
def test_a_mistake_gets_one_line(command, cause):
    (line,) = run(f"{command} --lexicon mine.json", 1).splitlines()
    assert cause in line


def test_the_spellings_of_a_group_are_one_group(table):
    spellings = ["Zürich"] * 4 + ["ZÜRICH", "Zu\u0308rich", "Zürich.", "1.1", "1.10", "1.1"]
    table.assign(text="glad", town=spellings * 20).to_csv("data.csv", index=False)
    printed = run("shares data.csv --lexicon mine.json --group town -o out.csv")
    sizes = pd.read_csv("out.csv", dtype={"group": str}).groupby("group")["n_texts"].first()
    assert sizes.to_dict() == {"1.1": 40, "1.10": 20, "Zürich": 140}
    assert "other spellings of a group: 'ZÜRICH'" in printed


@pytest.mark.parametrize("option", ["--format nrc", "--weight-column 3", "--no-scale"])
@pytest.mark.parametrize("command", ["show", "shares data.csv --label coded"])
def test_options_for_a_lexicon_file_need_that_file(command, option):
    assert "describe a lexicon file" in run(f"{command} {option}", 1)
