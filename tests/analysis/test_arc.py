from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import norm

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, WEDLexiconLearner
from sklearn_emolex.analysis import arc_peaks, emotion_arc
from sklearn_emolex.analysis._passages import split
from sklearn_emolex.datasets import load_lexicon

LEXICON = Lexicon.from_dict(
    {"glad": {"joy": 1}, "thrilled": {"joy": 3}, "eek": {"fear": 1}}
)


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        (
            "sentence",
            ["Mr. J. Ay paid 3.50!?", " “Go.”", " so did\nI.", " Well", "\n\nEnd"],
        ),
        ("sentence", ["他来了。", "「好！」", "走吧"]),
        ("sentence", ["هل أنت بخير؟", " نعم."]),
        ("sentence", ["वह आया।", " ठीक है।"]),
        ("paragraph", ["One. Two\r\nthree.", "\r\n \r\nFour"]),
        ("line", ["One. Two", "\nthree"]),
        (2, ["One two,", " three four", " five"]),
        (2, ["我很开心，", "你呢"]),
    ],
)
def test_where_a_text_is_cut(passage, expected):
    assert split("".join(expected), passage)[0] == [part.strip() for part in expected]


@settings(max_examples=200)
@given(
    st.text("aI. !\n\r”。我🙂\x1c"), st.sampled_from(["sentence", "paragraph", "line", 2])
)
def test_passages_lose_nothing_and_their_spans_are_exact(text, passage):
    passages, starts, ends = split(text, passage)
    assert passages == [text[a:b] for a, b in zip(starts, ends, strict=True)]
    assert "".join("".join(passages).split()) == "".join(text.split())


@pytest.mark.parametrize("smoothing", [2, 500])
def test_an_arc_is_a_weighted_mean_of_the_scores(sample, smoothing):
    model = KeywordSpottingClassifier().fit(*sample)
    arc = emotion_arc(model, sample[0], smoothing=smoothing)
    scores = model.transform(sample[0])
    assert_allclose(arc.pivot(index="passage", columns="emotion", values="score"), scores)
    window = norm.pdf(np.arange(120)[:, None], np.arange(120), smoothing)
    expected = window @ scores / window.sum(axis=1, keepdims=True)
    smoothed = arc.pivot(index="passage", columns="emotion", values="smoothed")
    assert_allclose(smoothed, expected, atol=1e-3)
    joined = "\n".join(sample[0])
    assert all(joined[row.start : row.end] == row.text for row in arc.itertuples())


def test_peaks_name_their_passages_even_at_the_end():
    passages = ["a bus"] * 100
    passages[20], passages[22], passages[60], passages[99] = (
        "glad",
        "thrilled",
        "glad",
        "eek",
    )
    peaks = arc_peaks(emotion_arc(LEXICON, passages))
    assert peaks[["emotion", "peak", "passage"]].to_numpy().tolist() == [
        ["fear", 1, 99],
        ["joy", 1, 22],
        ["joy", 1, 20],
        ["joy", 2, 60],
    ]


@pytest.mark.parametrize("kind", ["ready", "labels", "indicators", "counts"])
def test_an_emotion_that_the_text_lacks_has_no_peak(kind):
    texts = ["so glad", "so afraid", "so livid", "a bus"] * 10
    y = ["joy", "fear", "anger", "neutral"] * 10
    models = {
        "ready": load_lexicon,
        "labels": lambda: KeywordSpottingClassifier().fit(texts, y),
        "indicators": lambda: KeywordSpottingClassifier().fit(texts, pd.get_dummies(y)),
        "counts": lambda: WEDLexiconLearner().fit(texts, y),
    }
    story = ["a bus"] * 60
    story[15], story[45] = "so glad", "so afraid"
    peaks = arc_peaks(emotion_arc(models[kind](), story)).query("emotion != 'neutral'")
    assert dict(peaks[["emotion", "passage"]].to_numpy()) == {"joy": 15, "fear": 45}


def test_a_word_list_finds_the_weaker_emotion_of_a_passage_too():
    arc = emotion_arc(LEXICON, ["a bus", "a bus", "eek, thrilled", "a bus", "a bus"])
    assert arc_peaks(arc)["emotion"].tolist() == ["fear", "joy"]


def test_a_scale_peaks_below_zero_too():
    lexicon = Lexicon.from_dict({"bad": {"valence": -1}, "awful": {"valence": -3}})
    scale = replace(lexicon, decision=replace(lexicon.decision, scale=True))
    arc = emotion_arc(scale, ["awful"] * 9 + ["bad"] + ["awful"] * 9)
    assert arc_peaks(arc)["text"].tolist() == ["bad"]


@pytest.mark.parametrize("text", ["Glad. " * 50, "Glad."])
def test_a_flat_arc_has_no_peaks(text):
    assert arc_peaks(emotion_arc(LEXICON, text)).empty


@pytest.mark.parametrize(
    "options", [{"text": " \n"}, {"passage": "verse"}, {"passage": 0}, {"smoothing": -1}]
)
def test_bad_input_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        emotion_arc(LEXICON, **{"text": "Glad."} | options)
