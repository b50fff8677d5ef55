"""Results saved as they come, so that a run can be resumed and only what changed is regraded."""

import hashlib
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from refpca.core.outputs import write_whole
from refpca.core.package import PACKAGE
from refpca.grading.classroom.grader import Job
from refpca.grading.rules import Rules


class Store:
    """A result's file is named by a hash of all that it depends on. So a file is never stale, and
    one from another release is simply not asked for."""

    def __init__(self, folder: Path, rules: Rules, *, isolate: bool) -> None:
        self._folder = folder
        self._used: set[str] = set()
        self._students = rules.students
        # What is only shown does not change a grade.
        graded_by = replace(
            rules, own_cases=(), students={}, title="", reveal="all", shown_fix=None, late_penalty=0
        )
        data = [(case.name, case.k, case.X.tolist()) for case in rules.own_cases]
        self._common = hashlib.sha256(
            repr((graded_by, data, isolate, sys.version, np.__version__)).encode()
        )
        for path in sorted(PACKAGE.rglob("*.*")):
            if path.suffix in (".py", ".csv", ".m", ".R"):
                self._common.update(path.read_bytes())

    def name_for(self, job: Job) -> str:
        digest = self._common.copy()
        own = self._students.get(job.source)
        digest.update(ascii((job.source, job.student, job.remarks, own)).encode())
        for name, content in job.files.items():
            digest.update(ascii((name, len(content))).encode() + content)
        self._used.add(name := f"{digest.hexdigest()[:40]}.json")
        return name

    def load(self, name: str) -> str | None:
        path = self._folder / name
        return path.read_text(encoding="ascii", errors="replace") if path.exists() else None

    def save(self, name: str, text: str) -> None:
        write_whole(self._folder / name, text)

    def forget_unused(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)  # it marks the folder as refpca's output
        for path in self._folder.iterdir():
            if path.name not in self._used:
                path.unlink()
