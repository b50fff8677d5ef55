"""The pytest kit, and the Hypothesis strategies.

@refpca.testing.pca_checks(MyPCA, accuracy="svd")
def test_pca(check):
    check()
"""

import os
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from math import inf, log1p
from os import PathLike
from typing import Any, TypeVar

import hypothesis

from refpca.checking.api import TIMEOUT, level_named, runner_of
from refpca.checking.examiner import Examiner
from refpca.checking.failures import failure_of, simplicity
from refpca.checking.findings import Finding, findings_on, laws_on
from refpca.checking.known_failures import KnownFailure, unexplained
from refpca.checking.libraries.opening import open_target
from refpca.checking.libraries.subject import Runner
from refpca.checking.own_cases import all_cases
from refpca.checking.suite import TOO_LITTLE
from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.inputs import is_whole
from refpca.engine.decide import Doubt
from refpca.engine.reading import MAIN_ROLES
from refpca.reports.wording import how_to_decide, why
from refpca.spec.cases.case import Case, case_of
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
    python: str | PathLike[str] | None = None,
    cases: Iterable[Any] | None = None,
) -> Callable[[_Test], _Test]:
    """Parametrize a test, whose argument is `check`, with every law on every case.

    The tests' ids are "law/case". `known_failures` gives a reason for each id, or pattern of ids
    with `*`, that is expected to fail, and after a colon may name the outputs that do; one that no
    longer fails is itself a failure. The other arguments are those of `refpca.check`.
    """
    import pytest

    if INSIDE in os.environ:  # the subject's process is importing the module for its subject
        return lambda test: test
    known = [KnownFailure(*pair) for pair in (known_failures or {}).items()]
    checked_on = all_cases(cases).values()
    examiner = _examiner(subject, accuracy, options, conventions, runner_of(timeout, python), core)
    weakref.finalize(examiner, examiner.subject.close)
    findings = cache(partial(findings_on, examiner, core=core))
    tests = [
        _LawOnCase(examiner, findings, law, case, known)
        for case in checked_on
        for law in laws_on(examiner, case, core=core)
    ]
    parameters = [pytest.param(test, id=test.id) for test in tests]
    for each in known:
        if not (matched := [test for test in tests if each.matches(test.id)]):
            raise InputError(f"the known failure {each.text!r} matches no test; ids are law/case")
        parameters.append(pytest.param(_StillFails(each, matched), id=f"known:{each.text}"))
    decorator: Callable[[_Test], _Test] = pytest.mark.parametrize("check", parameters)
    return decorator


@dataclass(frozen=True, repr=False)
class _LawOnCase:
    examiner: Examiner
    findings: Callable[[Case], Mapping[str, Finding]]
    law: str
    case: Case
    known: Sequence[KnownFailure]

    @property
    def id(self) -> str:
        return f"{self.law}/{self.case.name}"

    def __repr__(self) -> str:
        return self.id

    @property
    def finding(self) -> Finding:
        return self.findings(self.case).get(self.law) or Finding(self.law, self.case)

    def __call__(self) -> None:
        import pytest

        finding, subject = self.finding, self.examiner.subject
        known = [each for each in self.known if each.matches(self.id)]
        news = unexplained(finding.outputs, known)
        if news:
            pytest.fail(self._report(finding, news, behind_known=bool(known)), pytrace=False)
        if finding.breaches:
            reason = next(each.reason for each in known if each.explains_some(finding.outputs))
            pytest.xfail(reason)
        on_import = subject.on_import if self.law == "runs" else []
        for warning in dict.fromkeys([*on_import, *finding.warnings]):
            warning.give_again()
        if subject.uncounted and self.law == "runs":
            warnings.warn(
                "the subject's Python lacks coverage, so no line is counted", stacklevel=1
            )
        if not finding.checks:
            answers = self.examiner.plain(self.case).answer
            pytest.skip("it does not apply" if answers else "the fit gives no answer here")
        if (note := finding.note()).status != "pass":
            pytest.skip(why(note))

    def _report(self, finding: Finding, outputs: list[str], *, behind_known: bool) -> str:
        lines = [f"{self.id}: {why(finding.note())}"]
        if behind_known:
            lines.append(
                f"A known failure does not cover all of {', '.join(outputs)}. Name the outputs "
                f"that are known to fail, as in {f'{self.law}/*:{outputs[0]}'!r}."
            )
        for output in outputs:
            breach = min((b for b in finding.breaches if output in b.outputs), key=simplicity)
            failure = failure_of(self.examiner, breach)
            lines.append(f"{failure.heading}\n{failure.summary}\n\n{failure.example.code}")
        return "\n\n".join(lines)


@dataclass(frozen=True, repr=False)
class _StillFails:
    known: KnownFailure
    tests: Sequence[_LawOnCase]

    def __call__(self) -> None:
        import pytest

        if not any(self.known.explains_some(test.finding.outputs) for test in self.tests):
            message = f"{self.known.text} no longer fails; take it out of known_failures"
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
    examiner = _examiner(subject, accuracy, options, conventions, Runner(timeout), core=True)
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
        breaches = findings_on(examiner, case, core=True)[check.law].breaches
        script = failure_of(examiner, breaches[0]).example.code if failed else None
    return WorstInput(case.X.copy(), case.k, check.law, ratio, failed, script)


def _examiner(
    subject: object,
    accuracy: str,
    options: _Settings,
    conventions: _Settings,
    runner: Runner,
    core: bool,
) -> Examiner:
    """It refuses what may be no PCA, for which every test would be skipped or pass."""
    level = level_named(accuracy)
    target = open_target(subject, options or {}, conventions or {}, runner, core=core)
    shows = target.adapter.outputs.keys() & set(MAIN_ROLES)
    if cause := target.obstacle or target.doubt or (None if shows else TOO_LITTLE):
        target.subject.close()
        if isinstance(cause, Doubt):
            raise InputError(
                f"refpca cannot tell: {cause.reason}. {how_to_decide(cause.setting or '')}"
            )
        raise InputError(f"{target.adapter.name} stops with {cause}")
    return Examiner(target.adapter, target.subject, level)
