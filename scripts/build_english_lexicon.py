"""Learn the ready English lexicon from GoEmotions, and report its held-out scores.

Usage: python scripts/build_english_lexicon.py [--base-url MIRROR]
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from sklearn.metrics import accuracy_score, f1_score

from sklearn_emolex import KeywordSpottingClassifier, TermVectorizer
from sklearn_emolex.datasets import fetch_goemotions

HERE = Path(__file__).parent
OUTPUT = HERE.parent / "sklearn_emolex/datasets/data/lexicon_en.json"
NOTES = (
    "Learned from GoEmotions (Demszky, Movshovitz-Attias, Ko, Cowen, Nemade and Ravi, "
    "2020), with its labels grouped into Ekman's six and neutral, and names of groups of "
    "people masked. Licence: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"
)


def group_names() -> list[str]:
    """Return the names, with their plurals and possessives."""
    lines = (HERE / "group_names.txt").read_text("utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return sorted({word + end for word in words for end in ("", "s", "'s")})


def main() -> None:
    """Build, save and score the lexicon."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", default=argparse.SUPPRESS)
    options = vars(parser.parse_args()) | {"ekman": True, "return_X_y": True}
    texts, labels = fetch_goemotions("train", **options)

    # Masking before the fit lets other words take the weight. A user's name is no term.
    names = set(group_names()) | {"[name]", "[religion]"}

    def mask(word: re.Match[str]) -> str:
        return " @someone " if word[0].lower().replace("’", "'") in names else word[0]

    masked = [re.sub(r"\[[A-Z]+\]|\w+(?:['’]\w+)*", mask, text) for text in texts]
    model = KeywordSpottingClassifier(vectorizer=TermVectorizer(min_df=4))
    lexicon = model.fit(masked, labels).lexicon_.remove(group_names())
    # The back-off would give weight to the names that the list misses.
    lexicon = replace(lexicon, backoff=None, weights=lexicon.weights.round(3), notes=NOTES)
    lexicon.save(OUTPUT)

    print(lexicon, f"{OUTPUT.stat().st_size / 1e6:.2f} MB")
    for subset in ("dev", "test"):
        texts, labels = fetch_goemotions(subset, **options)
        predicted = KeywordSpottingClassifier(lexicon).predict(texts)
        f1, accuracy = (
            f1_score(labels, predicted, average="macro"),
            accuracy_score(labels, predicted),
        )
        print(f"{subset}: macro-F1 {100 * f1:.1f}, accuracy {100 * accuracy:.1f}")


if __name__ == "__main__":
    main()
