"""Grade one submission. An error in refpca gives it `review`, and the next is still graded."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection

from refpca.engine.decide import Doubt
from refpca.engine.launch import Launcher
from refpca.engine.report import to_json
from refpca.grading.examine import Examination
from refpca.grading.failed_search import after_failed_search
from refpca.grading.judge import judge
from refpca.grading.result import Result, Student
from refpca.grading.rules import Rules


@dataclass(frozen=True)
class Job:
    source: str
    student: Student | None
    files: Mapping[str, bytes]
    remarks: tuple[str, ...]

    def for_review(self, reason: str, rules: Rules) -> Result:
        result = Result.unchecked(self.source, Doubt(reason), rules.points)
        return replace(result, student=self.student, remarks=list(self.remarks))


class Grader:
    def __init__(self, rules: Rules, launcher: Launcher) -> None:
        self._rules, self._launcher = rules, launcher

    def grade(self, job: Job) -> Result:
        start = partial(self._launcher.start, memory_mb=self._rules.memory_mb)
        rules = replace(
            self._rules, reading=self._rules.students.get(job.source, self._rules.reading)
        )
        examinations: list[Examination] = []
        try:
            result = judge(job.source, job.files, rules, start, examinations.extend)
        except Exception as error:  # a fault of refpca's is no verdict on the student
            self._launcher.revive()
            return job.for_review(
                f"refpca failed while reading it ({type(error).__name__}: {error}).", self._rules
            )
        if rules.fixes and result.verdict == "wrong":
            from refpca.grading.fixes import with_fix

            try:
                result = with_fix(result, job.files, examinations, rules, start)
            except Exception as error:
                self._launcher.revive()
                result = after_failed_search(result, error)
        return replace(result, student=job.student, remarks=[*job.remarks, *result.remarks])


def serve(connection: Connection, launcher: Launcher) -> None:
    """In a process of the pool: take the rules, and then jobs until the connection closes."""
    grader = Grader(pickle.loads(connection.recv_bytes()), launcher)
    while True:
        connection.send_bytes(to_json(grader.grade(pickle.loads(connection.recv_bytes()))).encode())
