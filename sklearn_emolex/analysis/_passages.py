"""Cutting a long text into passages."""

from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import regex
from sklearn.utils import check_scalar

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array

_PARAGRAPH = r"\n[^\S\n]*\n|\u2029"
# A full stop after an initial or a common title ends no sentence.
_SHORT = r"\b(?:[^\P{Lu}I]|Mrs?|Ms|Dr|Prof|Sr|Sra|St|Mme|Hr|Fr|Doç|vs|e\.g|i\.e)\."
_CLOSERS = r"""(?:["'\p{Pe}\p{Pf}\p{Pi}]| »)*+"""
_SENTENCE = (
    rf"[\p{{Sentence_Terminal}}…](?<!{_SHORT}){_CLOSERS}(?=\s)|[。！？]++[」』”’）]*+"
)
_ENDS = {
    "sentence": f"{_SENTENCE}|{_PARAGRAPH}",
    "paragraph": _PARAGRAPH,
    "line": r"[\n\r\u2028\u2029]",
}
# Chinese and Japanese have no spaces; a word there is about two characters.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = rf"[{_UNSPACED}]{{1,2}}\p{{P}}*+|[^\s{_UNSPACED}]++"


def split(text: str, passage: Any) -> tuple[list[str], Array, Array]:
    """Return the passages that are not blank, with where each starts and ends."""
    if isinstance(passage, str):
        check_option(passage, "passage", tuple(_ENDS))
        pattern = _ENDS[passage]
    else:
        size = check_scalar(passage, "passage", Integral, min_val=1)
        pattern = rf"(?:(?:{_WORD})\s*+){{1,{size}}}"
    cuts = [0, *(found.end() for found in regex.finditer(pattern, text)), len(text)]
    return trimmed([text[a:b] for a, b in pairwise(cuts)], gap=0)


def trimmed(pieces: list[str], gap: int) -> tuple[list[str], Array, Array]:
    """Strip pieces that lie ``gap`` characters apart, and drop the blank ones."""

    def lengths(texts: Any) -> Array:
        return np.fromiter(map(len, texts), np.int64, len(pieces))

    stripped = list(map(str.strip, pieces))
    sizes = lengths(stripped)
    starts = np.cumsum(lengths(pieces) + gap) - gap - lengths(map(str.lstrip, pieces))
    kept = sizes > 0
    return list(filter(None, stripped)), starts[kept], (starts + sizes)[kept]
