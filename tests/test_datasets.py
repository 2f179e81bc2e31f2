import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from numpy.testing import assert_array_equal

from sklearn_emolex import datasets
from sklearn_emolex.datasets import _fetch


@pytest.fixture
def serve():
    servers = []

    def start(folder):
        server = HTTPServer(
            ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_download_is_checked_and_then_cached(serve, tmp_path, monkeypatch):
    (tmp_path / "en-annotated.tsv").write_bytes(content := b'"Oh no\t4, 1\n')
    fetch = partial(
        datasets.fetch_xed, data_home=tmp_path / "cache", base_url=serve(tmp_path)
    )
    with pytest.raises(OSError, match="checksum"):
        fetch()
    monkeypatch.setitem(
        _fetch._SHA256, "en-annotated.tsv", hashlib.sha256(content).hexdigest()
    )
    assert fetch().data == ['"Oh no']
    (tmp_path / "en-annotated.tsv").unlink()
    assert fetch().target.tolist() == [[1, 0, 0, 1, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("name", "ekman"), [("goemotions", False), ("goemotions_ekman", True)]
)
def test_goemotions(serve, data, corpus, tmp_path, name, ekman):
    url = serve(data / "goemotions" / "native")
    found = datasets.fetch_goemotions("test", ekman=ekman, data_home=tmp_path, base_url=url)
    texts, y = corpus(name, "test")
    assert [text.strip() for text in found.data] == texts.str.strip().tolist()
    assert_array_equal(found.target, y)
    assert found.target_names == (sorted(set(y)) if ekman else list(y))


def test_xed(serve, data, corpus, tmp_path):
    found = datasets.fetch_xed(
        data_home=tmp_path, base_url=serve(data / "xed_en" / "native")
    )
    texts, y = corpus("xed_en", "test")
    assert_array_equal(found.target[found.data.index(texts[0])], y.iloc[0])
    assert found.target_names == list(y)


def test_semeval(data, corpus, tmp_path):
    texts, ratings = datasets.load_semeval2007(data / "semeval2007", return_X_y=True)
    assert texts == corpus("semeval2007", "test")[0].tolist()
    assert_array_equal(ratings, corpus("semeval2007", "test")[1])
    with pytest.raises(FileNotFoundError, match=r"affectivetext_trial\.xml"):
        datasets.load_semeval2007(tmp_path, "trial")
