"""polars columns, which are handed to Arrow a batch at a time."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, TermVectorizer, _work
from sklearn_emolex.analysis import concordance, emotion_shares
from sklearn_emolex.text import _documents

ENTRIES = {"glad": {"joy": 1}, "fed up": {"anger": 2}, "at the end": {"fear": 3}}
PHRASES = ["so glad 😀", "", "fed up with all of this", " ", "glad at the end", "a\0glad"]
TEXTS = [PHRASES[i * i % 13 % 6] for i in range(600)]


def in_pieces(texts):
    pieces = [pl.Series(texts[i : i + 70], dtype=pl.String) for i in range(0, 630, 70)]
    return pl.concat(pieces, rechunk=False)


def sliced(texts):
    return in_pieces(["glad", *texts, "glad"])[1:-1]


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(_work, "_MIN_ROWS", 10)
    monkeypatch.setattr(_work, "_TASK_ROWS", 45)
    return KeywordSpottingClassifier(Lexicon.from_dict(ENTRIES), n_jobs=2)


@pytest.mark.parametrize("make", [in_pieces, sliced])
def test_threads_read_a_column_as_one_reads_a_list(model, make):
    alone, column = KeywordSpottingClassifier(model.lexicon), make(TEXTS)
    assert column.n_chunks() > 1
    assert_array_equal(model.predict(column), alone.predict(TEXTS))
    assert_array_equal(model.transform(column), alone.transform(TEXTS))
    assert_array_equal(model.coverage(column), alone.coverage(TEXTS))
    assert_frame_equal(emotion_shares(model, column), emotion_shares(alone, TEXTS))
    assert_frame_equal(
        concordance(model, column, "glad"), concordance(alone, TEXTS, "glad")
    )


@pytest.mark.parametrize("make", [list, in_pieces, sliced])
def test_a_missing_text_is_named_by_its_row_and_spoils_no_later_call(model, make):
    with pytest.raises(ValueError, match="row 500 is missing"):
        model.predict(make([*TEXTS[:500], None, *TEXTS[500:]]))
    expected = KeywordSpottingClassifier(model.lexicon).predict(TEXTS)
    assert_array_equal(model.predict(make(TEXTS)), expected)


def test_a_missing_value_outside_a_slice_does_no_harm(model):
    column = pl.Series([None, *TEXTS])[1:]
    assert_array_equal(model.transform(column), model.transform(TEXTS))


def test_no_more_is_copied_than_is_read(monkeypatch):
    copied, to_arrow = [], pl.Series.to_arrow

    def watched(column):
        copied.append(sum(map(len, column)))
        return to_arrow(column)

    monkeypatch.setattr(pl.Series, "to_arrow", watched)
    monkeypatch.setattr(_documents, "_MAX_BATCH_BYTES", 10_000)
    texts = ["ok"] * 200 + ["so glad " * 100] * 300
    assert TermVectorizer().fit_transform(pl.Series(texts)).sum() == 200 + 200 * 300
    ends = _documents.as_documents(pl.Series(texts))[np.array([499, 0])]
    assert list(ends) == [texts[499], texts[0]]
    assert max(copied) <= 10_000
    assert sum(copied) == sum(map(len, texts))
