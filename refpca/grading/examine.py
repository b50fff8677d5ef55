"""Run one reading on the cases, and apply the laws."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby

import numpy as np

from refpca.core.errors import InputError
from refpca.engine.convert import asked_of
from refpca.engine.outcome import Outcome
from refpca.engine.process import GAVE_UP, TIME_LIMIT
from refpca.engine.reading import Reading
from refpca.engine.replies import Reply
from refpca.engine.subject import Subject
from refpca.grading import own_data
from refpca.grading.rules import Rules
from refpca.reader.trial import own_checks
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import FURTHER, HARD, MAY_REFUSE, suite
from refpca.spec.laws.answer import Share
from refpca.spec.laws.law import Check, Status, as_advice
from refpca.spec.laws.tolerance import ADVICE, CLASSROOM, fair_depth
from refpca.spec.laws.truth import Truth, truth_of
from refpca.spec.mistakes.diagnose import Diagnosis, diagnose

# A hard case only gives advice, so an iteration that never ends on one is not waited for.
_HARD_PATIENCE, _HARD_SECONDS = 20, 0.5
_SPOT_CHECKS = 3


@dataclass(frozen=True, eq=False)
class Examination:
    reading: Reading
    outcomes: list[Outcome]

    @cached_property
    def failed(self) -> bool:
        return any(outcome.failures for outcome in self.outcomes)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        fair = [o.seen for o in self.outcomes if o.counts and o.seen and HARD not in o.case.tags]
        return diagnose(fair)

    @property
    def explained(self) -> bool:
        """Whether named mistakes account for every failure."""
        return self.diagnosis.complete and not any(outcome.errored for outcome in self.outcomes)

    @property
    def shows_pca(self) -> bool:
        """Whether a pass that counts pinned down the later components too, where it has any."""
        counted = [outcome for outcome in self.outcomes if outcome.counts and outcome.seen]
        widest = max((o.seen.answer.width or 0 for o in counted if o.seen), default=0)
        resolved = (
            c.resolved
            for o in counted
            for c in o.checks
            if c.status == "pass" and c.law != "variances"
        )
        return self.reading.shows_pca and any(
            len(each) >= max(min(widest, 2), 1) for each in resolved
        )


def examine(subject: Subject, reading: Reading, rules: Rules) -> Examination:
    cases = suite(rules.seed, reading.call.domain)
    fitting = [case for case in rules.own_cases if reading.call.domain.admits(case)]
    # A script converts its own data, before the place where ours goes in.
    ordinary = [c for c in cases.ordinary if c.X.dtype.kind == "f" or not reading.call.script]
    if reading.spot_check:
        ordinary, fitting = ordinary[:_SPOT_CHECKS], []
    # Watching a long iteration to its end is slow, so a few cases get that, a wide one among them.
    watched = [ordinary[0], *(c for c in ordinary if c.name in ("wide-1", "many-rows")), *fitting]
    outcomes = list(run_cases(subject, reading, [*ordinary, *fitting], rules, watched))
    # A chain needs no further cases, since each of its steps has had them.
    for later in () if reading.chain else (cases.further, cases.hard):
        # Advice on hard cases is no use to someone who is wrong on easier ones.
        if any(outcome.failures for outcome in outcomes):
            break
        for outcome in run_cases(subject, reading, later, rules):
            outcomes.append(outcome)
            timed_out = any(crash.kind == TIME_LIMIT for _, crash in outcome.crashes)
            if timed_out or (HARD in outcome.case.tags and outcome.failures):
                return Examination(reading, outcomes)
    return Examination(reading, outcomes)


def run_cases(
    subject: Subject,
    reading: Reading,
    cases: Sequence[Case],
    rules: Rules,
    watched: Collection[Case] = (),
) -> Iterator[Outcome]:
    """Like `run_case` on each. Under a ban, the `watched` ones have all their calls recorded."""
    # With a ban a call may be repeated, and above the classroom level a hard case ends the run.
    if rules.banned or rules.level != CLASSROOM:
        for case in cases:
            watch = bool(rules.banned) and case in watched
            yield from run_case(subject, reading, case, rules, watch=watch)
        return
    plans = filter(None, (_plan(reading, case, rules) for case in cases))
    for is_advice, group in groupby(plans, lambda plan: plan.is_advice):
        alike, seconds = list(group), _patience(subject) if is_advice else None
        sent = [plan.truth.case for plan in alike]
        replies = subject.run_each(reading.call, sent, _expressions(reading), seconds)
        for plan, reply in zip(alike, replies, strict=True):
            yield _judged(reading, plan, reply, rules)


def run_case(
    subject: Subject, reading: Reading, case: Case, rules: Rules, *, watch: bool = False
) -> Iterator[Outcome]:
    """The outcome, unless the case has no PCA by this reading: a constant column, standardized.

    Its `calls` hold any ready-made PCA, and under a ban the first calls of other functions. With
    `watch` they hold every call.
    """
    if not (plan := _plan(reading, case, rules)):
        return
    run = partial(
        subject.run,
        reading.call,
        case,
        _expressions(reading),
        watch=() if watch or rules.banned else None,
        seconds=_patience(subject) if plan.is_advice else None,
    )
    reply = run()
    if watch and reply.calls_cut_short:
        reply = replace(reply, calls=reply.calls | run(to_the_end=True).calls)
    yield _judged(reading, plan, reply, rules)


@dataclass(frozen=True)
class _Plan:
    """A case to run. It is fair to the first `depth` components."""

    truth: Truth
    depth: int
    counts: bool

    @property
    def is_advice(self) -> bool:
        return HARD in self.truth.case.tags and not self.counts


def _plan(reading: Reading, case: Case, rules: Rules) -> _Plan | None:
    try:
        truth = truth_of(case, reading.standardization.scaling)
    except InputError:
        return None
    depth, asked = fair_depth(truth, rules.level), asked_of(reading.call, case)
    too_hard = rules.level == CLASSROOM and HARD in case.tags
    is_fair = depth >= (asked if isinstance(asked, int) else 1) and not too_hard
    counts = is_fair or case in rules.own_cases
    return None if FURTHER in case.tags and not counts else _Plan(truth, depth, counts)


def _expressions(reading: Reading) -> list[str]:
    return [output.expression for output in reading.outputs]


def _patience(subject: Subject) -> float:
    return min(subject.seconds, max(_HARD_SECONDS, _HARD_PATIENCE * subject.slowest))


def _judged(reading: Reading, plan: _Plan, reply: Reply, rules: Rules) -> Outcome:
    truth, depth, counts, case = plan.truth, plan.depth, plan.counts, plan.truth.case
    asked, is_own = asked_of(reading.call, case), case in rules.own_cases
    lenient = rules.level == CLASSROOM
    outcome = Outcome.of(reading, truth, reply)
    answer, crash, checks = outcome.answer, outcome.crash, list[Check]()
    if answer and is_own:
        answer, checks = own_data.judged(reading, answer, truth, rules.level)
    elif answer:
        if counts:
            answer = answer.leading(depth)
            counts = isinstance(asked, int) or (answer.width or 0) <= depth or not lenient
        level = ADVICE if lenient and not counts else rules.level
        checks = own_checks(reading, answer, truth, level)
        failing = {check.law for check in checks if check.status == "fail"}
        # A NaN on an unusual case is plain to see, and so is a wrong shape after a second fit.
        counts &= not (FURTHER in case.tags and "finite" in failing)
        may_drop_a_feature = FURTHER in case.tags and not np.ptp(case.X, axis=0).all()
        counts &= not (may_drop_a_feature and "shapes" in failing)
        counts &= not (reading.spot_check and failing & {"finite", "shapes"})
        checks = checks if counts else as_advice(checks)
    if crash:
        # A share that calls for every component is an ordinary request, where k = d may not be.
        overran = isinstance(asked, Share) and case.k == case.X.shape[1] and not crash.deliberate
        may_fail = case.tags & {FURTHER, HARD} or (MAY_REFUSE in case.tags and not overran)
        above_rank = is_own and not own_data.has_direction_for(case.k, truth)
        too_narrow = (reading.fixed_width or 0) > min(case.X.shape)
        excused = not counts or may_fail or above_rank or too_narrow or reading.spot_check
        status: Status = "unchecked" if crash.kind == GAVE_UP else "advice" if excused else "error"
        others = (check for check in checks if check.law != "runs")
        checks = [Check("runs", case.name, status, reason=str(crash)), *others]
    return replace(outcome, answer=answer, checks=checks, counts=counts)
