import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from sklearn_emolex.datasets import load_sample

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("EMOLEX_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture
def sample():
    return load_sample(return_X_y=True)


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the real corpora are absent; set EMOLEX_DATA")
    return DATA


@pytest.fixture
def corpus(data):
    def read(name, split="train"):
        frame = pd.read_csv(data / name / f"{split}.csv", keep_default_na=False)
        return frame["text"], frame["label"] if "label" in frame else frame.iloc[:, 1:]

    return read
