import re

import numba
import numpy as np
import pytest

from sklearn_emolex._kernels.compiler import QuickCompiler

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


def mixed_sums(small, large, rows):
    """Use the same operators on several types, which a wrong memory would confuse."""
    total, hashed = 0.0, np.uint64(0)
    for i in range(len(small)):
        hashed = hashed * np.uint64(31) + large[i]
        total += small[i] * rows[i, 0] + (small[i] + small[i]) // 3
    return total, hashed


def instructions(loop):
    (text,) = loop.inspect_llvm().values()
    return re.findall(r"^  %\S+ = (\w+)", text, re.MULTILINE)


def test_it_writes_the_same_code_as_numba():
    arguments = (
        np.array([200, 7], np.uint8),
        np.array([2**40, 5], np.uint64),
        np.array([[0.5], [2.0]], np.float32),
    )
    plain = numba.njit(mixed_sums)
    quick = numba.njit(mixed_sums, pipeline_class=QuickCompiler)
    assert quick(*arguments) == plain(*arguments) == (251.0, 31 * 2**40 + 5)
    assert instructions(quick) == instructions(plain) != []


def test_it_leaves_other_programs_loops_alone():
    numba.njit(lambda x: x + 1, pipeline_class=QuickCompiler)(1)
    # This needs the passes that it leaves out.
    assert numba.njit(lambda x: [(lambda y: y * x)(i) for i in range(3)])(2) == [0, 2, 4]
