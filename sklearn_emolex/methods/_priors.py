"""From a learner's ``prior`` parameter to a vector per term, spelled as its terms are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import Backoff, BackoffIndex
from sklearn_emolex.lexicon._entries import normal_forms, stem_spellings
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._vectors import plain_settings, user_vectors
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.prior import _shipped
from sklearn_emolex.prior._overlap import can_recognise, known_corpora, shared_corpus
from sklearn_emolex.prior._vectors import TermVectors, WordVectors
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import StringTable, encode, pack
from sklearn_emolex.text._terms import NEGATION_PREFIX, is_wildcard
from sklearn_emolex.text._wildcards import Wildcards

# What a word list's strong entries start with. Higher needs more labels to overrule them.
_STRONG_LOG_ODDS = 4.0


@dataclass(frozen=True)
class Prior:
    """What is known of terms before the labels. Their weights gain ``vectors @ matrix``."""

    table: TermVectors
    spellings: Mapping[str, str] = field(default_factory=dict)  # of the table's stems
    start: Array | None = None  # the matrix that the labels pull away from; else zeros
    backoff: Backoff | None = None  # gives vectors to the words that the table lacks
    notes: str = ""
    is_public: bool = True  # whether the table was made without the training texts

    def vectors_of(self, terms: Sequence[str]) -> tuple[Array, Array]:
        """Return the rows of the terms that have a vector, and those vectors."""
        places = self.table.rows(terms)
        absent = np.zeros(0, int)
        if self._has_wildcards or self.backoff is not None:
            absent = np.flatnonzero((places < 0) & [" " not in term for term in terms])
        if self._has_wildcards:
            words, negated = _bare([terms[row] for row in absent.tolist()])
            matches = self._wildcards.columns(encode(words))
            places[absent] = np.where(negated, matches[:, 1], matches[:, 0])
        rows = np.flatnonzero(places >= 0)
        vectors = self.table.vectors[places[rows]]
        if self.backoff is None:
            return rows, vectors
        absent = absent[places[absent] < 0]
        more = _backed_off(self.backoff, *_bare([terms[row] for row in absent.tolist()]))
        return np.append(rows, absent), np.vstack([vectors, more])

    def weights(self, matrix: Array, backoff: Backoff | None) -> Array:
        """Return the weights of the table's terms, as if no training document held them."""
        weights = self.table.vectors @ matrix
        if backoff is not None:
            rows, words, negated = self._words
            weights[rows] += _backed_off(backoff, words, negated)
        return np.asarray(weights)

    @cached_property
    def _words(self) -> tuple[Array, str, Array]:
        # A word that a lexicon lists as a zero was removed, and gains nothing back.
        is_word = np.array([" " not in term for term in self.table.terms], bool)
        rows = np.flatnonzero(is_word & self.table.vectors.any(axis=1))
        return rows, *_bare(self.table.take(rows).terms)

    @cached_property
    def _has_wildcards(self) -> bool:
        return any(map(is_wildcard, self.table.terms))

    @cached_property
    def _wildcards(self) -> Wildcards:
        return Wildcards(self.table.terms)


def _backed_off(backoff: Backoff, words: str, negated: Array) -> Array:
    table = StringTable()
    lanes = BackoffIndex(backoff).weigh(table, table.number(words), negated)
    return lanes[:, : backoff.weights.shape[1]]


def _bare(terms: Sequence[str]) -> tuple[str, Array]:
    """Return terms packed without their mark of negation, and which had it."""
    negated = np.array([term.startswith(NEGATION_PREFIX) for term in terms], bool)
    return pack([term.removeprefix(NEGATION_PREFIX) for term in terms]), negated


def check_prior(prior: Any) -> None:
    """Raise an error unless this is a value that ``prior`` takes."""
    is_auto = isinstance(prior, str) and prior == "auto"
    if not (
        is_auto or prior is None or isinstance(prior, Lexicon | Mapping) or callable(prior)
    ):
        raise ValueError(
            'prior must be "auto", None, a Lexicon, or word vectors as a function or a '
            f"mapping; got {prior!r:.80}. Lexicon.load reads a lexicon's file."
        )


