"""Texts that Arrow holds, which we read without making Python strings of them."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.text._tables import PADDING

_MIN_ROWS = 200  # fewer are quicker to turn into strings


class ArrowTexts(Sequence[str]):
    """An Arrow column of strings, none of them missing."""

    def __init__(self, column: Any) -> None:
        self._column = column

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
        arrow = import_module("pyarrow")
        if hasattr(X, "iloc"):
            X = arrow.array(X)
        elif hasattr(X, "to_arrow"):
            X = X.to_arrow()
        return None if X.null_count else cls(X)

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, slice):
            return self._column[rows].to_pylist()
        if np.ndim(rows):
            # Arrow would copy the whole of a column that is in several pieces.
            first, last = (int(rows.min()), int(rows.max())) if len(rows) else (0, 0)
            span = self._column[first : last + 1].cast("large_string")
            return ArrowTexts(span.take(rows - first))
        return self._column[int(rows)].as_py()

    def __iter__(self) -> Iterator[str]:
        texts: list[str] = self._column.to_pylist()
        return iter(texts)

    def part(self, start: int, stop: int) -> "ArrowTexts":
        """Return some texts, where a slice would make strings of them."""
        return ArrowTexts(self._column[start:stop])

    def blank(self) -> Array:
        """Tell which texts hold nothing but white space."""
        compute = import_module("pyarrow.compute")
        empty = np.asarray(compute.binary_length(self._column)) == 0
        return np.asarray(empty | np.asarray(compute.utf8_is_space(self._column)))

    def n_bytes(self, start: int, stop: int) -> int:
        """Return the size of some texts, with Arrow's offsets."""
        return int(self._column[start:stop].nbytes)

    def encode(self, start: int, stop: int) -> bytes:
        """Return some texts as a pack in padded UTF-8."""
        arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")
        part = self._in_one_piece(start, stop)
        in_one_list = arrow.LargeListArray.from_arrays([0, len(part)], part)
        joined = compute.binary_join(in_one_list, arrow.scalar("\0", part.type))
        return b"".join([joined[0].as_buffer(), b"\0", PADDING])

    def _in_one_piece(self, start: int, stop: int) -> Any:
        part = self._column.slice(start, stop - start).cast("large_string")
        return part.combine_chunks() if hasattr(part, "combine_chunks") else part
