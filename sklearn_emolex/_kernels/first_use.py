"""What happens when a loop is not yet in numba's cache, as after installing.

A second process compiles the loops that are needed later, which nearly halves the wait. The
two share nothing but the cache, so if the second is slow or fails, the first does the work.
"""

import atexit
import multiprocessing
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

# The caller starts with the scanner and the table of strings, which take half of the time.
# These are the loops that it needs next, each placed so as to be ready by then. One that
# the caller would reach first comes last or not at all, or both would compile it at once.
_TO_READ = (
    "terms.list_terms",
    "pairs.number_neighbours",
    "roles.mark_negation",
    "words.describe",
    "words.store_codes",
    "roles.look_up_codes",
)
_TO_SCORE = (
    "sums.add_rows_once",
    "sums.finish_scores",
    "terms.cover",
    "sums.choose",
    "pairs.number_pairs",
    "terms.find_phrases",
)
_TO_LEARN = (
    "sums.count_once",
    "fragments.scan_fragments",
    "sums.add_single_rows",
    "sums.spread_single_rows",
    "sums.add_rows",
    "sums.finish_scores",
)
_queue = [*_TO_READ, *_TO_SCORE, *_TO_LEARN]
# It must start no third process, and no threads that would take turns with the first.
_ONE_CORE = {"LOKY_MAX_CPU_COUNT": "1", "OPENBLAS_NUM_THREADS": "1"}
_PROGRAM = """
import gc, pkgutil, sys, types
gc.disable()
# Spare the time to import SciPy, which numba would, and scikit-learn, which we would.
sys.modules["scipy"] = None
package = sys.modules["sklearn_emolex"] = types.ModuleType("sklearn_emolex")
package.__path__ = sys.argv[1:2]
for name in sys.argv[2:]:
    pkgutil.resolve_name("sklearn_emolex._kernels." + name).compiled()
"""


def expect_a_fit() -> None:
    """Have the loops that learn compiled before those that score."""
    _queue[:] = *_TO_READ, *_TO_LEARN, *_TO_SCORE


@cache
def announce() -> None:
    """Tell a person at a terminal why the first call is slow."""
    if sys.stderr is not None and sys.stderr.isatty():
        message = "sklearn-emolex is compiling its loops, for a few seconds. They are kept."
        print(message, file=sys.stderr, flush=True)


@cache
def share_the_work() -> None:
    """Start the second process, if there is a second core. A normal exit stops it."""
    from joblib import cpu_count  # here, so that the second process need not import it

    is_python = Path(sys.executable or "").name.startswith("python")  # and no host program
    if not is_python or multiprocessing.parent_process() or cpu_count() < 2:
        return
    package = str(Path(__file__).parents[1])
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, package, *_queue],
            env=os.environ | _ONE_CORE,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        atexit.register(_stop, process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
