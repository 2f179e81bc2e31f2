"""The course of the emotions through a long text."""

from math import ceil
from typing import Any, Self

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.analysis._arc import arc_peaks
from sklearn_emolex.plot import _canvas

_MOST_STRETCHES = 1000  # of a line; more than a panel has pixels


class EmotionArcDisplay:
    """Each emotion's smoothed score through a text, in a panel of its own.

    The peaks bear their ranks in :func:`~sklearn_emolex.analysis.arc_peaks`, which gives
    the passages behind them. The grey line is the emotion's mean over the text, and all
    panels span the same range around it.

    Parameters
    ----------
    arc : pandas.DataFrame
        The table of :func:`~sklearn_emolex.analysis.emotion_arc`.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : ndarray of matplotlib.axes.Axes
        One per emotion.

    Examples
    --------
    >>> from sklearn_emolex.analysis import emotion_arc
    >>> from sklearn_emolex.datasets import load_lexicon, load_sample
    >>> arc = emotion_arc(load_lexicon("en"), load_sample().data)
    >>> EmotionArcDisplay.from_arc(arc, emotions=["joy", "fear"]).ax_.shape
    (2,)
    """

    def __init__(self, *, arc: Any) -> None:
        self.arc = arc

    @classmethod
    def from_arc(cls, arc: Any, **options: Any) -> Self:
        """Plot the table, with the options of :meth:`plot`."""
        return cls(arc=arc).plot(**options)

    def plot(self, *, emotions: Any = None, n_peaks: int = 3, ax: Any = None) -> Self:
        """Draw some emotions, by default all, each on one of ``ax`` or in a new figure."""
        rows = self.arc.groupby("emotion", observed=True).indices
        names = [list(rows)[k] for k in _canvas.choose(rows, emotions)]
        curves = [self.arc.iloc[rows[name]] for name in names]
        columns = 1 if len(names) <= 4 else 2 if len(names) <= 10 else 4
        self.ax_ = _canvas.panels(names, ax, (9.6 / max(columns, 1.3), 1.7), columns)
        swings = [curve["smoothed"].to_numpy() - curve["score"].mean() for curve in curves]
        below, above = min(map(np.min, swings)), max(map(np.max, swings))
        margin = 0.05 * (above - below) or 1
        for axes, curve in zip(self.ax_, curves, strict=False):
            mean = curve["score"].mean()
            thinned = curve.iloc[_outline(curve["smoothed"].to_numpy())]
            axes.axhline(mean, color="0.7", linewidth=0.8)
            axes.plot(thinned["passage"], thinned["smoothed"], color=_canvas.BLUE)
            axes.set_ylim(mean + below - margin, mean + above + 5 * margin)
            axes.margins(x=0.01)
            axes.locator_params(axis="x", integer=True, nbins=12 // columns + 1)
            if n_peaks:
                _mark_peaks(axes, arc_peaks(curve, n_peaks=n_peaks))
        _canvas.label_panels(self.ax_, "x", "passage", ax is None)
        _canvas.label_panels(self.ax_, "y", "smoothed score", ax is None)
        self.figure_ = self.ax_[0].figure
        return self


def _outline(values: Array) -> Array:
    """Return the places to draw: the ends, and each stretch's lowest and highest point."""
    step = ceil(len(values) / _MOST_STRETCHES)
    places = {0, len(values) - 1}
    for start in range(0, len(values), step):
        stretch = values[start : start + step]
        places |= {start + int(stretch.argmin()), start + int(stretch.argmax())}
    return np.array(sorted(places))


def _mark_peaks(axes: Any, drivers: Any) -> None:
    peaks = drivers.drop_duplicates("peak")
    axes.plot(peaks["summit"], peaks["height"], "o", color=_canvas.ORANGE, markersize=4)
    for peak in peaks.itertuples():
        place = peak.summit, peak.height
        axes.annotate(peak.peak, place, (0, 4), textcoords="offset points", ha="center")
