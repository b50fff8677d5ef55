"""Start a process of the pool: by a fork where that is safe, which saves importing refpca again."""

import gc
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import Popen
from typing import NoReturn

from refpca.engine.launch import Launcher
from refpca.engine.spawn import spawn
from refpca.worker.orphan import end_with_parent


def start(scratch: str, *, isolate: bool) -> tuple[Connection, Callable[[], None]]:
    """The connection to it, and a function that kills it. Its temporary files go in `scratch`."""
    # Another thread might hold a lock, which a forked child would wait for forever.
    if sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1:
        ours, theirs = socket.socketpair()
        with theirs:
            if not (pid := os.fork()):
                _run_forked(theirs.fileno(), scratch, isolate=isolate)
        return Connection(ours.detach()), partial(_kill_forked, pid)
    arguments = ["isolate"] if isolate else []
    child, ours = spawn(__name__, {**os.environ, "TMPDIR": scratch}, arguments=arguments)
    return Connection(ours.detach()), partial(_kill_spawned, child)


def _kill_forked(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _kill_spawned(child: "Popen[bytes]") -> None:
    child.kill()
    child.wait()


def _run_forked(connection: int, scratch: str, *, isolate: bool) -> NoReturn:
    """Leave it as `spawn` would: in a session of its own, with no open file but the connection."""
    try:
        gc.freeze()  # or collecting an old file object would close a descriptor that is reused
        os.setsid()
        os.dup2(connection, 0)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        os.closerange(3, 1 + max(int(each.name) for each in Path("/proc/self/fd").iterdir()))
        tempfile.tempdir = scratch
        _serve(isolate=isolate)
    finally:
        os._exit(0)


def main() -> None:
    _serve(isolate="isolate" in sys.argv)


def _serve(*, isolate: bool) -> None:
    end_with_parent()
    # A grade makes many short-lived objects, and each collection would visit the imports too.
    gc.set_threshold(50_000)
    launcher = Launcher(isolate=isolate)
    # These are slow, and so come after the launcher has been started.
    from refpca.grading.classroom.grader import serve
    from refpca.worker.serve import take_connection

    gc.freeze()
    serve(Connection(take_connection().detach()), launcher)
