"""The terms behind a difference between two groups."""

from numbers import Integral
from textwrap import fill
from typing import Any, Self

import numpy as np
from sklearn.utils import check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex.analysis._shift import shift_totals
from sklearn_emolex.plot import _canvas
from sklearn_emolex.plot._labels import drawable, in_sentence


class WordShiftDisplay:
    """A word shift (Gallagher et al., 2021): a bar for each term's part of a difference.

    A bar points to the group whose score the term raises. Its colour tells whether the
    term speaks for the emotion or against it, and its shade which group uses it more.

    Parameters
    ----------
    shift : pandas.DataFrame
        The table of :func:`~sklearn_emolex.analysis.word_shift`.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : matplotlib.axes.Axes

    Examples
    --------
    >>> from sklearn_emolex.analysis import word_shift
    >>> from sklearn_emolex.datasets import load_lexicon, load_sample
    >>> shift = word_shift(load_lexicon("en"), load_sample().data, ["a", "b"] * 60)
    >>> len(WordShiftDisplay.from_shift(shift, emotion="joy", n=10).ax_.patches)
    10
    """

    def __init__(self, *, shift: Any) -> None:
        self.shift = shift

    @classmethod
    def from_shift(cls, shift: Any, **options: Any) -> Self:
        """Plot the table, with the options of :meth:`plot`."""
        return cls(shift=shift).plot(**options)

    def plot(self, *, emotion: Any = None, n: int = 20, ax: Any = None) -> Self:
        """Draw the ``n`` largest parts, on ``ax`` or in a new figure.

        ``emotion`` is by default the one whose scores differ most.
        """
        check_scalar(n, "n", Integral, min_val=1)
        if not len(self.shift):
            raise ValueError("No term of the lexicon occurs in the two groups' texts.")
        totals = shift_totals(self.shift)
        emotion = totals.index[0] if emotion is None else emotion
        _canvas.choose(totals.index, [emotion])  # refuses one that the table lacks
        table = self.shift[self.shift["emotion"] == emotion]
        sizes = table["contribution"].abs().to_numpy()
        top = table.iloc[np.argsort(-sizes, kind="stable")[:n]]
        group, other = (in_sentence(table[key].iloc[0], 24) for key in ("group", "other"))
        name = in_sentence(emotion, 24)
        kinds = {  # by whether the weight is positive, and the group uses the term more
            (True, True): (_canvas.ORANGE, f"for {name}, used more in {group}"),
            (True, False): ("#f3c596", f"for {name}, used more in {other}"),
            (False, True): (_canvas.BLUE, f"against {name}, used more in {group}"),
            (False, False): ("#a9c8ea", f"against {name}, used more in {other}"),
        }
        found = list(zip(top["weight"] > 0, top["use"] > top["other_use"], strict=True))

        if ax is None:
            ax = _canvas.new_axes(7, 2.4 + 0.22 * len(top))
        ax.barh(range(len(top)), top["contribution"], color=[kinds[k][0] for k in found])
        ax.axvline(0, color="0.3", linewidth=0.8)
        ax.spines[["top", "right", "left"]].set_visible(False)
        _canvas.name_rows(ax, top["term"])
        patch = require("matplotlib.patches", "plot").Patch
        shown = [kind for key, kind in kinds.items() if key in found]
        handles = [patch(color=colour) for colour, _ in shown]
        _canvas.add_legend(ax, handles, [words for _, words in shown])
        drawn = top["contribution"].sum()
        summary = f"total {totals[emotion]:+.3g}"
        if rest := len(table) - len(top):
            summary += f": {drawn:+.3g} from these terms, "
            summary += f"{totals[emotion] - drawn:+.3g} from {rest:,} more"
        title = f"part of the mean score for {name} in {group} minus that in {other}"
        (title,), style = drawable([title], longest=200)
        summary = summary.replace(" -", " −")
        ax.set_xlabel(f"{fill(title, 75)}\n{summary}", **style)
        self.ax_, self.figure_ = ax, ax.figure
        return self
