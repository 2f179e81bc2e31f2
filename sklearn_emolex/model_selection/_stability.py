"""How much of a word list is luck."""

from collections import Counter
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state, check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._estimator import LexiconEstimator
from sklearn_emolex.methods._targets import read_targets
from sklearn_emolex.text._documents import require_documents


def term_stability(
    learner: Any,
    X: Any,
    y: Any,
    *,
    n: int = 20,
    n_resamples: int = 100,
    random_state: Any = 0,
    verbose: int = 0,
) -> Any:
    """List each emotion's top terms, with how often they stay on top in bootstrap refits.

    Parameters
    ----------
    learner : estimator
        A learner or a :class:`KeywordSpottingClassifier`. It is cloned.
    X, y : array-like
        Texts, and their labels, indicators or ratings.
    n : int, default=20
        The length of each emotion's list.
    n_resamples : int, default=100
        The number of refits. Each draws with replacement within each dominant emotion,
        so the terms of an emotion with very few documents look too stable.
    random_state : int, RandomState or None, default=0
        The seed of the resampling.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        The ``emotion``, ``rank``, ``term``, readable ``word``, ``weight``, number of
        ``documents``, and ``stability``: the share of refits that keep it in the list.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner, term_stability
    >>> texts, labels = ["glad", "so glad", "livid", "so livid"], [1, 1, 0, 0]
    >>> table = term_stability(UMMLexiconLearner(), texts, labels, n=1, n_resamples=10)
    >>> table[["emotion", "term", "documents", "stability"]]
       emotion   term  documents  stability
    0        0  livid          2        1.0
    1        1   glad          2        1.0
    """
    pandas = require("pandas", "pandas")
    check_scalar(n_resamples, "n_resamples", Integral, min_val=1)
    texts, random = require_documents(X), check_random_state(random_state)
    parts = learner, getattr(learner, "lexicon", None)  # a classifier's learner too
    if not all(part is None or isinstance(part, LexiconEstimator) for part in parts):
        raise ValueError(
            "term_stability needs a learner, not a ready lexicon, a frozen learner or a "
            "pipeline. Give text settings as the learner's vectorizer."
        )

    def learn(weights: Any) -> Any:
        model = clone(learner)
        model._fit(texts, y, weights, transform=False)  # fit would index it, to predict
        return model.lexicon_

    lexicon = learn(None)
    strata = read_targets(y, len(texts)).dense.argmax(axis=1)
    members = [np.flatnonzero(strata == k) for k in np.unique(strata)]
    stays: Counter[tuple[Any, str]] = Counter()
    with progress(verbose, n_resamples, "Resampling", "fits") as advance:
        for _ in range(n_resamples):
            drawn = np.concatenate([random.choice(rows, len(rows)) for rows in members])
            refit = learn(np.bincount(drawn, minlength=len(texts)))
            stays.update(
                (e, term) for e in refit.emotions for term in refit.top_terms(e, n)
            )
            advance(1)
    documents = dict(zip(lexicon.terms, lexicon.document_counts.tolist(), strict=True))
    rows = [
        (
            e,
            rank,
            t,
            lexicon.readable(t),
            lexicon[t][e],
            documents[t],
            stays[e, t] / n_resamples,
        )
        for e in lexicon.emotions
        for rank, t in enumerate(lexicon.top_terms(e, n), 1)
    ]
    columns = ["emotion", "rank", "term", "word", "weight", "documents", "stability"]
    return pandas.DataFrame(rows, columns=columns)
