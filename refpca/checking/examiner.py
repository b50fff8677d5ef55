"""Make one use of a library on one case, and apply the laws."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from refpca.checking import refusals
from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.outputs import DENSITY, INVERTING, blamed
from refpca.checking.sequences.source import SCORES_CHANGED, reading_of
from refpca.checking.sequences.use import Use
from refpca.checking.warned import Warned, warnings_in
from refpca.checking.ways import NAN
from refpca.core.errors import InputError
from refpca.engine.convert import count_asked
from refpca.engine.outcome import Outcome
from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.engine.reading import Reading
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer, Role
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.density import has_density
from refpca.spec.laws.law import Check, as_advice, holds
from refpca.spec.laws.tolerance import (
    CLASSROOM,
    LEVELS,
    THRESHOLD,
    Level,
    bounds_of,
    fair_depth,
    real_part,
)
from refpca.spec.laws.truth import Truth, truth_of

# With more features, the d × d matrices would take most of a check's time.
_MANY_FEATURES = 100
# The usual formula for the precision squares a variance, which beyond this leaves float64's range.
_MOST_EXPONENT = 240
_LAWS_OF_FORM = ("real", "shapes", "input-unchanged")
_SINGLE = LEVELS["float32"]


@dataclass(frozen=True, eq=False)
class Run:
    use: Use
    outcome: Outcome
    warnings: tuple[Warned, ...] = ()

    @cached_property
    def faults(self) -> dict[Check, frozenset[str]]:
        """Each check that does not hold, even if only as advice, and its outputs."""
        failed = (c for c in self.outcome.checks if c.status in ("fail", "error", "advice"))
        return {check: blamed(check, self.outcome) for check in failed}


class Examiner:
    def __init__(self, adapter: Adapter, subject: LibrarySubject, level: Level) -> None:
        self.adapter, self.subject, self.level = adapter, subject, level
        self.run = lru_cache(maxsize=2048)(self._run)

    def plain(self, case: Case) -> Outcome:
        return self.run(Use(), case).outcome

    def _run(self, use: Use, case: Case) -> Run:
        adapter, case = self.adapter, use.data(case)
        reading = reading_of(adapter, use, case)
        try:
            truth = truth_of(case, reading.standardization.scaling, adapter.center)
        except InputError:
            reason = "a constant column cannot be standardized, so there is no right answer"
            return Run(use, Outcome(reading, case, checks=[_unchecked(case, reason)]))
        if use.whiten and not use.only and not _can_be_whitened(reading, truth, self.level):
            reason = "a component with no variance cannot be whitened"
            return Run(use, Outcome(reading, case, checks=[_unchecked(case, reason)]))
        left_out, reason = self._left_out(use, reading, truth)
        reading = reading_of(adapter, use, case, left_out)
        extra = [f"int({SCORES_CHANGED})"] * ("inverse" in use.steps)
        reply = self.subject.run(reading.call, case, [*reading.expressions.values(), *extra])
        # Warnings are not reported for input that it is declared to refuse.
        is_refused = use.traits & set(adapter.refuses)
        warnings = () if is_refused else tuple(warnings_in(reply.document))
        if extra and reply.values:
            changed = reply.input_changed or any(reply.values[-1].arrays.values())
            reply = replace(reply, values=reply.values[:-1], input_changed=changed)
        outcome = Outcome.of(reading, truth, reply)
        if use.nan and adapter.missing == "refuse":
            return Run(use, _judged_on_nan(outcome))
        outcome = self._judged(use, outcome, truth)
        if use == Use() and outcome.answer and adapter.outputs.keys() & left_out:
            note = _unchecked(case, f"the precision and the likelihood are left out, as {reason}")
            outcome = replace(outcome, checks=[*outcome.checks, note])
        return Run(use, outcome, warnings)

    def _left_out(self, use: Use, reading: Reading, truth: Truth) -> tuple[tuple[Role, ...], str]:
        """The outputs that have no right value here, or that cost too much, and why."""
        n, d = truth.centered.shape
        if d > _MANY_FEATURES:
            return DENSITY if use != Use() else INVERTING, "there are so many features"
        if abs(truth.exponent) > _MOST_EXPONENT:
            return INVERTING, "a variance's square is beyond float64's range"
        k = count_asked(reading.call, truth)
        # Where it chooses k itself, any k must do.
        counts = [min(k, d)] if k else range(1, min(n, d) + 1)
        level = _SINGLE if _is_held_to_single(self.level, truth) else self.level
        if all(has_density(truth, count, level) for count in counts):
            return (), ""
        return INVERTING, "the model's covariance is singular to within rounding"

    def _judged(self, use: Use, outcome: Outcome, truth: Truth) -> Outcome:
        case, refused, crashes = outcome.case, [], []
        for output, crash in outcome.crashes:
            role = output.role if output else ""
            if excuse := refusals.excuse(crash, role, self.adapter, use, truth, self.level):
                refused.append(_unchecked(case, excuse))
            else:
                crashes.append((output, crash))
        crashed = [Check("runs", case.name, "error", reason=str(c)) for _, c in crashes[:1]]
        outcome = replace(outcome, crashes=crashes or outcome.crashes)
        if not outcome.answer:
            return replace(outcome, checks=crashed or refused[:1])
        answer = self._with_promises(use, outcome, truth)
        if _omits_only_null_components(answer, truth, self.level):
            if not answer.width:
                reason = "it keeps no component, as the data has no variance"
                return Outcome(outcome.reading, case, checks=[_unchecked(case, reason)])
            answer = replace(answer, asked=answer.width)
        outcome = replace(outcome, answer=answer)
        checks = _checks_at(self.level, answer, truth)
        if _is_truly_complex(outcome):
            checks = [
                check for check in checks if check.status == "pass" or check.law in _LAWS_OF_FORM
            ]
        if crashed:
            checks = crashed + [check for check in checks if check.law != "runs"]
        return replace(outcome, checks=[*checks, *refused[:1]])

    def _with_promises(self, use: Use, outcome: Outcome, truth: Truth) -> Answer:
        """The answer, with a library's promises: real types, signs, a share to capture."""
        assert outcome.answer
        answer, width = outcome.answer, outcome.answer.width
        k = answer.asked if isinstance(answer.asked, int) else width
        # On wide data, "all" may mean one for each feature.
        has_more = (
            use.k == "default" and self.adapter.default_k == "all" and (width or 0) > (k or 0)
        )
        # Once k reaches the rank there is nothing left out for an approximation to get wrong.
        partial = k is not None and k < np.count_nonzero(truth.variances)
        return replace(
            answer,
            asked=width if has_more else answer.asked,
            real=not any(np.iscomplexobj(array) for array in outcome.arrays.values()),
            signs=self.adapter.signs,
            captures=self.adapter.approximate if partial else None,
        )


