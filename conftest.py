"""Settings for the tests and the doctests."""

import os

import matplotlib.pyplot as plt
import pytest

os.environ["SCIPY_ARRAY_API"] = "1"  # before SciPy loads, or an estimator check is skipped
plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def _leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")
