from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import binomtest, norm
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, ShuffleSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, UMMLexiconLearner
from sklearn_emolex.analysis import (
    emotion_shares,
    scores_per_emotion,
    share_differences,
    shares_over_time,
)
from sklearn_emolex.analysis._intervals import _PENALTIES, _ridge, difference_interval

EMOTIONS = np.array(["anger", "fear", "joy", "pride"], object)
CUES = np.array(["livid", "eek", "glad", "proud"], object)
GOOD = Lexicon.from_dict({cue: {e: 1} for cue, e in zip(CUES, EMOTIONS, strict=True)})
USELESS = Lexicon.from_dict({"bus": {"Ärger": 1}})
# Each group's true shares, the last emotion being rare, and the groups' sizes.
TRUTH = np.array([[0.5, 0.3, 0.17, 0.03], [0.2, 0.3, 0.46, 0.04], [0.3, 0.4, 0.28, 0.02]])
SIZES = [0.6, 0.33, 0.07]


def draw(seed, size=1000, n_labels=200):
    """Texts whose cue is wrong a quarter of the time, and then mostly says joy."""
    random = np.random.default_rng(seed)
    groups = random.choice(3, size, p=SIZES)
    codes = (random.random((size, 1)) > TRUTH.cumsum(axis=1)[groups, :-1]).sum(axis=1)
    noise = random.choice(4, size, p=[0.1, 0.1, 0.7, 0.1])
    texts = CUES[np.where(random.random(size) < 0.25, noise, codes)]
    texts = texts + random.choice([" on a bus", " at home"], size).astype(object)
    y = np.where(np.arange(size) < n_labels, EMOTIONS[codes], None)
    return texts.tolist(), y, groups, EMOTIONS[codes]


def covers(table, truth):
    return (table["low"] - 1e-9 <= truth) & (truth <= table["high"] + 1e-9)


@pytest.mark.parametrize(("model", "widest"), [(GOOD, 0.85), (USELESS, 1.02)])
def test_intervals_cover_the_truth_95_times_in_100(model, widest):
    hits = {"groups": [], "small group": [], "differences": [], "these texts": []}
    widths = []
    for seed in range(200):
        texts, y, groups, labels = draw(seed)
        shares = emotion_shares(model, texts, y, groups)
        truth = TRUTH[shares["group"], np.searchsorted(EMOTIONS, shares["emotion"])]
        hits["groups"] += list(covers(shares, truth))
        hits["small group"] += list(covers(shares, truth)[shares["group"] == 2])
        table = share_differences(shares)
        column = np.searchsorted(EMOTIONS, table["emotion"])
        gaps = TRUTH[table["group"], column] - TRUTH[table["other"], column]
        hits["differences"] += list(covers(table, gaps))
        own = emotion_shares(model, texts, y, scope="texts")
        hits["these texts"] += list(
            covers(own, [np.mean(labels == e) for e in own.emotion])
        )
        alone = binomtest(int(np.sum(y[groups == 0] == "anger")), shares["n_labelled"][0])
        widths.append(
            (shares["high"] - shares["low"])[0]
            / np.ptp(alone.proportion_ci(method="wilson"))
        )
    for name, found in hits.items():
        assert 0.93 <= np.mean(found) <= 0.97, name
    assert np.mean(widths) < widest


def test_a_small_group_that_the_model_cannot_read_gets_no_credit_from_the_others():
    random, hits = np.random.default_rng(0), []
    foreign = np.arange(1000) % 20 == 0
    for _ in range(150):
        codes = random.integers(4, size=1000)
        texts = np.where(foreign, "bir otobüs", CUES[codes])
        y = np.where(np.arange(1000) < 300, EMOTIONS[codes], None)
        hits += list(covers(emotion_shares(GOOD, texts, y, foreign), 0.25)[4:])
    assert 0.93 <= np.mean(hits) <= 0.98


