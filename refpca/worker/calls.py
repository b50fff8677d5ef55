"""Record which library functions a call reaches."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from refpca.worker import compat
from refpca.worker.crashes import is_own

# An iteration makes all its different calls early, and watching it to the end would be slow.
_MAX_EVENTS = 50_000


def _is_caller(frame: FrameType | None) -> bool:
    """The submission's own code, or a stand-in that passes its call on."""
    return frame is not None and (is_own(frame) or frame.f_globals is vars(compat))


@contextmanager
def recording(calls: set[str], anywhere: tuple[str, ...]) -> Iterator[None]:
    """Add what the submission's own code calls, and any call into the `anywhere` packages."""
    events = 0

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal events
        events += 1
        if events > _MAX_EVENTS:
            sys.setprofile(None)
        elif event == "call" and not is_own(frame):
            module = str(frame.f_globals.get("__name__"))
            if module.startswith(anywhere) or _is_caller(frame.f_back):
                calls.add(f"{module}.{frame.f_code.co_name}")
        elif event == "c_call" and _is_caller(frame):
            calls.add(f"{getattr(argument, '__module__', None)}.{argument.__name__}")

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
