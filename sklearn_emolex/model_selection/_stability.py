"""How much of a word list is luck."""

from collections import Counter
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state, check_scalar

from sklearn_emolex._extras import require
from sklearn_emolex._work import progress
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.estimators._learner import LexiconLearner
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
    if isinstance(learner, KeywordSpottingClassifier):
        learner = learner.make_learner()
    if not isinstance(learner, LexiconLearner):
        raise ValueError(
            "term_stability needs a learner, not a ready lexicon, a frozen learner or a "
            "pipeline. Give text settings as the learner's vectorizer."
        )
    learner = clone(learner)
    data = learner.training_data(texts, y)
    data.corpus(learner.text_settings())  # read once for all the fits
    lexicon = learner.learn(data).lexicon
    strata = data.targets.dominant()
    members = [np.flatnonzero(strata == k) for k in np.unique(strata)]
    stays: Counter[tuple[Any, str]] = Counter()
    with progress(verbose, n_resamples, "Resampling", "fits") as advance:
        for _ in range(n_resamples):
            drawn = np.concatenate([random.choice(rows, len(rows)) for rows in members])
            weights = np.bincount(drawn, minlength=len(texts))
            refit = learner.learn(data.part(np.arange(len(texts)), weights)).lexicon
            for emotion in refit.emotions:
                stays.update((emotion, term) for term in refit.top_terms(emotion, n))
            advance(1)
    documents = dict(zip(lexicon.terms, lexicon.document_counts.tolist(), strict=True))
    rows = []
    for emotion in lexicon.emotions:
        for rank, term in enumerate(lexicon.top_terms(emotion, n), 1):
            word, weight = lexicon.readable(term), lexicon[term][emotion]
            stability = stays[emotion, term] / n_resamples
            rows.append((emotion, rank, term, word, weight, documents[term], stability))
    columns = ["emotion", "rank", "term", "word", "weight", "documents", "stability"]
    return pandas.DataFrame(rows, columns=columns)
