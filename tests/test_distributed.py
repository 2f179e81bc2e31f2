import os
from functools import partial

import dask
import dask.dataframe as dd
import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import sklearn_emolex as lib
from sklearn_emolex import TermVectorizer, UMMLexiconLearner, distributed


@pytest.fixture
def frame(sample):
    return dd.from_pandas(
        pd.DataFrame({"text": sample[0], "label": sample[1]}), npartitions=11
    )


def learner():
    return UMMLexiconLearner(vectorizer=TermVectorizer(n_bigrams=20, min_df=2), top_n=30)


def test_fit_from_parquet_with_empty_partitions(frame, tmp_path):
    frame.to_parquet(tmp_path)
    frame = dd.read_parquet(tmp_path)
    frame = frame[frame["text"].str.len() > 48]
    model, local = learner(), frame.compute()
    assert distributed.fit(model, frame["text"], frame["label"]) is model
    assert model.lexicon_ == learner().fit(local["text"], local["label"]).lexicon_
    predicted = distributed.predict(model, frame["text"]).compute()
    assert_array_equal(predicted, model.predict(local["text"]))
    assert predicted.index.equals(local.index)


def test_indicators_and_weights(sample):
    local = pd.get_dummies(sample[1]).assign(text=sample[0], weight=[1, 2, 0] * 40)
    frame, emotions = dd.from_pandas(local, npartitions=3), list(local)[:4]
    model = distributed.fit(learner(), frame["text"], frame[emotions], frame["weight"])
    assert (
        model.lexicon_
        == learner().fit(sample[0], local[emotions], local["weight"]).lexicon_
    )
    assert list(distributed.predict(model, frame["text"]).compute()) == emotions


def test_predict_serves_any_estimator_and_tells_fits_apart(frame, sample):
    texts, labels = sample
    for model in (
        lib.KeywordSpottingClassifier(),
        make_pipeline(TermVectorizer(), lib.MILexiconWeigher()),
    ):
        for y in (labels, labels[::-1]):
            predicted = distributed.predict(model.fit(texts, y), frame["text"]).compute()
            assert_array_equal(predicted, model.predict(texts))


def test_misuse_is_refused(frame):
    with pytest.raises(TypeError, match="count-based"):
        distributed.fit(lib.SLDALexiconLearner(), frame["text"], frame["label"])
    ready = lib.KeywordSpottingClassifier(lib.Lexicon.from_dict({"glad": {"joy": 1}}))
    with pytest.raises(TypeError, match="needs a learner"):
        distributed.fit(ready, frame["text"], frame["label"])
    with pytest.raises(ValueError, match="partitioned alike"):
        distributed.fit(learner(), frame["text"], frame["label"].repartition(npartitions=2))
    with pytest.raises(ValueError, match="In partition 0: The text in row 0"):
        distributed.fit(
            learner(),
            frame["text"].mask(frame["text"].str.contains("came back")),
            frame["label"],
        )


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_real_cluster_retries_a_partition(frame, sample, tmp_path):
    def fail_once(marker, part):
        if 50 in part.index and not marker.exists():
            marker.write_text(str(os.getpid()))
            raise OSError("The disk hiccuped.")
        return part

    flaky = frame.map_partitions(partial(fail_once, tmp_path / "failed"), meta=frame._meta)
    # Any free port: with None the scheduler still takes 8787, which may be in use.
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    options["local_directory"] = tmp_path
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster),
    ):
        model = distributed.fit(learner(), flaky["text"], flaky["label"])
        predicted = distributed.predict(model, frame["text"]).compute()
        (tmp_path / "failed").unlink()
        flaky = flaky.repartition(npartitions=2)
        default = distributed.fit(
            lib.KeywordSpottingClassifier(), flaky["text"], flaky["label"]
        )
        stemmed = UMMLexiconLearner(vectorizer=TermVectorizer(stemmer=lambda w: w[:4]))
        stems = distributed.fit(clone(stemmed), frame["text"], frame["label"]).lexicon_
        with joblib.parallel_config(backend="dask"):
            search = GridSearchCV(learner(), {"top_n": [1, 30]}, cv=2, n_jobs=-1).fit(
                *sample
            )
    assert int((tmp_path / "failed").read_text()) != os.getpid()
    assert model.lexicon_ == learner().fit(*sample).lexicon_
    assert_array_equal(predicted, model.predict(sample[0]))
    assert search.best_params_ == {"top_n": 30}
    assert_close(default.lexicon_, lib.KeywordSpottingClassifier().fit(*sample).lexicon_)
    assert stems.terms == stemmed.fit(*sample).lexicon_.terms
    assert_array_equal(stems.weights, stemmed.lexicon_.weights)


def assert_close(found, expected):
    assert found.terms == expected.terms
    assert_allclose(found.weights, expected.weights, atol=2e-3)
    assert_allclose(found.bias, expected.bias, atol=2e-3)


@pytest.mark.parametrize("top_n", [None, 10])
def test_the_default_learner_takes_indicators_weights_and_empty_partitions(sample, top_n):
    local = pd.get_dummies(sample[1]).assign(
        text=sample[0], weight=[1, 2, 0] * 40, row=range(120)
    )
    frame, emotions = dd.from_pandas(local, npartitions=4), list(local)[:4]
    frame, local = frame[frame["row"] >= 30], local[30:]
    model = lib.DiscriminativeLexiconLearner(top_n=top_n)
    distributed.fit(model, frame["text"], frame[emotions], frame["weight"])
    plain = clone(model).fit(local["text"], local[emotions], local["weight"])
    assert_close(model.lexicon_, plain.lexicon_)


def test_lists_of_tokens_are_kept_or_refused():
    tokens, labels = [["not", "glad"], ["so", "glad"]], ["sadness", "joy"]
    local = pd.DataFrame({"text": tokens, "label": labels})
    frame = dd.from_pandas(local, npartitions=2)
    with pytest.raises(ValueError, match="convert-string"):
        distributed.fit(UMMLexiconLearner(), frame["text"], frame["label"])
    with dask.config.set({"dataframe.convert-string": False}):
        frame = dd.from_pandas(local.assign(kept=1), npartitions=2)
        model = distributed.fit(UMMLexiconLearner(), frame["text"], frame["label"])
    assert model.lexicon_ == UMMLexiconLearner().fit(tokens, labels).lexicon_


def test_a_later_fit_does_not_change_lazy_predictions(frame, sample):
    model = UMMLexiconLearner(top_n=1).fit(*sample)
    expected, lazy = model.predict(sample[0]), distributed.predict(model, frame["text"])
    model.set_params(top_n=None).fit(*sample)
    assert_array_equal(lazy.compute(), expected)


def test_weights_of_other_rows_are_refused(frame):
    weights = dd.from_pandas(pd.Series(1.0, range(1, 121)), npartitions=11)
    with pytest.raises(ValueError, match="sample_weight have different rows"):
        distributed.fit(UMMLexiconLearner(), frame["text"], frame["label"], weights)
