"""The sections on terms and passages."""

from typing import Any

import numpy as np

from sklearn_emolex import analysis, plot
from sklearn_emolex._extras import require
from sklearn_emolex.analysis._reading import documents_of, term_totals
from sklearn_emolex.analysis._shift import shift_totals
from sklearn_emolex.report._page import Html, figure, folded, table, tag, text
from sklearn_emolex.report._study import Study

_SHIFTS = 3  # emotions; each figure takes half a screen
_TERMS, _QUOTED_TERMS, _QUOTES = 10, 5, 3  # per emotion, per emotion, and per term
_SEARCHED = 20_000  # texts, in which a leading term is all but sure to occur
_LONG_TEXT = 30  # sentences; fewer have no course to speak of
_LONGEST_QUOTE = 300  # characters


def shifts(study: Study) -> list[Html]:
    """Return word shifts between the two largest groups."""
    sizes = study.group_sizes()
    if len(sizes) < 2:
        return []
    largest = sorted(sizes, key=lambda group: -sizes[group])[:2]
    between = [group for group in sizes if group in largest]
    shift = analysis.word_shift(study.fitted, study.texts, study.groups, between=between)
    if not len(shift):
        return []
    pair = "the two largest groups" if len(sizes) > 2 else "the two groups"
    words = (
        f"These are the emotions whose mean scores differ most between {pair}. The bars "
        "explain the lexicon's scores, which no labels have corrected."
    )
    parts = [tag("p", words)]
    for emotion in shift_totals(shift).index[:_SHIFTS]:
        display = plot.WordShiftDisplay.from_shift(shift, emotion=emotion, n=15)
        parts.append(tag("h3", text(emotion)))
        parts.append(figure(display, f"The terms behind the difference in {emotion}"))
    return parts


def terms(study: Study) -> list[Html]:
    """Return the terms that add most to each emotion in these texts, with examples."""
    rows = np.flatnonzero(study.texts.filled)
    totals = term_totals(study.fitted, study.texts, rows)
    # Squaring keeps frequent words of little weight from crowding out the telling ones.
    evidence = totals.weights.clip(0) ** 2 * np.sqrt(totals.factor)[:, None]
    evidence[totals.documents < 2] = 0  # a word of one text is no trend, and may be a name
    leading = {}
    for k, emotion in enumerate(totals.emotions):
        best = np.argsort(-evidence[:, k], kind="stable")[:_TERMS]
        pairs = [(totals.terms[t], totals.weights[t, k]) for t in best if evidence[t, k]]
        if pairs:
            leading[emotion] = pairs
    if not leading:
        return [tag("p", "No term of the lexicon occurs in two of these texts.")]
    words = "These are the strong terms that occur most in these texts."
    display = plot.TopTermsDisplay(terms=leading).plot()
    parts = [tag("p", words), figure(display, "Each emotion's leading terms")]
    if study.quotes:
        parts += [tag("h3", "In context"), *_contexts(study, rows, leading)]
    return parts


def _contexts(study: Study, rows: Any, leading: dict[Any, Any]) -> list[Html]:
    quoted = {
        e: [term for term, _ in pairs[:_QUOTED_TERMS]] for e, pairs in leading.items()
    }
    rows = np.random.default_rng(0).permutation(rows)[:_SEARCHED]
    wanted = sorted({term for some in quoted.values() for term in some})
    lines = analysis.concordance(study.fitted, study.texts.take(rows), wanted, window=8)
    lines = lines.drop_duplicates(["term", "before", "after"])
    lines = lines.groupby("term", observed=True).head(_QUOTES)
    marked = [_marked(line) for line in lines.itertuples()]
    # As objects, or pandas would turn the markup into plain strings.
    lines["context"] = require("pandas", "pandas").Series(marked, lines.index, object)
    parts = [tag("p", "The examples were picked at random.")]
    for emotion, some in quoted.items():
        own = lines[lines["term"].isin(some)].sort_values("term", kind="stable")
        parts.append(folded(emotion, table(own, {"term": "", "context": ""})))
    return parts


def _marked(line: Any) -> Html:
    return tag("span", line.before, " ", tag("mark", line.match), " ", line.after)


def arc(study: Study) -> list[Html]:
    """Return the arc of the longest text, if it is long."""
    documents = documents_of(study.texts)
    longest = max(documents, key=len)
    if not isinstance(longest, str):
        return []
    course = analysis.emotion_arc(study.fitted, longest)
    if (size := course["passage"].max() + 1) < _LONG_TEXT:
        return []
    words = (
        f"The longest text, number {documents.index(longest) + 1:,}, has {size:,} "
        "sentences. These are the lexicon's scores, which no labels have corrected."
    )
    display = plot.EmotionArcDisplay.from_arc(course)
    parts = [tag("p", words), figure(display, "The emotions through the longest text")]
    if study.quotes:
        peaks = analysis.arc_peaks(course, n_passages=2)
        peaks["text"] = [
            quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…"
            for quote in peaks["text"]
        ]
        formats = {"emotion": "", "peak": ",", "passage": ",", "score": ".2f", "text": ""}
        parts.append(folded("The sentences behind the peaks", table(peaks, formats)))
    return parts
