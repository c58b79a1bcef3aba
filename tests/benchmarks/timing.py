import time
import tracemalloc

import numpy as np


def seconds(*works, turns=5):
    """Each work's median CPU time, over the number of units that it returns, if it returns one."""
    times = np.zeros((turns + 1, len(works)))
    for turn, place in np.ndindex(times.shape):
        start = time.process_time()
        units = works[place]()
        times[turn, place] = (time.process_time() - start) / (
            units if isinstance(units, int) else 1
        )
    return np.median(times[1:], axis=0)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
