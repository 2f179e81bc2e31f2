"""Workers kept between calls."""

from typing import Any, Generic, TypeVar

from sklearn_emolex.text._analyzer import Analyzer

_Worker = TypeVar("_Worker")
# A larger memory of words saves later calls more time, and holds more memory idle.
_MAX_WORDS = 1 << 21
_MAX_BYTES = 1 << 26


class Pool(Generic[_Worker]):
    """Idle workers, whose analyzers remember the words that they have met.

    A call takes one for itself, so threads share none, and gives it back only if it
    succeeded. A copy or a pickle of the pool is empty: it holds users' words.
    """

    def __init__(self) -> None:
        self._idle: list[_Worker] = []

    def take(self) -> _Worker | None:
        """Return an idle worker, if there is one."""
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def give(self, worker: _Worker, analyzer: Analyzer) -> None:
        """Keep a worker for the next call, unless its analyzer remembers too much."""
        spellings = analyzer.tokenizer.coder.spellings
        if spellings.size <= _MAX_WORDS and len(spellings.store) <= _MAX_BYTES:
            self._idle.append(worker)

    def __getstate__(self) -> dict[str, Any]:
        return {"_idle": []}
