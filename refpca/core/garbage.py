"""Pausing Python's garbage collector, which slows code that makes millions of objects."""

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
    """Spare a command the collection at exit, which frees nothing that exiting would not."""
    atexit.register(gc.freeze)
