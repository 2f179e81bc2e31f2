"""Labels against predictions."""

from typing import Any, Self

import numpy as np

from sklearn_emolex.plot import _canvas
from sklearn_emolex.plot._labels import drawable


class ConfusionDisplay:
    """A confusion table, with each cell shaded by its share of its row.

    Unlike scikit-learn's ``ConfusionMatrixDisplay``, it takes a table that is not
    square, as when a lexicon has emotions that the labels lack.

    Parameters
    ----------
    confusion : pandas.DataFrame
        The table of :func:`~sklearn_emolex.analysis.confusion_table`.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : matplotlib.axes.Axes

    Examples
    --------
    >>> from sklearn_emolex.analysis import confusion_table
    >>> from sklearn_emolex.datasets import load_lexicon, load_sample
    >>> table = confusion_table(load_lexicon("en"), *load_sample(return_X_y=True))
    >>> ConfusionDisplay.from_table(table).ax_.get_ylabel()
    'label'
    """

    def __init__(self, *, confusion: Any) -> None:
        self.confusion = confusion

    @classmethod
    def from_table(cls, confusion: Any, *, ax: Any = None) -> Self:
        """Plot the table."""
        return cls(confusion=confusion).plot(ax=ax)

    def plot(self, *, ax: Any = None) -> Self:
        """Draw on ``ax``, by default in a new figure."""
        counts = self.confusion.to_numpy()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        n_rows, n_columns = counts.shape
        if ax is None:
            cell = max(0.5 if n_columns <= 12 else 0.3, 0.08 * len(f"{counts.max():,}"))
            ax = _canvas.new_axes(2 + cell * n_columns, 1.5 + min(cell, 0.4) * n_rows)
        edges = np.arange(n_columns + 1) - 0.5, np.arange(n_rows + 1) - 0.5
        ax.pcolormesh(*edges, shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in np.argwhere(counts):
            ax.text(
                column,
                row,
                f"{counts[row, column]:,}",
                color="white" if shares[row, column] > 0.55 else "black",
                fontsize="small",
                fontweight="bold" if self._agree(row, column) else "normal",
                ha="center",
                va="center",
                in_layout=False,
            )
        _canvas.name_rows(ax, self.confusion.index)
        labels, style = drawable(self.confusion.columns)
        ax.set_xticks(
            range(n_columns),
            labels,
            rotation=45,
            ha="right",
            rotation_mode="anchor",
            **style,
        )
        ax.set(xlabel="prediction", ylabel="label")
        self.ax_, self.figure_ = ax, ax.figure
        return self

    def _agree(self, row: int, column: int) -> bool:
        return bool(self.confusion.index[row] == self.confusion.columns[column])
