"""The writer of tables."""

import numpy as np
import pytest

from sklearn_emolex.io._cells import Picks
from sklearn_emolex.io._records import Chunk
from sklearn_emolex.io._writing import Writing, write_table

FRACTIONS = np.arange(10_001) / 10_000


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.parquet"])
def test_picks_are_written_as_their_values_are(tmp_path, name):
    places = np.arange(len(FRACTIONS))[::-1]

    def written(column, how):
        chunks = [
            Chunk(places, [column(FRACTIONS, places), column(np.array(labels), places % 3)])
            for labels in (["joy", "", "=1+1"], ['a "b"', "c,d", "e\tf"])
        ]
        write_table(tmp_path / name, ["share", "label"], chunks, how)
        return (tmp_path / name).read_bytes()

    plain = written(lambda values, places: values[places].tolist(), Writing())
    assert written(Picks, Writing(in_bulk=True)) == plain
    assert written(Picks, Writing()) == plain
