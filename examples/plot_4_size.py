"""
How short can the list be?
==========================

``sweep`` cross-validates a grid from counts that it makes once.
"""

from sklearn_emolex import UMMLexiconLearner, sweep
from sklearn_emolex.datasets import load_sample
from sklearn_emolex.plot import ScoreCurveDisplay

texts, labels = load_sample(return_X_y=True)
grid = {"top_n": [2, 5, 10, 20, 50, 100, None]}
results = sweep(UMMLexiconLearner(), grid, texts, labels, scoring="f1_macro")
display = ScoreCurveDisplay.from_results(results, param_name="top_n", score_name="macro-F1")

# %%
# The mixture weight λ is the share of a text that is put down to its emotion. At a low
# λ, common words are left to the neutral model.
display = ScoreCurveDisplay.from_estimator(
    UMMLexiconLearner(),
    texts,
    labels,
    param_name="mixture_weight",
    param_range=[0.1, 0.3, 0.5, 0.7, 0.9, 1],
    scoring="accuracy",
)
