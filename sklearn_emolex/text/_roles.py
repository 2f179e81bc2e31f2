"""The roles that a language's rules, and the user's stop words, give to words."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from sklearn_emolex._kernels import layout
from sklearn_emolex._kernels.roles import NO_IDIOM
from sklearn_emolex._types import Array
from sklearn_emolex.text._folding import fold, word_list
from sklearn_emolex.text._languages import rules
from sklearn_emolex.text._scanning import EMOTICONS
from sklearn_emolex.text._tables import StringTable, pack

NO_TERM = layout.DROPPED | layout.BREAKS


@dataclass(frozen=True)
class RoleTable:
    """Look-ups by a word's place in ``listed``. The last row serves all other words."""

    listed: StringTable
    roles: Array  # listed words x classes of characters
    idiom_words: Array  # each listed word's column in steps
    steps: Array  # the tree of idioms, as the negation loop takes it
    outcomes: Array


@lru_cache(maxsize=32)
def role_table(
    language: str | None, stop_words: tuple[str, ...], negation: bool, punctuation: bool
) -> RoleTable:
    """Return the roles under some text settings."""
    language_of_negation = language if negation else None
    idioms = _idioms(language_of_negation)
    idiom_words = list(dict.fromkeys(word for idiom in idioms for word in idiom))
    faces = [face.lower() for face in EMOTICONS if face != "..."]
    listed = dict.fromkeys([*idiom_words, *faces, "\n"], 0)
    for words, role in (
        (stop_words, layout.DROPPED),
        (word_list(language_of_negation, "negators_before"), layout.NEGATES_NEXT),
        (word_list(language_of_negation, "negators_after"), layout.NEGATES_PREVIOUS),
        (word_list(language_of_negation, "conjunctions"), layout.ENDS_CLAUSE),
        ([idiom[0] for idiom in idioms], layout.OPENS_IDIOM),
    ):
        for word in words:
            listed[word] = listed.get(word, 0) | role
    table = StringTable()
    table.number(pack(list(listed)))

    roles = np.array([*listed.values(), 0])[:, None] | _roles_by_class(punctuation)
    places = {word: row for row, word in enumerate(listed)}
    for face in faces:  # they start as punctuation does, but are terms
        roles[places[face]] = listed[face] | layout.ENDS_CLAUSE
    roles[places["\n"]] = NO_TERM | layout.ENDS_CLAUSE
    columns = np.minimum(np.arange(len(roles)), len(idiom_words)).astype(np.int32)
    return RoleTable(table, roles, columns, *_idiom_tree(idioms, places, len(idiom_words)))


def _roles_by_class(punctuation: bool) -> Array:
    roles = np.zeros(layout.END + 1, np.int64)
    roles[[layout.EMOJI, layout.FLAG]] = layout.ENDS_CLAUSE
    roles[layout.UNSPACED] = layout.GLUED
    roles[layout.SYMBOL] = layout.ENDS_CLAUSE | (layout.BREAKS if punctuation else NO_TERM)
    roles[[layout.SPACE, layout.APOSTROPHE]] = layout.DROPPED
    roles[[layout.END, layout.MARK]] = NO_TERM  # an empty token stands for a link or a name
    return roles


def _idioms(language: str | None) -> dict[tuple[str, ...], int]:
    """Return each idiom's words, and the roles that its last word gets."""
    idioms: dict[tuple[str, ...], int] = {}
    for name, outcome in (("not_negating", 0), ("negating", layout.NEGATES_NEXT)):
        for phrase in fold(rules(language).get(name, ""), language).split(","):
            choices = [word.split("|") for word in phrase.split()]
            idioms |= dict.fromkeys(filter(None, product(*choices)), outcome)
    return idioms


def _idiom_tree(
    idioms: dict[tuple[str, ...], int], places: dict[str, int], n_words: int
) -> tuple[Array, Array]:
    beginnings = [idiom[:n] for idiom in idioms for n in range(1, len(idiom) + 1)]
    states = {words: k for k, words in enumerate(dict.fromkeys([(), *beginnings]))}
    steps = np.zeros((len(states), n_words + 1), np.int32)
    for words in beginnings:
        steps[states[words[:-1]], places[words[-1]]] = states[words]
    return steps, np.array([idioms.get(words, NO_IDIOM) for words in states], np.int32)
