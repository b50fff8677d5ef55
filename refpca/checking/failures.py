"""Failed checks, gathered by cause, each with a small input and a script that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, sqrt

from refpca.checking import refusals
from refpca.checking.checked import Failure
from refpca.checking.examiner import Examiner
from refpca.checking.findings import Breach
from refpca.checking.outputs import CALL, DENSITY, INPUT, causes, with_consequences
from refpca.checking.phrases import output_text, statement_of, traits_text
from refpca.checking.script import example_of
from refpca.checking.sequences.use import Use
from refpca.checking.warned import without_numbers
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
# On a case with more entries, a library may use another solver, whose faults are its own.
_MANY_ENTRIES = 10_000


def failures_of(examiner: Examiner, breaches: Sequence[Breach]) -> Iterator[Failure]:
    """One for each cause in each family: the laws that one small input breaks together."""
    left = sorted(breaches, key=simplicity)
    while left:
        first = left[0]
        failure = failure_of(examiner, first)
        covered = [each for each in left if each is first or _shares_cause(each, first, failure)]
        left = [each for each in left if each not in covered]
        yield replace(
            failure,
            laws=list(dict.fromkeys(each.law for each in covered)),
            cases=list(dict.fromkeys(each.case.name for each in covered)),
        )


def simplicity(breach: Breach) -> tuple[object, ...]:
    """A sort key that puts first the breach that is easiest to understand."""
    use, case = breach.run.use, breach.case
    # An output comes before those that are computed from it.
    reach = -len(with_consequences(breach.outputs)) if use != Use() else 0
    reach += breach.outputs <= set(DENSITY)
    family = list(FAMILIES).index(family_of(case))
    return len(use.traits), reach, _plainness(breach.check.law), family, len(use.steps), case.X.size


def failure_of(examiner: Examiner, breach: Breach) -> Failure:
    """With its input shrunk, for as long as the same law fails clearly on the same outputs."""
    check, use, start = breach.check, breach.run.use, breach.run.outcome

    def broken(outcome: Outcome) -> Check | None:
        return next((c for c in outcome.failures if c.law == check.law), None)

    def failing(candidate: Case) -> Outcome | None:
        count = use.count(examiner.adapter, candidate) or 0
        too_many = count > min(candidate.X.shape)
        if too_many != (breach.law == "too-many") or not use.is_possible(
            examiner.adapter, candidate
        ):
            return None
        run = examiner.run(use, candidate)
        if not (again := broken(run.outcome)) or _cause(run.outcome) != _cause(start):
            return None
        alike = again.status == check.status and run.faults[again] & breach.outputs
        clear = _ratio(again) >= min(sqrt(THRESHOLD * _ratio(check)), _CLEARLY)
        is_own = use == Use() or breach.law in LAWS or not broken(examiner.plain(candidate))
        return run.outcome if alike and clear and is_own else None

    hangs = start.crash is not None and start.crash.kind == TIME_LIMIT
    outcome = start if hangs or "large" in start.case.tags else shrunk(start, failing)
    others = sorted({c.law for c in outcome.failures} - {check.law}, key=_by_plainness)
    # A crash with a fraction for k is filed under `fraction`, whose statement does not describe it.
    law = check.law if breach.law in LAWS and check.law != "shapes" else breach.law
    summary = f"It breaks the law {law}: {statement_of(law)}"
    title = f"{examiner.adapter.name}{summary.removeprefix('It')}"
    example = example_of(
        examiner.adapter, examiner.subject, outcome, broken(outcome) or check, title
    )
    if start.crash and start.truth and check.law == "runs":
        summary += f" {refusals.hint(start.crash, examiner.adapter, use, start.truth)}".rstrip()
    laws = [breach.law, *others] if use == Use() else [breach.law]
    outputs = causes(breach.outputs)
    return Failure(laws, [breach.case.name], summary, example, _heading(breach), outputs)


def _shares_cause(other: Breach, first: Breach, failure: Failure) -> bool:
    """Whether `other` is best reported as a part of `failure`, which was made from `first`."""
    same_crash = _crash_kind(other) == _crash_kind(first)
    follows = other.outputs <= with_consequences(first.outputs)
    if first.run.use == Use():
        same_family = family_of(other.case) == family_of(first.case)
        is_near = _holds_on_any_data(other, first) or (same_crash and same_family)
        of_density = same_family and follows and other.outputs <= set(DENSITY)
        return other.run.use == Use() and (of_density or (other.law in failure.laws and is_near))
    # A fault in a feature, such as whitening, is one fault in every family of cases.
    sizes = {breach.case.X.size > _MANY_ENTRIES for breach in (first, other)}
    return other.law == first.law and len(sizes) == 1 and same_crash and follows


def _holds_on_any_data(other: Breach, first: Breach) -> bool:
    """A fault on everyday data explains those on harder data. One error message, or complex
    outputs, are likewise one fault in every family."""
    if _crash_kind(first):
        return len({without_numbers(each.check.reason or "") for each in (first, other)}) == 1
    return other.law == "real" if first.law == "real" else family_of(first.case) == "ordinary"


def _heading(breach: Breach) -> str:
    """Such as "Wrong scores on wide data, with whitening"."""
    output = causes(breach.outputs)[0]
    named = output_text(output)
    if kind := _crash_kind(breach):
        what = kind if output == CALL else f"{kind} from the {named}"
    elif output in (CALL, INPUT):
        what = "Plausible numbers" if output == CALL else "Changed input"
    else:
        of_form = {
            "finite": f"NaN or infinity in the {named}",
            "real": f"Complex {named}",
            "shapes": f"Wrong {named}" if output == "count" else f"Wrong shape of the {named}",
        }
        what = of_form.get(breach.check.law, f"Wrong {named}")
    data = FAMILIES[family_of(breach.case)].phrase
    return f"{what} on {data}{traits_text(breach.run.use.traits)}"


def _crash_kind(breach: Breach) -> str:
    return (breach.check.reason or "").partition(":")[0] if breach.check.law == "runs" else ""


def _cause(outcome: Outcome) -> tuple[object, ...]:
    """What shrinking must keep, so that it does not end at another fault: the kind of crash, and
    whether the data has full rank."""
    full_rank = outcome.truth is None or bool(outcome.truth.variances.all())
    return outcome.crash.kind if outcome.crash else None, full_rank


def _plainness(law: str) -> int:
    return _PLAINEST.index(law) if law in _PLAINEST else len(_PLAINEST)


def _by_plainness(law: str) -> tuple[int, str]:
    return _plainness(law), law


def _ratio(check: Check) -> float:
    return inf if check.ratio is None else check.ratio
