"""Putting a report together."""

import warnings
from typing import Any

from sklearn.base import clone

from sklearn_emolex.analysis._held_out import (
    HeldOut,
    SampleWarning,
    as_model,
    cross_fit,
    is_ready,
)
from sklearn_emolex.analysis._inputs import read_labels, read_texts
from sklearn_emolex.report import _numbers, _words
from sklearn_emolex.report._method import method
from sklearn_emolex.report._page import Html, caution, drawing_for_a_browser, page, tag
from sklearn_emolex.report._study import Study

_UNLABELLED = (
    "These are shares of predictions, not of emotions: no labels have corrected them, and "
    "they can be far from the truth. Label a few hundred texts, picked at random, to get "
    "corrected shares with intervals."
)


def html_report(
    model: Any,
    texts: Any,
    y: Any = None,
    groups: Any = None,
    *,
    dates: Any = None,
    period: str = "month",
    scope: str = "population",
    title: str = "Emotions in the texts",
    quotes: bool = True,
) -> str:
    """Return one HTML page with the analyses that the data allow, and their method.

    The page holds its own figures, runs no script and needs no network.

    Parameters
    ----------
    model, texts, y, groups, scope
        As in :func:`~sklearn_emolex.analysis.emotion_shares`. The model must hold a
        lexicon.
    dates, period
        As in :func:`~sklearn_emolex.analysis.shares_over_time`.
    title : str, default="Emotions in the texts"
    quotes : bool, default=True
        Whether to quote the texts around terms and at peaks. Single terms show anyway.

    Returns
    -------
    str
        The page, to be saved as UTF-8.

    Examples
    --------
    >>> from pathlib import Path
    >>> from sklearn_emolex.datasets import load_lexicon, load_sample
    >>> page = html_report(load_lexicon("en"), load_sample().data)
    >>> _ = Path("report.html").write_text(page, encoding="utf-8")
    """
    model, texts = as_model(model, has_labels=y is not None), read_texts(texts)
    labels = None if y is None else read_labels(y, texts)
    held_out, fitted = HeldOut.of_fitted(model, texts), model
    if labels is not None and not is_ready(model):
        held_out = cross_fit(model, texts, labels)
        fitted = clone(model).fit(texts.take(labels.rows), labels.y)
    learned = fitted is not model
    study = Study(
        texts, labels, groups, dates, period, scope, held_out, fitted, learned, quotes
    )
    with drawing_for_a_browser(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SampleWarning)
        sections = {
            "Shares": _numbers.overall(study),
            "Groups": _numbers.by_group(study),
            "Over time": _numbers.over_time(study),
            "Behind the difference": (shifts := _words.shifts(study)),
            "Terms": _words.terms(study),
            "Arc": _words.arc(study),
            "Accuracy": _numbers.accuracy(study),
            "Method": method(study, shifted=bool(shifts)),
        }
    lead = _lead(study)
    for words, category in {str(w.message): w.category for w in caught}.items():
        warnings.warn(words, category, stacklevel=2)
        if category is SampleWarning:  # whoever gets the page must see it too
            lead.append(caution(words))
    return page(title, lead, sections)


def _lead(study: Study) -> list[Html]:
    size = study.texts.filled.sum()
    labelled = "none" if study.labels is None else f"{len(study.labels.rows):,}"
    words = f"Texts: {size:,}. Labelled: {labelled}."
    if blank := len(study.texts) - size:
        words += f" Blank, and left out: {blank:,}."
    if study.quotes:
        words += " This page quotes from the texts."
    if study.labels is None:
        return [tag("p", words), caution(_UNLABELLED)]
    return [tag("p", words)]
