"""Learning and predicting on Dask series, so that the data need not fit on one machine.

The work runs on the active ``distributed`` client, or else on Dask's local scheduler.
It needs the ``dask`` extra.
"""

import re
from copy import deepcopy
from functools import reduce
from typing import Any

from sklearn.base import clone

from sklearn_emolex._extras import require
from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.text._documents import require_documents

__all__ = ["fit", "predict"]

_FAN_IN = 8  # wider trees run fewer tasks, and hold more counts at once
_N_LOOKED_AT = 20
_PRINTED_LIST = re.compile(r"""[\[(](['"].*['"],?)?[\])]""", re.DOTALL)


def fit(
    learner: Any, texts: Any, y: Any, sample_weight: Any = None, *, retries: int = 2
) -> Any:
    """Fit a count-based learner: count each partition, and merge the counts in a tree.

    Parameters
    ----------
    learner : estimator
        A learner with ``partial_fit``. It gets the lexicon that ``fit`` would give.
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
    dask = require("dask", "dask")
    if not isinstance(learner, CountingLearner):
        raise TypeError(
            f"{type(learner).__name__} needs all its documents in memory. Use a "
            "count-based learner (UMM, MI, PMI or WED), or fit it on a sample."
        )
    blank = clone(learner).set_params(verbose=0)
    blank.partial_fit([], [])  # bad parameters fail here, not on each worker
    columns = [texts, y] + [sample_weight] * (sample_weight is not None)
    if len({_check_dask(column).npartitions for column in columns}) > 1:
        raise ValueError("texts and y must be partitioned alike: take them from one frame.")
    # Optimised apart, each column would read its files anew, and might partition otherwise.
    partitions = zip(
        *(column.to_delayed(optimize_graph=False) for column in columns), strict=True
    )
    parts = [dask.delayed(_count)(blank, k, *data) for k, data in enumerate(partitions)]
    while len(parts) > 1:
        groups = (parts[k : k + _FAN_IN] for k in range(0, len(parts), _FAN_IN))
        parts = [dask.delayed(_merge)(*group) for group in groups]
    (merged,) = dask.compute(parts[0], retries=retries)
    if merged.stream is None:
        raise ValueError("texts holds no documents.")
    learner.fit_counts(merged.stream.counts)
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


def _count(blank: Any, number: int, texts: Any, y: Any, sample_weight: Any = None) -> Any:
    try:
        for name, column in (("y", y), ("sample_weight", sample_weight)):
            if column is not None and not texts.index.equals(column.index):
                raise ValueError(
                    f"texts and {name} have different rows; take them from one frame."
                )
        _check_not_flattened(texts)
        return clone(blank).partial_fit(texts, y, sample_weight=sample_weight)
    except ValueError as error:
        raise ValueError(f"In partition {number}: {error}") from error


def _check_not_flattened(texts: Any) -> None:
    """Refuse lists of tokens that Dask has turned into their printed form."""
    first = require_documents(texts.head(_N_LOOKED_AT))
    if len(first) and all(isinstance(t, str) and _PRINTED_LIST.fullmatch(t) for t in first):
        raise ValueError(
            f"Dask seems to have turned lists into strings, such as {first[0]!r:.50}. "
            'To keep lists of tokens, call dask.config.set({"dataframe.convert-string": '
            "False}) before you make the series."
        )


def _merge(first: Any, *others: Any) -> Any:
    # Dask may run a task again, so its inputs must stay as they are.
    return reduce(CountingLearner.merge, others, deepcopy(first))


def _predict(texts: Any, estimator: Any) -> Any:
    pandas = require("pandas", "dask")
    _check_not_flattened(texts)
    predicted = estimator.predict(texts if len(texts) else [""])[: len(texts)]
    if predicted.ndim == 1:
        return pandas.Series(predicted, texts.index, name="label")
    return pandas.DataFrame(predicted, texts.index, getattr(estimator, "classes_", None))
