"""`refpca.grade`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.engine.process import check_time_limit
from refpca.engine.reading import variables_in
from refpca.engine.report import Report, to_json
from refpca.grading.classroom.adjustments import Adjustments
from refpca.grading.classroom.archives import Member
from refpca.grading.classroom.intake import take_in
from refpca.grading.classroom.run import Graded, grade_all
from refpca.grading.classroom.submission import Submission
from refpca.grading.result import Result
from refpca.grading.rules import Rules


def grade(
    path: str | PathLike[str] | Callable[..., object],
    assignment: str | PathLike[str] | None = None,
    *,
    single: bool = False,
    seed: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    isolation: bool = True,
    fixes: bool = True,
) -> Report:
    """Grade a function or a class, a file, or a folder or zip with an entry for each student.

    The arguments are the options of the command `refpca grade`. The report displays as feedback.

    Raises:
        InputError: The work or the assignment cannot be read, a class's file access cannot be
            confined, or a known-right PCA fails on this machine.
    """
    with _without_traceback(), closing(Launcher(isolate=isolation)) as launcher:
        _check_arguments(path, assignment)
        own = None if assignment is None else Path(assignment)
        try:
            rules = replace(load_rules(own, seed=seed, timeout=timeout), fixes=fixes)
            if not isinstance(path, str | PathLike):
                return _displaying(_grade_live(path, rules, launcher), rules)
            intake = take_in([Path(path)], single=single, ignoring=[own] if own else [])
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        graded = grade_all(intake.submissions, rules, launcher, jobs=jobs, paths=intake.paths)
    return _displaying(Adjustments(rules.late_penalty).of_class(graded, intake.ignored), rules)


@contextmanager
def _without_traceback() -> Iterator[None]:
    """IPython then shows an InputError's message alone, and not refpca's own frames."""
    try:
        yield
    except InputError as error:
        vars(error)["_render_traceback_"] = partial(list, [f"InputError: {error}"])
        raise


def _check_arguments(path: object, assignment: object) -> None:
    if not isinstance(assignment, str | PathLike | None):
        from refpca.grading.live import SEVERAL

        raise InputError(f"refpca.grade's second argument is an assignment's file. {SEVERAL}")
    is_a_name = isinstance(path, str) and callable(vars(sys.modules["__main__"]).get(path))
    if is_a_name and not Path(str(path)).exists():
        raise InputError(f"there is no file {path}. Leave out the quotes: refpca.grade({path})")


def _grade_live(subject: object, rules: Rules, launcher: Launcher) -> Graded:
    """An assignment's calls may name further functions, which are taken from beside it."""
    from refpca.grading.live import Live

    calls = [each.code for each in rules.course.calls] if rules.course else [rules.reading.call]
    names = variables_in(" ".join(filter(None, calls)))
    live = Live(subject, sorted(names))
    if not (names or rules.reading.steps):
        rules = replace(rules, reading=replace(rules.reading, entry=live.name))
    ((name, content),) = live.files.items()
    member = Member((name,), len(content), lambda: content)
    graded = grade_all([Submission(live.name, (member,))], rules, launcher)
    result = live.relocated(graded.results[0])
    return Graded(Report((to_json(result),), launcher.isolation), [result], 0)


def _displaying(graded: Graded, rules: Rules) -> Report:
    return replace(graded.report, _display=partial(_displayed, graded.results, rules))


def _displayed(results: list[Result], rules: Rules, as_html: bool) -> str:
    from refpca.grading.feedback.terminal import print_results
    from refpca.reports.display import displayed

    return displayed(partial(print_results, results=results, rules=rules), as_html)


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
