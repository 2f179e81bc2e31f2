"""The Lexicon class."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.lexicon import _editing, _ranking
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._decision import Decision, share_for
from sklearn_emolex.lexicon._entries import normal_forms, normalise
from sklearn_emolex.lexicon._files import load, save
from sklearn_emolex.lexicon._html import lexicon_html
from sklearn_emolex.lexicon._ranking import Cutoff
from sklearn_emolex.text._pool import AnalyzerPool
from sklearn_emolex.text._settings import Stemmer, TextSettings
from sklearn_emolex.text._vectorizer import foreign_settings, resolve
from sklearn_emolex.text._vocabulary import NEGATED


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Lexicon:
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
        How often each term occurred under each emotion in training.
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

    terms: tuple[str, ...]
    weights: Array
    decision: Decision
    settings: TextSettings | None
    neutral: Array | None = None
    counts: Array | None = None
    document_counts: Array | None = None
    bias: Array | None = None
    backoff: Backoff | None = None
    count_repeats: bool = True
    normalize: bool = False
    count_power: float = 0
    spellings: Mapping[str, str] = field(default_factory=dict)
    notes: str = ""

    def __post_init__(self) -> None:
        # The compiled loops check no bounds, so nothing of another shape may reach them.
        n, k = len(self.terms), len(self.emotions)
        shapes = {"weights": (n, k), "counts": (n, k), "bias": (k,)}
        state = vars(self)
        for name, shape in (shapes | {"neutral": (n,), "document_counts": (n,)}).items():
            if state[name] is None and name != "weights":
                continue
            array = np.ascontiguousarray(state[name], int if name[0] == "d" else float)
            array = array.reshape(shape) if not n and not array.size else array
            if array.shape != shape or not np.isfinite(array).all():
                raise ValueError(f"{name} must be finite numbers of shape {shape}.")
            array.flags.writeable = False
            state[name] = array
        if self.backoff and self.backoff.weights.shape[1] != k:
            raise ValueError(f"The back-off must have weights for {k} emotions.")
        if self.backoff and self.neutral is not None:
            raise ValueError("A lexicon with neutral weights cannot have a back-off.")
        state["terms"] = tuple(self.terms)
        # A stem that is no term's would carry a word of the training texts along.
        stems = (
            " ".join(self.terms).replace(NEGATED, "").split(" ") if self.spellings else []
        )
        spellings = {stem: self.spellings[stem] for stem in stems if stem in self.spellings}
        state["spellings"] = MappingProxyType(spellings)
        state["_spotters"] = AnalyzerPool()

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
        raw = cls._of_table(list(entries), emotions, np.array(rows, float))
        return _editing.name_rows(raw, raw.terms, resolve(vectorizer))

    @classmethod
    def _of_table(
        cls, entries: list[str], emotions: list[Any], weights: Array
    ) -> "Lexicon":
        decision = Decision(tuple(emotions), share=share_for(weights))
        return cls(terms=tuple(entries), weights=weights, decision=decision, settings=None)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        vectorizer: Any = None,
        stemmer: Stemmer = None,
        encoding: str = "utf-8-sig",
    ) -> "Lexicon":
        """Read a saved lexicon, a table, or your copy of a published lexicon.

        Parameters
        ----------
        path : path-like
            The file, or the folder of WordNet-Affect.
        format : str, default=None
            "json", "csv", "tsv", "wide", "long", "nrc", "nrc-hashtag", "nrc-intensity",
            "emosenticnet", "depechemood" or "wordnet-affect". By default the suffix
            decides, and a table's cells tell whether it is wide or long.
        vectorizer : TermVectorizer, default=None
            The text settings for a table. A JSON file has its own.
        stemmer : callable, default=None
            The stemmer function that a JSON lexicon was made with.
        encoding : str, default="utf-8-sig"
            A table's encoding.
        """
        return load(cls, Path(path), format, vectorizer, stemmer, encoding)

    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Write the lexicon as "json", as wide "csv", or as "tsv" in NRC's style.

        By default the suffix picks the format. Only JSON holds a whole lexicon; for a
        table, a warning says what is left out. A failed save leaves the old file whole.
        """
        self.require_settings("be saved")
        save(self, Path(path), format)

    @property
    def emotions(self) -> tuple[Any, ...]:
        """The emotion of each column."""
        return self.decision.emotions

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
        stems = term.removeprefix(NEGATED).split(" ")
        words = " ".join(self.spellings.get(stem, stem) for stem in stems)
        return NEGATED * term.startswith(NEGATED) + words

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
        weights = _ranking.selected(
            lexicon.weights, lexicon._evidence(), lexicon.emotions, top_n, cutoff
        )
        return _editing.with_weights(lexicon, weights)

    def rename(self, emotions: Mapping[Any, Any]) -> "Lexicon":
        """Rename emotions by ``{old: new}``; of merged ones, the larger weight stays."""
        for old in emotions:
            _ranking.emotion_index(self.emotions, old)
        groups: dict[Any, list[int]] = {}
        for column, old in enumerate(self.emotions):
            groups.setdefault(emotions.get(old, old), []).append(column)
        return _editing.regroup(self, groups)

    def update(self, entries: Mapping[str, Mapping[Any, float]]) -> "Lexicon":
        """Add or reweight ``{term: {emotion: weight}}``. Other weights stay as they are.

        A new term has no counts, so it ranks last: select first, and then update.
        """
        terms = self._normal(list(entries))
        settings = _editing.with_marks(self.require_settings("be edited"), terms)
        rows = list(zip(terms, entries.values(), strict=True))
        return _editing.set_weights(replace(self, settings=settings), rows)

    def remove(self, terms: Iterable[str]) -> "Lexicon":
        """Take all weight from terms and their negated forms, and drop their phrases.

        They stay as explicit zeros, so that the back-off cannot weigh them either.
        """
        return _editing.block(
            self, self._normal([terms] if isinstance(terms, str) else list(terms))
        )

    def with_vectorizer(self, vectorizer: Any) -> "Lexicon":
        """Name a lexicon that was learned from the matrix of this fitted vectorizer."""
        if self.settings is not None:
            raise ValueError("This lexicon has its terms and text settings already.")
        check_is_fitted(vectorizer)
        names = vectorizer.get_feature_names_out().tolist()
        if len(names) != len(self):
            raise ValueError(
                f"The vectorizer has {len(names)} terms, but the lexicon has {len(self)}."
            )
        if hasattr(vectorizer, "settings_"):
            settings, spellings = vectorizer.settings_, dict(vectorizer.spellings_)
            return replace(self, terms=tuple(names), settings=settings, spellings=spellings)
        return _editing.name_rows(self, names, foreign_settings(vectorizer))

    def to_frame(self, *, details: bool = False) -> Any:
        """Return the weights as a pandas frame, with a row per term.

        ``details`` adds, where the lexicon has them, the columns "(neutral)",
        "(documents)" and "(word)", which shows a stem as a real word.
        """
        pandas = require("pandas", "pandas")
        index = pandas.Index(self.terms, name="term")
        frame = pandas.DataFrame(self.weights.copy(), index, list(self.emotions))
        words = list(map(self.readable, self.terms)) if details and self.spellings else None
        more = {
            "(neutral)": self.neutral,
            "(documents)": self.document_counts,
            "(word)": words,
        }
        return frame.assign(**{k: v for k, v in more.items() if details and v is not None})

    def require_settings(self, action: str) -> TextSettings:
        """Return the text settings, which the lexicon needs for ``action``.

        :meta private:
        """
        if self.settings is None:
            raise ValueError(
                f"This lexicon was learned from a matrix, so it cannot {action}. Name its "
                "terms first: lexicon.with_vectorizer(fitted_vectorizer)."
            )
        return self.settings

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

    def get(self, term: str) -> dict[Any, float] | None:
        """Return the weights of a term, or of a word or phrase as written; else None."""
        row = self._rows.get(term)
        if row is None and isinstance(term, str) and term.strip() and self.settings:
            row = self._rows.get(normal_forms([term], self.settings)[0] or "")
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

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and _same(self, other)

    def __hash__(self) -> int:
        return hash((len(self), self.emotions))

    def __deepcopy__(self, memo: Any) -> "Lexicon":
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {f.name: getattr(self, f.name) for f in fields(self)}
        return state | {"spellings": dict(self.spellings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} terms for {', '.join(map(str, self.emotions))}>"

    def _repr_html_(self) -> str:
        return lexicon_html(self)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, Lexicon | Backoff) and type(a) is type(b):
        return all(_same(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    return bool(a == b)
