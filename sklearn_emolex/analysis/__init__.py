"""From predictions to findings, as pandas frames. They need the ``pandas`` extra."""

from sklearn_emolex.analysis._arc import arc_peaks, emotion_arc
from sklearn_emolex.analysis._checking import (
    confusion_table,
    mistake_terms,
    scores_per_emotion,
)
from sklearn_emolex.analysis._context import concordance, term_matches
from sklearn_emolex.analysis._shares import (
    emotion_shares,
    share_differences,
    shares_over_time,
)
from sklearn_emolex.analysis._shift import word_shift

__all__ = [
    "arc_peaks",
    "concordance",
    "confusion_table",
    "emotion_arc",
    "emotion_shares",
    "mistake_terms",
    "scores_per_emotion",
    "share_differences",
    "shares_over_time",
    "term_matches",
    "word_shift",
]
