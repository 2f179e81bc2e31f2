"""
Which terms would another sample find again?
============================================

Refit on bootstrap resamples, and count how often each top term stays on top.
"""

import matplotlib.pyplot as plt

from sklearn_emolex import PMILexiconLearner, term_stability
from sklearn_emolex.datasets import load_sample

table = term_stability(PMILexiconLearner(), *load_sample(return_X_y=True), n=10)
fear = table[table["emotion"] == "fear"]
print(fear.round(2).to_string(index=False))

# %%
# Terms from only two or three documents come and go.
_, ax = plt.subplots(figsize=(5, 3.2), layout="constrained")
ax.barh(fear["word"], fear["stability"])
ax.set(xlabel="share of resamples in fear's top 10", xlim=(0, 1))
ax.invert_yaxis()
