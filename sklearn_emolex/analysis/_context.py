"""Where terms occur, and among which words."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import Bunch, check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.analysis._inputs import Texts, pick, read_texts
from sklearn_emolex.analysis._reading import documents_of, span_reader
from sklearn_emolex.text._arrow import ArrowTexts

# Characters of context per word asked for. It cuts scripts that have no spaces short.
_PER_WORD = 15


def term_matches(
    model: Any, texts: Any, *, terms: str | Iterable[str] | None = None
) -> Any:
    """Return every match of a corpus as one long table.

    Parameters
    ----------
    model : estimator or Lexicon
        Fitted or ready. It may be a pipeline or a search that holds a lexicon.
    texts : sequence of str
    terms : str or list of str, default=None
        The only terms to list.

    Returns
    -------
    pandas.DataFrame
        A row per match, in the order of the texts: the ``document``'s row number, the
        ``term``, its characters from ``start`` to ``end``, and a column per emotion with
        what the match adds to that score. With the lexicon's bias, a document's rows sum
        to its scores. An emotion that is named like another column gets "_" appended.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}, "fed up": {"anger": 2}})
    >>> term_matches(lexicon, ["A bus", "Fed up, then GLAD"])
       document    term  start  end  anger  joy
    0         1  fed up      0    6    2.0  0.0
    1         1    glad     13   17    0.0  1.0
    """
    found = _find(model, texts, read_texts(texts), terms)
    places = _places(found)
    added = _contributions(found)
    pandas = require("pandas", "pandas")
    names = [f"{emotion}_" if emotion in places else emotion for emotion in found.emotions]
    parts = (
        pandas.DataFrame(places, copy=False),
        pandas.DataFrame(added, None, names, copy=False),
    )
    return pandas.concat(parts, axis=1)


def concordance(
    model: Any, texts: Any, terms: str | Iterable[str], *, window: int = 5
) -> Any:
    """Return each match of some terms, with the words around it.

    These are the model's own matches: "Glad" counts for "glad", and "not glad" does not.

    Parameters
    ----------
    model : estimator or Lexicon
        Fitted or ready. It may be a pipeline or a search that holds a lexicon.
    texts : sequence of str
    terms : str or list of str
    window : int, default=5
        The number of words on each side.

    Returns
    -------
    pandas.DataFrame
        A row per match: ``document``, ``term``, ``start`` and ``end`` as in
        :func:`term_matches`, and the text as it was written, in ``before``, ``match``
        and ``after``.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"gross": {"disgust": 1}})
    >>> texts = ["Ugh, that is GROSS", "Last year the gross margin rose by a tenth"]
    >>> concordance(lexicon, texts, "gross", window=2)
       document   term  start  end    before  match        after
    0         0  gross     13   18   that is  GROSS
    1         1  gross     14   19  year the  gross  margin rose
    """
    check_scalar(window, "window", Integral, min_val=0)
    read = read_texts(texts)
    found = _find(model, texts, read, terms)
    words = re.compile(rf"\S*(?:\s+\S+){{0,{window}}}")  # and any attached punctuation
    reach = (window + 1) * _PER_WORD if window else 0  # with room for one long word
    before, match, after = [], [], []
    assert read.documents is not None
    rows, places = np.unique(found.document, return_inverse=True)
    held = [d if isinstance(d, str) else " ".join(d) for d in pick(read.documents, rows)]
    spans = places.tolist(), found.start.tolist(), found.end.tolist()
    for place, start, end in zip(*spans, strict=True):
        text = held[place]
        backwards = text[max(start - reach, 0) : start][::-1]
        before.append(words.match(backwards)[0][::-1].strip())  # type: ignore[index]
        match.append(text[start:end])
        after.append(words.match(text, end, end + reach)[0].strip())  # type: ignore[index]
    pandas = require("pandas", "pandas")
    table = pandas.DataFrame(_places(found))
    for name, column in {"before": before, "match": match, "after": after}.items():
        # As objects: Arrow's strings cannot hold half an emoji, and texts may.
        table[name] = pandas.Series(column, dtype=object)
    return table


def _find(model: Any, texts: Any, read: Texts, terms: str | Iterable[str] | None) -> Bunch:
    if not isinstance(read.documents, ArrowTexts):  # those are scanned where they lie
        texts = documents_of(read)
    return span_reader(model).matches(texts, terms=terms)


def _contributions(found: Bunch) -> Array:
    """Return what each match adds to each emotion's score."""
    size = len(found.term)
    bounds = np.arange(size + 1, dtype=np.int32 if size < 2**31 else np.int64)
    entries = found.factor, found.term, bounds
    matches = sparse.csr_array(entries, shape=(size, len(found.weights)))
    return np.asarray(matches @ found.weights)  # one pass, where NumPy takes two


def _places(found: Bunch) -> dict[Any, Any]:
    pandas = require("pandas", "pandas")
    return {
        "document": found.document,
        "term": pandas.Categorical.from_codes(found.term, found.terms, validate=False),
        "start": found.start,
        "end": found.end,
    }