def settings_with(settings: TextSettings, lexicon: Lexicon) -> TextSettings:
    """Take over a prior lexicon's text settings, wherever ours are at their defaults."""
    own = lexicon.require_settings("be a prior")
    asked, defaults = settings.matching(), TextSettings().matching()
    taken: dict[str, Any] = {
        k: v for k, v in own.matching().items() if asked[k] == defaults[k]
    }
    settings = replace(settings, **taken)
    for name in set(settings.differences(own)) & {"language", "stemmer"}:
        if getattr(own, name) not in (None, defaults[name]):
            raise ValueError(
                f"The prior has {name}={getattr(own, name)!r}, but the vectorizer has "
                f"{name}={getattr(settings, name)!r}. Leave it at its default."
            )
    return settings


def shipped_prior(settings: TextSettings, fingerprints: Array) -> Prior | None:
    """Return our prior for a language, less any part that was learned from these texts."""
    if not _shipped.has_table(settings.language):
        return None
    learned = (
        can_recognise(settings) and shared_corpus(known_corpora(), fingerprints) is None
    )
    return _shipped_prior(_matching(settings), learned)


@lru_cache(maxsize=8)
def _shipped_prior(settings: TextSettings, learned: bool) -> Prior:
    language = str(settings.language)
    table = _shipped.table(language, ("affect", "learned") if learned else ("affect",))
    # A learner's own phrases have two words, and longer ones would slow down scoring.
    table = table.take(np.flatnonzero([term.count(" ") < 2 for term in table.terms]))
    notes = f"Learned with {_shipped.CREDIT}"
    if learned:
        notes += f", and from {' and '.join(known_corpora())} (CC BY 4.0)"
    return Prior(*_respelled(table, plain_settings(language), settings), notes=notes + ".")


def lexicon_prior(
    lexicon: Lexicon, settings: TextSettings, emotions: Sequence[Any]
) -> Prior:
    """Start each emotion from its namesake's weights; all may draw on every column."""
    table = TermVectors(lexicon.terms, lexicon.weights)
    table, spellings = _respelled(table, lexicon.require_settings("be a prior"), settings)
    theirs = [str(name).casefold() for name in lexicon.emotions]
    ours = [str(name).casefold() for name in emotions]
    start = np.array([[old == new for new in ours] for old in theirs], float)
    if lexicon.bias is None:  # its weights are no log-odds
        spans = np.abs(lexicon.weights).max(axis=1)
        strong = np.quantile(spans[spans > 0], 0.9) if spans.any() else 1
        start *= _STRONG_LOG_ODDS / strong
    notes = lexicon.notes and f"Adapted from a lexicon with these notes: {lexicon.notes}"
    return Prior(table, spellings | dict(lexicon.spellings), start, lexicon.backoff, notes)


def vectors_prior(source: WordVectors, settings: TextSettings, counts: TermCounts) -> Prior:
    """Look up the training words, and those that the vectors or the language offer."""
    stems = (term for term in counts.terms if " " not in term)
    words = [counts.spellings.get(s, s) for s in stems if not s.startswith(NEGATION_PREFIX)]
    table = user_vectors(source, settings.language, words)
    plain = plain_settings(settings.language)
    return Prior(*_respelled(table, plain, settings), is_public=False)


def _matching(settings: TextSettings) -> TextSettings:
    chosen: dict[str, Any] = settings.matching()
    return TextSettings(**chosen)


def _respelled(
    table: TermVectors, own: TextSettings, settings: TextSettings
) -> tuple[TermVectors, dict[str, str]]:
    """Bring terms from their ``own`` settings into ours, with a word for each new stem."""
    if not _matching(own).differences(_matching(settings)):
        return table, {}
    if own.stemmer is not None:  # a stem must not be stemmed again
        settings = replace(settings, stemmer=None)
    names = normal_forms(table.terms, settings)
    if not settings.negation:
        names = [None if n and n.startswith(NEGATION_PREFIX) else n for n in names]
    return table.renamed(names), stem_spellings(table.terms, settings)
