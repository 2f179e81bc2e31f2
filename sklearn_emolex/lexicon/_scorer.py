"""The one way from a lexicon to scores, and the owner of every cache."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import effective_n_jobs

from sklearn_emolex._types import Array
from sklearn_emolex._work import count_threads, in_threads, row_ranges, silent
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._spotter import Spotter
from sklearn_emolex.text._analyzer import Batch
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._pool import Pool

_Result = TypeVar("_Result")
_MOST_PREPARED = 2  # indexes; each further one would slow a fit that may never predict much


class Scorer:
    """Scores documents with a lexicon. Threads may share it."""

    def __init__(self, lexicon: LexiconData) -> None:
        self.lexicon = lexicon
        self._spotters: Pool[Spotter] = Pool()

    @contextmanager
    def spotter(self) -> Iterator[Spotter]:
        """Yield a spotter for this thread alone."""
        spotter = self._take()
        yield spotter
        self._spotters.give(spotter, spotter.analyzer)

    def _take(self) -> Spotter:
        return self._spotters.take() or Spotter(self.lexicon)

    def prepare(self, n_jobs: int | None = None) -> None:
        """Build the indexes that the first prediction would otherwise wait for."""
        n_threads = min(effective_n_jobs(n_jobs or 1), _MOST_PREPARED)
        with ExitStack() as stack:
            for _ in range(n_threads):
                stack.enter_context(self.spotter())

    def map(
        self,
        function: Callable[[Spotter, Batch], _Result],
        documents: Documents,
        n_jobs: int | None = None,
        advance: Callable[[int], object] = silent,
    ) -> list[_Result]:
        """Return what ``function`` makes of each batch of documents."""
        self.lexicon.require_settings("read texts")

        def work(start: int, stop: int) -> list[_Result]:
            spotter = self._take()  # a context would slow one document by a twentieth
            batches = spotter.analyzer.batches(documents, start, stop, advance)
            results = list(map(partial(function, spotter), batches))  # holds no batch
            self._spotters.give(spotter, spotter.analyzer)
            return results

        n_threads = count_threads(len(documents), n_jobs)
        if n_threads == 1:
            return work(0, len(documents))
        parts = in_threads(work, row_ranges(len(documents)), n_threads)
        return [result for part in parts for result in part]

    def scores(
        self,
        inputs: Documents | Corpus,
        features: str = "sum",
        neutral: bool = False,
        n_jobs: int | None = None,
        advance: Callable[[int], object] = silent,
    ) -> Array:
        """Return a row for each document, and a column for each emotion."""
        if isinstance(inputs, Corpus):
            with self.spotter() as spotter:
                return spotter.features(spotter.rows_of_corpus(inputs), features, neutral)

        def score(spotter: Spotter, batch: Batch) -> Array:
            return spotter.features(spotter.rows_of_batch(batch), features, neutral)

        found = self.map(score, inputs, n_jobs, advance)
        if not found:
            return np.zeros((0, len(self.lexicon.emotions) + neutral))
        return found[0] if len(found) == 1 else np.concatenate(found)

    def __deepcopy__(self, memo: Any) -> "Scorer":
        return self
