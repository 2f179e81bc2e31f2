"""Writing CSV through polars, which is far quicker than the csv module, but an extra."""

from typing import Any, BinaryIO

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.io._cells import Picks


class BulkWriter:
    """Appends rows to a file. A column is numbers in an array, strings, or picks."""

    def __init__(self, file: BinaryIO, separator: str, quoted: bool) -> None:
        self._file, self._separator, self._quoted = file, separator, quoted
        self._values: dict[int, Array] = {}  # of the last picks in each column
        self._formatted: dict[int, Any] = {}

    def write(self, columns: list[Any]) -> None:
        """Write the rows that these columns make."""
        polars = require("polars", "cli")  # Arrow's writer would quote every cell of text
        series = {str(i): self._series(i, column) for i, column in enumerate(columns)}
        frame = polars.DataFrame(series)
        self._file.flush()  # polars writes past Python's buffer
        frame.write_csv(
            self._file,
            include_header=False,
            batch_size=max(1, len(frame)),
            separator=self._separator,
            line_terminator="\r\n",
            quote_style="necessary" if self._quoted else "never",
        )

    def _series(self, place: int, column: Any) -> Any:
        if not isinstance(column, Picks):
            return _to_series(column)
        if self._values.get(place) is not column.values:
            self._values[place] = column.values
            self._formatted[place] = _to_series(column.values).cast(str)
        return self._formatted[place][column.places]  # far quicker than gather


def _to_series(cells: Any) -> Any:
    polars = require("polars", "cli")
    if isinstance(cells, np.ndarray) and cells.dtype != object:
        return polars.Series(cells, nan_to_null=True)
    # polars would write an empty string in quotes.
    cells = list(cells) if all(cells) else [cell or None for cell in cells]
    return polars.Series(cells, dtype=polars.String)
