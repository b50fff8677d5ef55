"""Timing that the benchmarks of the solvers, the proofs and the readers share."""

import time
from collections.abc import Callable

import numpy as np


def seconds(
    *calls: Callable[[], object], runs: int, clock: Callable[[], float] = time.perf_counter
) -> np.ndarray:
    """The times (runs, calls). The calls take turns, so that a busy spell slows all alike."""
    times = np.empty((runs, len(calls)))
    for run, i in np.ndindex(times.shape):
        start = clock()
        result = calls[i]()
        times[run, i] = clock() - start
        del result  # freeing it is not part of the call
    return times


def least_seconds(*calls: Callable[[], object], runs: int) -> list[float]:
    return seconds(*calls, runs=runs).min(axis=0).tolist()
