"""Python's search for cycles, which can take longer than making many objects that form none."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def skip_at_exit() -> None:
    """For a command: the last search, through every module, frees nothing that exit would not."""
    atexit.register(gc.freeze)