def test_intervals_hold_on_a_real_corpus_with_a_cross_fitted_model(corpus):
    texts, labels = (column.to_numpy(object) for column in corpus("tremo"))
    truth = pd.Series(labels).value_counts(normalize=True).sort_index().to_numpy()
    random, hits, gains = np.random.default_rng(0), [], []
    for _ in range(60):
        rows = random.integers(len(texts), size=1500)
        y = np.where(np.arange(1500) < 300, labels[rows], None)
        shares = emotion_shares(UMMLexiconLearner(), texts[rows], y, cv=3)
        hits += list(covers(shares, truth))
        gains += list(shares["n_effective"] / 300)
    assert 0.92 <= np.mean(hits) <= 0.98
    assert np.mean(gains) > 1.2


def test_with_every_label_the_interval_is_wilsons_or_a_point():
    texts, y, _, _ = draw(0, 300, 300)
    for row in emotion_shares(GOOD, texts, y).itertuples():
        expected = binomtest(int(np.sum(y == row.emotion)), 300)
        assert row.share == pytest.approx(expected.statistic)
        assert_allclose([row.low, row.high], expected.proportion_ci(method="wilson"))
    exact = emotion_shares(GOOD, texts, y, [0, 1] * 150, scope="texts")
    assert exact["low"].equals(exact["high"])
    gaps = share_differences(exact)
    assert_allclose(gaps["low"], gaps["high"], atol=1e-5)


def test_the_regression_equals_scikit_learns():
    random = np.random.default_rng(0)
    X = random.random((30, 3))
    y = X @ random.random((3, 2)) + random.random((30, 2))
    models = [Ridge(penalty, fit_intercept=False) for penalty in _PENALTIES]
    errors = [y - cross_val_predict(model, X, y, cv=LeaveOneOut()) for model in models]
    best = np.argmin([np.sum(error**2) for error in errors])
    slopes, found = _ridge(X, y)
    assert_allclose(slopes, models[best].fit(X, y).coef_.T)
    assert_allclose(found, errors[best])


@pytest.mark.parametrize(
    ("p", "m", "q", "n"),
    [(0.8, 70, 0.6, 80), (0, 10, 0, 20), (1, 5, 0.1, 33.3), (0.02, 300, 0.5, 4)],
)
def test_differences_equal_a_numerical_score_interval(p, m, q, n):
    def excess(gap):
        def loss(a):
            b = a - gap
            first = p * np.log(a) + (1 - p) * np.log1p(-a)
            return -m * first - n * (q * np.log(b) + (1 - q) * np.log1p(-b))

        bounds = max(gap, 0), min(1 + gap, 1)
        a = minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-10}).x
        variance = a * (1 - a) / m + (a - gap) * (1 - a + gap) / n
        return (p - q - gap) ** 2 - norm.ppf(0.95) ** 2 * variance

    expected = brentq(excess, -0.9999, p - q - 1e-4), brentq(excess, p - q + 1e-4, 0.9999)
    found = difference_interval(*np.array([[p], [m], [q], [n]], float), 0.9)
    assert_allclose(np.ravel(found), expected, atol=1e-5)


def test_without_labels_nothing_is_claimed():
    texts, _, groups, _ = draw(0)
    shares = emotion_shares(GOOD, texts, groups=groups)
    predicted = KeywordSpottingClassifier(GOOD).predict(texts)
    expected = pd.crosstab(groups, predicted, normalize="index").stack()
    assert_allclose(
        shares.set_index(["group", "emotion"])["share"][expected.index], expected
    )
    for table in (shares, share_differences(shares)):
        assert set(table["basis"]) == {"predictions only"}
        assert table[["low", "high"]].isna().all(axis=None)


def test_a_group_with_no_labels_could_be_anything():
    texts, y, _, _ = draw(0)
    shares = emotion_shares(GOOD, texts, y, ["a"] * 900 + ["b"] * 100)
    unknown = shares[shares["group"] == "b"]
    assert_allclose(unknown[["low", "high", "n_labelled"]], [[0, 1, 0]] * 4, atol=1e-12)
    assert unknown["share"].sum() == pytest.approx(1)
    assert_allclose(share_differences(shares)[["low", "high"]], [[-1, 1]] * 4)


