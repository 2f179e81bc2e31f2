"""
Why did this text get its label?
================================

The ready English lexicon needs no training. Each match adds to each emotion, and with
the bias they sum to the scores.
"""

from sklearn_emolex import KeywordSpottingClassifier
from sklearn_emolex.datasets import load_lexicon
from sklearn_emolex.plot import TopTermsDisplay

lexicon = load_lexicon("en")
model = KeywordSpottingClassifier(lexicon)
model.explain("I am not happy about the delay")

# %%
# If a word means something else in your texts, take its weight away.
edited = KeywordSpottingClassifier(lexicon.remove(["gross"]))
print(model.predict(["The gross figure"]), edited.predict(["The gross figure"]))

# %%
# These terms move the scores most.
display = TopTermsDisplay.from_lexicon(lexicon, emotions=["fear", "joy", "sadness"])
