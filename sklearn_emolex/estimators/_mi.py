"""The mutual information weights of Toçoğlu and Alpkoçak (2019)."""

from dataclasses import dataclass
from typing import ClassVar

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._mi import mi_weights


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

    extra_count: ClassVar[str | None] = "presence"
    count_repeats: ClassVar[bool] = False
    count_power: ClassVar[float] = 0

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        check_option(self.scheme, "scheme", ("advanced", "simple"))
        check_option(self.association, "association", ("positive", "any"))

    def weigh(self, counts: TermCounts) -> Array:
        """Return the weight of each term for each emotion."""
        advanced, positive = self.scheme == "advanced", self.association == "positive"
        return mi_weights(counts, advanced=advanced, positive=positive)
