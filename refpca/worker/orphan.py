"""End a process whose parent was killed, where the system has no means to."""

import os
import signal
import sys
import threading
import time

_LOOK_EVERY = 0.2


def end_with_parent() -> None:
    """Or an endless loop would outlive the command. On Windows a job object does this."""
    if sys.platform != "win32":
        threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()


def _watch(parent: int) -> None:
    sleep = time.sleep  # a submission may replace it
    while os.getppid() == parent:
        sleep(_LOOK_EVERY)
    os.killpg(os.getpid(), signal.SIGKILL)  # it leads a group, which holds what it started
