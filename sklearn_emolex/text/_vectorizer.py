"""The transformer from texts to counts of terms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted

from sklearn_emolex._types import Array
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._corpus import Corpus, move_columns, stack
from sklearn_emolex.text._documents import Documents, holds_tokens, require_documents
from sklearn_emolex.text._folding import fold
from sklearn_emolex.text._languages import language_code
from sklearn_emolex.text._pool import Pool
from sklearn_emolex.text._settings import (
    STEMMERS,
    Stemmer,
    TextSettings,
    default_stop_words,
)
from sklearn_emolex.text._terms import spellings_in_use
from sklearn_emolex.text._vocabulary import TermIndex


@dataclass(kw_only=True, repr=False, eq=False)
class TermVectorizer(TransformerMixin, BaseEstimator):
    """Count the words, emoji and phrases of texts.

    Case and Unicode form are folded, links and user names are left out, and a negated
    word is a term of its own. Use it before any scikit-learn model, or pass it as the
    ``vectorizer`` of a learner. Read more in the :doc:`user guide </guide/text>`.

    Parameters
    ----------
    language : str or None, default="en"
        An ISO 639-1 code. It switches on that language's rules for case and negation,
        if there are any.
    stemmer : {"prefix", "snowball", "lemma"}, callable or None, default=None
        Keep a word's first five letters, its Snowball stem or its lemma. A callable
        gets each distinct word once, in lower case, and returns its stem.
    stop_words : "auto", list of str or None, default=None
        Words to leave out. "auto" is the language's list, less negators and emotion
        words.
    negation : bool, default=True
        Whether words within reach of a negator become terms such as ``not_happy``.
    punctuation : bool or "auto", default="auto"
        Whether marks such as ``!`` are terms. With "auto" they are so only for
        :class:`DiscriminativeLexiconLearner`.
    n_bigrams : int, "repeated" or "auto", default="auto"
        How many of the most frequent word pairs are terms. "repeated" takes all that
        occur in two documents or more. "auto" is "repeated" for
        :class:`DiscriminativeLexiconLearner`, and otherwise 0.
    concepts : mapping or None, default=None
        Phrases to replace by a representative term, the longest first. Give
        ``{phrase: term}`` or ``{term: [phrase, ...]}``.
    min_df : int, default=1
        The fewest documents in which a term must occur.

    Attributes
    ----------
    terms_ : list of str
        The term of each column, sorted.
    settings_ : TextSettings
        The parameters, with each "auto" resolved.
    spellings_ : dict
        The most frequent word of each stem.

    Examples
    --------
    >>> from sklearn_emolex import TermVectorizer
    >>> TermVectorizer().fit(["I am HAPPY :)", "Not happy, @sam"]).terms_
    [':)', 'am', 'happy', 'i', 'not', 'not_happy']
    """

    language: str | None = "en"
    stemmer: Stemmer = None
    stop_words: str | Iterable[str] | None = None
    negation: bool = True
    punctuation: bool | str = "auto"
    n_bigrams: int | str = "auto"
    concepts: Mapping[str, str | Iterable[str]] | None = None
    min_df: int = 1

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the terms of the texts ``X``."""
        self._fit(require_documents(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_matrix:
        """Learn the terms of the texts ``X``, and count them in each."""
        documents = require_documents(X)
        corpus, positions = self._fit(documents)
        assert corpus.vocabulary is not None
        if holds_tokens(documents) and " " in corpus.vocabulary.words.packed():
            return self.transform(documents)  # the term "new york" matches two tokens too
        matrix = move_columns(corpus.matrix, positions, len(self.terms_))
        return matrix.astype(np.int64, copy=False)

    def transform(self, X: Any) -> sparse.csr_matrix:
        """Return the sparse counts of the learned terms in each of the texts ``X``."""
        if not hasattr(self, "terms_"):
            check_is_fitted(self)
        documents = require_documents(X)
        analyzer = self._pool.take() or Analyzer(self.settings_, TermIndex(self.terms_))
        matrix, _ = stack(analyzer.batches(documents), analyzer.vocabulary)
        self._pool.give(analyzer, analyzer)
        matrix.data = matrix.data.astype(np.int64)
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the term of each column."""
        check_is_fitted(self)
        return np.array(self.terms_, dtype=object)

    def _fit(self, documents: Documents) -> tuple[Corpus, Array]:
        corpus = Corpus.read(documents, settings := resolve(self))
        assert corpus.vocabulary is not None
        self.terms_, positions = corpus.select()
        self.settings_ = settings
        self.spellings_ = spellings_in_use(corpus.vocabulary.real_words(), self.terms_)
        self._pool: Pool[Analyzer] = Pool()
        return corpus, positions

    def __dask_tokenize__(self) -> str:
        # Dask would tell dataclasses apart by their parameters alone, not by their fit.
        return str(joblib.hash(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def resolve(
    vectorizer: Any, *, n_bigrams: int | str = 0, punctuation: bool = False
) -> TextSettings:
    """Check a vectorizer's parameters. The keywords say what "auto" stands for."""
    if vectorizer is None:
        return TextSettings(n_bigrams=n_bigrams, punctuation=punctuation)
    if not isinstance(vectorizer, TermVectorizer):
        raise TypeError(
            f"vectorizer must be a TermVectorizer; got {type(vectorizer).__name__}. Put "
            "any other vectorizer before the learner in a Pipeline."
        )
    language, stemmer = language_code(vectorizer.language), vectorizer.stemmer
    if not (stemmer is None or callable(stemmer) or stemmer in STEMMERS):
        raise ValueError(
            f"stemmer must be one of {STEMMERS}, a function or None; got {stemmer!r}."
        )
    if vectorizer.n_bigrams != "auto":
        n_bigrams = vectorizer.n_bigrams or 0
    if n_bigrams != "repeated":
        n_bigrams = int(check_scalar(n_bigrams, "n_bigrams", Integral, min_val=0))
    if vectorizer.punctuation != "auto":
        punctuation = check_scalar(vectorizer.punctuation, "punctuation", (bool, np.bool_))
    return TextSettings(
        language=language,
        stemmer=stemmer,
        stop_words=_stop_words(vectorizer.stop_words, language),
        negation=bool(check_scalar(vectorizer.negation, "negation", (bool, np.bool_))),
        punctuation=bool(punctuation),
        concepts=_concepts(vectorizer.concepts),
        n_bigrams=n_bigrams,
        min_df=int(check_scalar(vectorizer.min_df, "min_df", Integral, min_val=1)),
    )


def check_compatible(vectorizer: Any, settings: TextSettings) -> None:
    """Refuse a vectorizer that asks for other settings than a ready lexicon has."""
    own, asked = settings.matching(), resolve(vectorizer).matching()
    defaults = TextSettings().matching()
    if different := [k for k in own if asked[k] not in (own[k], defaults[k])]:
        raise ValueError(
            f"The lexicon has its own text settings, and the vectorizer's differ in "
            f"{', '.join(different)}. Give the vectorizer where the lexicon is made: to "
            "its learner, to Lexicon.from_dict, or to Lexicon.load for a table."
        )


def foreign_settings(vectorizer: Any) -> TextSettings:
    """Return the settings that follow one of scikit-learn's vectorizers."""
    if getattr(vectorizer, "analyzer", "word") in ("char", "char_wb"):
        raise ValueError(
            "A lexicon's terms are words, but this vectorizer counts characters."
        )
    stop_words = getattr(vectorizer, "get_stop_words", lambda: None)()
    listed = tuple(sorted(word.lower() for word in stop_words or ()))
    return TextSettings(language=None, negation=False, stop_words=listed, plain_words=True)


def _stop_words(words: Any, language: str | None) -> tuple[str, ...]:
    if isinstance(words, str):
        if words != "auto":
            raise ValueError(f'stop_words must be "auto", a list or None; got {words!r}.')
        return tuple(sorted(default_stop_words(language)))
    given = () if words is None else words
    return tuple(sorted({fold(str(word).strip(), language) for word in given} - {""}))


def _concepts(concepts: Any) -> tuple[tuple[str, str], ...]:
    if concepts is None:
        return ()
    if not isinstance(concepts, Mapping):
        raise TypeError(
            "concepts must map phrases to terms, as datasets.load_concepts does; got "
            f"{type(concepts).__name__}."
        )
    meanings: dict[str, str] = {}
    for key, value in concepts.items():
        pairs = [(key, value)] if isinstance(value, str) else [(p, key) for p in value]
        for phrase, term in pairs:
            if not 1 <= len(phrase.split()) <= 3:
                raise ValueError(f"A concept's phrase has one to three words: {phrase!r}.")
            if meanings.setdefault(phrase, term) != term:
                raise ValueError(
                    f"The phrase {phrase!r} is under two concepts: {meanings[phrase]!r} "
                    f"and {term!r}."
                )
    return tuple(sorted(meanings.items()))
