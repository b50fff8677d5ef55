"""Grade submissions: one in this process, or a class in a pool."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.engine.report import Report, to_json
from refpca.grading.classroom.grader import Grader, Job
from refpca.grading.classroom.intake import Submission
from refpca.grading.course.checkup import (
    require_calls_run,
    require_solution_passes,
    require_someone_has_each,
)
from refpca.grading.readiness import require_confinement, require_right_pca_passes
from refpca.grading.result import Result
from refpca.grading.rules import Rules

if TYPE_CHECKING:
    from refpca.grading.classroom.store import Store


@dataclass(frozen=True)
class Graded:
    """To save memory, a class's `results` have no checks. The report has them."""

    report: Report
    results: list[Result]
    reused: int


def grade_all(
    submissions: Sequence[Submission],
    rules: Rules,
    launcher: Launcher,
    *,
    jobs: int | None = None,
    store: "Store | None" = None,
    on_result: Callable[[int, Result], None] = lambda index, result: None,
    paths: Sequence[Path] = (),
) -> Graded:
    """`paths` are where the submissions came from.

    Raises:
        InputError: A class cannot be confined here, a right PCA fails, or the assignment has an
            error of its own. No submission has run yet.
    """
    if len(submissions) > 1:
        require_confinement(launcher, paths)
    require_right_pca_passes(launcher, rules.memory_mb)
    start = partial(launcher.start, memory_mb=rules.memory_mb)
    require_calls_run(rules, start)
    if rules.course and len(submissions) > 1:
        require_solution_passes(rules, rules.course, start)
        if not rules.course.solution:
            require_someone_has_each(
                rules.course, (_job_for(s, rules)[0].files for s in submissions)
            )
    texts, results, names = [""] * len(submissions), dict[int, Result](), dict[int, str]()
    reused = 0

    def finish(index: int, text: str, result: Result) -> None:
        on_result(index, result)
        texts[index] = text
        results[index] = result if len(submissions) == 1 else replace(result, checks=[])

    def unfinished() -> Iterator[tuple[int, Job]]:
        nonlocal reused
        for index, submission in enumerate(submissions):
            job, refusal = _job_for(submission, rules)
            if refusal:
                finish(index, to_json(refusal), refusal)
                continue
            if store:
                names[index] = store.name_for(job)
                saved = store.load(names[index])
                if saved and (result := _from_json(saved)):
                    reused += 1
                    finish(index, saved, result)
                    continue
            yield index, job

    for index, text, result in _grade(
        unfinished(),
        rules,
        launcher,
        min(jobs or _cores(), len(submissions)),
        len(submissions) == 1,
    ):
        # A review may be for want of a package, or of a quiet machine, so it is tried again.
        if store and result.verdict != "review":
            store.save(names[index], text)
        finish(index, text, result)
    if store:
        store.forget_unused()
    return Graded(
        Report(tuple(texts), launcher.isolation), [results[i] for i in sorted(results)], reused
    )


def _grade(
    jobs: Iterator[tuple[int, Job]], rules: Rules, launcher: Launcher, size: int, alone: bool
) -> Iterator[tuple[int, str, Result]]:
    if alone:
        for index, job in jobs:
            result = Grader(rules, launcher).grade(job)
            yield index, to_json(result), result
        return
    from refpca.grading.classroom.pool import grade_in_pool

    for index, text in grade_in_pool(jobs, rules, size, isolate=launcher.isolate):
        yield index, text, _reader()(text)


def _job_for(submission: Submission, rules: Rules) -> tuple[Job, Result | None]:
    """The job, and its result already if there is nothing in it to run."""
    job = Job(submission.source, submission.student, {}, submission.remarks)
    try:
        job = replace(job, files=submission.code_files(rules.course.files if rules.course else ()))
    except (InputError, OSError) as error:
        return job, job.for_review(f"It was not graded: {error}.", rules)
    if job.files:
        return job, None
    others = ", ".join("/".join(member.parts) for member in submission.members[:5])
    return job, job.for_review(
        f"There is no code that refpca reads in it, only {others}." if others else "It is empty.",
        rules,
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _reader() -> Callable[[str], Result]:
    from pydantic import TypeAdapter

    return TypeAdapter(Result).validate_json


def _from_json(saved: str) -> Result | None:
    try:
        return _reader()(saved)
    except ValueError:  # a damaged file is only a result to compute again
        return None
