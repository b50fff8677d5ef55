"""Run a library on a case, in one way or another, and apply the laws."""

from dataclasses import replace
from functools import cache
from math import inf

import numpy as np

from refpca.checking.libraries.adapter import Adapter, reading_of
from refpca.checking.libraries.subject import LibrarySubject
from refpca.checking.ways import NAN, WAYS, Way
from refpca.core.errors import InputError
from refpca.engine.convert import asked_of
from refpca.engine.outcome import Outcome
from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.engine.reading import Reading
from refpca.engine.replies import Crash
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import family_of
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import LAWS, checks_of
from refpca.spec.laws.law import Check, as_advice, holds
from refpca.spec.laws.tolerance import LEVELS, THRESHOLD, Level, bounds_of, fair_depth
from refpca.spec.laws.truth import Truth, truth_of

_NO_EXCUSE = ("ordinary", "switch", "shifted", "scaled")


class Examiner:
    def __init__(self, adapter: Adapter, subject: LibrarySubject, level: Level) -> None:
        self.adapter, self.subject, self.level = adapter, subject, level
        self.plain = cache(self._plain)
        self.otherwise = cache(self._otherwise)

    def laws_of_plain_fit(self) -> list[str]:
        """Those that can apply, as far as the declaration shows."""
        adapter = self.adapter
        undeclared = ["signs"] * (not adapter.signs) + ["captured"] * (not adapter.approximate)
        return [
            name
            for name, law in LAWS.items()
            if law.applies_to(adapter.outputs) and name not in (*WAYS, *undeclared)
        ]

    def ways_on(self, case: Case) -> list[Way]:
        return [
            way
            for way in WAYS.values()
            if case.name in (way.cases or [case.name]) and way.plan(self.adapter, case)
        ]

    def _plain(self, case: Case) -> Outcome:
        return self._outcome(case, reading_of(self.adapter))

    def _otherwise(self, way: Way, case: Case) -> tuple[Check, Outcome] | None:
        """The way's one check, and the run that decided it. None when its law does not apply."""
        plain, is_own = self.plain(case), way.law in LAWS or way.law == NAN
        # One cause is reported once, and not again under every other way of calling.
        if plain.answer is None or (plain.failures and not is_own):
            reason = (
                "the plain fit already fails here"
                if plain.failures
                else "the plain fit gives no answer here"
            )
            return Check(way.law, case.name, "unchecked", reason=reason), plain
        found = []
        for reading in way.plan(self.adapter, case):
            outcome = self._outcome(case, reading, way)
            found += [
                (check, outcome)
                for check in outcome.checks
                if not is_own or check.law == way.law or (check.law, check.status) in _UNUSABLE
            ]
        if not found:
            return None
        check, outcome = max(found, key=lambda pair: _gravity(pair[0]))
        broken = f"it breaks the law {check.law}" if check.law != way.law else None
        cause = check.reason or (broken if check.status in ("fail", "advice") else None)
        return Check(way.law, case.name, check.status, check.ratio, cause), outcome

    def _outcome(self, case: Case, reading: Reading, way: Way | None = None) -> Outcome:
        try:
            truth = truth_of(case, reading.standardization.scaling, self.adapter.center)
        except InputError:
            reason = "a constant column cannot be standardized, so there is no right answer"
            return Outcome(reading, case, checks=[_unchecked(case, reason)])
        if way and way.law == NAN:
            return self._spoiled(reading, truth)
        outcome = self._run(reading, truth)
        if outcome.crash:
            scope = way.may_refuse if way else "degenerate"
            degenerate = scope == "degenerate" and _is_degenerate(truth, reading)
            check = _crashed(case, outcome.crash, allowed=scope == "anything" or degenerate)
            return replace(outcome, answer=None, checks=[check])
        answer = self._with_promises(outcome, truth)
        if _omits_nothing(answer, truth, self.level):
            if not answer.width:
                reason = "it keeps no component, as the data has no variance"
                return Outcome(reading, case, checks=[_unchecked(case, reason)])
            answer = replace(answer, asked=answer.width)
        return replace(outcome, answer=answer, checks=checks_at(self.level, answer, truth))

    def _spoiled(self, reading: Reading, truth: Truth) -> Outcome:
        # The outputs are taken at once, while X is still the spoiled copy.
        taken = "".join(f"\n{role}_ = {text}" for role, text in reading.expressions.items())
        call = replace(reading.call, setup=reading.call.setup + taken)
        outputs = tuple(replace(each, expression=f"{each.role}_") for each in reading.outputs)
        ran, case = self._run(replace(reading, call=call, outputs=outputs), truth), truth.case
        if ran.crash and ran.crash.kind in (LOST, TIME_LIMIT, GAVE_UP):
            check = _crashed(case, ran.crash, allowed=False)
            return Outcome(reading, case, crashes=ran.crashes, checks=[check])
        honest = bool(ran.crash) or not all(np.isfinite(a).all() for a in ran.arrays.values())
        check = Check(NAN, case.name, "pass" if honest else "fail", holds(honest))
        return Outcome(reading, case, checks=[check])

    def _run(self, reading: Reading, truth: Truth) -> Outcome:
        reply = self.subject.run(reading.call, truth.case, list(reading.expressions.values()))
        return Outcome.of(reading, truth, reply)

    def _with_promises(self, outcome: Outcome, truth: Truth) -> Answer:
        """The answer, with what only a library is held to."""
        assert outcome.answer
        k = outcome.answer.asked
        # Once k reaches the rank there is nothing left out for an approximation to get wrong.
        partial = isinstance(k, int) and k < np.count_nonzero(truth.variances)
        return replace(
            outcome.answer,
            real=not any(np.iscomplexobj(array) for array in outcome.arrays.values()),
            signs=self.adapter.signs,
            captures=self.adapter.approximate if partial else None,
        )


