from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline

from sklearn_emolex import (
    KeywordSpottingClassifier,
    Lexicon,
    TermVectorizer,
    UMMLexiconLearner,
    analysis,
    sweep,
)
from sklearn_emolex.plot import (
    ConfusionDisplay,
    EmotionArcDisplay,
    EmotionProfileDisplay,
    EmotionTimelineDisplay,
    ScoreCurveDisplay,
    ShareDifferenceDisplay,
    TopTermsDisplay,
    WordShiftDisplay,
)


def test_top_terms(sample):
    model = UMMLexiconLearner().fit(*sample)
    (axes,) = TopTermsDisplay.from_estimator(model, n=4, emotions=["joy"]).ax_
    terms = model.lexicon_.top_terms("joy", 4)
    terms.sort(key=lambda term: -model.lexicon_[term]["joy"])  # the longest bar is first
    assert [label.get_text() for label in axes.get_yticklabels()] == terms
    assert [bar.get_width() for bar in axes.patches] == [
        model.lexicon_[t]["joy"] for t in terms
    ]


def test_any_text_is_drawn_without_missing_glyphs_or_maths():
    entries = {term: {r"$\bad$": 1} for term in ("🥺", "👩‍🚀", "iğrenç", "怕", "दुखी")}
    display = TopTermsDisplay.from_lexicon(Lexicon.from_dict(entries))
    display.figure_.canvas.draw()  # a missing glyph would warn, and so fail
    assert display.ax_[0].get_yticklabels()[0].get_text() in (
        "🥺",
        "[face with pleading eyes]",
    )


def test_the_score_curve_equals_scikit_learns(sample):
    options = {"param_name": "mixture_weight", "param_range": [0.1, 0.5, 0.9]}
    display = ScoreCurveDisplay.from_estimator(UMMLexiconLearner(), *sample, **options)
    assert_allclose(
        display.test_scores, validation_curve(UMMLexiconLearner(), *sample, **options)[1]
    )


def test_no_selection_is_a_level_line(sample):
    results = sweep(UMMLexiconLearner(), {"top_n": [None, 5, 50]}, *sample)
    display = ScoreCurveDisplay.from_results(results, param_name="top_n")
    assert display.ax_.lines[-1].get_ydata()[0] == pytest.approx(
        results["mean_test_score"][0]
    )


def test_the_profile_has_wilson_intervals(sample):
    groups = np.where(np.arange(120) < 31, "_early", "late")
    model = UMMLexiconLearner().fit(*sample)
    display = EmotionProfileDisplay.from_estimator(model, sample[0], groups)
    expected = binomtest(
        int(np.sum(model.predict(sample[0][:31]) == "joy")), 31
    ).proportion_ci(method="wilson")
    assert_allclose([display.lower_[0, 2], display.upper_[0, 2]], expected)
    assert len(display.ax_.get_legend().get_texts()) == 2


def test_top_terms_of_a_pipeline_have_their_names(sample):
    pipeline = make_pipeline(TermVectorizer(), UMMLexiconLearner()).fit(*sample)
    terms = TopTermsDisplay.from_estimator(pipeline, n=4, emotions="joy").terms["joy"]
    expected = UMMLexiconLearner().fit(*sample).lexicon_.top_terms("joy", 4)
    assert [term for term, _ in terms] == expected
    with pytest.raises(ValueError, match="with_vectorizer"):
        TopTermsDisplay.from_lexicon(pipeline[-1].lexicon_)


@pytest.mark.parametrize(
    "groups",
    [
        pd.Series(pd.PeriodIndex(["2020-02", "2020-01", "2020-02"], freq="M")),
        pd.cut(pd.Series([9, 1, 8]), 2),
        pd.Categorical(["high", "low", "high"], ["low", "mid", "high"], ordered=True),
        [1.5, 0.5, 1.5],
    ],
)
def test_groups_may_be_months_bins_or_levels(groups):
    display = EmotionProfileDisplay.from_predictions(["joy", "fear", "fear"], groups)
    assert_allclose(display.shares_, [[1, 0], [0.5, 0.5]])


