"""All that is known of a language's terms, from which its two files are made."""

from dataclasses import dataclass, fields

import numpy as np

from lexicons import affect, forms, written
from lexicons.dictionary import is_word, lemma
from lexicons.groups import find_names
from lexicons.vocabulary import Vocabulary
from sklearn_emolex.text._folding import word_list
from sklearn_emolex.text._terms import NEGATION_PREFIX

FUNCTION_WORDS = 100  # the most frequent words have weight only if a list gives it
# The strength that a word needs, by its rank: the encoder knows rare words less well.
NEEDED = {4000: 0.0, 10_000: 0.2, 30_000: 0.35}
GOOD_DICTIONARY = 0.6  # holds this share of the frequent words
WILDCARD_STRENGTH = 0.25  # from which a word stands for all that begin with it
STRONG = 0.5  # a term of this strength gets more forms, which makes the files larger
PLAIN_JOY = 0.65  # a word of this strength is sad when negated; "no party" is not
DENIED_JOY = 0.5  # how sad "not happy" is, beside "sad". "Not sad" is no emotion at all
MEANINGS = 64  # principal components of the vectors; more would fill the wheel


@dataclass
class Table:
    """A row per term."""

    terms: np.ndarray
    broad: np.ndarray  # strengths for the emotions of affect.BROAD
    fine: np.ndarray  # and for those of the English lists
    meaning: np.ndarray
    names: np.ndarray  # whether it is a name of people
    silent: np.ndarray  # whether it must have no weight, as a name or a neutral word
    doubtful: np.ndarray  # whether it is too weak to count, unless labels bear it out

    def __getitem__(self, rows: np.ndarray) -> "Table":
        return Table(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Table") -> "Table":
        """Append the rows of ``other`` whose terms are new."""
        pairs = ([getattr(t, field.name) for t in (self, other)] for field in fields(self))
        joined = Table(*map(np.concatenate, pairs))
        return joined[np.sort(np.unique(joined.terms, return_index=True)[1])]


def table_of(vocabulary: Vocabulary, english: Vocabulary, teacher: affect.Teacher) -> Table:
    """Gather a language's words, their other forms, their negations, and emoji."""
    language = vocabulary.language
    if vocabulary is english:
        fine = affect.english_affect(english, teacher)
        broad = affect.merge(fine, written.fine_emotions(), affect.BROAD)
    else:
        broad, fine = affect.carried_affect(vocabulary, teacher)
    names = find_names(vocabulary, english, broad.max(axis=1))
    listed = written.words(language, written.fine_emotions())
    silent = np.arange(len(names)) < FUNCTION_WORDS
    silent[vocabulary.rows(listed.texts)] = ~listed.strengths.any(axis=1)
    negators = word_list(language, "negators_before")
    negators += word_list(language, "negators_after")
    silent |= np.isin(vocabulary.terms, negators)
    barred = names | forms.are_negative(vocabulary.terms, language)
    silent |= barred
    silent |= _foreign(vocabulary, listed.texts) & (broad.max(axis=1) < STRONG)
    doubtful = broad.max(axis=1) < _needed(vocabulary, listed.texts)
    terms = np.array(vocabulary.terms, object)
    table = Table(terms, broad, fine, _meaning(vocabulary), names, silent, doubtful)

    table += _copies(table, forms.inflections(_strong(table), language))
    table += _copies(table, forms.unaccented(_strong(table)))
    if language == "tr":  # no list holds all of its suffixes
        barred[vocabulary.rows(listed.texts)] |= ~listed.strengths.any(axis=1)
        stems = table.terms[(table.broad.max(axis=1) > WILDCARD_STRENGTH) & ~table.silent]
        table += _copies(table, forms.wildcards(stems.tolist(), terms[barred].tolist()))
    if language == "zh":
        table += _copies(table, forms.traditional(table.terms.tolist()))
    return table + _negations(table) + _emoji()


def _needed(vocabulary: Vocabulary, listed: list[str]) -> np.ndarray:
    """Return the strength under which each word is, for its rarity, probably noise."""
    needed = np.interp(
        np.arange(len(vocabulary.terms)), list(NEEDED), list(NEEDED.values())
    )
    needed[vocabulary.rows(listed)] = 0
    return needed


def _foreign(vocabulary: Vocabulary, listed: list[str]) -> np.ndarray:
    """Tell which unlisted words a good dictionary lacks. Most of them are names."""
    language = vocabulary.language
    known = np.array([
        is_word(term, language) or is_word(lemma(term, language), language)
        for term in vocabulary.terms
    ])  # fmt: skip
    known[vocabulary.rows(listed)] = True
    return ~known & (known[:10_000].mean() > GOOD_DICTIONARY)


def _meaning(vocabulary: Vocabulary) -> np.ndarray:
    vectors = vocabulary.vectors
    axes = np.linalg.eigh(vectors[:20_000].T @ vectors[:20_000])[1][:, ::-1][:, :MEANINGS]
    return np.pad(vectors @ axes, ((0, len(vocabulary.terms) - len(vectors)), (0, 0)))


def _strong(table: Table) -> list[str]:
    return table.terms[(table.broad.max(axis=1) > STRONG) & ~table.silent].tolist()


def _copies(table: Table, originals: dict[str, str]) -> Table:
    """Give new terms the rows of their originals."""
    places = {term: row for row, term in enumerate(table.terms)}
    copies = table[np.array([places[term] for term in originals.values()], int)]
    copies.terms = np.array(list(originals), object)
    return copies


def _negations(table: Table) -> Table:
    joy = table.broad[:, [list(affect.BROAD).index(e) for e in ("joy", "love")]].max(axis=1)
    rows = (joy > PLAIN_JOY) & (joy == table.broad.max(axis=1)) & ~table.silent
    sad = np.isin(written.fine_emotions(), ["sadness", "disappointment"])
    fine = DENIED_JOY * np.outer(joy[rows], sad)
    return of_strengths([NEGATION_PREFIX + term for term in table.terms[rows]], fine)


def _emoji() -> Table:
    emoji = of_strengths(*written.words("en", written.fine_emotions(), ("emoji",)))
    return emoji[emoji.fine.any(axis=1)]


def of_strengths(terms: list[str], fine: np.ndarray) -> Table:
    """Return the rows of terms that have no vector."""
    broad = affect.merge(fine, written.fine_emotions(), affect.BROAD)
    meaning, never = np.zeros((len(terms), MEANINGS)), np.zeros(len(terms), bool)
    return Table(np.array(terms, object), broad, fine, meaning, never, never, never)
