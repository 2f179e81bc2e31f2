"""Why a text got its scores."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import Bunch

from sklearn_emolex._extras import require
from sklearn_emolex.lexicon._decision import Decider
from sklearn_emolex.lexicon._html import explanation_html
from sklearn_emolex.text._documents import Documents


class Match(NamedTuple):
    """One occurrence of a term in a text.

    Attributes
    ----------
    term : str
        The term, as the lexicon spells it.
    start, end : int
        Its characters in the original text. A phrase overlaps its words.
    weights : dict
        What it adds to each emotion's score: the term's weights times ``factor``.
    factor : float
        1, or the length normalisation. It is 0 for a repeat that does not count.
    backoff : bool
        Whether the word is not in the lexicon, and was weighed by its fragments.
    prior : bool
        Whether the term is listed although no training document held it.

    Examples
    --------
    >>> from sklearn_emolex import KeywordSpottingClassifier, Lexicon
    >>> model = KeywordSpottingClassifier(Lexicon.from_dict({"glad": {"joy": 2}}))
    >>> model.explain("So GLAD").matches[0]
    Match(term='glad', start=3, end=7, weights={'joy': 2.0}, factor=1.0, backoff=False, ...)
    """

    term: str
    start: int
    end: int
    weights: dict[Any, float]
    factor: float
    backoff: bool
    prior: bool = False


class Explanation:
    """A text's matches, whose weights add up, with the bias, to its scores.

    It prints as a table, and a notebook shows the text with its matches highlighted.

    Attributes
    ----------
    text : str
        The text. Tokens are joined by spaces.
    label : object
        The predicted label; with label indicators, a list of them.
    scores : dict
        Each emotion's score.
    bias : dict
        Each emotion's score before any match.
    matches : tuple of Match
        The matched terms, in the order of the text.

    Examples
    --------
    >>> from sklearn_emolex import KeywordSpottingClassifier, Lexicon
    >>> lexicon = Lexicon.from_dict({"fed up": {"anger": 2}, "up": {"joy": 0.5}})
    >>> KeywordSpottingClassifier(lexicon).explain("Fed up!")
    'Fed up!' -> anger
    term    span  anger    joy
    fed up  0:6   2.000  0.000
    up      4:6   0.000  0.500
    total         2.000  0.500
    """

    def __init__(
        self,
        text: str,
        label: Any,
        scores: dict[Any, float],
        bias: dict[Any, float],
        matches: Iterable[Match] | Callable[[], Iterable[Match]],
    ) -> None:
        self.text, self.label, self.scores, self.bias = text, label, scores, bias
        self._matches = matches

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        """The matches. Making them takes most of the time, so that waits until now."""
        return tuple(self._matches() if callable(self._matches) else self._matches)

    def __reduce__(self) -> tuple[Any, ...]:
        # The arrays behind unread matches hold other texts' words too.
        return Explanation, (self.text, self.label, self.scores, self.bias, self.matches)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.__reduce__() == other.__reduce__()

    def to_frame(self) -> Any:
        """Return a pandas frame of the matches and any bias, with a column per emotion."""
        pandas = require("pandas", "pandas")
        rows = self._rows()[:-1]
        index = pandas.MultiIndex.from_arrays(
            [[row[0] for row in rows], [row[1] for row in rows]], names=["term", "span"]
        )
        return pandas.DataFrame([row[2] for row in rows], index, list(self.scores))

    def _rows(self) -> list[tuple[str, str, dict[Any, float]]]:
        rows = [
            (
                match.term
                + " (back-off)" * match.backoff
                + " (prior)" * match.prior
                + " (repeat)" * (not match.factor),
                f"{match.start}:{match.end}",
                match.weights,
            )
            for match in self.matches
        ]
        if any(self.bias.values()):
            rows.append(("(bias)", "", self.bias))
        return [*rows, ("total", "", self.scores)]

    def _table(self) -> tuple[list[list[str]], str]:
        """Return the cells for the leading emotions, and a note on what they leave out."""
        shown = sorted(self.scores, key=lambda emotion: -self.scores[emotion])[:7]
        table = [["term", "span", *map(str, shown)]]
        table += [[a, b, *(f"{w[e] + 0:.3f}" for e in shown)] for a, b, w in self._rows()]
        factor = max((match.factor for match in self.matches), default=1.0)
        notes = [f"Weights are scaled by {factor:.3f} for length."] * (factor != 1)
        if len(shown) < len(self.scores):
            notes.append(f"The top {len(shown)} of {len(self.scores)} emotions are shown.")
        return table, " ".join(notes)

    def __repr__(self) -> str:
        table, note = self._table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join(
                cell.ljust(width) if i < 2 else cell.rjust(width)
                for i, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in table
        ]
        return "\n".join([f"{self.text!r} -> {self.label}", *lines, note]).rstrip()

    def _repr_html_(self) -> str:
        return explanation_html(self, *self._table())


def explain(documents: Documents, found: Bunch, decider: Decider) -> list[Explanation]:
    """Turn the arrays of ``find_matches`` into an explanation for each document."""
    emotions, bias = found.emotions, found.bias.tolist()
    labels: list[Any] = [None] * len(documents)
    if not decider.decision.scale:
        labels = decider.predict(found.scores).tolist()
    if decider.decision.multilabel:
        labels = [list(compress(emotions, row)) for row in labels]
    bounds = np.searchsorted(found.document, np.arange(len(documents) + 1)).tolist()
    rows = zip(documents, labels, found.scores.tolist(), pairwise(bounds), strict=True)
    return [
        Explanation(
            str(text) if isinstance(text, str) else " ".join(text),
            label,
            dict(zip(emotions, scores, strict=True)),
            dict(zip(emotions, bias, strict=True)),
            partial(_matches_of, found, slice(*entries)),
        )
        for text, label, scores, entries in rows
    ]


def _matches_of(found: Bunch, entries: slice) -> Iterable[Match]:
    terms, factors = found.term[entries], found.factor[entries]
    weights = found.weights[terms] * factors[:, None] + 0.0  # no negative zeros
    emotions = found.emotions
    return map(
        Match,
        map(found.terms.__getitem__, terms.tolist()),
        found.start[entries].tolist(),
        found.end[entries].tolist(),
        [dict(zip(emotions, row, strict=True)) for row in weights.tolist()],
        factors.tolist(),
        found.backoff[terms].tolist(),
        found.prior[terms].tolist(),
    )
