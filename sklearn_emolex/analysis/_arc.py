"""The course of the emotions through a long text."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import fft, signal
from sklearn.utils import check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._types import Array
from sklearn_emolex.analysis._inputs import read_texts
from sklearn_emolex.analysis._passages import split, trimmed
from sklearn_emolex.analysis._reading import documents_of, reader_of
from sklearn_emolex.estimators._unwrapping import through
from sklearn_emolex.text._documents import require_documents

# The default smoothing, as a share of the text: it leaves about ten rises and falls.
_SMOOTHING = 0.025
_CANDIDATES = 20  # the highest summits weighed for each peak asked for; it bounds the time


def emotion_arc(
    model: Any,
    text: Any,
    *,
    passage: str | int = "sentence",
    smoothing: float | None = None,
) -> Any:
    """Score a long text passage by passage, and smooth the scores.

    Parameters
    ----------
    model : estimator or Lexicon
        Fitted or ready. It may be a pipeline or a search that holds a lexicon.
    text : str or sequence of str
        One text, or its passages in order. Their spans then point into the passages
        joined by line breaks.
    passage : {"sentence", "paragraph", "line"} or int, default="sentence"
        Where to cut one text: at sentence marks and blank lines, at blank lines, at every
        line break, or after this many words.
    smoothing : float, default=None
        The standard deviation of the Gaussian window, in passages; 0 is no smoothing.
        None is a fortieth of the passages, and at least 1.

    Returns
    -------
    pandas.DataFrame
        A row for each ``emotion`` and ``passage``, numbered from 0: its characters from
        ``start`` to ``end``, its ``score``, the ``smoothed`` score and its ``text``.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}})
    >>> emotion_arc(lexicon, "Dr. Ay came. We were glad! It rained.").round(2)
      emotion  passage  start  end  score  smoothed           text
    0     joy        0      0   12    0.0      0.35   Dr. Ay came.
    1     joy        1     13   26    1.0      0.45  We were glad!
    2     joy        2     27   37    0.0      0.35     It rained.
    """
    pandas = require("pandas", "pandas")
    if isinstance(text, str):
        passages, starts, ends = split(text, passage)
    else:
        pieces = documents_of(read_texts(list(require_documents(text))))
        if not isinstance(pieces[0], str):
            pieces = [" ".join(tokens) for tokens in pieces]
        passages, starts, ends = trimmed(pieces)
    if not passages:
        raise ValueError("The text is blank.")
    if smoothing is None:
        smoothing = max(1.0, _SMOOTHING * len(passages))
    check_scalar(smoothing, "smoothing", Real, min_val=0, max_val=1e12)

    preparing, reader = reader_of(model)
    scores = np.ascontiguousarray(reader.emotion_scores(through(preparing, passages)).T)
    n_emotions, size = scores.shape
    columns = {
        "emotion": pandas.Categorical.from_codes(
            np.arange(n_emotions, dtype=np.int16).repeat(size),
            list(reader.lexicon_.emotions),
        ),
        "passage": np.tile(np.arange(size), n_emotions),
        "start": np.tile(starts, n_emotions),
        "end": np.tile(ends, n_emotions),
        "score": scores.ravel(),
        "smoothed": _smooth(scores, smoothing).ravel(),
        # As objects, the emotions' rows share one copy of each passage.
        "text": pandas.Series(
            np.tile(np.array(passages, object), n_emotions), dtype=object, copy=False
        ),
    }
    return pandas.DataFrame(columns, copy=False)


def _smooth(scores: Array, deviation: float) -> Array:
    """Return each row's Gaussian-weighted means. Near the ends, the window is cut off."""
    size = scores.shape[1]
    reach = min(int(4 * deviation), size - 1)
    if not reach:
        return scores.copy()
    window = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    length = fft.next_fast_len(size + reach, real=True)  # no end wraps round to the other
    spectrum = fft.rfft(window, length)

    def sums(row: Array) -> Array:
        whole = fft.irfft(fft.rfft(row, length) * spectrum, length)
        return np.asarray(whole[reach : reach + size])

    totals, smoothed = sums(np.ones(size)), np.empty_like(scores)
    for k, row in enumerate(scores):
        # The transform's rounding errors would put tiny peaks on a flat stretch.
        smoothed[k] = (sums(row) / totals).round(10) + 0.0
    return smoothed


def arc_peaks(arc: Any, *, n_peaks: int = 3, n_passages: int = 3) -> Any:
    """Return the peaks of each emotion's arc, and the passages that drive them.

    Peaks lie above the arc's mean, and are ranked by how far they rise above their
    surroundings. A peak's drivers are the passages with the highest scores in the
    upper half of that rise.

    Parameters
    ----------
    arc : pandas.DataFrame
        The table of :func:`emotion_arc`.
    n_peaks : int, default=3
        The most peaks per emotion.
    n_passages : int, default=3
        The most passages per peak.

    Returns
    -------
    pandas.DataFrame
        The drivers' rows of ``arc``, with the rank of their ``peak``, from 1, the passage
        at its ``summit`` and its ``height``.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> text = "It rained. " * 10 + "We were glad! " + "It rained. " * 10
    >>> arc = emotion_arc(Lexicon.from_dict({"glad": {"joy": 1}}), text)
    >>> arc_peaks(arc)[["emotion", "peak", "passage", "text"]]
      emotion  peak  passage           text
    0     joy     1       10  We were glad!
    """
    check_scalar(n_peaks, "n_peaks", Integral, min_val=1)
    check_scalar(n_passages, "n_passages", Integral, min_val=1)
    all_scores, all_smoothed = arc["score"].to_numpy(), arc["smoothed"].to_numpy()
    drivers, ranks, summits = [], [], []
    for rows in arc.groupby("emotion", observed=True).indices.values():
        scores, smoothed = all_scores[rows], all_smoothed[rows]
        for rank, (summit, first, last) in enumerate(_peaks(smoothed, n_peaks), start=1):
            best = first + np.argsort(-scores[first : last + 1], kind="stable")[:n_passages]
            best = best[scores[best] >= smoothed[summit] - 1e-9]  # lower ones pull it down
            drivers += rows[best].tolist()
            ranks += [rank] * len(best)
            summits += [rows[summit]] * len(best)
    table = arc.iloc[drivers].reset_index(drop=True)
    table.insert(1, "peak", np.array(ranks, int))
    table.insert(2, "summit", arc["passage"].to_numpy()[summits])
    table.insert(3, "height", all_smoothed[summits])
    return table


def _peaks(curve: Array, n: int) -> list[tuple[int, int, int]]:
    """Return the most prominent summits, each with the first and last place of its top."""
    padded = np.pad(curve, 1, constant_values=curve.min())  # an ending can be a peak
    summits, _ = signal.find_peaks(padded, height=curve.mean())
    summits = summits[np.argsort(-padded[summits], kind="stable")[: n * _CANDIDATES]]
    rises, _, _ = signal.peak_prominences(padded, summits)
    summits = summits[np.argsort(-rises, kind="stable")[:n]]
    _, _, left, right = signal.peak_widths(padded, summits, rel_height=0.5)
    peaks = []
    for summit, first, last in zip(summits, np.ceil(left), np.floor(right), strict=True):
        # A neighbouring peak keeps its own passages: stop at the valley between them.
        for other in summits[(summits >= first) & (summits < summit)]:
            first = max(first, other + padded[other:summit].argmin() + 1)
        for other in summits[(summits <= last) & (summits > summit)]:
            last = min(last, summit + padded[summit:other].argmin())
        peaks.append((int(summit) - 1, int(first) - 1, int(last) - 1))
    return peaks
