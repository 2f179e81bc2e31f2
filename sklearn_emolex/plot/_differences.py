"""Differences between groups' shares."""

from typing import Any, Self

import numpy as np

from sklearn_emolex.analysis._shares import as_grid, group_column, is_corrected
from sklearn_emolex.plot import _canvas
from sklearn_emolex.plot._labels import in_sentence

_MOST_PAIRS = 10  # as many as there are colours


class ShareDifferenceDisplay:
    """Differences between groups' shares, with their intervals, around a line at zero.

    Parameters
    ----------
    differences : pandas.DataFrame
        The table of :func:`~sklearn_emolex.analysis.share_differences`, with at most ten
        pairs of groups.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : matplotlib.axes.Axes

    Examples
    --------
    >>> from sklearn_emolex.analysis import emotion_shares, share_differences
    >>> from sklearn_emolex.datasets import load_sample
    >>> shares = emotion_shares(None, *load_sample(return_X_y=True), ["a", "b"] * 60)
    >>> display = ShareDifferenceDisplay.from_differences(share_differences(shares))
    """

    def __init__(self, *, differences: Any) -> None:
        self.differences = differences

    @classmethod
    def from_differences(cls, differences: Any, *, ax: Any = None) -> Self:
        """Plot the table."""
        return cls(differences=differences).plot(ax=ax)

    def plot(self, *, ax: Any = None) -> Self:
        """Draw on ``ax``, by default in a new figure."""
        table = self.differences
        key = group_column(table)
        table = table.assign(pair=list(zip(table[key], table["other"], strict=True)))
        pairs, emotions, drawn = as_grid(
            table, "pair", "emotion", "difference", "low", "high"
        )
        if len(pairs) > _MOST_PAIRS:
            raise ValueError(
                f"{len(pairs)} pairs of groups are too many to tell apart. Pick at most "
                f"{_MOST_PAIRS}, or give share_differences a reference."
            )
        names = [
            f"{in_sentence(group)} minus {in_sentence(other)}" for group, other in pairs
        ]
        ax = _canvas.dot_plot(ax, emotions, names, 100 * np.array(drawn), unknown=200)
        ax.axvline(0, color="0.3", linewidth=0.8, zorder=1)
        label = _canvas.share_label(is_corrected(table), table.attrs.get("confidence"))
        ax.set_xlabel(f"difference in percentage points\n{label}")
        self.ax_, self.figure_ = ax, ax.figure
        return self
