"""Record which library functions a call reaches, in any of its threads."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from refpca.worker import compat
from refpca.worker.crashes import is_own

# These call what they were handed, as in `pool.submit(np.linalg.svd, X)`.
_THREAD_RUNNERS = ("threading", "concurrent.futures.thread", "multiprocessing.pool")


@dataclass
class Recording:
    """What the submission's own code calls, and any call into the `anywhere` packages.

    Recording is slow, so it stops after `events_left` calls and returns.
    """

    anywhere: tuple[str, ...]
    events_left: float
    calls: set[str] = field(default_factory=set)

    @contextmanager
    def running(self) -> Iterator[None]:
        _current.append(self)
        sys.setprofile(self.note)
        try:
            yield
        finally:
            sys.setprofile(None)
            _current.clear()

    def note(self, frame: FrameType, event: str, argument: Any) -> None:
        self.events_left -= 1
        if self.events_left < 0:
            if threading.current_thread() is threading.main_thread():
                sys.setprofile(None)
        elif event == "call" and not is_own(frame):
            module, caller = _module_of(frame), frame.f_back
            if module.startswith(self.anywhere) or _is_caller(caller) or _handed(module, caller):
                self.calls.add(f"{module}.{frame.f_code.co_name}")
        elif event == "c_call" and _is_caller(frame):
            self.calls.add(f"{getattr(argument, '__module__', None)}.{argument.__name__}")


_current: list[Recording] = []


def is_recording() -> bool:
    return bool(_current)


def follow_new_threads() -> None:
    """A pool's threads may start long before the call that is recorded."""

    def note(frame: FrameType, event: str, argument: Any) -> None:
        for recording in _current:
            recording.note(frame, event, argument)

    threading.setprofile(note)


def _is_caller(frame: FrameType | None) -> bool:
    """The submission's own code, or a stand-in that passes its call on."""
    return frame is not None and (is_own(frame) or frame.f_globals is vars(compat))


def _handed(module: str, caller: FrameType | None) -> bool:
    """Whether a thread's runner calls a library, which only the submission can have asked for."""
    is_library = module.partition(".")[0] not in sys.stdlib_module_names
    return is_library and caller is not None and _module_of(caller) in _THREAD_RUNNERS


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
