"""Reading documents out of the containers that users hold them in."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse

from sklearn_emolex._types import Array
from sklearn_emolex.text._arrow import ArrowTexts
from sklearn_emolex.text._scanning import TOKEN_SEPARATOR
from sklearn_emolex.text._tables import PADDING

Documents = Sequence[Any]  # strings, or lists of tokens
_SPECIAL_TOKEN = re.compile(r"<\S+>")  # such as <unk>
_MAX_BYTES = 1 << 30  # of one document
_MAX_BATCH_BYTES = 1 << 24  # of several; the loops need about 20 times as much memory
_N_MEASURED = 256  # documents of a batch; measuring all would take a twentieth of the time
_TOKEN_LISTS = (list, tuple, np.ndarray)


class BatchTooLargeError(Exception):
    """These documents must be read in smaller batches."""


def to_list(column: Any) -> list[Any]:
    """Return the items of a sequence or of a NumPy, pandas, polars or Arrow column."""
    kind = str(getattr(column, "dtype", getattr(column, "type", "")))
    if "string" in kind and "dictionary" not in kind:  # NumPy misreads a dictionary's nulls
        column = np.asarray(column)  # Arrow's strings come out far quicker this way
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return column if isinstance(column, list) else list(column)


def is_missing(value: Any) -> bool:
    """Tell whether a value is None, NaN, or one of pandas' missing values."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def column_names(table: Any) -> list[Any] | None:
    """Return the column names of a data frame or an Arrow table, else None."""
    names = getattr(table, "column_names", getattr(table, "columns", None))
    return None if names is None or len(table.shape) != 2 else list(names)


def to_array(table: Any) -> Array:
    """Return the cells of a table of any library."""
    if hasattr(table, "column_names") and "dictionary" in str(table.schema):
        return np.array([to_list(column) for column in table.columns], object).T
    return np.asarray(table)


def as_documents(X: Any) -> Documents | None:
    """Return the documents in ``X``, or None if it is a matrix of numbers."""
    if type(X) is list and X and type(X[0]) is str:
        return X
    if type(X) is ArrowTexts:
        return X
    if sparse.issparse(X):
        return None
    if isinstance(X, str | bytes):
        raise ValueError("X is a single string. Wrap it in a list: [text].")
    if X is None or isinstance(X, Mapping | Set | Number):
        raise ValueError(f"X must be a sequence of texts; got {type(X).__name__}.")
    if not hasattr(X, "shape") and hasattr(X, "__array__") and not hasattr(X, "to_pylist"):
        X = np.asarray(X)
    if len(getattr(X, "shape", ())) > 1:
        return _only_column(X)
    if isinstance(X, np.ndarray) and X.dtype.kind in "biufc" and not np.isnan(X).any():
        return None  # scikit-learn explains how to reshape it
    if (texts := ArrowTexts.of(X)) is not None:
        return texts
    rows = to_list(X)
    filled = (row for row in rows if isinstance(row, _TOKEN_LISTS) and len(row))
    if rows and isinstance(rows[0], _TOKEN_LISTS):
        if isinstance(next(filled, [""])[0], Number | np.bool_):
            return None
        if all(map(_is_wrapped_text, rows)):
            return [row[0] for row in rows]
    return rows


def require_documents(X: Any) -> Documents:
    """Return the documents in ``X``, which must not be a matrix."""
    documents = as_documents(X)
    if documents is None:
        raise ValueError("X must be texts or lists of tokens, but it holds numbers.")
    return documents


def _only_column(table: Any) -> Documents | None:
    names = column_names(table)
    if names and len(names) == 1 and (texts := ArrowTexts.of(table[names[0]])) is not None:
        return texts
    values = to_array(table)
    if values.dtype.kind not in "OUST" or not any(
        isinstance(cell, (str, bytes, *_TOKEN_LISTS)) for cell in values.flat
    ):
        return None
    if values.shape[1:] != (1,):
        names = names or list(range(values.shape[1]))
        raise ValueError(
            f"X has {len(names)} columns ({', '.join(map(repr, names[:10]))}). "
            "Pick the one that holds the text."
        )
    return to_list(values[:, 0])


