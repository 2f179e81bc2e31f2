"""The two public functions."""

from copy import deepcopy
from typing import Any

from sklearn_emolex._extras import require
from sklearn_emolex.distributed import _fitting
from sklearn_emolex.estimators._classifier import KeywordSpottingClassifier
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.estimators._discriminative import DiscriminativeLexiconLearner


def fit(
    learner: Any, texts: Any, y: Any, sample_weight: Any = None, *, retries: int = 2
) -> Any:
    """Fit a learner to partitioned texts, each of which is read once.

    Counts are merged in a tree. The discriminative learner then keeps each partition's
    sparse rows on its worker, and its solver sums its products over them.

    Parameters
    ----------
    learner : estimator
        Any learner but sLDA, or a classifier with such a learner. It gets the lexicon
        that ``fit`` would give; the discriminative one, up to rounding.
    texts : dask.dataframe.Series
        The documents.
    y : dask.dataframe.Series or DataFrame
        Labels, or a column per emotion, partitioned as ``texts`` is.
    sample_weight : dask.dataframe.Series, default=None
        Each document's weight.
    retries : int, default=2
        How often a cluster runs a failed task again.

    Returns
    -------
    estimator
        ``learner``, fitted.

    Examples
    --------
    >>> import dask.dataframe as dd
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> data = dd.from_dict({"text": ["glad", "livid"], "label": ["joy", "anger"]}, 2)
    >>> fit(UMMLexiconLearner(), data["text"], data["label"]).lexicon_
    <Lexicon of 2 terms for anger, joy>
    """
    if isinstance(learner, KeywordSpottingClassifier):
        return learner.adopt(
            fit(learner.make_learner(), texts, y, sample_weight, retries=retries)
        )
    if not isinstance(learner, CountingLearner | DiscriminativeLexiconLearner):
        raise TypeError(
            f"{type(learner).__name__} needs all its documents in memory. Use the "
            "discriminative learner or a count-based one, or fit it on a sample."
        )
    columns = [texts, y] if sample_weight is None else [texts, y, sample_weight]
    if len({_check_dask(column).npartitions for column in columns}) > 1:
        raise ValueError("texts and y must be partitioned alike: take them from one frame.")
    # Optimised apart, each column would read its files anew, and might partition otherwise.
    delayed = [column.to_delayed(optimize_graph=False) for column in columns]
    partitions = list(zip(*delayed, strict=True))
    if isinstance(learner, CountingLearner):
        _fitting.fit_counting(learner, partitions, retries)
    else:
        _fitting.fit_discriminative(learner, partitions, retries)
    return learner


def predict(estimator: Any, texts: Any) -> Any:
    """Predict lazily for each partition, with any fitted estimator or pipeline.

    Returns
    -------
    dask.dataframe.Series or DataFrame
        The labels, or a column of indicators per emotion, with the index of ``texts``.

    Examples
    --------
    >>> import dask.dataframe as dd
    >>> from sklearn_emolex import KeywordSpottingClassifier, Lexicon
    >>> model = KeywordSpottingClassifier(Lexicon.from_dict({"glad": {"joy": 1}}))
    >>> texts = dd.from_dict({"text": ["so glad", "a bus"]}, 2)["text"]
    >>> predict(model, texts).compute().tolist()
    ['joy', 'neutral']
    """
    dask = require("dask", "dask")
    meta = _predict(require("pandas", "dask").Series([""]), estimator).iloc[:0]
    meta.index = require("dask.dataframe.utils", "dask").make_meta(_check_dask(texts)).index
    # A copy, which a later fit cannot change, is sent to each worker once.
    shared = dask.delayed(deepcopy(estimator), traverse=False)
    return texts.map_partitions(_predict, shared, meta=meta)


def _check_dask(column: Any) -> Any:
    if not hasattr(column, "map_partitions"):
        raise TypeError(f"Expected a Dask series; got {type(column).__name__}.")
    return column


def _predict(texts: Any, estimator: Any) -> Any:
    pandas = require("pandas", "dask")
    _fitting.check_not_flattened(texts)
    predicted = estimator.predict(texts if len(texts) else [""])[: len(texts)]
    if predicted.ndim == 1:
        return pandas.Series(predicted, texts.index, name="label")
    return pandas.DataFrame(predicted, texts.index, getattr(estimator, "classes_", None))
