"""The mathematics, as functions that know no estimator."""