def in_chunks(documents: Documents, size: int) -> Iterator[Documents]:
    """Yield so many documents at a time. Arrow's texts stay where they lie."""
    for start in range(0, len(documents), size):
        if isinstance(documents, ArrowTexts):
            yield documents.part(start, start + size)
        else:
            yield documents[start : start + size]


def holds_tokens(documents: Documents) -> bool:
    """Tell whether documents are lists of tokens."""
    return bool(len(documents)) and isinstance(documents[0], _TOKEN_LISTS)


def token_rows(documents: Documents, start: int, stop: int) -> Array | None:
    """Tell which documents the user has divided, if they are lists."""
    if not holds_tokens(documents):
        return None
    return np.array([not _is_wrapped_text(row) for row in documents[start:stop]])


def _is_wrapped_text(row: Any) -> bool:
    """Tell whether a row is a text in a list, as a row of a one-column table is."""
    lone = isinstance(row, _TOKEN_LISTS) and len(row) == 1 and isinstance(row[0], str)
    return lone and not _SPECIAL_TOKEN.fullmatch(row[0])


def _is_large(documents: Documents, start: int, stop: int, limit: int) -> bool:
    """Guess whether some documents hold over ``limit`` characters, before joining them."""
    step = 1 + (stop - start) // _N_MEASURED
    try:
        return step * sum(map(len, documents[start:stop:step])) > limit
    except TypeError:  # joining them will name the bad row
        return False


def encode_documents(documents: Documents, start: int, stop: int, holds_nul: bool) -> bytes:
    """Return some documents as a pack in padded UTF-8. Only one alone may be very long."""
    limit = _MAX_BYTES if stop - start == 1 else min(_MAX_BATCH_BYTES, _MAX_BYTES)
    if type(documents) is ArrowTexts and not holds_nul:  # isinstance is slow for a Sequence
        part = documents.part(start, stop)
        if part.n_bytes() > limit:
            raise _too_large(start, stop)
        return part.encode()
    if _is_large(documents, start, stop, limit):
        raise _too_large(start, stop)
    tokenised, batch = holds_tokens(documents), documents[start:stop]
    try:
        if tokenised:
            batch = [_join_tokens(tokens) for tokens in batch]
        if holds_nul:
            batch = [text.replace("\0", TOKEN_SEPARATOR) for text in batch]
        batch = batch if isinstance(batch, list) else list(batch)
        batch.append(PADDING.decode())  # to our own slice, which spares a copy
        data = "\0".join(batch).encode("utf-8", "surrogatepass")
    except TypeError:
        for row, document in enumerate(documents):
            _check_document(document, row, tokenised)
        raise
    if len(data) > limit:
        raise _too_large(start, stop)
    return data


def _too_large(row: int, stop: int) -> Exception:
    if stop - row > 1:
        return BatchTooLargeError()
    return ValueError(f"Row {row} holds over 1 GiB of text. Split it up.")


def _join_tokens(tokens: Any) -> str:
    if not isinstance(tokens, _TOKEN_LISTS):
        raise TypeError
    return TOKEN_SEPARATOR.join(tokens)


def _check_document(document: Any, row: int, tokenised: bool) -> None:
    if is_missing(document):
        raise ValueError(
            f"The text in row {row} is missing ({document!r}). Drop the row, or fill it "
            "with an empty string."
        ) from None
    if tokenised and isinstance(document, _TOKEN_LISTS):
        if all(isinstance(token, str) for token in document):
            return
    elif not tokenised and isinstance(document, str):
        return
    raise ValueError(
        f"Row {row} is of type {type(document).__name__} ({document!r:.40}). The rows "
        "must be all strings, or all lists of strings."
    ) from None
