"""How terms are written."""

from collections.abc import Mapping, Sequence

from sklearn_emolex._kernels import layout
from sklearn_emolex.text._scanning import unicode_classes

NEGATION_PREFIX = "not_"
WILDCARD = "*"
_MANY_PAIRS, _MOSTLY = 20, 0.9  # lower would take a short list of words for a learned one


def is_wildcard(term: str) -> bool:
    """Tell whether a term is the start of a word and a star, as ``safe*`` is."""
    word = term.removeprefix(NEGATION_PREFIX)
    starred = word.endswith(WILDCARD) and len(word) > 1 and " " not in word
    return starred and bool(unicode_classes()[ord(word[-2])] <= layout.MARK)


def is_punctuation(term: str) -> bool:
    """Tell whether a term is a mark such as "!", and no word, emoji or emoticon."""
    lone = len(term) == 1 and unicode_classes()[ord(term)] == layout.SYMBOL
    return bool(lone) or term == "..."


def spellings_in_use(spellings: Mapping[str, str], terms: Sequence[str]) -> dict[str, str]:
    """Drop the stems that are no term's: each would carry a training word along."""
    if not spellings:
        return {}
    stems = " ".join(terms).replace(NEGATION_PREFIX, "").split(" ")
    return {stem: spellings[stem] for stem in stems if stem in spellings}


def overlap_as_learned(terms: Sequence[str]) -> bool:
    """Tell whether terms without spaces are characters and their pairs, and no words."""
    glued = {term for term in terms if not term.isascii() and _is_glued(term)}
    pairs = [term for term in glued if len(term) > 1]
    split = sum(len(pair) == 2 and pair[0] in glued and pair[1] in glued for pair in pairs)
    return split >= max(_MANY_PAIRS, _MOSTLY * len(pairs))


def _is_glued(term: str) -> bool:
    return bool(unicode_classes()[ord(term[0] if term else " ")] == layout.UNSPACED)


def contains(terms: Sequence[str], parts: Sequence[str]) -> list[bool]:
    """Tell for each term, negated or not, whether one of ``parts`` is among its words."""
    wanted = set(map(_divide, parts))
    lengths = set(map(len, wanted))
    return [
        any(words[i : i + n] in wanted for n in lengths for i in range(len(words)))
        for words in (_divide(term.removeprefix(NEGATION_PREFIX)) for term in terms)
    ]


def _divide(term: str) -> tuple[str, ...]:
    return tuple(term.replace(" ", "") if _is_glued(term) else term.split(" "))