@pytest.mark.parametrize(
    ("groups", "cause"),
    [(["a", None], "row 1 is missing"), (np.eye(2), "a list or a series")],
)
def test_bad_groups_are_named(groups, cause):
    with pytest.raises(ValueError, match=cause):
        EmotionProfileDisplay.from_predictions(["joy", "fear"], groups)


def test_a_label_outside_the_emotions_is_refused():
    with pytest.raises(ValueError, match="Fear"):
        EmotionProfileDisplay.from_predictions(["joy", "Fear"], [1, 2], emotions=["joy"])


@pytest.mark.parametrize("container", [list, pd.Series, pd.DataFrame])
def test_blank_texts_get_no_share_and_a_ready_lexicon_its_names(container):
    lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})
    texts, groups = container(["glad", " ", "eek", ""]), list("aabc")
    groups = pd.Series(groups) if container is pd.Series else groups
    display = EmotionProfileDisplay.from_estimator(
        KeywordSpottingClassifier(lexicon), texts, groups
    )
    assert display.emotions == ["fear", "joy", "neutral"]
    assert_allclose(display.shares_, [[0, 1, 0], [1, 0, 0]])


def test_a_curve_needs_numbers(sample):
    results = sweep(UMMLexiconLearner(), {"cutoff": [0.1, ("joy", 3)]}, *sample)
    with pytest.raises(ValueError, match="needs two or more numbers"):
        ScoreCurveDisplay.from_results(results, param_name="cutoff")


def test_a_curve_names_the_parameters_that_it_folds_away(sample):
    grid = {"top_n": [5, 50], "mixture_weight": [0.5, 0.9], "cutoff": [None]}
    results = sweep(UMMLexiconLearner(), grid, *sample)
    display = ScoreCurveDisplay.from_results(results, param_name="top_n")
    assert display.ax_.get_xlabel().endswith("(each point at its best mixture_weight)")


LEXICON = Lexicon.from_dict({"glad": {"joy": 1, "fear": -1}, "eek": {"fear": 2}})
TEXTS = ["glad", "eek", "glad", "a bus", "eek", "glad"] * 10
LABELS = ["joy", "fear", "fear", "joy", "fear", "joy"] * 3 + [None] * 42


def whiskers(ax):
    return np.array([s[:, 0] for lines in ax.collections for s in lines.get_segments()])


def test_the_profile_draws_the_table():
    groups = ["a", "b"] * 30
    shares = analysis.emotion_shares(LEXICON, TEXTS, LABELS, groups, confidence=0.9)
    for display in (
        EmotionProfileDisplay.from_shares(shares),
        EmotionProfileDisplay.from_estimator(
            LEXICON, TEXTS, groups, y=LABELS, confidence=0.9
        ),
    ):
        assert_allclose(display.shares_.ravel(), shares["share"])
        assert_allclose(whiskers(display.ax_), shares[["low", "high"]])
        assert "90% interval" in display.ax_.get_xlabel()


def test_shares_of_predictions_are_named_and_have_no_whiskers():
    shares = analysis.emotion_shares(LEXICON, TEXTS, groups=["a", "b"] * 30)
    for display in (
        EmotionProfileDisplay.from_shares(shares),
        EmotionProfileDisplay.from_estimator(LEXICON, TEXTS),
        EmotionProfileDisplay.from_predictions(["joy", "fear"], [1, 2]),
        ShareDifferenceDisplay.from_differences(analysis.share_differences(shares)),
    ):
        assert "share of predictions" in display.ax_.get_xlabel()
        assert not len(whiskers(display.ax_))


def test_a_misspelt_emotion_is_not_drawn_as_absent():
    draw = partial(EmotionProfileDisplay.from_estimator, LEXICON, ["glad", "eek"])
    assert draw(emotions=["joy", "awe", "fear"]).shares_.tolist() == [[0.5, 0, 0.5]]
    with pytest.raises(ValueError, match="Joy"):
        draw(emotions=["Joy", "fear"])


