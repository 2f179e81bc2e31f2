"""Each emotion's strongest terms."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from sklearn_emolex.estimators._unwrapping import named_lexicon
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.plot import _canvas
from sklearn_emolex.plot._labels import drawable, in_sentence


class TopTermsDisplay:
    """Bars for the weights of each emotion's top terms, longest first.

    The terms are those of :meth:`Lexicon.top_terms <sklearn_emolex.Lexicon.top_terms>`,
    which favours frequent ones.

    Parameters
    ----------
    terms : dict
        Each emotion's list of (term, weight) pairs.
    measure : str, default="weight"
        What the bars show.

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

    def __init__(
        self, *, terms: Mapping[Any, list[tuple[str, float]]], measure: str = "weight"
    ) -> None:
        self.terms, self.measure = terms, measure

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
        terms = {}
        for column in _canvas.choose(lexicon.emotions, emotions):
            emotion = lexicon.emotions[column]
            top = lexicon.top_terms(emotion, n)
            terms[emotion] = [(lexicon.readable(t), lexicon[t][emotion]) for t in top]
        return cls(terms=terms).plot(ax=ax)

    @classmethod
    def from_estimator(cls, estimator: Any, **options: Any) -> Self:
        """Plot a fitted estimator's lexicon, with the options of :meth:`from_lexicon`."""
        return cls.from_lexicon(named_lexicon(estimator)[1], **options)

    @classmethod
    def from_mistakes(cls, mistakes: Any, *, ax: Any = None) -> Self:
        """Plot the table of :func:`~sklearn_emolex.analysis.mistake_terms`."""
        if not len(mistakes):
            raise ValueError("There are no mistakes to plot.")
        terms: dict[str, list[tuple[str, float]]] = {}
        for row in mistakes.itertuples():
            label, predicted = in_sentence(row.label, 16), in_sentence(row.predicted, 16)
            pairs = terms.setdefault(f"{label} as {predicted} ({row.n_texts:,})", [])
            if row.push:
                pairs.append((row.term, row.push))
        measure = "mean push from the label to the prediction"
        return cls(terms=terms, measure=measure).plot(ax=ax)

    def plot(self, *, ax: Any = None) -> Self:
        """Draw on one axes per emotion, by default in a new figure."""
        longest = max(1, *map(len, self.terms.values()))
        words, _ = drawable(term for pairs in self.terms.values() for term, _ in pairs)
        titles, _ = drawable(self.terms)
        width = max(1.7, 0.085 * max(map(len, titles)))
        width += 0.085 * max(map(len, words), default=0)
        self.ax_ = _canvas.panels(self.terms, ax, (width, 0.7 + 0.21 * longest))
        for axes, pairs in zip(self.ax_, self.terms.values(), strict=False):
            pairs = sorted(pairs, key=lambda pair: -pair[1])
            axes.barh(
                range(len(pairs)), [weight for _, weight in pairs], color=_canvas.BLUE
            )
            _canvas.name_rows(axes, [term for term, _ in pairs])
            if not pairs:
                axes.text(0.5, 0.5, "no terms", ha="center", transform=axes.transAxes)
            axes.set_ylim(longest - 0.4, -0.6)
            axes.locator_params(axis="x", nbins=3)
            if ax is None and axes is not self.ax_[0]:
                axes.sharex(self.ax_[0])
        self.ax_[0].autoscale(axis="x")
        _canvas.label_panels(self.ax_, "x", self.measure, ax is None)
        self.figure_ = self.ax_[0].figure
        return self
