"""The pointwise mutual information baseline."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from sklearn.utils import check_scalar

from sklearn_emolex._options import check_option
from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._pmi import pmi_weights


@dataclass(kw_only=True, repr=False, eq=False)
class PMILexiconLearner(CountingLearner):
    """Weigh terms by how much more frequent they are in an emotion than outside it.

    The weight is log2 of f(w, e) f(¬e) / (f(e) f(w, ¬e)), where f counts words. Read more
    in the :doc:`user guide </guide/learners>`.

    It also takes the parameters of :class:`LexiconLearner`.

    Parameters
    ----------
    smoothing : float, default=1.0
        Occurrences added to each term, shared between f(w, e) and f(w, ¬e) as f(e) is to
        f(¬e). That draws a rare term's weight towards 0 in every emotion.
    association : {"any", "positive"}, default="any"
        Whether negative weights stay, or become 0.

    Examples
    --------
    >>> from sklearn_emolex import PMILexiconLearner
    >>> model = PMILexiconLearner(smoothing=2)
    >>> model.fit(["so glad", "so livid"], ["joy", "anger"]).lexicon_["glad"]
    {'anger': -1.0, 'joy': 1.0}
    """

    smoothing: float = 1.0
    association: str = "any"

    def check_parameters(self) -> None:
        """Raise an error for a bad parameter."""
        super().check_parameters()
        check_scalar(
            self.smoothing, "smoothing", Real, min_val=0, include_boundaries="neither"
        )
        check_option(self.association, "association", ("positive", "any"))

    def weigh(self, counts: TermCounts) -> Array:
        """Return the weight of each term for each emotion."""
        weights = pmi_weights(counts, self.smoothing)
        return np.maximum(weights, 0) if self.association == "positive" else weights
