"""`refpca.check`."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from os import PathLike, fspath
from typing import Any

from refpca.checking.checked import Checked
from refpca.checking.libraries.opening import open_target
from refpca.checking.libraries.subject import Runner
from refpca.checking.own_cases import all_cases
from refpca.checking.suite import check_target
from refpca.core.errors import require_one_of
from refpca.engine.launch import Isolation
from refpca.engine.report import Report, to_json
from refpca.spec.laws.tolerance import LEVELS, Level

TIMEOUT = 30.0


def check(
    subject: object,
    *,
    accuracy: str = "covariance",
    options: Mapping[str, Any] | None = None,
    conventions: Mapping[str, Any] | None = None,
    core: bool = False,
    timeout: float = TIMEOUT,
    python: str | PathLike[str] | None = None,
    cases: Iterable[Any] | None = None,
) -> Report:
    """Run every law on every case, with the subject in a process of its own.

    Args:
        subject: A target as for `refpca check`, a function, an estimator or an `Adapter`.
        accuracy: The level to hold it to: "svd", "covariance", "float32" or "classroom".
        options: Keyword arguments for its constructor.
        conventions: Those of an `Adapter`, in place of the known or discovered ones.
        core: Check only a plain fit, and no other way of calling it.
        timeout: The seconds that one call may take.
        python: The interpreter to run it in, which needs numpy and the library, and no refpca.
        cases: Further matrices to check it on, or files that hold one each.

    Raises:
        InputError: The subject cannot be found or loaded, or an argument is wrong.
    """
    runner = runner_of(timeout, python)
    found = checked(subject, accuracy, options or {}, conventions or {}, core, runner, cases)
    return report_of(found)


def checked(
    subject: object,
    accuracy: str,
    options: Mapping[str, Any],
    conventions: Mapping[str, Any],
    core: bool,
    runner: Runner,
    own_cases: Iterable[Any] | None = None,
) -> Checked:
    level, cases = level_named(accuracy), all_cases(own_cases)
    target = open_target(subject, options, conventions, runner, core=core)
    with closing(target.subject):
        return check_target(target, level, cases, core=core)


def runner_of(timeout: float, python: str | PathLike[str] | None) -> Runner:
    return Runner(timeout, None if python is None else fspath(python))


def report_of(result: Checked) -> Report:
    return Report((to_json(result),), Isolation(), (), partial(_displayed, result))


def _displayed(result: Checked, as_html: bool) -> str:
    from refpca.checking.feedback.terminal import print_checked
    from refpca.reports.display import displayed

    return displayed(partial(print_checked, result=result, scripts_written=False), as_html)


def level_named(accuracy: str) -> Level:
    require_one_of(accuracy, LEVELS, "an accuracy level")
    return LEVELS[accuracy]