def test_many_groups_get_a_panel_per_emotion():
    shares = analysis.emotion_shares(LEXICON, TEXTS, LABELS, list(range(20)) * 3)
    (axes,) = EmotionProfileDisplay.from_shares(shares, emotions="joy").ax_
    known = shares.query("emotion == 'joy' and n_labelled > 0")
    assert_allclose(whiskers(axes), known[["low", "high"]])


def test_a_difference_keeps_its_sign_in_a_right_to_left_script():
    shares = analysis.emotion_shares(LEXICON, TEXTS, LABELS, ["جنوب", "شمال"] * 30)
    differences = analysis.share_differences(shares)
    ax = ShareDifferenceDisplay.from_differences(differences).ax_
    assert_allclose(whiskers(ax), 100 * differences[["low", "high"]])
    assert ax.get_legend().get_texts()[0].get_text().startswith("\u200eجنوب")
    ax.figure.canvas.draw()


def test_the_timeline_has_real_time_and_breaks_at_a_gap():
    dates = ["2024-01-09", "2024-02-09", "2024-11-09"] * 20
    shares = analysis.shares_over_time(LEXICON, TEXTS, LABELS, dates=dates)
    (axes,) = EmotionTimelineDisplay.from_shares(shares, emotions="joy").ax_
    days, drawn = axes.lines[0].get_data()
    days = days[[0, 1, 3]].astype("datetime64[D]").astype(str)
    assert days.tolist() == ["2024-01-16", "2024-02-15", "2024-11-16"]
    assert_allclose(drawn, np.insert(shares.query("emotion == 'joy'")["share"], 2, np.nan))


def test_a_word_shift_shows_what_it_leaves_out():
    shift = analysis.word_shift(LEXICON, ["eek", "glad"], ["a", "b"])
    ax = WordShiftDisplay.from_shift(shift, n=1).ax_
    assert [bar.get_width() for bar in ax.patches] == [2]
    assert ax.get_xlabel().endswith("total +3: +2 from these terms, +1 from 1 more")
    assert ax.get_legend().get_texts()[0].get_text() == "for fear, used more in a"


def test_an_arc_marks_its_peaks():
    arc = analysis.emotion_arc(LEXICON, ["a bus"] * 9 + ["glad"] + ["a bus"] * 20)
    (axes,) = EmotionArcDisplay.from_arc(arc, emotions="joy").ax_
    assert [(note.get_text(), note.xy[0]) for note in axes.texts] == [("1", 9)]


def test_the_line_of_a_long_arc_reaches_every_peak_and_the_end():
    passages = ["a bus"] * 6002
    passages[1001] = passages[6001] = "glad"
    arc = analysis.emotion_arc(LEXICON, passages, smoothing=0)
    (axes,) = EmotionArcDisplay.from_arc(arc, emotions="joy").ax_
    _, line, peaks = (set(map(tuple, each.get_xydata())) for each in axes.lines)
    assert len(peaks) == 2
    assert peaks <= line
    assert len(line) < 2500


def test_top_terms_take_one_emotion_that_is_a_number():
    lexicon = Lexicon.from_dict({"glad": {0: 1}, "eek": {1: 2}})
    assert TopTermsDisplay.from_lexicon(lexicon, emotions=1).terms == {1: [("eek", 2)]}


def test_confusions_and_mistakes():
    table = analysis.confusion_table(LEXICON, TEXTS, LABELS)
    cells = ConfusionDisplay.from_table(table).ax_.texts
    assert [cell.get_text() for cell in cells] == ["6", "3", "6", "3"]
    display = TopTermsDisplay.from_mistakes(analysis.mistake_terms(LEXICON, TEXTS, LABELS))
    assert display.terms == {"fear as joy (3)": [("glad", 2)], "joy as neutral (3)": []}
    assert [len(axes.texts) for axes in display.ax_] == [0, 1]  # "no terms"


def test_long_names_leave_room_for_the_figure():
    groups = ["word\n" * 200, "\ue000" * 200]
    display = EmotionProfileDisplay.from_predictions(["joy" * 100, "fear"], groups)
    display.figure_.canvas.draw()  # a collapsed layout would warn
    assert display.ax_.get_position().width > 0.3
