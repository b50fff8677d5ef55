"""Failed checks, gathered by cause, each with a small input and a script that shows it."""

from collections.abc import Iterator, Sequence
from math import inf, sqrt

from refpca.checking.checked import Failure
from refpca.checking.examiner import Examiner
from refpca.checking.script import example_of
from refpca.checking.ways import WAYS
from refpca.engine.outcome import Outcome
from refpca.engine.process import TIME_LIMIT
from refpca.engine.shrink import shrunk
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import FAMILIES, family_of
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import THRESHOLD

# A reader sees a wrong variance more easily than a wrong direction, and a crash before either.
_PLAINEST = ("runs", "shapes", "finite", "real", "input-unchanged", "mean", "variances")
# A smaller input is kept only if it still fails clearly, so that it fails on other machines too.
_CLEARLY = 100 * THRESHOLD
# On a case with more, a library may use another solver, whose faults are its own.
_MANY_ENTRIES = 10_000


def failures_of(
    examiner: Examiner, failed: Sequence[Check], cases: dict[str, Case]
) -> Iterator[Failure]:
    """One for each cause in each family: the laws that one small input breaks together."""

    def simplicity(check: Check) -> tuple[int, int, int]:
        case = cases[check.case]
        return _plainness(check.law), list(FAMILIES).index(family_of(case)), case.X.size

    def kind(check: Check) -> str:
        # A type, or another way of calling, is at fault whatever the data.
        family, cause = family_of(cases[check.case]), (check.reason or "").partition(":")[0]
        anywhere = check.law == "real" or (
            check.law in WAYS and cases[check.case].X.size <= _MANY_ENTRIES
        )
        return cause if anywhere else f"{family} {cause}"

    left = sorted(failed, key=simplicity)
    while left:
        first = left[0]
        failure = failure_of(examiner, first, cases[first.case])
        # What is wrong on ordinary data is wrong on the harder kinds for the same reason.
        everywhere = first.law not in WAYS and kind(first) == "ordinary "
        covered = [
            check
            for check in left
            if check.law in failure.laws and (everywhere or kind(check) == kind(first))
        ]
        left = [check for check in left if check not in covered]
        names = list(dict.fromkeys(check.case for check in covered))
        laws = [law for law in failure.laws if any(check.law == law for check in covered)]
        yield Failure(laws, names, failure.summary, failure.example)


def failure_of(examiner: Examiner, check: Check, case: Case) -> Failure:
    law, way = check.law, WAYS.get(check.law)

    def outcome_on(candidate: Case) -> tuple[Check | None, Outcome]:
        if way and (found := examiner.otherwise(way, candidate)):
            return found
        outcome = examiner.plain(candidate)
        return next((c for c in outcome.checks if c.law == law), None), outcome

    start = outcome_on(case)[1]

    def failing(candidate: Case) -> Outcome | None:
        again, outcome = outcome_on(candidate)
        alike = again and again.status == check.status and _cause(outcome) == _cause(start)
        clear = again and _ratio(again) >= min(sqrt(THRESHOLD * _ratio(check)), _CLEARLY)
        return outcome if alike and clear else None

    hangs = start.crash is not None and start.crash.kind == TIME_LIMIT
    outcome = start if hangs else shrunk(start, failing)
    broken = sorted(outcome.failures, key=lambda c: (c.law != law, _plainness(c.law)))
    statement = way.statement if way else LAWS[law].statement
    summary = f"It breaks the law {law}: {statement}"
    title = f"{examiner.adapter.name}{summary.removeprefix('It')}"
    example = example_of(examiner.adapter, examiner.subject, outcome, broken[0], title)
    return Failure([law] if way else [c.law for c in broken], [case.name], summary, example)


def _cause(outcome: Outcome) -> tuple[object, ...]:
    """Shrinking must not wander to another fault, or onto data that is degenerate."""
    full_rank = outcome.truth is None or bool(outcome.truth.variances.all())
    share = outcome.reading.call.fixed_share
    return outcome.crash.kind if outcome.crash else None, full_rank, share


def _plainness(law: str) -> int:
    return _PLAINEST.index(law) if law in _PLAINEST else len(_PLAINEST) + (law in WAYS)


def _ratio(check: Check) -> float:
    return inf if check.ratio is None else check.ratio