def test_one_label_of_an_emotion_is_enough(sample):
    y = ["awe"] + ["calm"] * 59 + [None] * 60
    awe = emotion_shares(None, sample[0], y).iloc[0]
    assert awe["low"] < 1 / 60 < awe["high"] < 0.12


class Forgetful(ClassifierMixin, BaseEstimator):
    """It fails if it is asked about a text that it has learned from."""

    def fit(self, X, y):
        self.seen_, self.classes_ = {text.lower() for text in X}, np.unique(y)
        return self

    def predict(self, X):
        assert self.seen_.isdisjoint(text.lower() for text in X)
        return self.classes_[np.zeros(len(X), int)]


def test_no_text_or_copy_of_it_is_predicted_by_a_model_that_saw_it(sample):
    texts, labels = sample
    copies = [text.upper() for text in texts] + texts + [text.lower() for text in texts]
    shares = emotion_shares(Forgetful(), copies, [None] * 120 + labels + labels)
    assert_allclose(shares["share"], 0.25)


def test_a_frozen_model_is_not_refitted_and_ours_is_not_changed(sample):
    texts, y, _, _ = draw(0)
    model = UMMLexiconLearner().fit(*sample)
    lexicon = model.lexicon_
    frozen = emotion_shares(FrozenEstimator(model), texts, y)
    assert_allclose(frozen["share"], emotion_shares(lexicon, texts, y)["share"], atol=0.01)
    assert not np.allclose(emotion_shares(model, texts, y)["share"], frozen["share"])
    assert model.lexicon_ is lexicon


@pytest.mark.parametrize("last", [MultinomialNB(), LinearSVC()])
def test_any_classifier_on_any_table_will_do(last):
    texts, y, _, labels = draw(0)
    texts = [f"{text} {row}" for row, text in enumerate(texts)]
    model = make_pipeline(make_column_transformer((CountVectorizer(), "text")), last)
    shares = emotion_shares(model, pd.DataFrame({"text": texts, "age": 30}), y)
    assert_allclose(shares["share"], [np.mean(labels == e) for e in EMOTIONS], atol=0.06)
    assert shares["n_effective"].mean() > 250


@pytest.mark.parametrize(
    "form",
    [
        list,
        lambda y: pd.Series(y, index=np.arange(len(y))[::-1]),
        lambda y: pd.Series(y, dtype="category"),
        lambda y: pd.DataFrame({"label": y}),
        lambda y: pl.Series(list(y)),
        lambda y: [label or " " for label in y],
        lambda y: np.array([label or np.nan for label in y]),
    ],
)
def test_missing_labels_come_in_many_forms(form):
    texts, y, _, _ = draw(0)
    assert_frame_equal(emotion_shares(GOOD, texts, form(y)), emotion_shares(GOOD, texts, y))


def test_numbered_labels_stay_whole_beside_nan():
    texts, y, _, _ = draw(0)
    numbers = pd.Series(y).map({emotion: k for k, emotion in enumerate(EMOTIONS)})
    assert repr(emotion_shares(GOOD, texts, numbers)["emotion"].tolist()) == "[0, 1, 2, 3]"


@pytest.mark.parametrize("model", [GOOD, UMMLexiconLearner()])
def test_indicators_give_shares_that_need_not_sum_to_one(model):
    texts, _, _, labels = draw(0)
    texts = [f"{text} {chr(97 + row % 26) * 2}{row % 7}" for row, text in enumerate(texts)]
    full = pd.DataFrame({"joy": labels == "joy", "any": True, "fear": labels == "fear"})
    y = full.astype(float).where(full.index.to_series() < 300, axis=0)
    shares = emotion_shares(model, texts, y, confidence=0.999)
    assert shares["emotion"].tolist() == ["joy", "any", "fear"]
    assert covers(shares, full.mean().to_numpy()).all()
    assert shares["n_effective"][0] > 300
    rows = [row if k < 300 else None for k, row in enumerate(full.to_numpy().tolist())]
    assert_allclose(emotion_shares(model, texts, rows)["share"], shares["share"], atol=0.01)


