"""
Which words carry each emotion?
===============================

Learn a lexicon, and look at it. The terms are chosen by their evidence, so a frequent one
can take the place of a rarer one of greater weight.
"""

from sklearn_emolex import KeywordSpottingClassifier, TermVectorizer
from sklearn_emolex.datasets import load_sample
from sklearn_emolex.plot import TopTermsDisplay

model = KeywordSpottingClassifier().fit(*load_sample(return_X_y=True))
display = TopTermsDisplay.from_estimator(model)

# %%
# In a notebook, the lexicon shows itself.
model.lexicon_

# %%
# For another language, name it. That brings its rules for case and negation.
model = KeywordSpottingClassifier(vectorizer=TermVectorizer(language="tr"))
display = TopTermsDisplay.from_estimator(model.fit(*load_sample("tr", return_X_y=True)))
