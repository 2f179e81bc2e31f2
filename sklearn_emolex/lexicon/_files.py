"""Choosing a file format, and saying what went wrong or was left out."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn_emolex.io._table_files import (
    LAYOUTS,
    STEM,
    VERBATIM,
    Table,
    read_table,
    write_table,
)
from sklearn_emolex.lexicon._data import LexiconData
from sklearn_emolex.lexicon._decision import Decision, share_for
from sklearn_emolex.lexicon._editing import AnyLexicon, name_rows, with_marks
from sklearn_emolex.lexicon._entries import normal_forms
from sklearn_emolex.lexicon._json_files import read_json, write_json
from sklearn_emolex.text._settings import Stemmer, TextSettings
from sklearn_emolex.text._vectorizer import check_compatible, resolve

_SUFFIXES = {".json": "json", ".csv": "csv", ".tsv": "tsv", ".txt": "tsv"}
_WRITERS = {
    "json": "json",
    "csv": "csv",
    "wide": "csv",
    "tsv": "tsv",
    "nrc": "tsv",
    "long": "tsv",
}


def _format(path: Path, format: str | None, known: list[str]) -> str:
    chosen = (
        format.lower().replace("_", "-") if format else _SUFFIXES.get(path.suffix.lower())
    )
    if chosen is None or chosen not in known:
        raise ValueError(
            f"{path}: unknown lexicon format {format or path.suffix!r}. Use the suffix "
            f".json, .csv or .tsv, or one of these formats: {', '.join(known)}."
        )
    return chosen


def save(lexicon: LexiconData, path: Path, format: str | None) -> None:
    """Write a lexicon that has text settings."""
    format = _WRITERS[_format(path, format, list(_WRITERS))]
    if format == "json":
        return write_json(path, lexicon)
    assert lexicon.settings is not None
    plain = with_marks(TextSettings(), lexicon.terms)
    rule = Decision(lexicon.emotions, share=share_for(lexicon.weights))
    parts = {
        "text settings (pass vectorizer= to load)": lexicon.settings.matching()
        != plain.matching(),
        "neutral weights": lexicon.neutral is not None,
        "counts": lexicon.counts is not None,
        "bias": lexicon.bias is not None,
        "back-off for unseen words": lexicon.backoff is not None,
        "length normalisation": lexicon.normalize,
        "rule that repeats count once": not lexicon.count_repeats,
        "fallback and decision rule": lexicon.decision != rule,
        "type of the labels": not all(isinstance(e, str) for e in lexicon.emotions),
        "notes": bool(lexicon.notes),
    }
    if left_out := [name for name, present in parts.items() if present]:
        warnings.warn(
            f"A table holds only terms and weights. {path.name} leaves out the "
            f"{', '.join(left_out)}. Save as JSON to keep the whole lexicon.",
            stacklevel=3,
        )
    terms, heading = list(lexicon.terms), STEM
    if not lexicon.settings.stemmer:
        forms = zip(terms, normal_forms(terms, lexicon.settings), strict=True)
        heading = "term" if all(form in (term, None) for term, form in forms) else VERBATIM
    emotions = list(map(str, lexicon.emotions))
    write_table(path, Table(terms, emotions, lexicon.weights, heading), format)


def load(
    cls: type[AnyLexicon],
    path: Path,
    format: str | None,
    vectorizer: Any,
    stemmer: Stemmer,
    encoding: str,
) -> AnyLexicon:
    """Read a lexicon."""
    path.stat()  # a wrong path is the likelier mistake, so it is reported first
    format = format or ("wordnet-affect" if path.is_dir() else None)
    format = _format(path, format, ["json", *LAYOUTS])
    settings = resolve(vectorizer)
    try:
        if format == "json":
            lexicon = _checked(cls, read_json(path, stemmer or settings.stemmer))
            if vectorizer is not None:
                check_compatible(vectorizer, lexicon.require_settings("be loaded"))
            return lexicon
        entries, emotions, weights, heading = read_table(path, format, encoding)
        raw = cls(
            terms=tuple(entries),
            weights=weights,
            decision=Decision(tuple(emotions)),
            settings=None,
        )
        settings = replace(settings, stemmer=stemmer or settings.stemmer)
        if heading not in (STEM, VERBATIM):
            return name_rows(raw, entries, settings)
        if heading == STEM and not settings.stemmer:
            raise ValueError(
                "its terms are stems. Pass the vectorizer that made them, such as "
                'vectorizer=TermVectorizer(stemmer="snowball").'
            )
        return replace(raw, settings=with_marks(settings, entries))
    except UnicodeError as error:
        raise ValueError(
            f"Cannot load {path}: it is not {encoding} text. Save it as UTF-8, or pass its "
            "encoding."
        ) from error
    except ValueError as error:
        raise ValueError(f"Cannot load {path}: {error}") from error


def _checked(cls: type[AnyLexicon], parts: dict[str, Any]) -> AnyLexicon:
    try:
        lexicon = cls(**parts)
        for names in (lexicon.terms, lexicon.backoff.fragments if lexicon.backoff else ()):
            if "\0" in "".join(names) or len(set(names)) < len(names):
                raise ValueError("a term is repeated, or holds a NUL.")
    except (TypeError, ValueError) as error:
        raise ValueError(f"it is damaged: {error}") from error
    return lexicon
