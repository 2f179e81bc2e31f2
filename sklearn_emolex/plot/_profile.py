"""The emotions of groups of documents."""

from collections.abc import Sequence
from itertools import compress
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from sklearn.utils import check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.methods._reading_targets import emotion_table, read_targets
from sklearn_emolex.plot._labels import drawable
from sklearn_emolex.text._documents import as_documents, is_missing, to_list


class EmotionProfileDisplay:
    """The share of each group's documents that get each emotion, with Wilson intervals.

    The intervals show sampling error alone, not the classifier's mistakes.

    Parameters
    ----------
    counts : ndarray of shape (n_groups, n_emotions)
        The number of documents with each emotion.
    sizes : ndarray of shape (n_groups,)
        The number of documents in each group.
    groups, emotions : list
        Their names.
    confidence : float, default=0.95
        The level of the intervals.

    Attributes
    ----------
    shares_, lower_, upper_ : ndarray of shape (n_groups, n_emotions)
    figure_ : matplotlib.figure.Figure
    ax_ : matplotlib.axes.Axes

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
    ) -> None:
        self.counts, self.sizes, self.confidence = counts, sizes, confidence
        self.groups, self.emotions = groups, emotions

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, groups: Any, **options: Any) -> Self:
        """Plot the predictions for ``X``, with the options of :meth:`from_predictions`.

        Blank texts are left out, or a group's missing answers would count as an emotion.
        """
        one_column = getattr(X, "shape", ())[1:] in ((), (1,))  # a pipeline may take more
        if one_column and (texts := as_documents(X)):
            counted = [not isinstance(text, str) or bool(text.strip()) for text in texts]
            options.setdefault("counted", counted)
        if hasattr(estimator, "classes_"):
            options.setdefault("emotions", estimator.classes_.tolist())
        return cls.from_predictions(estimator.predict(X), groups, **options)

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
        """Plot labels or label indicators, given each document's group.

        Groups are sorted, or follow the order of an ordered pandas categorical.
        ``counted`` is a mask of the documents to count, by default all.
        """
        names, codes = _read_groups(groups, len(y_pred))
        emotions = list(
            read_targets(y_pred, len(y_pred)).emotions if emotions is None else emotions
        )
        counts = np.zeros((len(names), len(emotions)))
        mask = np.ones(len(codes)) if counted is None else np.asarray(counted, bool)
        np.add.at(
            counts, codes, emotion_table(y_pred, emotions, len(codes)) * mask[:, None]
        )
        sizes = np.bincount(codes, mask)
        return cls(
            counts=counts[sizes > 0],
            sizes=sizes[sizes > 0],
            groups=tuple(compress(names, sizes)),
            emotions=emotions,
            confidence=confidence,
        ).plot(ax=ax)

    def plot(self, *, ax: Any = None) -> Self:
        """Draw on ``ax``, by default in a new figure."""
        pyplot = require("matplotlib.pyplot", "plot")
        check_scalar(
            self.confidence,
            "confidence",
            Real,
            min_val=0,
            max_val=1,
            include_boundaries="neither",
        )
        z, n = ndtri(0.5 + self.confidence / 2), self.sizes[:, None]
        self.shares_ = shares = self.counts / n
        centre = (self.counts + z**2 / 2) / (n + z**2)
        half = z * np.sqrt(n * shares * (1 - shares) + z**2 / 4) / (n + z**2)
        self.lower_ = np.clip(centre - half, 0, shares)
        self.upper_ = np.clip(centre + half, shares, 1)

        n_groups, n_emotions = shares.shape
        if ax is None:
            height = 1.4 + n_emotions * (0.14 + 0.09 * n_groups)
            ax = pyplot.figure(figsize=(6.4, height), layout="constrained").add_subplot()
        handles = [
            ax.errorbar(
                shares[g],
                np.arange(n_emotions) + 0.7 * ((g + 0.5) / n_groups - 0.5),
                xerr=[shares[g] - self.lower_[g], self.upper_[g] - shares[g]],
                fmt="osD^v"[g % 5],
                markersize=4,
                clip_on=False,
            )
            for g in range(n_groups)
        ]
        for row in range(0, n_emotions, 2):
            ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
        labels, style = drawable(self.emotions)
        ax.set_yticks(range(n_emotions), labels, **style)
        ax.set(xlim=0, ylim=(n_emotions - 0.5, -0.5))
        ax.set_xlabel(f"share of documents, with {self.confidence:.0%} interval")
        ax.xaxis.set_major_formatter(
            require("matplotlib.ticker", "plot").PercentFormatter(1)
        )
        names, style = drawable(
            f"{g} (n = {size:,.0f})"
            for g, size in zip(self.groups, self.sizes, strict=True)
        )
        legend = ax.legend(
            handles,
            names,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=2 if max(map(len, names)) < 28 else 1,
            frameon=False,
        )
        pyplot.setp(legend.get_texts(), **style)
        self.ax_, self.figure_ = ax, ax.figure
        return self


def _read_groups(groups: Any, size: int) -> tuple[tuple[Any, ...], list[int]]:
    """Return the groups in order, and each document's place among them."""
    members = to_list(groups) if len(getattr(groups, "shape", ())) < 2 else []
    if len(members) != size:
        raise ValueError(f"groups must be a list or a series, with {size} rows.")
    if missing := [row for row, group in enumerate(members) if is_missing(group)]:
        raise ValueError(f"The group in row {missing[0]} is missing.")
    present = set(members)
    kind: Any = getattr(groups, "dtype", None)
    ordered = getattr(kind, "ordered", False)
    key = str if any(isinstance(group, str) for group in present) else None
    order = kind.categories if ordered else sorted(present, key=key)
    names = tuple(group for group in order if group in present)
    places = {group: i for i, group in enumerate(names)}
    return names, [places[group] for group in members]
