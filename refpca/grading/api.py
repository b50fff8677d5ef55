"""`refpca.grade`."""

from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path

from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.engine.process import check_time_limit
from refpca.engine.report import Report
from refpca.grading.classroom.adjustments import Adjustments
from refpca.grading.classroom.intake import take_in
from refpca.grading.classroom.run import grade_all
from refpca.grading.rules import Rules


def grade(
    path: str | PathLike[str],
    assignment: str | PathLike[str] | None = None,
    *,
    single: bool = False,
    seed: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    isolation: bool = True,
) -> Report:
    """Grade a file, or a folder or zip in which each top-level entry is one student.

    The arguments are the options of the command `refpca grade`.

    Raises:
        InputError: The path or the assignment cannot be read, a class's file access cannot be
            confined, or a known-right PCA fails on this machine.
    """
    own = None if assignment is None else Path(assignment)
    with closing(Launcher(isolate=isolation)) as launcher:
        try:
            rules = load_rules(own, seed=seed, timeout=timeout)
            intake = take_in([Path(path)], single=single, ignoring=[own] if own else [])
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        graded = grade_all(intake.submissions, rules, launcher, jobs=jobs, paths=intake.paths)
    return Adjustments(rules.late_penalty).of_class(graded, intake.ignored).report


def load_rules(assignment: Path | None, *, seed: int | None, timeout: float | None) -> Rules:
    """The assignment's rules, or the defaults, with the options that override them."""
    rules = Rules()
    if assignment is not None:
        from refpca.grading.classroom.assignment import rules_from

        rules = rules_from(assignment)
    if timeout is not None:
        check_time_limit(timeout)
    return replace(
        rules, seed=rules.seed if seed is None else seed, seconds=timeout or rules.seconds
    )
