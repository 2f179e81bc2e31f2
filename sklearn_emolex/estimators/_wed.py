"""The word-emotion dictionary baseline."""

from dataclasses import dataclass
from typing import ClassVar

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._wed import wed_weights


@dataclass(kw_only=True, repr=False, eq=False)
class WEDLexiconLearner(CountingLearner):
    """Weigh terms by the emotions of the documents that they make up.

    The weight is the sum over documents of P(w | d) times the document's rating, scaled
    to sum to 1 over the emotions. It follows our reading of the word-emotion dictionary
    of Rao et al. (2014), which we could not check against their paper. Read more in the
    :doc:`user guide </guide/learners>`.

    P(w | d) is over all the terms that a document holds, before ``min_df`` and
    ``n_bigrams`` drop any. On a matrix, it is over the matrix's columns.

    It takes the parameters of :class:`LexiconLearner`.

    Examples
    --------
    >>> from sklearn_emolex import WEDLexiconLearner
    >>> WEDLexiconLearner().fit(["so glad", "so livid"], ["joy", "anger"]).lexicon_["so"]
    {'anger': 0.5, 'joy': 0.5}
    """

    extra_count: ClassVar[str | None] = "shares"

    def weigh(self, counts: TermCounts) -> Array:
        """Return the weight of each term for each emotion."""
        return wed_weights(counts)
