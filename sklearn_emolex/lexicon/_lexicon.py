"""The Lexicon class."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.io._list_tables import Columns
from sklearn_emolex.io._table import Reading
from sklearn_emolex.lexicon import _editing, _ranking
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.lexicon._entries import (
    is_entry,
    normal_forms,
    normalise,
    swap_words,
    wildcards_for,
)
from sklearn_emolex.lexicon._export import export
from sklearn_emolex.lexicon._files import load, save
from sklearn_emolex.lexicon._html import lexicon_html
from sklearn_emolex.lexicon._naming import name_columns
from sklearn_emolex.lexicon._ranking import Cutoff
from sklearn_emolex.lexicon._seeds import seeded_fields
from sklearn_emolex.prior._vectors import WordVectors
from sklearn_emolex.text._settings import Stemmer
from sklearn_emolex.text._vectorizer import resolve


class Lexicon(LexiconData):
    """Terms with a weight per emotion, and all that it takes to score text with them.

    Get one from a learner's ``lexicon_``, from :meth:`load` or from :meth:`from_dict`.
    It is immutable: methods that change something return a new lexicon. Read more in the
    :doc:`user guide </guide/lexicons>`.

    Attributes
    ----------
    terms : tuple of str
        The term of each row.
    weights : ndarray of shape (n_terms, n_emotions)
        What each term adds to each emotion's score.
    neutral : ndarray of shape (n_terms,) or None
        Each term's neutral weight. Only the unigram mixture model has them.
    counts : ndarray of shape (n_terms, n_emotions) or None
        How often each term occurred under each emotion in training. Where it never did,
        :meth:`update` credits it with a count, to rank it by.
    document_counts : ndarray of shape (n_terms,) or None
        The number of training documents that held each term.
    bias : ndarray of shape (n_emotions,) or None
        Each emotion's score before any match.
    backoff : object or None
        The ``fragments`` and ``weights`` that weigh words outside ``terms``.
    count_repeats : bool
        Whether a term counts each time that it occurs in a document, or once.
    normalize : bool
        Whether a document's weights are divided by the root of its number of matches.
    passage_length : float or None
        The number of tokens in which a term counts once. A longer document is scored as
        its average passage. None stands for the whole document.
    length_in_terms : bool
        Whether a document's length is its number of matches, as a matrix gives it.
    count_power : float
        Terms rank by their weight times their count to this power.
    settings : object or None
        The text settings. None if it was learned from a matrix.
    notes : str
        Where the lexicon comes from, and on what terms.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"Glee": {"joy": 0.9}, "fed up": {"anger": 0.7}})
    >>> lexicon["glee"]
    {'anger': 0.0, 'joy': 0.9}
    >>> lexicon.update({"livid": {"anger": 1}}).top_terms("anger")
    ['livid', 'fed up']
    """

    @classmethod
    def from_dict(
        cls, entries: Mapping[str, Mapping[Any, float]], *, vectorizer: Any = None
    ) -> "Lexicon":
        """Make a lexicon from ``{term: {emotion: weight}}``.

        Entries are normalised as text is by ``vectorizer``, a :class:`TermVectorizer`.
        Of two that become the same the larger weight stays, and a warning lists any
        that can never match.
        """
        if not all(isinstance(row, Mapping) for row in entries.values()):
            raise TypeError('Entries must look like {"glad": {"joy": 1.0}}.')
        emotions = sorted({emotion for row in entries.values() for emotion in row})
        rows = [[row.get(emotion, 0) for emotion in emotions] for row in entries.values()]
        raw = cls(
            terms=tuple(entries),
            weights=np.array(rows, float),
            decision=Decision(tuple(emotions)),
            settings=None,
        )
        return _editing.name_rows(raw, raw.terms, resolve(vectorizer))

    @classmethod
    def from_seeds(
        cls,
        seeds: Mapping[Any, Iterable[str]],
        *,
        vectorizer: Any = None,
        vectors: WordVectors | None = None,
        words: Iterable[str] | None = None,
    ) -> "Lexicon":
        """Make a whole lexicon from a few words for each of your own emotions.

        A seed has the weight 1, and other words have less the further they lie from the
        seeds. Read more in the :doc:`user guide </guide/few_labels>`.

        Parameters
        ----------
        seeds : dict
            Each emotion's words; about five will do.
        vectorizer : TermVectorizer, default=None
            The text settings. A language other than English needs ``vectors``.
        vectors : callable or mapping, default=None
            A function from a list of words to a matrix with a row for each, or a mapping
            from words to vectors. By default, the English vectors that we ship.
        words : list of str, default=None
            With ``vectors``, the words that the seeds may spread to. By default a
            mapping's keys, or the language's 30,000 most frequent words.

        Examples
        --------
        >>> seeds = {"hunger": ["hungry", "starving"], "awe": ["majestic", "wonder"]}
        >>> famished = Lexicon.from_seeds(seeds)["famished"]
        >>> famished["hunger"] > famished["awe"]
        True
        """
        return cls(**seeded_fields(seeds, resolve(vectorizer), vectors, words))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        language: str | None = None,
        vectorizer: Any = None,
        stemmer: Stemmer = None,
        term_column: str | int | None = None,
        emotion_columns: str | int | Sequence[str | int] = (),
        weight_column: str | int | None = None,
        scale: bool | None = None,
        **reading: Any,
    ) -> "Lexicon":
        """Read a saved lexicon, a word list, or your copy of a published lexicon.

        Read more in the :doc:`user guide </guide/files>`.

        Parameters
        ----------
        path : path-like
            The file, or the folder of WordNet-Affect.
        format : str, default=None
            By default the suffix decides: "json", "npz", "csv", "tsv", "xlsx", "dic" or
            "yaml". A table may also be "wide", "long", "nrc", "nrc-hashtag",
            "nrc-intensity", "nrc-vad", "emosenticnet", "depechemood", "afinn", "vader" or
            "warriner". A folder is "wordnet-affect".
        language : str, default=None
            The ISO 639-1 code of a word list. By default the vectorizer's, or "en".
        vectorizer : TermVectorizer, default=None
            The text settings for a word list. A saved lexicon has its own.
        stemmer : callable, default=None
            The stemmer function that a saved lexicon was made with.
        term_column, weight_column : str or int, default=None
            A table's column of terms, and a long table's of weights, by name or by
            number from 1.
        emotion_columns : str, int or list, default=()
            A wide table's columns of weights, or a long table's column of emotions.
        scale : bool, default=None
            Whether a word list's columns are scales, such as valence, which score and do
            not predict. By default the format and the columns' names tell.
        **reading
            ``encoding`` (by default UTF-8), ``sheet``, ``separator``, ``header``,
            ``literal_quotes``, ``trust_quotes`` and ``skip_bad_rows``. An error names the
            one that a file needs.

        Examples
        --------
        >>> from pathlib import Path
        >>> from sklearn_emolex import Lexicon
        >>> _ = Path("words.json").write_text('{"joy": ["glad"], "anger": ["fed up"]}')
        >>> Lexicon.load("words.json")["glad"]
        {'joy': 1.0, 'anger': 0.0}
        """
        if isinstance(emotion_columns, str | int):
            emotion_columns = [emotion_columns]
        return load(
            cls,
            Path(path),
            format=format,
            language=language,
            vectorizer=vectorizer,
            stemmer=stemmer,
            columns=Columns(term_column, tuple(emotion_columns), weight_column),
            scale=scale,
            reading=Reading(**reading),
        )

    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Write the whole lexicon as "json", "npz", "csv", "tsv" or "xlsx".

        By default the suffix picks the format. :meth:`load` gives the same lexicon back
        from each, and a table may be sorted and edited in between. A failed save leaves
        the old file whole.
        """
        save(self, Path(path), format)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        top_n: int | None = None,
    ) -> None:
        """Write a plain word list for other tools. Only :meth:`save` keeps the model.

        Read more in the :doc:`user guide </guide/files>`.

        Parameters
        ----------
        path : path-like
            The file.
        format : str, default=None
            "csv" or "xlsx" for a column of weights per emotion, "tsv" for NRC's rows of
            term, emotion and weight, "dic" for LIWC, or "yaml" for quanteda. By default
            the suffix decides.
        top_n : int, default=None
            The most terms per emotion. By default all; but "dic" and "yaml" have no
            weights, so a learned lexicon gives them only its strong terms.

        Examples
        --------
        >>> from sklearn_emolex import Lexicon
        >>> Lexicon.from_dict({"glad": {"joy": 0.9}}).export("words.dic")
        >>> Lexicon.load("words.dic")["glad"]
        {'joy': 1.0}
        """
        export(self, Path(path), format, top_n)

    def top_terms(self, emotion: Any, n: int = 10, *, readable: bool = False) -> list[str]:
        """Return an emotion's ``n`` strongest terms, ranked by evidence.

        With ``readable``, each stem is shown as its most frequent word.
        """
        _ranking.check_selection(n, None)
        column = _ranking.emotion_index(self.emotions, emotion)
        rows = _ranking.best(self.weights[:, column], self._evidence(column), n)
        terms = [self.terms[row] for row in rows]
        return list(map(self.readable, terms)) if readable else terms

    def readable(self, term: str) -> str:
        """Return a term with each stem replaced by its most frequent word."""
        return swap_words(term, self.spellings)

    def cutoff_at(self, emotion: Any, n: int) -> float:
        """Return the weight of an emotion's ``n``-th term, for use as a ``cutoff``."""
        _ranking.check_selection(n, None)
        return _ranking.cutoff_weight(
            (emotion, n), self.weights, self._evidence(), self.emotions
        )

    def select(
        self,
        *,
        top_n: int | None = None,
        cutoff: Cutoff = None,
        emotions: Iterable[Any] | None = None,
    ) -> "Lexicon":
        """Return a smaller lexicon.

        Parameters
        ----------
        top_n : int, default=None
            Each emotion keeps its first ``top_n`` terms, as :meth:`top_terms` ranks them.
        cutoff : float or (emotion, n), default=None
            Each emotion keeps its weights from ``cutoff`` up. A pair stands for the
            weight of that emotion's n-th term.
        emotions : list, default=None
            The emotions to keep, in this order.
        """
        lexicon = self
        if emotions is not None:
            wanted = [emotions] if isinstance(emotions, str) else list(emotions)
            columns = [_ranking.emotion_index(self.emotions, e) for e in wanted]
            lexicon = _editing.regroup(self, {self.emotions[i]: [i] for i in columns})
        if top_n is None and cutoff is None:
            return lexicon
        strengths = _ranking.evidence(lexicon.weights, lexicon.counts, lexicon.count_power)
        weights = _ranking.selected(
            lexicon.weights, strengths, lexicon.emotions, top_n, cutoff
        )
        return _editing.with_weights(lexicon, weights)

    def rename(self, emotions: Mapping[Any, Any]) -> "Lexicon":
        """Rename emotions by ``{old: new}``.

        In a word list, emotions can be merged, and the larger weight stays. A learned
        lexicon refuses that, since it would favour the merged emotion.
        """
        for old in emotions:
            _ranking.emotion_index(self.emotions, old)
        groups: dict[Any, list[int]] = {}
        for column, old in enumerate(self.emotions):
            groups.setdefault(emotions.get(old, old), []).append(column)
        if self.is_learned and len(groups) < len(self.emotions):
            raise ValueError(
                "The emotions of a learned lexicon cannot be merged: the merged one would "
                "be predicted far too often. Merge the labels and fit again, or rename "
                "the predictions."
            )
        return _editing.regroup(self, groups)

    def update(self, entries: Mapping[str, Mapping[Any, float]]) -> "Lexicon":
        """Add or reweight ``{term: {emotion: weight}}``. Other weights stay as they are.

        A term that training never saw under an emotion ranks there by your weight, as if
        it had been as frequent as that emotion's first term.
        """
        written = list(entries)
        return _editing.set_entries(self, written, self._normal(written), entries.values())

    def remove(self, terms: Iterable[str]) -> "Lexicon":
        """Take all weight from terms and their negated forms, and drop their phrases.

        They stay as explicit zeros, so that the back-off cannot weigh them either.
        """
        self.require_settings("be edited")
        entries = [terms] if isinstance(terms, str) else list(terms)
        return _editing.block(self, self.as_terms(entries))

    def with_vectorizer(self, vectorizer: Any) -> "Lexicon":
        """Name a lexicon that was learned from the counts of this fitted vectorizer.

        The result reads texts as the vectorizer does. One that we cannot follow, such as
        ``TfidfVectorizer``, is refused.
        """
        return name_columns(self, vectorizer)

    def to_frame(self, *, details: bool = False) -> Any:
        """Return the weights as a pandas frame, with a row per term.

        ``details`` adds, where the lexicon has them, the columns "(neutral)",
        "(documents)", "(prior)", which marks the terms whose weights a prior gave,
        and "(word)", which shows a stem as a real word.
        """
        pandas = require("pandas", "pandas")
        index = pandas.Index(self.terms, name="term")
        frame = pandas.DataFrame(self.weights.copy(), index, list(self.emotions))
        if not details:
            return frame
        prior = self.from_prior(np.arange(len(self)))
        more = {
            "(neutral)": self.neutral,
            "(documents)": self.document_counts,
            "(prior)": prior if prior.any() else None,
            "(word)": list(map(self.readable, self.terms)) if self.spellings else None,
        }
        return frame.assign(**{k: v for k, v in more.items() if v is not None})

    def _evidence(self, columns: Any = slice(None)) -> Array:
        counts = None if self.counts is None else self.counts[:, columns]
        return _ranking.evidence(self.weights[:, columns], counts, self.count_power)

    def _normal(self, entries: list[str]) -> list[str]:
        new = [entry for entry in entries if entry not in self._rows]
        terms, rows = normalise(new, self.require_settings("be edited"))
        forms = {entry: terms[row] for entry, row in zip(new, rows, strict=True)}
        return [forms.get(entry, entry) for entry in entries]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def as_terms(self, entries: Iterable[str]) -> list[str]:
        """Return the term that each entry is or matches as; else the entry itself.

        :meta private:
        """
        entries = list(entries)
        new = [entry for entry in entries if entry not in self._rows]
        forms = normal_forms(new, self.require_settings("look words up"))
        found = dict(zip(new, forms, strict=True))
        return [found.get(entry) or entry for entry in entries]

    def get(self, term: str) -> dict[Any, float] | None:
        """Return the weights of a term, or of a word or phrase as written; else None."""
        row = self._rows.get(term)
        if row is None and self.settings and is_entry(term):
            (form,) = self.as_terms([term])
            known = filter(self._rows.__contains__, [form, *wildcards_for(form)])
            row = self._rows.get(next(known, ""))
        if row is None:
            return None
        return dict(zip(self.emotions, self.weights[row].tolist(), strict=True))

    def __getitem__(self, term: str) -> dict[Any, float]:
        if (weights := self.get(term)) is None:
            raise KeyError(term)
        return weights

    def __contains__(self, term: str) -> bool:
        return self.get(term) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} terms for {', '.join(map(str, self.emotions))}>"

    def _repr_html_(self) -> str:
        top = {e: self.top_terms(e, 10, readable=True) for e in self.emotions}
        return lexicon_html(len(self), top)
