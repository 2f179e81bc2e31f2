"""Cutting a long text into passages."""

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
    # Passages alternate with the spaces after them, so that few need a stripped copy.
    body = text.lstrip()
    parts = regex.split(rf"(?:{pattern})\K([\s\x1c-\x1f]*+)", body)
    sizes = _lengths(parts)
    starts = len(text) - len(body) + np.cumsum(sizes) - sizes
    return _filled(parts[::2], starts[::2])


def trimmed(pieces: list[str]) -> tuple[list[str], Array, Array]:
    """Return the same as :func:`split`, for pieces that lie a character apart."""
    tails = list(map(str.lstrip, pieces))
    return _filled(tails, np.cumsum(_lengths(pieces) + 1) - 1 - _lengths(tails))


def _filled(pieces: list[str], starts: Array) -> tuple[list[str], Array, Array]:
    """Strip the pieces' ends, and drop those that have nothing left."""
    stripped = list(map(str.rstrip, pieces))
    sizes = _lengths(stripped)
    kept = sizes > 0
    return list(filter(None, stripped)), starts[kept], (starts + sizes)[kept]


def _lengths(texts: list[str]) -> Array:
    return np.fromiter(map(len, texts), np.int64, len(texts))
