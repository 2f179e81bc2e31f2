"""Compiling, in processes of their own."""

import os
import subprocess
import sys

import pytest

LOOP = """
import numpy as np
from sklearn_emolex._kernels.sums import finish_scores
scores = np.empty((1, 1))
finish_scores(np.full((1, 8), 3.0), np.full(1, 2.0), np.ones(1), scores)
print(scores.item())
"""
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
"""


def run(code, cache, **options):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DISABLE_JIT": "0"}
    return subprocess.check_output(
        [sys.executable, "-B", "-c", code], env=environment, text=True, **options
    )


def test_a_damaged_cache_is_replaced(tmp_path):
    assert run(LOOP, tmp_path) == "7.0\n"
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert run(LOOP, tmp_path) == "7.0\n"
    assert index.stat().st_size


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's limits")
def test_a_full_disk_does_no_harm(tmp_path):
    assert run("import sklearn_emolex" + FULL_DISK + LOOP, tmp_path) == "7.0\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_is_told_of_a_compile(tmp_path):
    screen, terminal = os.openpty()
    for _ in range(2):
        run(LOOP, tmp_path, stderr=terminal)
    assert os.read(screen, 9999).count(b"compiling its loops") == 1
    os.close(screen)
    os.close(terminal)
