"""Analyzers kept between calls."""

from typing import Any, Generic, TypeVar

from sklearn_emolex.text._analyzer import Analyzer

_Analyzer = TypeVar("_Analyzer", bound=Analyzer)
_MAX_SLOTS = 1 << 22
_MAX_BYTES = 1 << 26


class AnalyzerPool(Generic[_Analyzer]):
    """Idle analyzers, which remember the words that they have met.

    A call takes one for itself, so threads share none, and gives it back only if it
    succeeded. A copy or a pickle of the pool is empty: it holds users' words.
    """

    def __init__(self) -> None:
        self._idle: list[_Analyzer] = []

    def take(self) -> _Analyzer | None:
        """Return an idle analyzer, if there is one."""
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def give(self, analyzer: _Analyzer) -> None:
        """Keep an analyzer for the next call, unless it remembers too much."""
        spellings = analyzer.coder.spellings
        if len(spellings.slots) <= _MAX_SLOTS and len(spellings.store) <= _MAX_BYTES:
            self._idle.append(analyzer)

    def __getstate__(self) -> dict[str, Any]:
        return {"_idle": []}