def _checks_at(level: Level, answer: Answer, truth: Truth) -> list[Check]:
    """Single-precision data is held to single precision. A case that is not fair at the level
    only gives advice."""
    if _is_held_to_single(level, truth):
        return checks_of(answer, truth, _SINGLE)
    depth = fair_depth(truth, level)
    if depth >= (answer.asked if isinstance(answer.asked, int) else 1):
        return checks_of(answer.leading(depth) if depth < len(truth.mean) else answer, truth, level)
    return as_advice(checks_of(answer, truth, level))


def _is_truly_complex(outcome: Outcome) -> bool:
    """Whether an imaginary part is more than rounding, which leaves no real numbers to judge."""
    finite = (array for array in outcome.arrays.values() if np.isfinite(array).all())
    return not all(np.isfinite(real_part(array, CLASSROOM)).all() for array in finite)


def _is_held_to_single(level: Level, truth: Truth) -> bool:
    return bool(truth.case.X.dtype == np.float32 and level != CLASSROOM)


def _judged_on_nan(ran: Outcome) -> Outcome:
    """Given a NaN, it must raise or let the NaN show."""
    name = ran.case.name
    if ran.crash and ran.crash.kind in (LOST, TIME_LIMIT, GAVE_UP):
        status = "unchecked" if ran.crash.kind == GAVE_UP else "error"
        check = Check("runs", name, status, reason=str(ran.crash))  # type: ignore[arg-type]
        return Outcome(ran.reading, ran.case, crashes=ran.crashes, checks=[check])
    honest = bool(ran.crash) or not all(np.isfinite(a).all() for a in ran.arrays.values())
    check = Check(NAN, name, "pass" if honest else "fail", holds(honest))
    return Outcome(ran.reading, ran.case, checks=[check])


def _has_no_variance(truth: Truth, index: int, level: Level) -> bool:
    return bool(truth.variances[index] <= THRESHOLD * bounds_of(truth, level).pairs[index, index])


def _can_be_whitened(reading: Reading, truth: Truth, level: Level) -> bool:
    k = min(count_asked(reading.call, truth) or len(truth.centered), *truth.centered.shape)
    return not _has_no_variance(truth, k - 1, level)


def _omits_only_null_components(answer: Answer, truth: Truth, level: Level) -> bool:
    """Whether it keeps fewer components than asked, and only leaves out those with no variance."""
    width, asked = answer.width, answer.asked
    if width is None or not isinstance(asked, int) or width >= min(asked, len(truth.variances)):
        return False
    return _has_no_variance(truth, width, level)


def _unchecked(case: Case, reason: str) -> Check:
    return Check("runs", case.name, "unchecked", reason=reason)
