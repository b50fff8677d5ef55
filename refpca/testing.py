"""The pytest kit, and the Hypothesis strategies.

@refpca.testing.pca_checks(MyPCA, accuracy="svd")
def test_pca(check):
    check()
"""

import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from math import inf, log1p
from typing import Any, TypeVar

import hypothesis

from refpca.checking.api import TIMEOUT, level_named
from refpca.checking.examiner import Examiner
from refpca.checking.failures import failure_of
from refpca.checking.libraries.opening import open_target
from refpca.checking.suite import TOO_LITTLE
from refpca.checking.ways import WAYS
from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.inputs import is_whole
from refpca.engine.decide import Doubt
from refpca.engine.reading import MAIN_ROLES
from refpca.engine.records import CheckNote
from refpca.reports.wording import how_to_decide, why
from refpca.spec.cases.case import Case, case_of
from refpca.spec.cases.library import library_cases
from refpca.spec.cases.strategies import matrices, matrices_with_k
from refpca.spec.laws.law import Check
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
) -> Callable[[_Test], _Test]:
    """Parametrize a test, whose argument is `check`, with every law on every case.

    The tests' ids are "law/case". `known_failures` gives a reason for each id, or pattern of ids
    with `*`, that is expected to fail; one that no longer does is itself a failure. The other
    arguments are those of `refpca.check`.
    """
    import pytest

    if INSIDE in os.environ:  # the subject's process is importing the module for its subject
        return lambda test: test
    examiner = _examiner(subject, accuracy, options, conventions, timeout)
    weakref.finalize(examiner, examiner.subject.close)
    tests = [
        _LawOnCase(examiner, law, case)
        for case in library_cases().values()
        for law in [
            *examiner.laws_of_plain_fit(),
            *(way.law for way in (() if core else examiner.ways_on(case))),
        ]
    ]
    known = dict(known_failures or {})
    parameters = []
    for test in tests:
        reason = next((known[each] for each in known if fnmatchcase(test.id, each)), None)
        parameters.append(pytest.param(replace(test, known=reason), id=test.id))
    for pattern in known:
        if not (matched := [test for test in tests if fnmatchcase(test.id, pattern)]):
            raise InputError(f"the known failure {pattern!r} matches no test; ids are law/case")
        parameters.append(pytest.param(_StillFails(pattern, matched), id=f"known:{pattern}"))
    decorator: Callable[[_Test], _Test] = pytest.mark.parametrize("check", parameters)
    return decorator


@dataclass(frozen=True, repr=False)
class _LawOnCase:
    examiner: Examiner
    law: str
    case: Case
    known: str | None = None

    @property
    def id(self) -> str:
        return f"{self.law}/{self.case.name}"

    def __repr__(self) -> str:
        return self.id

    def result(self) -> Check:
        if self.law in WAYS:
            found = self.examiner.otherwise(WAYS[self.law], self.case)
            checks, reason = [found[0]] if found else [], None
        else:
            plain = self.examiner.plain(self.case)
            checks, reason = plain.checks, None if plain.answer else "the fit gives no answer here"
        absent = Check(self.law, self.case.name, "unchecked", reason=reason or "it does not apply")
        return next((check for check in checks if check.law == self.law), absent)

    def __call__(self) -> None:
        import pytest

        check = self.result()
        if check.status == "pass":
            return
        if check.status in ("unchecked", "advice"):
            pytest.skip(why(CheckNote.of(check)))
        if self.known is not None:
            pytest.xfail(self.known)
        script = failure_of(self.examiner, check, self.case).example.code
        pytest.fail(f"{self.id}: {why(CheckNote.of(check))}\n\n{script}", pytrace=False)


@dataclass(frozen=True, repr=False)
class _StillFails:
    pattern: str
    tests: Sequence[_LawOnCase]

    def __call__(self) -> None:
        import pytest

        if not any(test.result().status in ("fail", "error") for test in self.tests):
            message = f"{self.pattern} no longer fails; take it out of known_failures"
            pytest.fail(message, pytrace=False)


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
    whose own input is shrunk. The other arguments are those of `refpca.check`."""
    if not is_whole(examples) or examples < 1:
        raise InputError(f"examples must be a whole number, at least 1, not {examples!r}")
    examiner = _examiner(subject, accuracy, options, conventions, timeout)
    found: list[tuple[float, Check, Case]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.target),
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(matrices_with_k(max_rows=40))
    def search(drawn: tuple[Floats, int]) -> None:
        case = case_of("drawn", "Drawn by Hypothesis.", *drawn)
        counted = [c for c in examiner.plain(case).checks if c.status in ("pass", "fail", "error")]
        found.extend((inf if c.ratio is None else c.ratio, c, case) for c in counted)
        hypothesis.target(log1p(min(max((c.ratio or 0.0 for c in counted), default=0.0), 1e300)))

    with closing(examiner.subject):
        search()
        if not found:
            raise InputError(f"{examiner.adapter.name} refused every input")
        ratio, check, case = max(found, key=lambda each: each[0])
        failed = check.status != "pass"
        script = failure_of(examiner, check, case).example.code if failed else None
    return WorstInput(case.X.copy(), case.k, check.law, ratio, failed, script)


def _examiner(
    subject: object, accuracy: str, options: _Settings, conventions: _Settings, timeout: float
) -> Examiner:
    """It refuses what may be no PCA, for which every test would be skipped or pass."""
    level = level_named(accuracy)
    target = open_target(subject, options or {}, conventions or {}, timeout)
    shows = target.adapter.outputs.keys() & set(MAIN_ROLES)
    if cause := target.obstacle or target.doubt or (None if shows else TOO_LITTLE):
        target.subject.close()
        if isinstance(cause, Doubt):
            raise InputError(
                f"refpca cannot tell: {cause.reason}. {how_to_decide(cause.setting or '')}"
            )
        raise InputError(f"{target.adapter.name} stops with {cause}")
    return Examiner(target.adapter, target.subject, level)
