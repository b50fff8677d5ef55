"""The start of a process in the pool."""

import gc
import sys
from multiprocessing.connection import Connection

from refpca.engine.launch import Launcher
from refpca.worker.orphan import end_with_parent


def main() -> None:
    end_with_parent()
    # A grade makes many short-lived objects, and each collection would visit the imports too.
    gc.set_threshold(50_000)
    launcher = Launcher(isolate="isolate" in sys.argv)
    # These are slow, and so come after the launcher has been started.
    from refpca.grading.classroom.grader import serve
    from refpca.worker.serve import take_connection

    gc.freeze()
    serve(Connection(take_connection().detach()), launcher)
