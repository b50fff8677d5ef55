"""The tests that `pca_checks` hands to pytest. Calling one runs it."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import pytest

from refpca.checking.examiner import Examiner
from refpca.checking.failures import failure_of, simplicity
from refpca.checking.feedback.wording import cannot_tell
from refpca.checking.findings import Finding, laws_on
from refpca.checking.known_failures import KnownFailure, unexplained
from refpca.checking.phrases import case_text
from refpca.checking.survey import findings_on
from refpca.core.errors import InputError
from refpca.engine.decide import Doubt
from refpca.reports.wording import why
from refpca.spec.cases.case import Case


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
        finding, subject = self.finding, self.examiner.subject
        known = [each for each in self.known if each.matches(self.id)]
        if outputs := unexplained(finding.outputs, known):
            pytest.fail(self._report(finding, outputs, behind_known=bool(known)), pytrace=False)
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
        """Its first line is all that pytest's summary shows."""
        breaches = sorted(finding.breaches, key=simplicity)
        failures = [
            failure_of(self.examiner, next(each for each in breaches if output in each.outputs))
            for output in outputs
        ]
        note, pattern = finding.note(), f"{self.id}:{','.join(outputs)}"
        lines = [
            *(f"{each.heading}\n{each.summary}" for each in failures),
            case_text(self.case),
            *([f"On that case: {why(note)}."] if note.ratio or note.reason else []),
            *(["This is more than its known failure covers."] if behind_known else []),
            f"To accept it, add {pattern!r} to known_failures, or put * for the case.",
        ]
        return "\n\n".join(["\n".join(lines), *(each.example.code for each in failures)])


@dataclass(frozen=True, repr=False)
class _StillFails:
    known: KnownFailure
    tests: Sequence[_LawOnCase]

    @property
    def id(self) -> str:
        return f"known:{self.known.text}"

    def __call__(self) -> None:
        if not any(self.known.explains_some(test.finding.outputs) for test in self.tests):
            message = f"{self.known.text} no longer fails; take it out of known_failures"
            pytest.fail(message, pytrace=False)


@dataclass(frozen=True, repr=False)
class _CannotTell:
    doubt: Doubt
    id = "other-members"

    def __call__(self) -> None:
        pytest.fail(cannot_tell(self.doubt), pytrace=False)


def tests_of(
    examiner: Examiner,
    cases: Iterable[Case],
    known: Sequence[KnownFailure],
    doubt: Doubt | None,
    *,
    core: bool,
) -> list[Any]:
    """As pytest's parameters. A `doubt` is one more test, which fails."""
    findings = cache(partial(findings_on, examiner, core=core))
    of_laws = [
        _LawOnCase(examiner, findings, law, case, known)
        for case in cases
        for law in laws_on(examiner, case, core=core)
    ]
    others: list[_StillFails | _CannotTell] = [_CannotTell(doubt)] if doubt else []
    for each in known:
        if not (matched := [test for test in of_laws if each.matches(test.id)]):
            raise InputError(f"the known failure {each.text!r} matches no test; ids are law/case")
        others.append(_StillFails(each, matched))
    return [pytest.param(test, id=test.id) for group in (of_laws, others) for test in group]
