"""Several graders at once, each in a process of its own that is replaced if it dies or stalls."""

import pickle
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path

from refpca.engine.report import to_json
from refpca.grading.classroom import pool_process
from refpca.grading.classroom.grader import Job
from refpca.grading.rules import Rules

# Well above a submission's own limits together, even with only a part of a core.
_STALL_LIMITS, _STALL_SECONDS = 60, 300
_STALLED = "refpca stopped or stalled while reading it."


class _PoolProcess:
    """It grades one job at a time, and `busy_with` is that job's key and the job."""

    def __init__(self, rules: Rules, scratch: str, *, isolate: bool) -> None:
        self.connection, self._kill = pool_process.start(scratch, isolate=isolate)
        self._unsent: Rules | None = rules
        self._seconds = _STALL_SECONDS + _STALL_LIMITS * rules.seconds
        self.busy_with: tuple[int, Job] | None = None
        self.deadline = 0.0

    def give(self, keyed_job: tuple[int, Job] | None) -> None:
        self.busy_with, self.deadline = keyed_job, time.monotonic() + self._seconds
        if keyed_job is None:
            return
        try:
            for message in filter(None, (self._unsent, keyed_job[1])):
                self.connection.send_bytes(pickle.dumps(message))
        except OSError:
            self.deadline = 0.0
        self._unsent = None

    def result(self) -> str | None:
        """As JSON, or None if it has died or stalled."""
        try:
            return self.connection.recv_bytes().decode() if self.connection.poll() else None
        except (EOFError, OSError):
            return None

    def stop(self) -> None:
        self.connection.close()
        self._kill()  # the processes that it started see that, and end


def grade_in_pool(
    jobs: Iterator[tuple[int, Job]], rules: Rules, size: int, *, isolate: bool
) -> Iterator[tuple[int, str]]:
    """Each job's key and its result as JSON, as they finish."""
    pool: list[_PoolProcess] = []
    with tempfile.TemporaryDirectory(prefix="refpca-", ignore_cleanup_errors=True) as scratch:
        Path(scratch).chmod(0o711)  # a subject may run as another user
        new_process = partial(_PoolProcess, rules, scratch, isolate=isolate)
        try:
            # All are started before any is sent its job, since sending may wait for the start.
            first_jobs = list(islice(jobs, size))
            pool.extend(new_process() for _ in first_jobs)
            for process, keyed_job in zip(pool, first_jobs, strict=True):
                process.give(keyed_job)
            while busy := [process.connection for process in pool if process.busy_with]:
                ready = wait(busy, timeout=1)
                for place, process in enumerate(pool):
                    is_due = process.connection in ready or time.monotonic() > process.deadline
                    if not (process.busy_with and is_due):
                        continue
                    (key, job), text = process.busy_with, process.result()
                    if text is None:
                        pool[place] = new_process()
                        process.stop()
                        text = to_json(job.for_review(_STALLED, rules))
                    pool[place].give(next(jobs, None))
                    yield key, text
        finally:
            for process in pool:
                process.stop()
