"""The whole pipeline by the clock, with nothing cached or compiled. This takes many minutes."""

import os
import resource
import subprocess
import sys
import tempfile
import time


def measure():
    for options in ("--cores 2 --quick", "--cores 2", "--cores 1"):
        with tempfile.TemporaryDirectory() as folder:
            command = [
                os.path.join(os.path.dirname(sys.executable), "linbandits"),
                "reproduce",
                *options.split(),
            ]
            for state in ("cold", "with nothing to do"):
                start = time.perf_counter()
                subprocess.run(
                    command,
                    cwd=folder,
                    env=os.environ | {"NUMBA_CACHE_DIR": f"{folder}/code"},
                    capture_output=True,
                    check=True,
                )
                yield f"{options}, {state}: {time.perf_counter() - start:.1f} s"
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    yield f"The largest job took {largest / 1e3:.0f} MB"
