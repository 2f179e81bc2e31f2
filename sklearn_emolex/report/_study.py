"""What a report is about."""

from dataclasses import dataclass
from typing import Any

from sklearn_emolex.analysis._inputs import Labels, Texts


@dataclass(frozen=True)
class Study:
    """The data, and the model in the two forms that the sections need."""

    texts: Texts
    labels: Labels | None
    groups: Any
    dates: Any
    period: str
    scope: str
    held_out: Any  # predicts each text without having seen its label
    fitted: Any  # one lexicon, for the sections about terms
    learned: bool  # whether the model learned from the labels
    quotes: bool
