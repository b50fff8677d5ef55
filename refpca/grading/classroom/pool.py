"""Several graders at once, each in a process of its own that is replaced if it dies or stalls."""

import os
import pickle
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection, wait

from refpca.engine.report import to_json
from refpca.engine.spawn import spawn
from refpca.grading.classroom.grader import Job
from refpca.grading.rules import Rules

# Well above a submission's own limits together, even with only a part of a core.
_STALL_LIMITS, _STALL_SECONDS = 60, 300


class _Member:
    def __init__(self, rules: Rules, isolate: bool, scratch: str) -> None:
        environment = {**os.environ, "TMPDIR": scratch}
        self._child, end = spawn(
            "refpca.grading.classroom.pool_process", environment, arguments=["isolate"] * isolate
        )
        self.connection = Connection(end.detach())
        self._unsent: Rules | None = rules
        self.key, self.deadline = 0, 0.0
        self.job: Job | None = None

    def give(self, key: int, job: Job, seconds: float) -> None:
        self.key, self.job, self.deadline = key, job, time.monotonic() + seconds
        try:
            for message in filter(None, (self._unsent, job)):
                self.connection.send_bytes(pickle.dumps(message))
        except OSError:
            self.deadline = 0.0
        self._unsent = None

    def stop(self) -> None:
        self.connection.close()
        self._child.kill()  # the processes that it started see that, and end
        self._child.wait()


def grade_in_pool(
    jobs: Iterator[tuple[int, Job]], rules: Rules, size: int, *, isolate: bool
) -> Iterator[tuple[int, str]]:
    """Each job's key and its result as JSON, as they finish."""
    seconds = _STALL_SECONDS + _STALL_LIMITS * rules.seconds
    members: list[_Member] = []
    with tempfile.TemporaryDirectory(prefix="refpca-", ignore_cleanup_errors=True) as scratch:
        os.chmod(scratch, 0o711)  # noqa: PTH101 (a subject may run as another user)

        def feed(member: _Member) -> None:
            member.job = None
            for key, job in jobs:
                member.give(key, job, seconds)
                break

        try:
            first = [pair for _, pair in zip(range(size), jobs, strict=False)]
            members += [_Member(rules, isolate, scratch) for _ in first]
            for member, pair in zip(members, first, strict=True):
                member.give(*pair, seconds)
            while busy := [member for member in members if member.job]:
                ready = wait([member.connection for member in busy], timeout=1)
                for member in busy:
                    if member.connection in ready or time.monotonic() > member.deadline:
                        key, job, text = member.key, member.job, _receive(member)
                        if text is None and job:
                            member.stop()
                            members.remove(member)
                            members.append(member := _Member(rules, isolate, scratch))
                            text = to_json(
                                job.for_review("refpca stopped or stalled while reading it.", rules)
                            )
                        feed(member)
                        yield key, str(text)
        finally:
            for member in members:
                member.stop()


def _receive(member: _Member) -> str | None:
    try:
        return member.connection.recv_bytes().decode() if member.connection.poll() else None
    except (EOFError, OSError):
        return None
