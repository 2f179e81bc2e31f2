"""The base of our estimators."""

import joblib
from sklearn.base import BaseEstimator


class DataclassEstimator(BaseEstimator):
    """An estimator whose parameters are dataclass fields, which subclasses inherit."""

    def __dask_tokenize__(self) -> str:
        # Dask would tell dataclasses apart by their parameters alone, not by their fit.
        return str(joblib.hash(self))
