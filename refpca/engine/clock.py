"""How much CPU time another process has used, in all its threads."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

Clock: TypeAlias = Callable[[], float]


def cpu_clock(pid: int) -> Clock:
    """In seconds. Once the process is gone, the clock stays at its last reading."""
    seconds = 0.0

    def read() -> float:
        nonlocal seconds
        with suppress(OSError):
            seconds = _cpu_seconds(pid)
        return seconds

    return read


if sys.platform == "linux":

    def _cpu_seconds(pid: int) -> float:
        # The id that clock_getcpuclockid(3) gives. Unlike /proc, this clock counts nanoseconds.
        return time.clock_gettime(~pid << 3 | 2)

else:

    def _cpu_seconds(pid: int) -> float:
        import psutil

        try:
            return float(sum(psutil.Process(pid).cpu_times()[:2]))
        except psutil.Error as error:
            raise ProcessLookupError from error
