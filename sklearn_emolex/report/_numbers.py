"""The sections on shares, and on the model's accuracy."""

import warnings
from typing import Any

import numpy as np
from scipy import stats

from sklearn_emolex import analysis, plot
from sklearn_emolex.analysis._checking import UnmatchedEmotionsError
from sklearn_emolex.analysis._held_out import SampleWarning
from sklearn_emolex.analysis._shares import group_column, pooled
from sklearn_emolex.report._page import Html, caution, figure, folded, table, tag, text
from sklearn_emolex.report._study import Study

_SHARES = {
    "period": "",
    "group": "",
    "other": "",
    "emotion": "",
    "share": ".1%",
    "difference": "+.1%",
    "low": ".1%",
    "high": ".1%",
    "n_texts": ",",
    "n_labelled": ",",
}
_SCORES = {
    "emotion": "",
    "precision": ".1%",
    "recall": ".1%",
    "f1": ".1%",
    "n_labelled": ",",
    "n_predicted": ",",
}
_FALSE_ALARMS = 0.001  # how often randomly placed labels may be called uneven
_MOST_GROUPS = 30  # in a figure
_MOST_ON_ONE_SCALE = 9  # emotions; among more, the rare ones would lie flat
_MOST_PAIRED = 4  # groups; beyond this, each is compared with the largest alone


def _numbers(frame: Any, title: str = "The numbers") -> Html:
    if frame["low"].isna().all():
        frame = frame.drop(columns=["low", "high", "n_labelled"], errors="ignore")
        title += " (predictions only)"
    return folded(title, table(frame, _SHARES))


def _shares(study: Study, groups: Any) -> Any:
    return analysis.emotion_shares(
        study.held_out, study.texts, study.labels, groups, scope=study.scope
    )


def overall(study: Study) -> list[Html]:
    """Return the shares in all the texts, largest first."""
    parts = []
    shares = _shares(study, study.groups)
    if _uneven(shares):
        shares = pooled(shares)
        words = (
            "Some groups were labelled more densely than others. These shares allow for "
            "that, by weighting each group by its number of texts."
        )
        if study.dates is not None:
            words += (
                " Those over time do not, and lean towards the densely labelled groups."
            )
        parts.append(caution(words))
    elif study.groups is not None:
        shares = _shares(study, None)
    shares = shares.sort_values("share", ascending=False)
    display = plot.EmotionProfileDisplay.from_shares(shares)
    parts.append(figure(display, "Each emotion's share"))
    return [*parts, _numbers(shares.drop(columns="group"))]


def _uneven(shares: Any) -> bool:
    """Tell whether the labels are spread over the groups unlike a random sample."""
    if not shares["n_labelled"].any():
        return False
    counts = shares.drop_duplicates(group_column(shares))
    labelled, sizes = counts["n_labelled"].to_numpy(), counts["n_texts"].to_numpy()
    chances = stats.hypergeom(sizes.sum(), labelled.sum(), sizes)
    tails = np.minimum(chances.cdf(labelled), chances.sf(labelled - 1))
    return bool(2 * len(sizes) * tails.min() < _FALSE_ALARMS)


