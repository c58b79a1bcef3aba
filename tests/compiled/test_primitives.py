import os
import subprocess
import sys

import numpy as np
import pytest

from linbandits.compiled import matrices
from linbandits.compiled.matrices import layout, padded, whitener, zeros


@pytest.mark.parametrize(("count", "rank"), [(1, 1), (3, 2), (8, 8), (25, 9), (50, 27)])
def test_whitening_gives_products_in_the_inverse_gram_matrix(count, rank):
    rng = np.random.default_rng(count)
    arms, weights = rng.standard_normal((count, rank)), rng.uniform(0.5, 1, count)
    room = whitener(vectors := layout(arms))
    matrices.whiten_under(vectors, padded(weights), 1.0, room)
    whitened = room.vectors[:, :count]
    assert whitened.T @ whitened == pytest.approx(
        arms @ np.linalg.solve(arms.T * weights @ arms, arms.T), abs=1e-8
    )


def test_arrays_are_padded_and_aligned_to_cache_lines():
    assert all(
        zeros(3, size).ctypes.data % 64 == zeros(size).size % 8 == 0 for size in range(1, 20)
    )


def test_the_loop_gives_the_same_run_compiled_and_uncompiled():
    code = (
        "import linbandits as lb\n"
        "for preset in ('paper', 'safe'):\n"
        " print(*lb.simulate([[1,0],[0,1],[.6,.7]], theta=[2,0], preset=preset, runs=3).mean_pulls)"
    )
    compiled, plain = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"NUMBA_DISABLE_JIT": off}
        )
        for off in "01"
    )
    assert compiled == plain
