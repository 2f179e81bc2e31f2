"""Saving and loading lexicons."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from sklearn_emolex.io._content import TERM_CHECKSUMS, are_typed, read_checksums
from sklearn_emolex.io._layouts import STEM, VERBATIM
from sklearn_emolex.io._lexicon_files import (
    LOADED,
    SAVED,
    Saved,
    pick_format,
    read_lexicon,
    write_content,
)
from sklearn_emolex.io._list_tables import Columns
from sklearn_emolex.io._saved_tables import Edited
from sklearn_emolex.io._table import Reading
from sklearn_emolex.io._word_lists import WordList
from sklearn_emolex.lexicon._content import from_content, to_content
from sklearn_emolex.lexicon._data import PER_TERM, LexiconData
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.lexicon._editing import (
    AnyLexicon,
    name_rows,
    set_entries,
    take,
    with_marks,
)
from sklearn_emolex.lexicon._entries import normalise
from sklearn_emolex.lexicon._migration import from_version_1, with_current_stems
from sklearn_emolex.text._settings import Stemmer, TextSettings
from sklearn_emolex.text._vectorizer import TermVectorizer, check_compatible, resolve


def save(lexicon: LexiconData, path: Path, format: str | None) -> None:
    """Write all that a lexicon holds."""
    lexicon.require_settings("be saved")
    write_content(path, to_content(lexicon), PER_TERM, pick_format(path, format, SAVED))


def load(
    cls: type[AnyLexicon],
    path: Path,
    *,
    format: str | None,
    language: str | None,
    vectorizer: Any,
    stemmer: Stemmer,
    columns: Columns,
    scale: bool | None,
    reading: Reading,
) -> AnyLexicon:
    """Read a saved lexicon or a word list, as :meth:`Lexicon.load` describes."""
    path.stat()  # a wrong path is the likelier mistake, so it is reported first
    format = pick_format(
        path, format or ("wordnet-affect" if path.is_dir() else None), LOADED
    )
    if language is not None:
        vectorizer = clone(vectorizer or TermVectorizer()).set_params(language=language)
    settings = resolve(vectorizer)
    settings = replace(settings, stemmer=stemmer or settings.stemmer)
    try:
        wanted = None if vectorizer is None else settings.language
        found = read_lexicon(path, format, columns, reading, wanted)
        if isinstance(found, WordList):
            if vectorizer is None and found.language is not None:
                settings = replace(settings, language=found.language or None)
            found = found._replace(scale=found.scale if scale is None else scale)
            return _from_word_list(cls, found, settings)
        lexicon = _from_saved(cls, found, settings.stemmer)
        own = lexicon.require_settings("be loaded")
        if language is not None and settings.language != own.language:
            raise ValueError(f"it is for the language {own.language!r}, not {language!r}.")
        if vectorizer is not None:
            check_compatible(vectorizer, own)
    except ValueError as error:
        raise ValueError(f"Cannot load {path}: {error}") from error
    return lexicon


def _from_saved(cls: type[AnyLexicon], saved: Saved, stemmer: Stemmer) -> AnyLexicon:
    lexicon = from_content(cls, saved.content, stemmer)
    edited = saved.edited
    if TERM_CHECKSUMS in saved.content:
        lexicon, edited = _split_off_typed(lexicon, saved.content[TERM_CHECKSUMS])
    if edited is not None and lexicon.backoff:
        _warn_of_deleted(edited.n_saved - len(lexicon) - len(edited.entries))
    if saved.content["version"] == 1:
        lexicon = from_version_1(lexicon)
    lexicon = with_current_stems(lexicon)
    if edited is not None and edited.entries:
        lexicon = _with_edited(lexicon, edited)
    return lexicon


def _warn_of_deleted(count: int) -> None:
    if count > 0:
        warnings.warn(
            f"Terms were deleted from the file ({count:,} in all), so the back-off now "
            "weighs them by their parts. To silence a word, keep it and set its weights "
            "to 0.",
            stacklevel=5,
        )


def _split_off_typed(lexicon: AnyLexicon, digits: Any) -> tuple[AnyLexicon, Edited]:
    """Return the terms that were saved, and the rows that a person has typed since."""
    checksums = read_checksums(digits)
    typed = are_typed(lexicon.terms, checksums)
    entries = [lexicon.terms[row] for row in np.flatnonzero(typed)]
    edited = Edited(entries, lexicon.weights[typed], len(checksums))
    if entries:
        lexicon = take(lexicon, np.flatnonzero(~typed))
    return lexicon, edited


def _with_edited(lexicon: AnyLexicon, edited: Edited) -> AnyLexicon:
    """Add the entries that a person typed. Each replaces a saved row of the same term."""
    distinct, places = normalise(edited.entries, lexicon.require_settings("be edited"))
    terms = [distinct[place] for place in places]
    rows = [dict(zip(lexicon.emotions, row, strict=True)) for row in edited.weights]
    return set_entries(lexicon, edited.entries, terms, rows)


def _from_word_list(
    cls: type[AnyLexicon], words: WordList, settings: TextSettings
) -> AnyLexicon:
    if not words.entries:
        raise ValueError("it holds no entries.")
    decision = Decision(tuple(words.emotions), scale=words.scale)
    raw = cls(
        terms=tuple(words.entries), weights=words.weights, decision=decision, settings=None
    )
    if words.heading not in (STEM, VERBATIM):
        return name_rows(raw, words.entries, settings)
    # Tables of format version 1 marked so the terms that were not to be normalised again.
    if words.heading == STEM and not settings.stemmer:
        raise ValueError(
            "its terms are stems. Pass the vectorizer that made them, such as "
            'vectorizer=TermVectorizer(stemmer="snowball").'
        )
    if len(set(words.entries)) < len(words.entries):
        raise ValueError("a term is repeated.")
    return from_version_1(replace(raw, settings=with_marks(settings, words.entries)))
