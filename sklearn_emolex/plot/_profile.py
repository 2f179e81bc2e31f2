"""The emotions of groups of documents."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, Self

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.analysis._inputs import read_groups, read_texts
from sklearn_emolex.analysis._intervals import group_sums, share_interval
from sklearn_emolex.analysis._shares import (
    as_grid,
    check_confidence,
    estimate,
    is_corrected,
)
from sklearn_emolex.methods._reading_targets import emotion_table, read_targets
from sklearn_emolex.plot import _canvas
from sklearn_emolex.plot._labels import in_sentence

_MOST_IN_A_ROW = 5  # groups that can be told apart by colour at a glance


class EmotionProfileDisplay:
    """Each group's share of each emotion.

    Shares that labels have corrected are drawn with intervals for the true share. Shares
    of predictions are named as such and have none, since they are off by the model's
    mistakes. Read more in the :doc:`user guide </guide/findings>`.

    Parameters
    ----------
    counts : ndarray of shape (n_groups, n_emotions)
        The number of documents with each emotion, predicted or estimated.
    sizes : ndarray of shape (n_groups,)
        The number of documents in each group.
    groups, emotions : list
        Their names.
    confidence : float, default=0.95
        The level of the intervals.
    n_labelled : ndarray of shape (n_groups,), default=None
    n_effective : ndarray of shape (n_groups, n_emotions), default=None
        As in :func:`~sklearn_emolex.analysis.emotion_shares`; None for predictions.

    Attributes
    ----------
    shares_, lower_, upper_ : ndarray of shape (n_groups, n_emotions)
        For predictions, ``lower_`` and ``upper_`` bound the share that the model would
        predict on more such texts, not the true share.
    figure_ : matplotlib.figure.Figure
    ax_ : matplotlib.axes.Axes
        With ``panels``, an array of them.

    Examples
    --------
    >>> labels, groups = ["joy", "joy", "fear", "joy"], ["2019", "2019", "2020", "2020"]
    >>> EmotionProfileDisplay.from_predictions(labels, groups).shares_
    array([[0. , 1. ],
           [0.5, 0.5]])
    """

    def __init__(
        self,
        *,
        counts: Array,
        sizes: Array,
        groups: Sequence[Any],
        emotions: Sequence[Any],
        confidence: float = 0.95,
        n_labelled: Array | None = None,
        n_effective: Array | None = None,
    ) -> None:
        self.counts, self.sizes, self.confidence = counts, sizes, confidence
        self.groups, self.emotions = groups, emotions
        self.n_labelled, self.n_effective = n_labelled, n_effective

    @classmethod
    def from_shares(
        cls,
        shares: Any,
        *,
        emotions: Any = None,
        panels: bool | None = None,
        ax: Any = None,
    ) -> Self:
        """Plot the table of :func:`~sklearn_emolex.analysis.emotion_shares`.

        ``emotions`` picks some. ``panels`` gives each emotion its own axes, which is the
        default for more than five groups.
        """
        groups, names, (share, sizes, labelled, effective) = as_grid(
            shares, "group", "emotion", "share", "n_texts", "n_labelled", "n_effective"
        )
        chosen = _canvas.choose(names, emotions)
        corrected = is_corrected(shares)
        if panels is None:
            panels = ax is None and len(groups) > _MOST_IN_A_ROW
        return cls(
            counts=(share * sizes)[:, chosen],
            sizes=np.nanmax(sizes, axis=1),
            groups=list(groups),
            emotions=list(names[chosen]),
            confidence=shares.attrs.get("confidence", 0.95),
            n_labelled=np.nanmax(labelled, axis=1) if corrected else None,
            n_effective=effective[:, chosen] if corrected else None,
        ).plot(ax=ax, panels=panels)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        groups: Any = None,
        *,
        y: Any = None,
        emotions: Sequence[Any] | None = None,
        counted: Any = None,
        confidence: float = 0.95,
        ax: Any = None,
    ) -> Self:
        """Plot the shares in ``X``, corrected by any labels ``y``.

        The arguments are those of :func:`~sklearn_emolex.analysis.emotion_shares` and
        :meth:`from_predictions`. Blank texts are left out.
        """
        texts = read_texts(X)
        if counted is not None:
            texts = texts.only(np.asarray(counted, bool))
        names, codes = read_groups(groups, len(texts))
        found = estimate(estimator, texts, y, codes)
        emotions = found.emotions if emotions is None else list(emotions)
        # An emotion that the model lacks is drawn at 0, so that figures can match. In a
        # list that leaves others out, it is more likely a slip.
        if not set(compress(found.emotions, found.share.any(axis=0))) <= set(emotions):
            _canvas.choose(found.emotions, emotions)
        places = {emotion: place for place, emotion in enumerate(found.emotions)}
        chosen = [places.get(emotion, -1) for emotion in emotions]
        share = np.pad(found.share, [(0, 0), (0, 1)])[:, chosen]
        effective = np.column_stack([found.n_effective, found.n_labelled])[:, chosen]
        return cls(
            counts=share * found.n_texts[:, None],
            sizes=found.n_texts,
            groups=tuple(compress(names, found.present)),
            emotions=emotions,
            confidence=confidence,
            n_labelled=None if y is None else found.n_labelled,
            n_effective=None if y is None else effective,
        ).plot(ax=ax)

    @classmethod
    def from_predictions(
        cls,
        y_pred: Any,
        groups: Any,
        *,
        emotions: Sequence[Any] | None = None,
        counted: Any = None,
        confidence: float = 0.95,
        ax: Any = None,
    ) -> Self:
        """Plot predicted labels or label indicators, given each document's group.

        Groups are sorted, or follow the order of an ordered pandas categorical.
        ``counted`` is a mask of the documents to count, by default all.
        """
        names, codes = read_groups(groups, len(y_pred))
        if emotions is None:
            emotions = read_targets(y_pred, len(codes)).emotions
        table = emotion_table(y_pred, list(emotions), len(codes))
        mask = np.ones(len(codes), bool) if counted is None else np.asarray(counted, bool)
        sizes = np.bincount(codes[mask], minlength=len(names))
        return cls(
            counts=group_sums(table[mask], codes[mask], len(names))[sizes > 0],
            sizes=sizes[sizes > 0],
            groups=tuple(compress(names, sizes)),
            emotions=list(emotions),
            confidence=confidence,
        ).plot(ax=ax)

    def plot(self, *, ax: Any = None, panels: bool = False) -> Self:
        """Draw on ``ax``, or in a new figure; with ``panels``, on one axes per emotion."""
        check_confidence(self.confidence)
        corrected = self.n_effective is not None
        sizes = self.sizes[:, None]
        self.shares_ = self.counts / sizes
        self.lower_, self.upper_ = share_interval(
            self.shares_,
            sizes if self.n_effective is None else self.n_effective,
            self.confidence,
        )
        drawn = np.array([self.shares_, self.lower_, self.upper_])
        if not corrected:
            drawn[1:] = np.nan
        label = _canvas.share_label(corrected, self.confidence)
        if panels:
            self.ax_: Any = self._draw_panels(ax, drawn, label)
        else:
            self.ax_ = self._draw_rows(ax, drawn, label)
        self.figure_ = np.ravel(self.ax_)[0].figure
        return self

    def _names(self) -> list[str]:
        notes = [f"n = {size:,.0f}" for size in self.sizes]
        if self.n_labelled is not None:
            pairs = zip(notes, self.n_labelled, strict=True)
            notes = [f"{note}, {count:,.0f} labelled" for note, count in pairs]
        pairs = zip(self.groups, notes, strict=True)
        return [f"{in_sentence(group)} ({note})" for group, note in pairs]

    def _draw_rows(self, ax: Any, drawn: Array, label: str) -> Any:
        ax = _canvas.dot_plot(ax, self.emotions, self._names(), drawn)
        _canvas.as_percent(ax.xaxis)
        ax.set(xlim=0, xlabel=label)
        return ax

    def _draw_panels(self, ax: Any, drawn: Array, label: str) -> Array:
        names = self._names()
        size, room = (2, 0.8 + 0.19 * len(names)), 0.08 * max(map(len, names))
        grid = _canvas.panels(self.emotions, ax, size, names=room)
        for k, axes in enumerate(grid[: len(self.emotions)]):
            _canvas.dot_rows(axes, drawn[:, None, :, k])
            _canvas.name_rows(axes, names, stripes=True)
            _canvas.as_percent(axes.xaxis, ticks=4)
            if ax is None:
                axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())
        right = max(axes.get_xlim()[1] for axes in grid)
        for axes in grid:
            axes.set_xlim(0, right)
        _canvas.label_panels(grid, "x", label, ax is None)
        return grid