def by_group(study: Study) -> list[Html]:
    """Return each group's shares, and their differences."""
    if study.groups is None:
        return []
    shares = _shares(study, study.groups)
    sizes = shares.groupby("group")["n_texts"].first().nlargest(_MOST_GROUPS)
    drawn = shares[shares["group"].isin(sizes.index)]
    parts = [figure(plot.EmotionProfileDisplay.from_shares(drawn), "Each group's shares")]
    if len(drawn) < len(shares):
        parts.append(tag("p", f"The figure shows the {_MOST_GROUPS} largest groups."))
    parts += [*_unlabelled_note(study, shares, "group"), _numbers(shares)]
    if len(sizes) < 2:
        return parts
    parts.append(tag("h3", "Differences"))
    if len(sizes) <= _MOST_PAIRED:
        differences = analysis.share_differences(shares)
        display = plot.ShareDifferenceDisplay.from_differences(differences)
        parts.append(figure(display, "Differences between the groups"))
    else:
        differences = analysis.share_differences(shares, reference=sizes.index[0])
        largest = text(sizes.index[0])
        parts.append(tag("p", "Each group is compared with the largest, ", largest, "."))
    if study.labels is not None:
        clear = differences[(differences["low"] > 0) | (differences["high"] < 0)]
        words = (
            f"Of {len(differences):,} intervals, {len(clear):,} exclude zero. If the "
            f"groups were alike, about {0.05 * len(differences):,.1f} would by chance."
        )
        parts.append(tag("p", words))
        if len(clear):
            parts.append(_numbers(clear, "Those that do"))
    return [*parts, _numbers(differences, "All differences")]


def over_time(study: Study) -> list[Html]:
    """Return each period's shares."""
    if study.dates is None:
        return []
    shares = analysis.shares_over_time(
        study.held_out,
        study.texts,
        study.labels,
        dates=study.dates,
        period=study.period,
        scope=study.scope,
    )
    one_scale = shares["emotion"].nunique() <= _MOST_ON_ONE_SCALE
    display = plot.EmotionTimelineDisplay.from_shares(shares, sharey=one_scale)
    parts = [figure(display, f"Each emotion's share per {study.period}")]
    dated = shares.groupby("period")["n_texts"].first().sum()
    if undated := study.texts.filled.sum() - dated:
        parts.append(tag("p", f"Texts with no date, and so left out here: {undated:,}."))
    if not one_scale:
        parts.append(tag("p", "Each panel has its own scale."))
    if study.labels is not None:
        typical = shares["n_labelled"].median()
        words = (
            f"A {study.period}'s interval rests on its own labels, typically "
            f"{typical:,.0f}. Longer periods or more labels narrow it."
        )
        parts.append(tag("p", words))
    if _uneven(shares):
        words = (
            "Some periods were labelled more densely than others. The shares in the other "
            "sections lean towards those periods, and their intervals may not hold."
        )
        warnings.warn(words, SampleWarning, stacklevel=2)
    return [*parts, *_unlabelled_note(study, shares, study.period), _numbers(shares)]


def _unlabelled_note(study: Study, shares: Any, unit: str) -> list[Html]:
    if study.labels is None or shares["n_labelled"].all():
        return []
    words = f"A hollow point is a {unit} with no labels: the model's guess, unchecked."
    return [tag("p", words)]


def accuracy(study: Study) -> list[Html]:
    """Return the model's scores and mistakes on the labelled texts."""
    if study.labels is None:
        return []
    arguments = study.held_out, study.texts, study.labels
    try:
        scores = analysis.scores_per_emotion(*arguments)
    except UnmatchedEmotionsError:
        words = "The lexicon's emotions are named unlike the labels, so it has no score."
        return [tag("p", words)]
    macro = scores.loc[scores["n_labelled"] > 0, "f1"].mean()
    words = f"On the {len(study.labels.rows):,} labelled texts, macro-F1 is {macro:.1%}."
    if study.learned:
        words += " Each was predicted by a lexicon that was learned without it."
    confusion = plot.ConfusionDisplay.from_table(analysis.confusion_table(*arguments))
    parts = [
        tag("p", words),
        table(scores, _SCORES),
        figure(confusion, "Labels against predictions"),
    ]
    mistakes = analysis.mistake_terms(*arguments, n_mistakes=6, n_terms=8)
    if len(mistakes):
        display = plot.TopTermsDisplay.from_mistakes(mistakes)
        parts += [
            tag("h3", "The terms behind the commonest mistakes"),
            tag("p", "A title gives the label, the prediction and the number of texts."),
            figure(display, "The terms behind the commonest mistakes"),
        ]
    return parts
