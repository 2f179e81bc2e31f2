import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest

from sklearn_emolex import Lexicon, UMMLexiconLearner
from sklearn_emolex.analysis import emotion_shares
from sklearn_emolex.report import html_report

MARKUP = '"><script>alert(1)</script>'
LEXICON = Lexicon.from_dict({"glad": {"joy": 1}, "eek": {"fear": 1}})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.headings = re.findall("<h2.*?>(.*?)</h2>", html)
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def drawings(self):
        encoded = [a.partition(",")[2] for a in self.addresses if a.startswith("data:")]
        return [ElementTree.fromstring(base64.b64decode(one)) for one in encoded]


def test_a_full_report_stands_alone_and_keeps_text_as_text():
    lexicon = Lexicon.from_dict({"glad": {MARKUP: 1}, "eek": {"خوف": 1}})
    texts = [f"glad {MARKUP}", "eek \ud83d", "glad", "eek"] * 20 + [
        "Eek. A bus. A car. " * 12
    ]
    y = [MARKUP, "خوف", "خوف", "خوف"] * 5 + [None] * 61
    groups = [MARKUP, "東京\x1b", "東京\x1b"] * 27
    dates = ["2024-01-01", "2024-02-01", "2024-05-01"] * 27
    html = html_report(lexicon, texts, y, groups, dates=dates, title=MARKUP)
    page = Page(html)
    assert len(page.headings) == 8
    assert "script" not in page.tags
    assert "mark" in page.tags
    assert f"glad {MARKUP}" in page.text
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    drawn = "".join("".join(drawing.itertext()) for drawing in page.drawings())
    assert MARKUP in drawn
    assert "東京" in drawn
    for row in emotion_shares(lexicon, texts, y, groups).itertuples():
        assert f"{row.share:.1%}{row.low:.1%}{row.high:.1%}" in page.text
    assert html.encode()
    assert not plt.get_fignums()


def test_without_labels_a_report_claims_no_interval():
    page = Page(html_report(LEXICON, ["glad tidings", "glad", "eek", ""], quotes=False))
    assert page.headings == ["Shares", "Terms", "Method"]
    assert "shares of predictions, not of emotions" in page.text
    assert "left out: 1" in page.text
    assert "95%" not in page.text
    assert "tidings" not in page.text


def test_a_learned_model_is_judged_on_texts_that_it_did_not_see():
    texts = [f"{first}{second}x" for first in "abcdefgh" for second in "ijklmnop"]
    page = Page(
        html_report(None, texts, np.random.default_rng(0).choice(["x", "y", "z"], 64))
    )
    assert "cross-fitted in 10 folds" in page.text
    assert float(re.search(r"macro-F1 is ([\d.]+)%", page.text)[1]) < 70


def test_a_doubtful_sample_is_flagged_on_the_page():
    texts, y = ["glad"] * 200 + ["eek"] * 200, ["Freude", "Angst"] * 50 + [None] * 300
    with pytest.warns(UserWarning, match="not picked at random"):
        page = Page(html_report(LEXICON, texts, y))
    assert "not picked at random" in page.text
    assert "named unlike the labels" in page.text


def test_a_densely_labelled_group_does_not_tilt_the_whole():
    y = ["joy"] * 100 + ["fear"] * 100 + [None] * 800
    page = Page(
        html_report(LEXICON, ["a bus"] * 1000, y, ["small"] * 100 + ["large"] * 900)
    )
    assert "fear90.0%" in page.text
    assert "more densely" in page.text


def test_labelling_the_top_of_a_file_in_order_of_time_is_flagged():
    y, dates = ["joy", "fear"] * 25 + [None] * 150, [2023] * 100 + [2024] * 100
    with pytest.warns(UserWarning, match="Some periods were labelled more densely"):
        html_report(LEXICON, ["a bus"] * 200, y, dates=dates, period="year")


def test_the_method_claims_no_correction_by_a_lexicon_that_saw_the_labels(sample):
    lexicon = UMMLexiconLearner().fit(*sample).lexicon_
    with pytest.warns(UserWarning, match="has learned from"):
        page = Page(html_report(lexicon, *sample))
    assert "gave the shares alone" in page.text
    assert "prediction-powered" not in page.text.lower()


def test_the_method_claims_no_differences_for_one_group():
    page = Page(html_report(LEXICON, ["glad", "eek"], ["joy", "fear"], ["north"] * 2))
    assert "Wilson" in page.text
    assert "Mee" not in page.text


def test_with_no_labels_a_report_asks_for_a_lexicon():
    with pytest.raises(ValueError, match="pass a lexicon"):
        html_report(None, ["glad"])
