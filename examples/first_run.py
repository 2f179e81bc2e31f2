"""Learn a lexicon from the bundled sample, and explain a prediction."""

from sklearn_emolex import KeywordSpottingClassifier
from sklearn_emolex.datasets import load_sample

model = KeywordSpottingClassifier().fit(*load_sample(return_X_y=True))
for emotion in model.classes_:
    print(f"{emotion:8}", ", ".join(model.lexicon_.top_terms(emotion, 8)))
print()
print(model.explain("I am not happy, and I miss her"))
