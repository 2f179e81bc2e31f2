"""Learning and predicting on Dask series, so that the data need not fit on one machine.

The work runs on the active ``distributed`` client, or else on Dask's local scheduler.
It needs the ``dask`` extra.
"""

from sklearn_emolex.distributed._api import fit, predict

__all__ = ["fit", "predict"]
