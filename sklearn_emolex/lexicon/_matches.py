"""The matches of whole corpora, as arrays."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from sklearn.utils import Bunch

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._scorer import Scorer
from sklearn_emolex.lexicon._spotter import Spotter
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._tables import grown

_Advance = Callable[[int], object]


def find_matches(
    scorer: Scorer,
    documents: Documents,
    terms: Iterable[str] | None,
    spans: bool,
    advance: _Advance,
) -> Bunch:
    """Return an entry for each occurrence of a weighted term, or of one of ``terms``."""
    types = {"term": np.int32, "factor": np.float64}
    if spans:
        types |= {"start": np.int32, "end": np.int32}
    parts: dict[str, list[Array]] = {key: [np.zeros(0, t)] for key, t in types.items()}
    scores = np.empty((len(documents), len(scorer.lexicon.emotions)))
    sizes = np.empty(len(documents), np.intp)
    with scorer.spotter() as spotter:
        chosen = None if terms is None else _Chosen(spotter, terms)
        for batch in spotter.analyzer.batches(documents, advance=advance):
            rows = slice(batch.start, batch.stop)
            scores[rows], factors = spotter.score_in_parts(spotter.rows_of_batch(batch))
            wanted = spotter.weighted if chosen is None else chosen.flags()
            entries = np.flatnonzero(wanted.take(batch.columns) > 0)
            sizes[rows] = np.diff(entries.searchsorted(batch.bounds))
            parts["term"].append(batch.columns.take(entries))
            parts["factor"].append(factors.take(entries))
            if spans:
                start, end = batch.character_spans(entries)
                parts["start"].append(start)
                parts["end"].append(end)
        columns = _renumber(parts["term"], spotter.n_columns)
        result = {key: np.concatenate(parts.pop(key), dtype=t) for key, t in types.items()}
        document = np.arange(len(documents), dtype=np.int32).repeat(sizes)
        return Bunch(document=document, **result, scores=scores, **_about(spotter, columns))


def total_terms(scorer: Scorer, documents: Documents, advance: _Advance) -> Bunch:
    """Return each matched term's summed factor, and its number of documents."""
    factors, holders = np.zeros(0), np.zeros(0, np.int64)
    with scorer.spotter() as spotter:
        for batch in spotter.analyzer.batches(documents, advance=advance):
            rows = spotter.rows_of_batch(batch)
            factors = grown(factors, spotter.n_columns)
            holders = grown(holders, spotter.n_columns)
            np.add.at(factors, batch.columns, spotter.score_in_parts(rows)[1])
            np.add.at(holders, batch.columns, spotter.first_in_row(rows).astype(np.int64))
        columns = np.flatnonzero(holders)
        columns = columns[spotter.weighted[columns] > 0]
        about = _about(spotter, columns)
    return Bunch(factor=factors[columns], documents=holders[columns], **about)


class _Chosen:
    """Flags the columns of some terms, also as a spotter gains unseen words."""

    def __init__(self, spotter: Spotter, terms: Iterable[str]) -> None:
        self._spotter, self._terms = spotter, set(terms)
        self._flags, self._size = np.zeros(0, bool), 0

    def flags(self) -> Array:
        known, self._size = self._size, self._spotter.n_columns
        names = self._spotter.names(np.arange(known, self._size))
        self._flags = grown(self._flags, self._size)
        self._flags[known : self._size] = list(map(self._terms.__contains__, names))
        return self._flags


def _renumber(parts: list[Array], n_columns: int) -> Array:
    """Return the distinct columns, and put each entry's place among them in its stead."""
    used = np.zeros(n_columns, bool)
    for part in parts:
        used[part.astype(np.intp)] = True
    columns = np.flatnonzero(used)
    places = np.empty(n_columns, np.int32)
    places[columns] = np.arange(len(columns))
    for part in parts:
        part[:] = places.take(part)
    return columns


def _about(spotter: Spotter, columns: Array) -> dict[str, Any]:
    lexicon = spotter.lexicon
    listed = columns < len(lexicon)
    prior = np.zeros(len(columns), bool)
    prior[listed] = lexicon.from_prior(columns[listed])
    return {
        "terms": spotter.names(columns),
        "weights": spotter.weights[columns],
        "backoff": ~listed,
        "prior": prior,
        "emotions": list(lexicon.emotions),
        "bias": np.zeros(len(lexicon.emotions)) if lexicon.bias is None else lexicon.bias,
    }
