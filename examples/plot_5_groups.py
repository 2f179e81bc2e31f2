"""
Do two groups write with different emotions?
============================================

Plot each group's share of each predicted emotion. Here the groups are sentences that
speak in the first person, and the rest.
"""

from sklearn_emolex import KeywordSpottingClassifier
from sklearn_emolex.datasets import load_lexicon, load_sample
from sklearn_emolex.plot import EmotionProfileDisplay

texts = load_sample().data
groups = ["first person" if "I" in text.split() else "other" for text in texts]
model = KeywordSpottingClassifier(load_lexicon("en"))
display = EmotionProfileDisplay.from_estimator(model, texts, groups)

# %%
# The intervals overlap widely, as they will with so few texts. Check, too, that the
# lexicon knows your texts' words.
print(f"Mean coverage: {model.coverage(texts).mean():.0%}")
