"""Each emotion's strongest terms."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from sklearn_emolex._extras import require
from sklearn_emolex.estimators._unwrapping import named_lexicon
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.plot._labels import drawable


class TopTermsDisplay:
    """Bars for the weights of each emotion's top terms, in order of evidence.

    Parameters
    ----------
    terms : dict
        Each emotion's list of (term, weight) pairs.

    Attributes
    ----------
    figure_ : matplotlib.figure.Figure
    ax_ : ndarray of matplotlib.axes.Axes
        One per emotion.

    Examples
    --------
    >>> from sklearn_emolex.datasets import load_lexicon
    >>> TopTermsDisplay.from_lexicon(load_lexicon("en"), n=8).ax_.shape
    (7,)
    """

    def __init__(self, *, terms: Mapping[Any, list[tuple[str, float]]]) -> None:
        self.terms = terms

    @classmethod
    def from_lexicon(
        cls,
        lexicon: Lexicon,
        *,
        n: int = 10,
        emotions: Iterable[Any] | None = None,
        ax: Any = None,
    ) -> Self:
        """Plot the top ``n`` terms of some emotions, by default of all."""
        lexicon.require_settings("be plotted")
        emotions = [emotions] if isinstance(emotions, str) else emotions
        terms = {
            emotion: [
                (lexicon.readable(t), lexicon[t][emotion])
                for t in lexicon.top_terms(emotion, n)
            ]
            for emotion in (lexicon.emotions if emotions is None else emotions)
        }
        return cls(terms=terms).plot(ax=ax)

    @classmethod
    def from_estimator(cls, estimator: Any, **options: Any) -> Self:
        """Plot a fitted estimator's lexicon, with the options of :meth:`from_lexicon`."""
        return cls.from_lexicon(named_lexicon(estimator)[1], **options)

    def plot(self, *, ax: Any = None) -> Self:
        """Draw on one axes per emotion, by default in a new figure."""
        size = len(self.terms)
        longest = max(1, *map(len, self.terms.values()))
        panels = [
            drawable([e, *(term for term, _ in pairs)]) for e, pairs in self.terms.items()
        ]
        if ax is None:
            width = 1.7 + 0.085 * max(
                len(label) for labels, _ in panels for label in labels
            )
            rows = -(-size // 4)
            columns = -(-size // rows)
            figure = require("matplotlib.pyplot", "plot").figure(
                figsize=(width * columns, rows * (0.7 + 0.21 * longest)),
                layout="constrained",
            )
            ax = [figure.add_subplot(rows, columns, k + 1) for k in range(size)]
            for axes in ax[1:]:
                axes.sharex(ax[0])
            figure.supxlabel(
                "weight (a term seen more often ranks higher)", fontsize="medium"
            )
        self.ax_ = np.ravel(ax)
        if len(self.ax_) < size:
            raise ValueError(f"ax must hold an axes for each of the {size} emotions.")
        for axes, pairs, panel in zip(self.ax_, self.terms.values(), panels, strict=False):
            (title, *labels), style = panel
            axes.barh(range(len(pairs)), [weight for _, weight in pairs])
            axes.set_yticks(range(len(pairs)), labels, **style)
            axes.set_ylim(longest - 0.4, -0.6)
            axes.set_title(title, **style)
            axes.tick_params(axis="y", length=0)
            axes.locator_params(axis="x", nbins=3)
            axes.spines[["top", "right"]].set_visible(False)
        self.figure_ = self.ax_[0].figure
        return self
