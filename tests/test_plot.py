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
    sweep,
)
from sklearn_emolex.plot import EmotionProfileDisplay, ScoreCurveDisplay, TopTermsDisplay


def test_top_terms(sample):
    model = UMMLexiconLearner().fit(*sample)
    (axes,) = TopTermsDisplay.from_estimator(model, n=4, emotions=["joy"]).ax_
    terms = model.lexicon_.top_terms("joy", 4)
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
