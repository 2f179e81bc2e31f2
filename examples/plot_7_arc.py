"""
How do the emotions move through a text?
========================================

Score a long text sentence by sentence, and read what drives each peak. This one is the
sample's sentences, put in order: joy, fear, anger and then sadness.
"""

from sklearn_emolex import analysis, plot
from sklearn_emolex.datasets import load_lexicon, load_sample

order = ["joy", "fear", "anger", "sadness"]
pairs = zip(*load_sample(return_X_y=True), strict=True)
ordered = sorted(pairs, key=lambda pair: order.index(pair[1]))
story = "\n\n".join(text for text, _ in ordered)

arc = analysis.emotion_arc(load_lexicon("en"), story)
display = plot.EmotionArcDisplay.from_arc(arc, emotions=order, n_peaks=1)

# %%
peaks = analysis.arc_peaks(arc, n_peaks=1, n_passages=2)
print(
    peaks.query("emotion in @order")[["emotion", "passage", "text"]].to_string(index=False)
)
