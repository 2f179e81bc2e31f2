"""Texts that Arrow holds, which we read without making Python strings of them."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.text._tables import PADDING

_MIN_ROWS = 200  # fewer are quicker to turn into strings
_OFFSET_BYTES = 8


class ArrowTexts(Sequence[str]):
    """An Arrow or polars column of strings, none of them missing.

    polars copies what it hands to Arrow, so we ask only for what we are about to read.
    """

    def __init__(self, column: Any) -> None:
        self._column, self._in_polars = column, hasattr(column, "to_arrow")

    @classmethod
    def of(cls, X: Any) -> "ArrowTexts | None":
        """Return the texts of an Arrow, polars or pandas column, if Arrow holds them."""
        kind = getattr(X, "dtype", getattr(X, "type", None))
        name = str(kind).lower().removesuffix("[pyarrow]")
        in_arrow = getattr(kind, "storage", "pyarrow") == "pyarrow"  # pandas has others
        if name not in ("str", "string", "large_string") or not in_arrow:
            return None
        if len(X) < _MIN_ROWS or not find_spec("pyarrow"):
            return None
        if hasattr(X, "iloc"):
            X = import_module("pyarrow").array(X)
        n_missing = X.null_count() if callable(X.null_count) else X.null_count
        return None if n_missing else cls(X)

    def _in_arrow(self) -> Any:
        return self._column.to_arrow() if self._in_polars else self._column

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, slice):
            part = self._column[rows]
            return part.to_list() if self._in_polars else part.to_pylist()
        if np.ndim(rows):
            return ArrowTexts(self._take(rows))
        text = self._column[int(rows)]
        return text if self._in_polars else text.as_py()

    def _take(self, rows: Array) -> Any:
        if self._in_polars:
            return self._column.gather(rows)
        # Arrow would copy the whole of a column that is in several pieces.
        first, last = (int(rows.min()), int(rows.max())) if len(rows) else (0, 0)
        return self._column[first : last + 1].cast("large_string").take(rows - first)

    def __iter__(self) -> Iterator[str]:
        texts: list[str] = self[:]
        return iter(texts)

    def part(self, start: int, stop: int) -> "ArrowTexts":
        """Return some texts, where a slice would make strings of them."""
        return ArrowTexts(self._column[start:stop])

    def blank(self) -> Array:
        """Tell which texts hold nothing but white space."""
        compute, texts = import_module("pyarrow.compute"), self._in_arrow()
        empty = np.asarray(compute.binary_length(texts)) == 0
        return np.asarray(empty | np.asarray(compute.utf8_is_space(texts)))

    def n_bytes(self) -> int:
        """Return the size of the texts, with Arrow's offsets. This copies nothing."""
        if self._in_polars:
            return int(self._column.estimated_size()) + _OFFSET_BYTES * len(self)
        return int(self._column.nbytes)

    def encode(self) -> bytes:
        """Return the texts as a pack in padded UTF-8."""
        arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")
        texts = self._in_arrow().cast("large_string")
        if hasattr(texts, "combine_chunks"):
            texts = texts.combine_chunks()
        in_one_list = arrow.LargeListArray.from_arrays([0, len(texts)], texts)
        joined = compute.binary_join(in_one_list, arrow.scalar("\0", texts.type))
        size = compute.binary_length(joined)[0].as_py()
        text = joined.buffers()[-1][:size]  # joined[0] would be a copy
        return b"".join([text, b"\0", PADDING])
