"""
Does a lexicon cost accuracy?
=============================

Score it on the same folds as the usual classifiers. ``p_value`` tests whether the first
row is better than each of the others.
"""

from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.model_selection import cross_val_predict

from sklearn_emolex import (
    KeywordSpottingClassifier,
    MILexiconWeigher,
    UMMLexiconLearner,
    compare,
)
from sklearn_emolex.datasets import load_sample

models = {
    "lexicon": KeywordSpottingClassifier(),
    "UMM": UMMLexiconLearner(),
    "MI": MILexiconWeigher(),
}
texts, labels = load_sample(return_X_y=True)
print(compare(models, texts, labels).iloc[:, :5].round(3))

# %%
# scikit-learn's own displays show where the mistakes fall.
predicted = cross_val_predict(models["lexicon"], texts, labels)
display = ConfusionMatrixDisplay.from_predictions(labels, predicted, cmap="Blues")