_UNUSABLE = (("runs", "error"), ("runs", "unchecked"), ("shapes", "fail"))


def checks_at(level: Level, answer: Answer, truth: Truth) -> list[Check]:
    """Single-precision data is held to single precision. A case that is not fair at the level
    only gives advice."""
    if truth.case.X.dtype == np.float32 and level.u < LEVELS["float32"].u:
        return checks_of(answer, truth, LEVELS["float32"])
    depth = fair_depth(truth, level)
    if depth >= (answer.asked if isinstance(answer.asked, int) else 1):
        return checks_of(answer.leading(depth) if depth < len(truth.mean) else answer, truth, level)
    return as_advice(checks_of(answer, truth, level))


def _omits_nothing(answer: Answer, truth: Truth, level: Level) -> bool:
    """Whether it keeps fewer components than asked, and only leaves out those with no variance."""
    width, asked = answer.width, answer.asked
    if width is None or not isinstance(asked, int) or width >= min(asked, len(truth.variances)):
        return False
    return bool(truth.variances[width] <= THRESHOLD * bounds_of(truth, level).pairs[width, width])


def _is_degenerate(truth: Truth, reading: Reading) -> bool:
    """Whether a library may clearly refuse it."""
    n, d = truth.centered.shape
    singular = not truth.variances.all() or d == 1
    return (
        singular
        or asked_of(reading.call, truth.case) == min(n, d)
        or family_of(truth.case) not in _NO_EXCUSE
    )


def _unchecked(case: Case, reason: str) -> Check:
    return Check("runs", case.name, "unchecked", reason=reason)


def _crashed(case: Case, crash: Crash, *, allowed: bool) -> Check:
    if crash.kind == GAVE_UP:
        return _unchecked(case, f"not run: {crash.message}")
    if crash.deliberate and allowed:
        return _unchecked(case, f"refused with {crash}")
    return Check("runs", case.name, "error", reason=str(crash))


def _gravity(check: Check) -> tuple[int, float]:
    order = ("pass", "unchecked", "advice", "fail", "error")
    return order.index(check.status), inf if check.ratio is None else check.ratio
