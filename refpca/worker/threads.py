"""Let a submission's thread pools work under the lockdown."""

import threading
from types import ModuleType, SimpleNamespace
from typing import Any

# The memory limit counts each thread's whole stack, and a pool may start a thread for each core.
STACK_BYTES = 2 * 2**20


def use_thread_locks(pool: ModuleType) -> None:
    """`multiprocessing.pool.ThreadPool` takes a process's locks, which are files in /dev/shm."""
    from multiprocessing.queues import SimpleQueue

    locks: Any = SimpleNamespace(Lock=threading.Lock)
    context = SimpleNamespace(SimpleQueue=lambda: SimpleQueue(ctx=locks))

    def start(
        self: Any, processes: Any = None, initializer: Any = None, initargs: Any = ()
    ) -> None:
        pool.Pool.__init__(self, processes, initializer, initargs, context=context)

    pool.ThreadPool.__init__ = start
