"""Why a text got its scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import Bunch

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._decision import Decider
from sklearn_emolex.lexicon._html import explanation_html
from sklearn_emolex.text._documents import Documents

# A table with more matches than this is summed up by term, and cut to this many terms.
_MOST_MATCHES, _DECIDING_TERMS = 25, 12
_MOST_EMOTIONS = 7  # columns that fit a terminal
_LONGEST_QUOTE = 200  # characters
_Row = tuple[str, str, dict[Any, float]]  # a term, its span or count, and its weights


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
        Whether a prior gave the term its weights, since no training document held it.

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

    It prints as a table, and a notebook shows the text with its matches highlighted. For
    a long text, the table sums up the terms that decided between the two leading
    emotions; :meth:`to_frame` has every match.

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
        matches: Iterable[Match],
    ) -> None:
        self.text, self.label, self.scores, self.bias = text, label, scores, bias
        self._matches = matches

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        """The matches. Making them takes most of the time, so that waits until now."""
        return tuple(self._matches)

    def __reduce__(self) -> tuple[Any, ...]:
        # The arrays behind unread matches hold other texts' words too.
        return Explanation, (self.text, self.label, self.scores, self.bias, self.matches)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.__reduce__() == other.__reduce__()

    def to_frame(self) -> Any:
        """Return a pandas frame of the matches and any bias, with a column per emotion."""
        pandas = require("pandas", "pandas")
        rows = [*self._match_rows(), *self._bias_rows()]
        index = pandas.MultiIndex.from_arrays(
            [[row[0] for row in rows], [row[1] for row in rows]], names=["term", "span"]
        )
        return pandas.DataFrame([row[2] for row in rows], index, list(self.scores))

    def _match_rows(self) -> list[_Row]:
        return [
            (
                _name(match) + " (repeat)" * (not match.factor),
                f"{match.start}:{match.end}",
                match.weights,
            )
            for match in self.matches
        ]

    def _bias_rows(self) -> list[_Row]:
        return [("(bias)", "", self.bias)] if any(self.bias.values()) else []

    def _deciding_rows(self, leaders: list[Any]) -> list[_Row]:
        """Sum the matches by term, with those first that most part the two leaders."""
        by_term: defaultdict[str, list[Match]] = defaultdict(list)
        for match in self.matches:
            by_term[_name(match)].append(match)

        def row(name: str, matches: list[Match]) -> _Row:
            sums = {e: sum(match.weights[e] for match in matches) for e in leaders}
            return name, f"{len(matches):,}", sums

        def gap(row: _Row) -> float:
            first, second, *_ = [*row[2].values(), 0.0]
            return abs(first - second)

        rows = sorted(starmap(row, by_term.items()), key=gap, reverse=True)
        rows, rest = rows[:_DECIDING_TERMS], rows[_DECIDING_TERMS:]
        if rest:
            matches = [match for name, _, _ in rest for match in by_term[name]]
            rows.append(row(f"({len(rest):,} more)", matches))
        return rows

    def _is_long(self) -> bool:
        return len(self.matches) > _MOST_MATCHES

    def _table(self) -> tuple[list[list[str]], str]:
        """Return the cells for the leading emotions, and a note on what they leave out."""
        ranked = sorted(self.scores, key=lambda emotion: -self.scores[emotion])
        shown, notes = ranked[:_MOST_EMOTIONS], []
        if self._is_long():
            head, rows = ["term", "count"], self._deciding_rows(shown)
            notes.append(
                f"{len(self.matches):,} matches, summed by term. First come those that do "
                f"most to decide {' against '.join(map(str, shown[:2]))}."
            )
        else:
            head, rows = ["term", "span"], self._match_rows()
        rows += [*self._bias_rows(), ("total", "", self.scores)]
        table = [[*head, *map(str, shown)]]
        table += [[a, b, *(f"{w[e] + 0:.3f}" for e in shown)] for a, b, w in rows]
        factors = {f"{match.factor:.3f}" for match in self.matches if match.factor}
        if factors - {"1.000"}:
            by = f" by {min(factors)}" if len(factors) == 1 else ""
            notes.append(f"Weights are scaled{by} for length.")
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
        quote = repr(self.text[:_LONGEST_QUOTE])
        if len(self.text) > _LONGEST_QUOTE:
            quote += f"... ({len(self.text):,} characters)"
        title = quote if self.label is None else f"{quote} -> {self.label}"
        return "\n".join([title, *lines, note]).rstrip()

    def _repr_html_(self) -> str:
        return explanation_html(self, *self._table(), table_first=self._is_long())


def _name(match: Match) -> str:
    return match.term + " (back-off)" * match.backoff + " (prior)" * match.prior


def explain(documents: Documents, found: Bunch, decider: Decider) -> list[Explanation]:
    """Turn the arrays of ``find_matches`` into an explanation for each document."""
    emotions = found.emotions
    bias = dict(zip(emotions, found.bias.tolist(), strict=True))
    labels: list[Any] = [None] * len(documents)
    if not decider.decision.scale:
        labels = decider.predict(found.scores).tolist()
    if decider.decision.multilabel:
        labels = [list(compress(emotions, row)) for row in labels]
    bounds = np.searchsorted(found.document, np.arange(len(documents) + 1)).tolist()
    texts = [str(text) if isinstance(text, str) else " ".join(text) for text in documents]
    scores = _by_emotion(found.scores, emotions)
    matches = map(_UnreadMatches, repeat(found), bounds[:-1], bounds[1:])
    biases = (bias.copy() for _ in texts)
    return list(map(Explanation, texts, labels, scores, biases, matches))


def _by_emotion(rows: Array, emotions: list[Any]) -> Iterator[dict[Any, float]]:
    return map(dict, map(zip, repeat(emotions), rows.tolist()))


@dataclass(slots=True)
class _UnreadMatches:
    """One document's part of the arrays of ``find_matches``."""

    found: Bunch
    start: int
    stop: int

    def __iter__(self) -> Iterator[Match]:
        found, own = self.found, slice(self.start, self.stop)
        terms, factors = found["term"][own], found["factor"][own]
        weights = found["weights"].take(terms, axis=0) * factors[:, None]
        weights += 0.0  # no negative zeros
        fields = zip(
            map(found["terms"].__getitem__, terms.tolist()),
            found["start"][own].tolist(),
            found["end"][own].tolist(),
            _by_emotion(weights, found["emotions"]),
            factors.tolist(),
            found["backoff"].take(terms).tolist(),
            found["prior"].take(terms).tolist(),
            strict=True,
        )
        return map(tuple.__new__, repeat(Match), fields)  # Match(...) would run in Python
