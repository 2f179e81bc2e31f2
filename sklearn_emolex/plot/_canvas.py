"""What the figures share: their axes, colours and percentages."""

from collections.abc import Iterable, Sequence
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.plot._labels import drawable

# Told apart with any colour vision, and the same as in an explanation.
ORANGE, BLUE = "#d9730d", "#2a6fbb"


def new_axes(width: float, height: float) -> Any:
    """Return the axes of a new figure of this size, in inches."""
    pyplot = require("matplotlib.pyplot", "plot")
    return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()


def panels(
    titles: Iterable[Any],
    ax: Any,
    size: tuple[float, float],
    columns: int = 4,
    names: float = 0,
) -> Array:
    """Return a titled axes per title: those of ``ax``, or a new grid of ``size`` each.

    ``names`` is further width, in inches, for the names beside the first column.
    """
    titles, style = drawable(titles)
    if ax is None:
        rows = ceil(len(titles) / columns)
        columns = ceil(len(titles) / rows)
        figure = require("matplotlib.pyplot", "plot").figure(
            figsize=(max(size[0] * columns + names, 5.5), size[1] * rows + 0.4),
            layout="constrained",
        )
        figure.get_layout_engine().set(h_pad=0.08)
        ax = [figure.add_subplot(rows, columns, k + 1) for k in range(len(titles))]
    ax = np.ravel(ax)
    if len(ax) < len(titles):
        raise ValueError(f"ax must hold an axes for each of the {len(titles)} emotions.")
    for axes, title in zip(ax, titles, strict=False):
        axes.set_title(title, fontsize=11, **style)
        axes.spines[["top", "right"]].set_visible(False)
    return np.asarray(ax)


def label_panels(ax: Array, side: str, text: str, own_figure: bool) -> None:
    """Label the "x" or "y" side: once on our own figure, else on each axes."""
    if not own_figure:
        for axes in ax:
            axes.set(**{f"{side}label": fill(text, 30)})
    elif side == "x":
        ax[0].figure.supxlabel(text, fontsize="medium")
    else:  # above, since one row of panels is too low for a sentence on its side
        ax[0].figure.suptitle(text, fontsize="medium", x=0.01, ha="left")


def as_percent(axis: Any, ticks: int | str = "auto") -> None:
    """Show an axis of shares in percent."""
    ticker = require("matplotlib.ticker", "plot")
    axis.set_major_locator(ticker.MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:g}%".replace("-", "−"))


def name_rows(ax: Any, names: Iterable[Any], *, stripes: bool = False) -> None:
    """Name the rows 0, 1, ... from the top down."""
    labels, style = drawable(names, longest=70)
    ax.set_yticks(range(len(labels)), labels, **style)
    ax.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    if stripes:
        for row in range(0, len(labels), 2):
            ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0, linewidth=0)


def add_legend(ax: Any, handles: list[Any], names: Iterable[Any]) -> None:
    """Put a legend above the axes."""
    labels, style = drawable(names, longest=120)
    legend = ax.legend(
        handles,
        labels,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=2 if max(map(len, labels)) < 30 else 1,
        frameon=False,
    )
    for text in legend.get_texts():
        text.set(**style)


def dot_plot(
    ax: Any, rows: Sequence[Any], series: list[str], drawn: Array, unknown: float = 1
) -> Any:
    """Draw :func:`dot_rows` with names and a legend, on ``ax`` or in a new figure."""
    if ax is None:
        letters = sum(max(map(len, drawable(names, 70)[0])) for names in (rows, series))
        height = 1.2 + 0.2 * len(series) + len(rows) * (0.14 + 0.09 * len(series))
        ax = new_axes(max(7, 1.5 + 0.09 * letters), height)
    add_legend(ax, dot_rows(ax, drawn, unknown), series)
    name_rows(ax, rows, stripes=True)
    return ax


def dot_rows(ax: Any, drawn: Array, unknown: float = 1) -> list[Any]:
    """Draw dots with whiskers, and return a handle per series.

    ``drawn`` is the values, the lower bounds and the upper bounds, each as series x rows.
    A value whose interval has the width ``unknown``, and so says nothing, is hollow.
    """
    handles = []
    for k, (value, low, high) in enumerate(zip(*drawn, strict=True)):
        rows = np.arange(len(value)) + 0.7 * ((k + 0.5) / drawn.shape[1] - 0.5)
        known = ~(high - low >= unknown)
        style = {"marker": "osD^vPX"[k % 7], "markersize": 4, "linestyle": "none"}
        (dots,) = ax.plot(value[known], rows[known], clip_on=False, **style)
        colour = dots.get_color()
        if not known.all():
            ax.plot(value[~known], rows[~known], color=colour, fillstyle="none", **style)
        if np.isfinite(low).any():
            ax.hlines(rows[known], low[known], high[known], color=colour, linewidth=1.4)
        handles.append(dots)
    return handles


def share_label(corrected: bool, confidence: float | None) -> str:
    """Return the words that say what kind of shares a figure shows."""
    if not corrected:
        return "share of predictions (no labels, so no interval for the truth)"
    level = "" if confidence is None else f"{100 * confidence:g}% "
    return f"share of texts, corrected by labels, with {level}interval"


def choose(names: Iterable[Any], wanted: Any) -> list[int]:
    """Return the places of the ``wanted`` emotions: one, several, or None for all."""
    names = list(names)
    if wanted is None:
        return list(range(len(names)))
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    wanted = list(wanted) if several else [wanted]
    if not wanted or any(name not in names for name in wanted):
        raise ValueError(f"emotions must be among {names}; got {wanted}.")
    return [names.index(name) for name in wanted]