@pytest.mark.parametrize("container", [pa.array, pl.Series, pd.Series])
def test_a_long_column_gives_the_result_of_a_list(container):
    texts, y, groups, _ = draw(0, 60_000)
    texts[-1] = " "
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    expected = emotion_shares(model, texts, y, groups, cv=2)
    assert_frame_equal(emotion_shares(model, container(texts), y, groups, cv=2), expected)
    assert expected["n_texts"].unique().sum() == 59_999


def test_blank_and_missing_texts_count_for_nothing():
    texts, y, groups, _ = draw(0)
    padded = [None, " ", np.nan, *texts], ["joy", "fear", None, *y], [0, 9, 9, *groups]
    assert_frame_equal(
        emotion_shares(GOOD, *padded), emotion_shares(GOOD, texts, y, groups)
    )


def test_labels_that_were_not_picked_at_random_are_noticed():
    texts, _, _, labels = draw(0)
    y = np.where(["glad" in text or "eek" in text for text in texts], labels, None)
    with pytest.warns(UserWarning, match="not picked at random"):
        emotion_shares(GOOD, texts, y)


def test_a_frozen_model_that_learned_from_the_labels_is_noticed(corpus):
    texts, labels = (column[:3000] for column in corpus("carer"))
    model = make_pipeline(CountVectorizer(), MultinomialNB(alpha=0.1))
    frozen = FrozenEstimator(model.fit(texts[:500], labels[:500]))
    with pytest.warns(UserWarning, match="has learned from them"):
        emotion_shares(frozen, texts, labels.where(labels.index < 500))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"y": ["joy"]}, "a row for each text"),
        ({"y": [None] * 4}, "holds no label"),
        ({"y": [[1, 0], [1, None], None, None]}, "Row 1 of y is partly missing"),
        ({"y": [[1, 0], [3, 1], None, None]}, "ratings"),
        ({"y": [["joy"], ["joy", "fear"], None, None]}, "MultiLabelBinarizer"),
        ({"y": ["joy", None, None, None], "model": None}, "too few"),
        ({"y": ["a", "b"] * 2, "model": None, "cv": ShuffleSplit(2, test_size=1)}, "once"),
        ({"groups": "abcd"}, "a list or a series"),
        ({"groups": ["a", "b", np.nan, "a"]}, "row 2 is missing"),
        ({"texts": ["", " "]}, "all are blank"),
        ({"texts": "glad"}, "single string"),
        ({"model": UMMLexiconLearner()}, "not fitted"),
        ({"model": "mine.json"}, "Lexicon.load"),
        ({"confidence": 95}, "confidence"),
        ({"scope": "world"}, "scope"),
    ],
)
def test_bad_input_is_named(options, cause):
    arguments = {"model": GOOD, "texts": ["glad", "eek", "so glad", "a bus"]} | options
    with pytest.raises((ValueError, TypeError), match=cause):
        emotion_shares(**arguments)


def test_differences_from_a_reference_survive_a_file():
    emotion_shares(GOOD, *draw(0)[:3]).to_csv("shares.csv")
    shares = pd.read_csv("shares.csv")
    pairs = share_differences(shares).query("group == 0")
    against = share_differences(shares, reference=0)
    assert_allclose(against[["low", "high"]], -pairs[["high", "low"]], atol=1e-8)
    with pytest.raises(ValueError, match="reference must be one of"):
        share_differences(shares, reference=7)
    with pytest.raises(ValueError, match="two groups"):
        share_differences(shares[:4])


DAYS = ["2024-03-31", "2023-12-31", "2024-03-01"]


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        ["2024-03-31T23:30:00-05:00", "2023-12-31 10:00Z", " 2024-03-01T00:10+0300"],
        ["2024-03", "2023-12", "2024-03"],
        [20240331, 20231231, 20240301],
        list(map(date.fromisoformat, DAYS)),
        list(map(datetime.fromisoformat, DAYS)),
        np.array(DAYS, "datetime64[D]"),
        pd.Series(pd.to_datetime(DAYS).tz_localize("Asia/Tokyo")),
        pd.Series(pd.PeriodIndex(DAYS, freq="D")),
        pd.Series(DAYS, dtype="category"),
        pl.Series(DAYS).str.to_date(),
    ],
)
def test_dates_come_in_many_forms(dates):
    shares = shares_over_time(GOOD, ["glad", "glad", "eek"], dates=dates)
    joy = shares[shares["emotion"] == "joy"]
    assert joy["period"].astype(str).tolist() == ["2023-12-01", "2024-03-01"]
    assert joy["share"].tolist() == [1, 0.5]


