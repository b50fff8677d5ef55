"""The start of a process in the pool."""

import gc
import os
import select
import sys
import threading
from multiprocessing.connection import Connection

from refpca.engine.launch import Launcher


def main() -> None:
    launcher = Launcher(isolate="isolate" in sys.argv)
    connection = Connection(os.dup(0))
    if hasattr(select, "POLLRDHUP"):
        threading.Thread(target=_end_with_parent, args=(connection,), daemon=True).start()
    from refpca.grading.classroom.grader import (
        serve,
    )  # slow, and so after the launcher has been started

    # A grade makes many short-lived objects, and each collection would visit the imports too.
    gc.freeze()
    gc.set_threshold(50_000)
    serve(connection, launcher)


def _end_with_parent(connection: Connection) -> None:
    """If the command is killed, do not go on waiting for a submission that hangs."""
    watch = select.poll()
    watch.register(connection, select.POLLRDHUP)
    watch.poll()
    os._exit(1)
