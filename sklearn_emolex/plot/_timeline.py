"""Shares over time."""

from typing import Any, Self

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex.analysis._shares import as_grid, is_corrected
from sklearn_emolex.plot import _canvas

_DAY = np.timedelta64(24, "h")


class EmotionTimelineDisplay:
    """Each emotion's share per period, on a time axis, in a panel of its own.

    A point stands at the middle of its period, and a band spans the period's interval.
    The line breaks where a period has no texts. A period with no labels is hollow.

    Parameters
    ----------
    shares : pandas.DataFrame
        The table of :func:`~sklearn_emolex.analysis.shares_over_time`.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : ndarray of matplotlib.axes.Axes
        One per emotion.

    Examples
    --------
    >>> from sklearn_emolex.analysis import shares_over_time
    >>> from sklearn_emolex.datasets import load_sample
    >>> dates = ["2024-01-05", "2024-02-11", "2024-04-30"] * 40
    >>> shares = shares_over_time(None, *load_sample(return_X_y=True), dates=dates)
    >>> EmotionTimelineDisplay.from_shares(shares, emotions=["joy", "fear"]).ax_.shape
    (2,)
    """

    def __init__(self, *, shares: Any) -> None:
        self.shares = shares

    @classmethod
    def from_shares(cls, shares: Any, **options: Any) -> Self:
        """Plot the table, with the options of :meth:`plot`."""
        return cls(shares=shares).plot(**options)

    def plot(self, *, emotions: Any = None, sharey: bool = True, ax: Any = None) -> Self:
        """Draw some emotions, by default all, each on one of ``ax`` or in a new figure.

        ``sharey`` puts them all on one scale.
        """
        dates = require("matplotlib.dates", "plot")
        table = self.shares.sort_values("period", kind="stable")
        _, names, (share, low, high) = as_grid(
            table, "period", "emotion", "share", "low", "high"
        )
        periods = table.drop_duplicates("period")
        starts = periods["period"].to_numpy("datetime64[h]")
        ends = periods["last_day"].to_numpy("datetime64[h]") + _DAY
        middles = starts + (ends - starts) // 2
        gaps = np.flatnonzero(starts[1:] > ends[:-1]) + 1
        chosen = _canvas.choose(names, emotions)
        columns = 3 if len(chosen) <= 9 else 4
        self.ax_ = _canvas.panels(names[chosen], ax, (9.6 / columns + 0.2, 2), columns)
        unknown = high - low >= 1
        low, high = np.where(unknown, np.nan, [low, high])
        top = np.nanmax([share[:, chosen], high[:, chosen]])
        for axes, k in zip(self.ax_, chosen, strict=False):
            style = {"color": _canvas.BLUE, "marker": "o", "markersize": 2.5}
            known = np.insert(np.where(unknown[:, k], np.nan, share[:, k]), gaps, np.nan)
            times = np.insert(middles, gaps, starts[gaps])
            axes.plot(times, known, linewidth=1.2, clip_on=False, **style)
            hollow = unknown[:, k]
            axes.plot(
                middles[hollow], share[hollow, k], ls="none", fillstyle="none", **style
            )
            if np.isfinite(low).any():
                edges = np.column_stack([starts, ends, ends]).ravel()
                band = (
                    np.outer(bound[:, k], [1, 1, np.nan]).ravel() for bound in (low, high)
                )
                axes.fill_between(edges, *band, color=_canvas.BLUE, alpha=0.2, linewidth=0)
            locator = dates.AutoDateLocator(minticks=2, maxticks=5)
            axes.xaxis.set_major_locator(locator)
            axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
            axes.set(
                xlim=(starts[0], ends[-1]), ylim=(0, 1.05 * top if sharey and top else None)
            )
            _canvas.as_percent(axes.yaxis, ticks=4)
        label = _canvas.share_label(is_corrected(table), table.attrs.get("confidence"))
        _canvas.label_panels(self.ax_, "y", label, ax is None)
        self.figure_ = self.ax_[0].figure
        return self
