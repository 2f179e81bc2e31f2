"""What the benchmark scripts share: the corpora, the peers, timing and printing."""

import argparse
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

SINGLE_LABEL = ("tremo", "isear", "carer", "goemotions_ekman", "tales")
MULTI_LABEL = ("goemotions", "xed_en", "xed_fi")
LANGUAGES = {"tremo": "tr", "xed_fi": "fi", "xed_ru": "ru"}
_LETTERS = {"xed_ru": "абвгдежзиклмнопрстуфхцчшыя"}


def run(description, parts, parser=None):
    """Run the parts named on the command line, by default all. Each gets the options."""
    names = {part.__name__.replace("_", "-"): part for part in parts}
    parser = parser or argparse.ArgumentParser()
    parser.description = description
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(names))
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(__file__).parents[2] / "shared" / "data",
        help="a folder with CORPUS/train.csv and CORPUS/test.csv",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(names):
        parser.error(f"unknown parts {sorted(unknown)}; choose from {', '.join(names)}")
    for name in options.parts or names:
        print(f"\n== {name}: {names[name].__doc__}", flush=True)
        names[name](options)


def read(options, name, split):
    """Return a corpus's texts, and its labels or its frame of emotions."""
    frame = pd.read_csv(options.data / name / f"{split}.csv", keep_default_na=False)
    return frame["text"].tolist(), frame["label"] if "label" in frame else frame.iloc[:, 1:]


def draw(options, name, size, seed):
    """Return real sentences drawn at random from a training file, and their labels.

    Every third gets a made-up word, so that unseen words keep coming as in real text.
    """
    texts, labels = read_sentences(options, name)
    random = np.random.default_rng(seed)
    rows = random.integers(len(texts), size=size).tolist()
    letters = np.array(list(_LETTERS.get(name, "abcdefghijklmnopqrstuvwxyz")))
    words = random.choice(letters, (size // 3 + 1, 8)).view("U8").ravel().tolist()
    # Each is a string of its own, as texts that were read from a file are.
    drawn = [f"{texts[row]} {'' if i % 3 else words[i // 3]}" for i, row in enumerate(rows)]
    return drawn, [labels[row] for row in rows]


def read_sentences(options, name):
    """Return a corpus's training texts and labels, as lists."""
    if name != "xed_ru":
        texts, labels = read(options, name, "train")
        return texts, labels.tolist()
    lines = (options.data / "xed_projected/ru.tsv").read_text("utf-8").splitlines()
    rows = [line.rsplit("\t", 1) for line in lines]
    return [text for text, _ in rows], [labels.split(",")[0] for _, labels in rows]


def show(rows, digits=1):
    """Print ``{row: {column: value}}`` as a table."""
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.to_string(float_format=f"{{:.{digits}f}}".format, na_rep=""), flush=True)


def timed(function, *arguments):
    """Return the seconds that a call takes."""
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def macro_f1(model, texts, y):
    """Return a fitted model's macro-F1, in percent."""
    return 100 * f1_score(y, model.predict(texts), average="macro", zero_division=0)


def fast_pipeline(**options):
    """Return scikit-learn's fastest text pipeline."""
    return make_pipeline(CountVectorizer(**options), MultinomialNB())


def naive_bayes():
    """Return complement naive Bayes at its defaults."""
    return make_pipeline(CountVectorizer(), ComplementNB())


def random_forest():
    """Return a random forest at its defaults."""
    return make_pipeline(TfidfVectorizer(), RandomForestClassifier(random_state=0))


def tuned_svm(*, characters, multilabel=False):
    """Return the search over a class-balanced linear SVM on sublinear TF-IDF."""
    features = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    model = LinearSVC(class_weight="balanced", random_state=0)
    grid = {f"model__{'estimator__' * multilabel}C": [0.03, 0.1, 0.3, 1]}
    if characters:
        letters = TfidfVectorizer(
            sublinear_tf=True, analyzer="char_wb", ngram_range=(1, 5), min_df=2
        )
        features = make_union(features, letters)
    else:
        grid["features__ngram_range"] = [(1, 1), (1, 2)]
    steps = [
        ("features", features),
        ("model", OneVsRestClassifier(model) if multilabel else model),
    ]
    return GridSearchCV(Pipeline(steps), grid, cv=3, scoring="f1_macro")


class FastText:
    """fastText with bigrams and subwords, on one thread. It needs fasttext-numpy2."""

    def fit(self, texts, labels):
        """Train on lower-cased text with its punctuation set apart."""
        import fasttext

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "train.txt"
            pairs = zip(labels, self.prepare(texts), strict=True)
            path.write_text("".join(f"__label__{y} {text}\n" for y, text in pairs), "utf-8")
            self.model = fasttext.train_supervised(
                str(path),
                epoch=25,
                lr=0.5,
                wordNgrams=2,
                minn=3,
                maxn=5,
                thread=1,
                verbose=0,
            )
        return self

    @staticmethod
    def prepare(texts):
        """Tokenise as fastText's tutorial does."""
        spaced = (
            pd.Series(texts).str.lower().str.replace(r"([.!?,'/()])", r" \1 ", regex=True)
        )
        return spaced.str.replace(r"\s+", " ", regex=True).tolist()

    def predict(self, texts):
        """Return labels."""
        labels, _ = self.model.predict(self.prepare(texts))
        return np.array([label[0].removeprefix("__label__") for label in labels])
