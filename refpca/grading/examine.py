"""Run one reading on the cases, and apply the laws."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from refpca.core.errors import InputError
from refpca.engine.convert import asked_of
from refpca.engine.outcome import Outcome
from refpca.engine.process import GAVE_UP, TIME_LIMIT
from refpca.engine.reading import Reading
from refpca.engine.subject import Subject
from refpca.grading import own_data
from refpca.grading.rules import Rules
from refpca.reader.trial import own_checks
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import FURTHER, HARD, MAY_REFUSE, suite
from refpca.spec.laws.answer import Share
from refpca.spec.laws.law import Check, Status, as_advice
from refpca.spec.laws.tolerance import ADVICE, CLASSROOM, fair_depth
from refpca.spec.laws.truth import truth_of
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
    outcomes = [
        outcome
        for case in [*ordinary, *fitting]
        for outcome in run_case(
            subject, reading, case, rules, watch=bool(rules.banned) and case in watched
        )
    ]
    # A chain's steps have had their own turn.
    later = () if reading.chain else cases.further + cases.hard
    for case in () if any(outcome.failures for outcome in outcomes) else later:
        # Advice on hard cases is no use to someone who is wrong on easier ones.
        if HARD in case.tags and any(outcome.failures for outcome in outcomes):
            break
        outcomes += run_case(subject, reading, case, rules)
        if any(crash.kind == TIME_LIMIT for _, crash in outcomes[-1].crashes):
            break
    return Examination(reading, outcomes)


def run_case(
    subject: Subject, reading: Reading, case: Case, rules: Rules, *, watch: bool = False
) -> Iterator[Outcome]:
    """The outcome, unless the case has no PCA by this reading: a constant column, standardized.

    Its `calls` hold any ready-made PCA, and under a ban the first calls of other functions. With
    `watch` they hold every call.
    """
    try:
        truth = truth_of(case, reading.standardization.scaling)
    except InputError:
        return
    depth, asked = fair_depth(truth, rules.level), asked_of(reading.call, case)
    lenient = rules.level == CLASSROOM
    counts = depth >= (asked if isinstance(asked, int) else 1) and not (
        lenient and HARD in case.tags
    )
    is_own = case in rules.own_cases
    counts |= is_own
    if FURTHER in case.tags and not counts:
        return
    patience = min(subject.seconds, max(_HARD_SECONDS, _HARD_PATIENCE * subject.slowest))
    run = partial(
        subject.run,
        reading.call,
        case,
        [output.expression for output in reading.outputs],
        watch=() if watch or rules.banned else None,
        seconds=patience if HARD in case.tags and not counts else None,
    )
    reply = run()
    if watch and reply.calls_cut_short:
        reply = replace(reply, calls=reply.calls | run(to_the_end=True).calls)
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
        # A NaN, or outputs that pile up from one fit to the next, mislead nobody.
        counts &= not (FURTHER in case.tags and "finite" in failing)
        counts &= not (reading.spot_check and failing & {"finite", "shapes"})
        checks = checks if counts else as_advice(checks)
    if crash:
        # A share that calls for every component is an ordinary request, where k = d may not be.
        overran = isinstance(asked, Share) and case.k == case.X.shape[1] and not crash.deliberate
        may_fail = case.tags & {FURTHER, HARD} or (MAY_REFUSE in case.tags and not overran)
        above_rank = is_own and not own_data.has_direction_for(case.k, truth)
        excused = not counts or may_fail or above_rank or reading.spot_check
        status: Status = "unchecked" if crash.kind == GAVE_UP else "advice" if excused else "error"
        others = (check for check in checks if check.law != "runs")
        checks = [Check("runs", case.name, status, reason=str(crash)), *others]
    yield replace(outcome, answer=answer, checks=checks, counts=counts)
