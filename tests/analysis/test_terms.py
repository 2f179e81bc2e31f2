import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sklearn_emolex import (
    DiscriminativeLexiconLearner,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
)
from sklearn_emolex.analysis import concordance, term_matches, word_shift

LEXICON = Lexicon.from_dict(
    {"glad": {"joy": 1}, "fed up": {"anger": 2}, "开心": {"joy": 1}}
)
MODELS = [
    UMMLexiconLearner(),
    DiscriminativeLexiconLearner(),
    make_pipeline(TermVectorizer(), UMMLexiconLearner()),
]


@pytest.mark.parametrize("model", MODELS)
def test_a_word_shift_adds_up_to_the_difference_in_mean_scores(model, sample):
    texts, labels = sample
    model.fit(texts[:80], labels[:80])
    groups = np.array(["c", "a", "b"] * 40)
    shift = word_shift(model, [*texts, " "], [*groups, "a"], between=["c", "a"])
    scores = model.transform(texts)
    expected = scores[groups == "c"].mean(axis=0) - scores[groups == "a"].mean(axis=0)
    assert_allclose(shift.groupby("emotion")["contribution"].sum(), expected, atol=1e-6)
    joy = word_shift(model, texts, groups, between=["c", "a"], emotion="joy")
    assert set(joy["emotion"]) == {"joy"}
    assert joy["contribution"].abs().is_monotonic_decreasing


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "name them in between="),
        ({"between": ["a", "z"]}, "name them in between="),
        ({"between": ["a", "c"]}, "'c' are blank"),
        ({"between": ["a", "b"], "emotion": "awe"}, "emotion must be one of"),
    ],
)
def test_a_word_shift_needs_two_groups(options, cause):
    with pytest.raises(ValueError, match=cause):
        word_shift(LEXICON, ["glad", "a bus", ""], ["a", "b", "c"], **options)


@pytest.mark.parametrize("model", MODELS[:2])
def test_the_matches_are_those_of_the_explanations(model, sample):
    texts, labels = sample
    table = term_matches(model.fit(texts[:80], labels[:80]), texts)
    for row, explanation in enumerate(model.explain(texts)):
        own = table[table["document"] == row]
        spans = {(match.term, match.start, match.end) for match in explanation.matches}
        assert (
            set(own[["term", "start", "end"]].itertuples(index=False, name=None)) <= spans
        )
        for emotion, score in explanation.scores.items():
            total = own[emotion].sum() + explanation.bias[emotion]
            assert total == pytest.approx(score, abs=1e-6)


def test_an_emotion_cannot_overwrite_a_column():
    table = term_matches(Lexicon.from_dict({"go": {"start": 5}}), ["we go"])
    assert table.loc[0, ["start", "start_"]].tolist() == [3, 5]


def test_context_is_the_text_as_it_was_written():
    texts = pd.Series([None, "🙂 One two, (GLAD)!\nThree four five", "not glad", "Fed  up"])
    table = concordance(LEXICON, texts, ["Glad", "fed up"], window=2)
    assert table[["document", "before", "match", "after"]].to_numpy().tolist() == [
        [1, "One two, (", "GLAD", ")!\nThree four"],
        [3, "", "Fed  up", ""],
    ]
    assert texts[1][table["start"][0] : table["end"][0]] == "GLAD"


def test_a_narrow_window_holds_a_long_word():
    text = "Geschwindigkeitsbegrenzung glad Krankenversicherung"
    (row,) = concordance(LEXICON, [text], "glad", window=1).itertuples()
    assert [row.before, row.match, row.after] == text.split()


def test_context_is_short_in_a_script_without_spaces():
    (row,) = concordance(LEXICON, ["我" * 500 + "开心" + "了" * 500], "开心").itertuples()
    assert row.match == "开心"
    assert 5 <= len(row.before) == len(row.after) < 100


def test_no_match_gives_an_empty_table():
    assert concordance(LEXICON, ["a bus"], "glad").shape == (0, 7)
    assert term_matches(LEXICON, ["a bus"]).shape == (0, 6)
    assert word_shift(LEXICON, ["a bus", "a car"], [1, 2]).shape == (0, 8)


def test_spans_into_changed_texts_are_refused(sample):
    cleaning = FunctionTransformer(lambda texts: [text[3:] for text in texts])
    model = make_pipeline(cleaning, UMMLexiconLearner()).fit(*sample)
    with pytest.raises(ValueError, match="changes the texts"):
        concordance(model, sample[0], "happy")


@pytest.mark.parametrize("first", ["a bus", None])
def test_a_long_column_gives_the_result_of_a_list(first):
    texts = [first] + ["a bus", "so glad, so GLAD"] * 30_000
    expected = concordance(LEXICON, texts, "glad")
    assert len(expected) == 60_000
    assert concordance(LEXICON, pl.Series(texts), "glad").equals(expected)
