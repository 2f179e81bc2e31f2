"""The JSON format, which holds a lexicon whole. The manual describes each key."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.text._settings import STEMMERS, Stemmer, TextSettings

FORMAT, VERSION = "sklearn-emolex", 1
_PLAIN = ("notes", "count_repeats", "normalize", "count_power")
_ARRAYS = ("bias", "weights", "neutral", "counts", "document_counts")


def _as_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _listed(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        raise TypeError(f"Labels must be strings or numbers to be saved; got {value!r}.")
    value = value.T  # a few long lists are far quicker than many short ones
    whole = value.astype(np.int64)  # counts are shorter, and quicker, without ".0"
    return (whole if np.array_equal(whole, value) else value).tolist()


def write_json(path: Path, lexicon: LexiconData) -> None:
    """Write a lexicon, with one key on each line."""
    settings = _as_dict(lexicon.settings)
    if callable(stemmer := settings["stemmer"]):
        settings["stemmer"] = {
            "callable": getattr(stemmer, "__qualname__", type(stemmer).__name__)
        }
    content = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(lexicon, name) for name in _PLAIN},
        "decision": _as_dict(lexicon.decision),
        "settings": settings,
        "terms": lexicon.terms,
        **{name: getattr(lexicon, name) for name in _ARRAYS},
        "spellings": dict(lexicon.spellings),
        "backoff": lexicon.backoff and _as_dict(lexicon.backoff),
    }
    encode = json.JSONEncoder(
        ensure_ascii=False, separators=(",", ":"), default=_listed
    ).encode
    lines = ",\n".join(f'"{key}": {encode(value)}' for key, value in content.items())
    with replacing(path) as draft:
        draft.write_text(f"{{\n{lines}\n}}\n", "utf-8")


def read_json(path: Path, stemmer: Stemmer) -> dict[str, Any]:
    """Return the fields of a saved lexicon. Errors do not name the file."""
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or is not JSON ({error}).") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(
            "it is not a saved lexicon. For a plain mapping, use Lexicon.from_dict."
        )
    if (version := content.get("version")) != VERSION:
        raise ValueError(
            f"it has format version {version!r}, and this release reads version {VERSION}. "
            "A file from a newer release needs an upgrade of sklearn-emolex."
        )
    try:
        parts = _parts(content)
    except KeyError as error:
        raise ValueError(f"it is damaged: the key {error} is missing.") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"it is damaged: {error}") from error
    if isinstance(recorded := parts["settings"]["stemmer"], dict):
        if not callable(stemmer):
            raise ValueError(
                f"it was made with the stemmer function {recorded.get('callable')}, which "
                "a file cannot hold. Pass it again: Lexicon.load(path, stemmer=...)."
            )
        parts["settings"]["stemmer"] = stemmer
    return parts | {"settings": TextSettings(**parts["settings"])}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _parts(content: dict[str, Any]) -> dict[str, Any]:
    def section(name: str, kind: Any) -> dict[str, Any]:
        return {
            field.name: _frozen(content[name][field.name])
            for field in fields(kind)
            if field.name in content[name] or field.name not in ("rated", "scale")
        }

    parts = {name: content[name] for name in (*_PLAIN, "terms")}
    for name in _ARRAYS:
        parts[name] = None if content[name] is None else np.array(content[name], float).T
    parts["spellings"] = dict(content["spellings"])
    parts["decision"] = Decision(**section("decision", Decision))
    parts["settings"] = section("settings", TextSettings)
    stemmer = parts["settings"]["stemmer"]
    if not (stemmer is None or isinstance(stemmer, dict) or stemmer in STEMMERS):
        raise ValueError(f"unknown stemmer {stemmer!r}.")
    if (saved := content["backoff"]) is not None:
        shortest, longest = map(int, saved["sizes"])
        if not 1 <= shortest <= longest <= 16:
            raise ValueError(f"the back-off's sizes are {saved['sizes']}.")
        weights = np.array(saved["weights"], float).T
        parts["backoff"] = Backoff(
            tuple(saved["fragments"]), weights, (shortest, longest), float(saved["negated"])
        )
    return parts
