"""What a report is about."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sklearn_emolex.analysis._held_out import HeldOut
from sklearn_emolex.analysis._inputs import Labels, Texts, read_groups


@dataclass(frozen=True)
class Study:
    """The data, and the model in the two forms that the sections need."""

    texts: Texts
    labels: Labels | None
    groups: Any
    dates: Any
    period: str
    scope: str
    held_out: HeldOut  # predicts each text without having seen its label
    fitted: Any  # one lexicon, for the sections about terms
    learned: bool  # whether the model learned from the labels
    quotes: bool

    def group_sizes(self) -> dict[Any, int]:
        """Return the number of texts in each group that has some, in the groups' order."""
        names, codes = read_groups(self.groups, len(self.texts))
        sizes = np.bincount(codes[self.texts.filled], minlength=len(names)).tolist()
        return {name: size for name, size in zip(names, sizes, strict=True) if size}
