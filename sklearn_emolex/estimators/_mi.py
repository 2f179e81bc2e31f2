"""The mutual information weights of Toçoğlu and Alpkoçak (2019)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sklearn_emolex._compiled import EXTRA_PRESENCE
from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.methods._counts import TermCounts


@dataclass(kw_only=True, repr=False, eq=False)
class MILexiconWeigher(CountingLearner):
    """Weigh terms by their mutual information with each emotion.

    MI is that of a term's presence in a document with the emotion's, in bits. A term
    counts once in a document that is scored. This is the method of Toçoğlu and Alpkoçak
    (2019). Read more in the :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`.

    Parameters
    ----------
    scheme : {"advanced", "simple"}, default="advanced"
        "simple" is MI alone. "advanced" multiplies it by log2 of the term's count in the
        emotion, and divides by the number of emotions in which the term occurs.
    association : {"positive", "any"}, default="positive"
        "positive" gives no weight where a term is rarer in the emotion than outside it.
        "any" is the paper's, in which "happy" also speaks for anger.

    Examples
    --------
    >>> from sklearn_emolex import MILexiconWeigher
    >>> model = MILexiconWeigher(scheme="simple")
    >>> model.fit(["so glad", "so livid"], ["joy", "anger"]).lexicon_["glad"]
    {'anger': 0.0, 'joy': 1.0}
    """

    scheme: str = "advanced"
    association: str = "positive"

    _extra: ClassVar[int] = EXTRA_PRESENCE
    _count_repeats: ClassVar[bool] = False
    _count_power: ClassVar[float] = 0

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_option(self.scheme, "scheme", ("advanced", "simple"))
        check_option(self.association, "association", ("positive", "any"))

    def _weigh(self, counts: TermCounts) -> tuple[Array, None]:
        advanced = self.scheme == "advanced"
        frequency = counts.by_emotion * counts.tally.scale
        # Most cells are known to be zero, and logarithms are slow.
        floor = 1 if advanced else 0 if self.association == "positive" else -1
        terms, emotions = np.nonzero(frequency > floor)
        total = counts.tally.weight
        both = counts.extra[terms, emotions] / total
        term = counts.presence[terms] / total
        emotion = counts.tally.totals[emotions] / total
        bits = (
            _cell(both, term * emotion)
            + _cell(term - both, term * (1 - emotion))
            + _cell(emotion - both, (1 - term) * emotion)
            + _cell(1 - term - emotion + both, (1 - term) * (1 - emotion))
        )
        excess = both - term * emotion
        excess = excess if self.association == "positive" else np.abs(excess)
        bits = np.maximum(bits, 0) * (excess > 1e-12 * both)  # rounding is no association
        if advanced:
            n_emotions = (frequency > 0) @ np.ones(frequency.shape[1])
            bits *= np.log2(frequency[terms, emotions]) / n_emotions[terms]
        weights = np.zeros(frequency.shape)
        weights[terms, emotions] = bits
        return weights, None


def _cell(joint: Array, independent: Array) -> Array:
    possible = (joint > 0) & (independent > 0)
    ratio = np.divide(joint, independent, out=np.ones(len(joint)), where=possible)
    return np.asarray(joint * np.log2(ratio))
