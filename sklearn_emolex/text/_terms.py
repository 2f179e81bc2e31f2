"""How terms are written."""

from collections.abc import Sequence

from sklearn_emolex._kernels import layout
from sklearn_emolex.text._scanning import unicode_classes

NEGATION_PREFIX = "not_"
WILDCARD = "*"


def is_wildcard(term: str) -> bool:
    """Tell whether a term is the start of a word and a star, as ``safe*`` is."""
    word = term.removeprefix(NEGATION_PREFIX)
    starred = word.endswith(WILDCARD) and len(word) > 1 and " " not in word
    return starred and bool(unicode_classes()[ord(word[-2])] <= layout.MARK)


def is_punctuation(term: str) -> bool:
    """Tell whether a term is a mark such as "!", and no word, emoji or emoticon."""
    lone = len(term) == 1 and unicode_classes()[ord(term)] == layout.SYMBOL
    return bool(lone) or term == "..."


def contains(terms: Sequence[str], parts: Sequence[str]) -> list[bool]:
    """Tell for each term, negated or not, whether one of ``parts`` is among its words."""
    wanted = set(map(_divide, parts))
    lengths = set(map(len, wanted))
    return [
        any(words[i : i + n] in wanted for n in lengths for i in range(len(words)))
        for words in (_divide(term.removeprefix(NEGATION_PREFIX)) for term in terms)
    ]


def _divide(term: str) -> tuple[str, ...]:
    glued = unicode_classes()[ord(term[0] if term else " ")] == layout.UNSPACED
    return tuple(term.replace(" ", "") if glued else term.split(" "))
