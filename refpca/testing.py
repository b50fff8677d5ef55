"""The pytest kit, and the Hypothesis strategies.

@refpca.testing.pca_checks(MyPCA, accuracy="svd")
def test_pca(check):
    check()
"""

import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from math import inf, log1p
from os import PathLike
from typing import Any, TypeVar

import hypothesis

from refpca.checking.api import TIMEOUT, level_named, runner_of
from refpca.checking.examiner import Examiner
from refpca.checking.failures import failure_of
from refpca.checking.feedback.wording import cannot_tell
from refpca.checking.known_failures import KnownFailure
from refpca.checking.libraries.opening import open_target
from refpca.checking.libraries.subject import Runner
from refpca.checking.libraries.target import Target
from refpca.checking.own_cases import all_cases
from refpca.checking.suite import TOO_LITTLE, shows_pca
from refpca.checking.survey import findings_on
from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.inputs import is_whole
from refpca.engine.decide import Doubt
from refpca.engine.reading import MAIN_ROLES
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import library_cases
from refpca.spec.cases.strategies import cases as drawn_cases
from refpca.spec.cases.strategies import matrices, matrices_with_k
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import Level
from refpca.worker.library import INSIDE

__all__ = ["WorstInput", "matrices", "matrices_with_k", "pca_checks", "worst_input"]

_Test = TypeVar("_Test", bound=Callable[..., Any])
_Settings = Mapping[str, Any] | None


def pca_checks(
    subject: object,
    *,
    accuracy: str = "covariance",
    known_failures: Mapping[str, str] | None = None,
    options: _Settings = None,
    conventions: _Settings = None,
    core: bool = False,
    timeout: float = TIMEOUT,
    python: str | PathLike[str] | None = None,
    cases: Iterable[Any] | None = None,
) -> Callable[[_Test], _Test]:
    """Parametrize a test, whose argument is `check`, with every law on every case.

    The tests' ids are "law/case". `known_failures` gives a reason for each id, or pattern of ids
    with `*`, that is expected to fail, and after a colon may name the outputs that do; one that no
    longer fails is itself a failure. The other arguments are those of `refpca.check`.
    """
    if INSIDE in os.environ:  # the subject's process imports the test module that defines it
        return lambda test: test
    import pytest

    from refpca.checking.kit import tests_of

    known = [KnownFailure(*pair) for pair in (known_failures or {}).items()]
    level, checked_on = level_named(accuracy), all_cases(cases).values()
    runner = runner_of(timeout, python)
    target, examiner = _opened(subject, options, conventions, runner, level, core=core)
    weakref.finalize(examiner, target.subject.close)
    parameters = tests_of(examiner, checked_on, known, target.doubt_about_members, core=core)
    decorator: Callable[[_Test], _Test] = pytest.mark.parametrize("check", parameters)
    return decorator


@dataclass(frozen=True, eq=False)
class WorstInput:
    """`ratio` is the law's error over what rounding explains; above 30 it has `failed`."""

    X: Floats
    k: int
    law: str
    ratio: float
    failed: bool
    script: str | None


def worst_input(
    subject: object,
    *,
    accuracy: str = "covariance",
    examples: int = 200,
    seed: int = 0,
    options: _Settings = None,
    conventions: _Settings = None,
    timeout: float = TIMEOUT,
) -> WorstInput:
    """Let Hypothesis steer toward the input with the largest ratio. A failure comes with a script,
    whose own input is shrunk. The other arguments are as in `refpca.check`."""
    if not is_whole(examples) or examples < 1:
        raise InputError(f"examples must be a whole number, at least 1, not {examples!r}")
    level = level_named(accuracy)
    _, examiner = _opened(subject, options, conventions, Runner(timeout), level, core=True)
    found: list[tuple[float, Check, Case]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.target),
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(drawn_cases(max_rows=40))
    def search(case: Case) -> None:
        counted = [c for c in examiner.plain(case).checks if c.status in ("pass", "fail", "error")]
        found.extend((inf if c.ratio is None else c.ratio, c, case) for c in counted)
        hypothesis.target(log1p(min(max((c.ratio or 0.0 for c in counted), default=0.0), 1e300)))

    with closing(examiner.subject):
        search()
        if not found:
            raise InputError(f"{examiner.adapter.name} refused every input")
        ratio, check, case = max(found, key=lambda each: each[0])
        failed = check.status != "pass"
        breaches = findings_on(examiner, case, core=True)[check.law].breaches
        script = failure_of(examiner, breaches[0]).example.code if failed else None
    return WorstInput(case.X.copy(), case.k, check.law, ratio, failed, script)


def _opened(
    subject: object,
    options: _Settings,
    conventions: _Settings,
    runner: Runner,
    level: Level,
    *,
    core: bool,
) -> tuple[Target, Examiner]:
    """Refuse what may be no PCA, for which every test would be skipped or pass."""
    target = open_target(subject, options or {}, conventions or {}, runner, core=core)
    examiner = Examiner(target.adapter, target.subject, level)
    if cause := target.obstacle or target.doubt or (None if _can_tell(examiner) else TOO_LITTLE):
        target.subject.close()
        if isinstance(cause, Doubt):
            raise InputError(cannot_tell(cause))
        raise InputError(f"{target.adapter.name} stops with {cause}")
    return target, examiner


def _can_tell(examiner: Examiner) -> bool:
    """Whether some case shows it to be a PCA, or to be wrong. Usually the first case does."""
    outcomes = map(examiner.plain, library_cases().values())
    has_main_output = not examiner.adapter.outputs.keys().isdisjoint(MAIN_ROLES)
    return has_main_output and any(each.failures or shows_pca(each) for each in outcomes)
