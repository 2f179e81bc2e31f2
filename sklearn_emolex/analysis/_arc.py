"""The course of the emotions through a long text."""

from itertools import islice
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
from sklearn_emolex.estimators._model import LexiconModel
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
        joined by line breaks. Blank passages are left out, and get no number.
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
        ``start`` to ``end``, its ``score``, the ``smoothed`` score, whether the
        emotion is ``present``, and its ``text``. An emotion is present where the words
        raise its score and, unless the lexicon is a plain word list, it is predicted.

    Examples
    --------
    >>> from sklearn_emolex import Lexicon
    >>> lexicon = Lexicon.from_dict({"glad": {"joy": 1}})
    >>> emotion_arc(lexicon, "Dr. Ay came. We were glad! It rained.").round(2)
      emotion  passage  start  end  score  smoothed  present           text
    0     joy        0      0   12    0.0      0.35    False   Dr. Ay came.
    1     joy        1     13   26    1.0      0.45     True  We were glad!
    2     joy        2     27   37    0.0      0.35    False     It rained.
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
    scores = reader.emotion_scores(through(preparing, passages))
    present = _present(scores, reader.fitted_model())
    scores = np.ascontiguousarray(scores.T)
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
        "present": present.T.ravel(),
        # As objects, the emotions' rows share one copy of each passage.
        "text": pandas.Series(
            np.tile(np.array(passages, object), n_emotions), dtype=object, copy=False
        ),
    }
    return pandas.DataFrame(columns, copy=False)


def _present(scores: Array, model: LexiconModel) -> Array:
    """Tell which passages have each emotion. Every passage has a place on a scale."""
    lexicon, decider = model.lexicon, model.decider
    if lexicon.decision.scale:
        return np.ones(scores.shape, bool)
    raised = scores > (0 if lexicon.bias is None else lexicon.bias)
    if not lexicon.is_learned:
        return raised
    # Learned weights give nearly every word a little of every emotion.
    if lexicon.decision.multilabel:
        return np.asarray(raised & (decider.predict(scores) > 0))
    places = [decider.classes.tolist().index(emotion) for emotion in lexicon.emotions]
    return np.asarray(raised & (decider.winners(scores)[:, None] == places))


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
    upper half of that rise, among those where the emotion is present. A rise with no
    driver is no peak, so an emotion that the text lacks has none.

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
    # A passage that lacks the emotion can drive no peak.
    all_scores = np.where(arc["present"], arc["score"], -np.inf)
    all_smoothed = arc["smoothed"].to_numpy()
    drivers, ranks, summits = [], [], []
    for rows in arc.groupby("emotion", observed=True).indices.values():
        peaks = _peaks(all_smoothed[rows], all_scores[rows], n_peaks)
        for rank, (summit, places) in enumerate(peaks, start=1):
            best = places[:n_passages]
            drivers += rows[best].tolist()
            ranks += [rank] * len(best)
            summits += [rows[summit]] * len(best)
    table = arc.iloc[drivers].drop(columns="present").reset_index(drop=True)
    table.insert(1, "peak", np.array(ranks, int))
    table.insert(2, "summit", arc["passage"].to_numpy()[summits])
    table.insert(3, "height", all_smoothed[summits])
    return table


def _peaks(curve: Array, scores: Array, n: int) -> list[tuple[int, Array]]:
    """Return the most prominent summits, each with its drivers, the strongest first."""
    curve = np.pad(curve, 1, constant_values=curve.min())  # an ending can be a peak
    scores = np.pad(scores, 1, constant_values=-np.inf)

    def drivers(summit: int, first: int, last: int) -> Array:
        # A passage that scores below the summit pulls it down, and so drives nothing.
        places = first + np.flatnonzero(scores[first : last + 1] >= curve[summit] - 1e-9)
        return np.asarray(places[np.argsort(-scores[places], kind="stable")])

    summits, _ = signal.find_peaks(curve, height=curve[1:-1].mean())
    summits = summits[np.argsort(-curve[summits], kind="stable")[: n * _CANDIDATES]]
    rises, _, _ = signal.peak_prominences(curve, summits)
    summits = summits[np.argsort(-rises, kind="stable")]
    _, _, left, right = signal.peak_widths(curve, summits, rel_height=0.5)
    tops = zip(summits, np.ceil(left).astype(int), right.astype(int), strict=True)
    driven = list(islice((top for top in tops if len(drivers(*top))), n))
    peaks = []
    for summit, first, last in driven:
        # A neighbouring peak keeps its own passages: stop at the valley between them.
        for other in [other for other, _, _ in driven if first <= other <= last]:
            if other < summit:
                first = max(first, other + curve[other:summit].argmin() + 1)
            elif other > summit:
                last = min(last, summit + curve[summit:other].argmin())
        if len(places := drivers(summit, first, last)):
            peaks.append((int(summit) - 1, places - 1))  # less the padding
    return peaks
