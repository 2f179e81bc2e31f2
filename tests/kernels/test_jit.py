"""Compiling, in processes of their own."""

import os
import subprocess
import sys

import pytest
from joblib import cpu_count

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
WATCHED = """
import subprocess
import sklearn_emolex
started = []
class Watched(subprocess.Popen):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        started.append(self)
subprocess.Popen = Watched
"""
PREDICTION = """
from sklearn_emolex import KeywordSpottingClassifier, datasets
model = KeywordSpottingClassifier(datasets.load_lexicon())
print(*model.predict(["I am not happy at all", "petrified"]))
"""
two_cores = pytest.mark.skipif(cpu_count() < 2, reason="it needs two cores")


def run(code, cache, cores=1, **options):
    environment = os.environ | {
        "NUMBA_CACHE_DIR": str(cache),
        "NUMBA_DISABLE_JIT": "0",
        "LOKY_MAX_CPU_COUNT": str(cores),
    }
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


@pytest.mark.parametrize(("switch", "expected"), [("enable", True), ("disable", False)])
def test_compiling_leaves_the_garbage_collector_as_it_was(tmp_path, switch, expected):
    code = f"import gc; gc.{switch}()" + LOOP + "print(gc.isenabled())"
    assert run(code, tmp_path) == f"7.0\n{expected}\n"


def test_two_signatures_of_a_loop_share_no_index(tmp_path):
    code = "from sklearn_emolex._kernels import sums\n"
    run(code + "sums.add_rows.compiled(), sums.add_single_rows.compiled()", tmp_path)
    assert len(list(tmp_path.rglob("*add_rows*.nbi"))) == 2


@two_cores
def test_a_second_process_compiles_loops_that_the_first_can_use(tmp_path):
    wait = "print([process.wait() for process in started])"
    assert run(WATCHED + LOOP + wait, tmp_path, cores=2) == "7.0\n[0]\n"
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nb?")}
    assert any("list_terms" in path.name for path in written)
    assert run(PREDICTION, tmp_path) == "sadness fear\n"
    assert written == {path: path.stat().st_mtime_ns for path in written}
    # Now that the loops are in the cache, it is not started.
    assert run(WATCHED + PREDICTION + wait, tmp_path, cores=2) == "sadness fear\n[]\n"


@two_cores
@pytest.mark.parametrize(
    ("job", "learning_first"),
    [
        (LOOP, False),
        ("sklearn_emolex.MILexiconWeigher().fit(['so glad', 'so sad'], [0, 1])\n", True),
    ],
)
def test_the_second_process_starts_on_what_the_job_needs(tmp_path, job, learning_first):
    queue = run(WATCHED + job + "print(started[0].args)", tmp_path, cores=2)
    assert (queue.index("count_once") < queue.index("choose")) == learning_first


@two_cores
def test_threads_start_one_second_process_between_them(tmp_path):
    threads = """
import gc
from concurrent.futures import ThreadPoolExecutor
from sklearn_emolex._kernels import sums
loops = [sums.choose, sums.finish_scores, sums.add_rows, sums.count_once]
list(ThreadPoolExecutor(4).map(lambda loop: loop.compiled(), loops))
print(len(started), gc.isenabled())
"""
    assert run(WATCHED + threads, tmp_path, cores=2) == "1 True\n"


@two_cores
def test_the_second_process_ends_with_the_first(tmp_path):
    # The last function to be registered is the first to run.
    report = "import atexit; atexit.register(lambda: print(started[0].poll() is None))"
    assert run(WATCHED + report + LOOP, tmp_path, cores=2) == "7.0\nFalse\n"


@pytest.mark.parametrize(
    ("setting", "cores"),
    [
        ("", 1),
        ("import sys; sys.executable = sys.executable + '/python-absent'", 2),
        ("import sys; sys.executable = '/bin/echo'", 2),  # as in a host program
        ("import multiprocessing; multiprocessing.parent_process = object", 2),
    ],
)
def test_a_loop_compiles_where_no_second_process_starts(tmp_path, setting, cores):
    code = WATCHED + setting + LOOP + "print(started)"
    assert run(code, tmp_path, cores) == "7.0\n[]\n"
