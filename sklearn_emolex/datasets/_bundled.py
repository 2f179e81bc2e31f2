"""What ships with the package."""

import csv
import tomllib
from pathlib import Path
from typing import Any

from sklearn.utils import Bunch

from sklearn_emolex._options import check_option
from sklearn_emolex.lexicon._lexicon import Lexicon

_DATA = Path(__file__).parent / "data"


def dataset(texts: list[str], target: Any, names: Any, about: str, return_X_y: bool) -> Any:
    """Return a corpus as scikit-learn's loaders do."""
    bunch = Bunch(data=texts, target=target, target_names=list(names), DESCR=about)
    return (texts, target) if return_X_y else bunch


def load_sample(language: str = "en", *, return_X_y: bool = False) -> Any:
    """Load a small corpus for trying things out, written and labelled by a language model.

    It is too small and too tidy to measure accuracy on.

    Parameters
    ----------
    language : {"en", "tr"}, default="en"
        English or Turkish.
    return_X_y : bool, default=False
        Whether to return ``(data, target)``.

    Returns
    -------
    Bunch
        The texts as ``data``, their labels as ``target``, ``target_names`` and ``DESCR``.

    Examples
    --------
    >>> load_sample().target_names
    ['anger', 'fear', 'joy', 'sadness']
    """
    check_option(language, "language", ("en", "tr"))
    with (_DATA / f"sample_{language}.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    texts, labels = map(list, zip(*rows, strict=True))
    about = "Model-written and model-labelled sentences, for examples only."
    return dataset(texts, labels, sorted(set(labels)), about, return_X_y)


def load_concepts(language: str = "en") -> dict[str, list[str]]:
    """Load a model-written starter hierarchy for ``TermVectorizer(concepts=...)``.

    Parameters
    ----------
    language : {"en", "tr"}, default="en"
        English or Turkish. Turkish phrases are inflected, and match best when stemmed.

    Returns
    -------
    dict
        Each representative term's phrases. Extend it as you like.

    Examples
    --------
    >>> "over the moon" in load_concepts("en")["happy"]
    True
    """
    check_option(language, "language", ("en", "tr"))
    lists = tomllib.loads((_DATA / "concepts.toml").read_text("utf-8"))[language]
    return {
        term: [p.strip() for p in phrases.split(",")] for term, phrases in lists.items()
    }


def load_lexicon(language: str = "en") -> Lexicon:
    """Load a ready lexicon for Ekman's six emotions and neutral.

    Each was made from model-written word lists, which a multilingual encoder spread to the
    rest of the language. The English one was then fitted to GoEmotions and XED. They are
    under CC BY-SA 4.0: give credit as their ``notes`` say. Names of groups of people have
    no weight. Read more in the :doc:`user guide </guide/few_labels>`.

    Parameters
    ----------
    language : str, default="en"
        One of "de", "en", "es", "fr", "hi", "it", "nl", "pl", "pt", "ru", "tr" and "zh".

    Examples
    --------
    >>> from sklearn_emolex import KeywordSpottingClassifier
    >>> model = KeywordSpottingClassifier(load_lexicon("en"))
    >>> model.predict(["I'm petrified", "Where is the bathroom?"]).tolist()
    ['fear', 'neutral']
    >>> KeywordSpottingClassifier(load_lexicon("tr")).predict(["Çok mutluyum"]).tolist()
    ['joy']
    """
    paths = {
        p.stem.removeprefix("lexicon_"): p for p in sorted(_DATA.glob("lexicon_*.npz"))
    }
    check_option(language, "language", tuple(paths))
    return Lexicon.load(paths[language])