def test_texts_with_no_date_are_left_out_aloud():
    with pytest.warns(UserWarning, match="no date are in no period: 2"):
        shares = shares_over_time(GOOD, ["eek", "glad", "eek"], dates=[np.nan, 2024, ""])
    assert shares.query("share > 0")["emotion"].tolist() == ["joy"]


def test_periods_are_groups():
    texts, y, groups, _ = draw(0)
    shares = shares_over_time(GOOD, texts, y, dates=groups + 2020, period="year")
    assert_frame_equal(
        shares.iloc[:, 2:], emotion_shares(GOOD, texts, y, groups).iloc[:, 1:]
    )
    assert str(shares["last_day"][0].date()) == "2020-12-31"
    assert set(share_differences(shares, reference="2020-01-01")["other"].dt.year) == {2020}


def test_a_reference_period_is_named_by_its_first_day():
    shares = shares_over_time(GOOD, ["glad", "eek"], dates=["2024-03-05", "2024-04-05"])
    with pytest.raises(ValueError, match=r"one of \['2024-03-01', '2024-04-01'\]"):
        share_differences(shares, reference="2024")
    shares.to_csv("shares.csv")
    for table in (shares, pd.read_csv("shares.csv")):
        others = share_differences(table, reference="2024-04-01")["other"]
        assert set(others.astype(str)) == {"2024-04-01"}


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        (["2024-01-01", "03/04/2024"], "row 1, '03/04/2024', is not written like"),
        (["", None], "No text has a date"),
        ([1704067200, 1704067201], "row 0.*unit"),
        ([45292.0, 45293.0], "row 0.*unit"),
        (["2024-01-01"], "with 2 rows"),
    ],
)
def test_unclear_dates_are_refused(dates, cause):
    with pytest.raises(ValueError, match=cause):
        shares_over_time(GOOD, ["glad", "eek"], dates=dates)


def test_a_lexicon_that_learned_from_the_labels_narrows_no_interval(sample):
    texts, y = sample[0] * 3, sample[1] + [None] * 240
    lexicon = KeywordSpottingClassifier().fit(*sample).lexicon_
    with pytest.warns(UserWarning, match="rest on the labels alone"):
        shares = emotion_shares(lexicon, texts, y)
    assert shares["share"].tolist() == pytest.approx([0.25] * 4)
    assert (shares["n_effective"] <= 125).all()
    with pytest.warns(UserWarning, match="far better"):
        scores_per_emotion(lexicon, texts, y)


def test_typed_labels_that_differ_in_case_or_spaces_are_one(sample):
    typed = [f"{y.title()} " if i % 5 == 0 else y for i, y in enumerate(sample[1])]
    shares = emotion_shares(None, sample[0], typed, cv=2)
    assert shares["emotion"].tolist() == sorted(set(sample[1]))


def test_no_model_and_no_labels_asks_for_a_lexicon():
    with pytest.raises(ValueError, match="pass a lexicon"):
        emotion_shares(None, ["glad"])


@pytest.mark.parametrize(
    "model", [UMMLexiconLearner(), make_pipeline(CountVectorizer(), MultinomialNB())]
)
def test_texts_in_arrow_give_the_shares_of_a_list(sample, model):
    texts = [*sample[0] * 3, " \n\xa0\x1f", ""]
    y = [*sample[1], *[None] * (len(texts) - len(sample[1]))]
    column = pa.chunked_array([texts[:50], texts[50:]])
    assert_frame_equal(emotion_shares(model, column, y), emotion_shares(model, texts, y))
