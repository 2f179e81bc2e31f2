"""
From a spreadsheet to shares with honest intervals
==================================================

A survey has 3,000 answers from two regions, and no labels. How common is each emotion in
each? The answers here are made up from the sample's sentences, so that we know the truth.
"""

import numpy as np
import pandas as pd

from sklearn_emolex import analysis, plot
from sklearn_emolex.datasets import load_lexicon, load_sample

random = np.random.default_rng(0)
sentences, labels = map(np.array, load_sample(return_X_y=True))
anger_odds = np.where(labels == "anger", 2.5, 1)
north = random.choice(120, 1500, p=anger_odds / anger_odds.sum())
rows = np.concatenate([north, random.choice(120, 1500)])
answers = pd.DataFrame(
    {
        "text": sentences[rows],
        "region": ["north"] * 1500 + ["south"] * 1500,
        "date": pd.Timestamp("2023") + pd.to_timedelta(random.integers(0, 730, 3000), "D"),
    }
)
truth = pd.Series(labels[rows])
print(pd.crosstab(answers["region"], truth, normalize="index", colnames=["truth"]).round(2))

# %%
# The ready lexicon gives shares at once, but they are off by its mistakes. The figure says
# so, and draws no interval.
lexicon = load_lexicon("en")
shares = analysis.emotion_shares(lexicon, answers["text"], groups=answers["region"])
display = plot.EmotionProfileDisplay.from_shares(shares)

# %%
# Label 300 answers, picked at random; the others stay empty. The labels measure the
# lexicon's mistakes and correct for them.
picked = answers.sample(300, random_state=0).index
answers["label"] = truth[picked]  # in a real study, you read and label these

shares = analysis.emotion_shares(
    lexicon, answers["text"], answers["label"], answers["region"]
)
display = plot.EmotionProfileDisplay.from_shares(shares)

# %%
# To compare the regions, look at the intervals of their differences.
display = plot.ShareDifferenceDisplay.from_differences(analysis.share_differences(shares))

# %%
# Which words make the north angrier?
shift = analysis.word_shift(lexicon, answers["text"], answers["region"], emotion="anger")
display = plot.WordShiftDisplay.from_shift(shift, n=12)

# %%
# Nothing changes over time in this survey, and the bands show that the ups and downs are
# within what chance gives.
timeline = analysis.shares_over_time(
    lexicon, answers["text"], answers["label"], dates=answers["date"], period="quarter"
)
display = plot.EmotionTimelineDisplay.from_shares(timeline)
