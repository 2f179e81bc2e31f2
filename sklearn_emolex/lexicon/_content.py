"""From a lexicon to the content of a file and back, by the fields and their types."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io._content import FORMAT, Content
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._editing import AnyLexicon
from sklearn_emolex.text._settings import STEMMERS, Stemmer

VERSION = 2
# Every version has these keys. A field that came later has its default in an older file.
_SINCE_VERSION_1 = {
    "neutral", "counts", "document_counts", "bias", "backoff", "count_repeats", "normalize",
    "count_power", "spellings", "notes", "priors", "fallback", "multilabel", "share",
    "may_be_empty", "temperature", "offsets", "language", "stemmer", "stop_words",
    "negation", "punctuation", "concepts", "n_bigrams", "min_df",
}  # fmt: skip


def _are_keys(words: tuple[str, ...]) -> bool:
    # Sorting the hashes of a million words takes a third of the time of making a set.
    hashes = np.sort(np.fromiter(map(hash, words), np.int64, len(words)))
    distinct = (hashes[1:] != hashes[:-1]).all() or len(set(words)) == len(words)
    return bool(distinct) and all(words) and "\0" not in "".join(words)


_Rule = tuple[str, Callable[[Any], Any]]
_KEYS: _Rule = "hold nothing that is repeated, is empty or has a NUL", _are_keys
_POSITIVE: _Rule = "be above 0", lambda value: value > 0
_NOT_NEGATIVE: _Rule = "be 0 or more", lambda values: np.min(values, initial=0) >= 0
# What a value that is not null must do, beside having its field's type.
_RULES: dict[str, _Rule] = {
    "terms": _KEYS,
    "counts": _NOT_NEGATIVE,
    "document_counts": _NOT_NEGATIVE,
    "count_power": _NOT_NEGATIVE,
    "decision.emotions": ("be strings or numbers", lambda labels: None not in labels),
    "decision.priors": _NOT_NEGATIVE,
    "decision.share": ("be from 0 to 1", lambda share: 0 <= share <= 1),
    "decision.temperature": _POSITIVE,
    "settings.n_bigrams": (
        'be "repeated" or a count',
        lambda n: n == "repeated" or (isinstance(n, int) and n >= 0),
    ),
    "settings.min_df": _POSITIVE,
    "backoff.fragments": _KEYS,
    "backoff.sizes": ("rise from 1 to 16", lambda sizes: 1 <= sizes[0] <= sizes[1] <= 16),
}


def to_content(lexicon: LexiconData) -> Content:
    """Return all that a lexicon holds. A stemmer function is only named."""
    return {"format": FORMAT, "version": VERSION, **_plain(lexicon)}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if callable(value):
        return {"callable": getattr(value, "__qualname__", type(value).__name__)}
    return dict(value) if isinstance(value, Mapping) else value


def from_content(cls: type[AnyLexicon], content: Content, stemmer: Stemmer) -> AnyLexicon:
    """Check content, and return its lexicon, with the terms as they were saved."""
    version = content.get("version")
    if content.get("format") != FORMAT or type(version) is not int or version < 1:
        raise ValueError("it is damaged: its format or its version is not one of ours.")
    if version > VERSION:
        raise ValueError(
            f"it has format version {version}, and this release reads up to version "
            f"{VERSION}. Upgrade sklearn-emolex."
        )
    if not isinstance(settings := content.get("settings"), dict):
        raise ValueError("it is damaged: settings must be an object.")
    if isinstance(recorded := settings.get("stemmer"), dict):
        if not callable(stemmer):
            raise ValueError(
                f"it was made with the stemmer function {recorded.get('callable')}, which "
                "a file cannot hold. Pass it again: Lexicon.load(path, stemmer=...)."
            )
        content = content | {"settings": settings | {"stemmer": stemmer}}
    try:
        lexicon = cls(**_fields(LexiconData, content, ""))
        decision = lexicon.decision
        if decision.multilabel and decision.temperature and decision.offsets is None:
            raise ValueError("decision.offsets must be given beside a temperature.")
    except (ValueError, OverflowError) as error:
        raise ValueError(f"it is damaged: {error}") from error
    return lexicon


def _fields(kind: Any, saved: Content, prefix: str) -> dict[str, Any]:
    """Return the checked arguments of a dataclass."""
    types, arguments = get_type_hints(kind), {}
    for field in fields(kind):
        key = prefix + field.name
        if field.name not in saved:
            required = field.default is MISSING and field.default_factory is MISSING
            if not required and field.name not in _SINCE_VERSION_1:
                continue
            raise ValueError(f"the key {key!r} is missing.")
        try:
            value = _typed(saved[field.name], types[field.name], key)
        except TypeError:
            shown = saved[field.name]
            raise ValueError(
                f"{key} has a value of the wrong type, or that is not finite: {shown!r:.40}"
            ) from None
        if key in _RULES and value is not None and not _RULES[key][1](value):
            raise ValueError(f"{key} must {_RULES[key][0]}.")
        arguments[field.name] = value
    return arguments


def _typed(value: Any, kind: Any, key: str) -> Any:
    """Return a saved value as the type that its field has, or raise a TypeError."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Stemmer:
        fits = value is None or callable(value) or value in STEMMERS
    elif kind == Array:
        return _array(value)
    elif origin in (Union, UnionType):
        return _any_of(value, parts, key)
    elif origin is tuple:
        return _tuple(value, parts, key)
    elif origin in (Mapping, dict) and isinstance(value, dict):
        items = _tuple(list(value.values()), (parts[1], ...), key)
        return dict(zip(value, items, strict=True))
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**_fields(kind, value, f"{key}."))
    else:
        allowed = {Any: (str, int, float, bool, NoneType), float: (int, float)}
        fits = type(value) in allowed.get(kind, (kind,))
        fits = fits and (type(value) is not float or math.isfinite(value))
    if not fits:
        raise TypeError
    return value


def _any_of(value: Any, kinds: tuple[Any, ...], key: str) -> Any:
    for kind in kinds[:-1]:
        try:
            return _typed(value, kind, key)
        except TypeError:
            continue
    return _typed(value, kinds[-1], key)


def _tuple(value: Any, kinds: tuple[Any, ...], key: str) -> tuple[Any, ...]:
    if not isinstance(value, list):
        raise TypeError
    if kinds == (str, ...) and set(map(type, value)) <= {str}:
        return tuple(value)  # there may be millions
    if kinds[-1] is ...:
        kinds = kinds[:1] * len(value)
    if len(kinds) != len(value):
        raise TypeError
    return tuple(_typed(item, kind, key) for item, kind in zip(value, kinds, strict=True))


def _array(value: Any) -> Array:
    if isinstance(value, list):
        try:
            value = np.array(value).T  # JSON lists a matrix by its columns
        except ValueError:
            raise TypeError from None
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        raise TypeError
    if not np.isfinite(value).all():
        raise TypeError
    return value
