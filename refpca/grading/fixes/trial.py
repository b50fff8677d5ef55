"""Run changes under the readings by which the work failed, and see what still fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from refpca.engine.outcome import Outcome
from refpca.engine.reading import Reading, Standardization
from refpca.engine.records import Problem
from refpca.grading.examine import Examination, run_case
from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.change import Change
from refpca.grading.fixes.values import Recognizer, Trace
from refpca.grading.rules import Rules
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import HARD
from refpca.spec.laws.law import Check
from refpca.spec.laws.tolerance import resembles

#: The number of a reading, and one of its cases.
Probe = tuple[int, Case]
_COMPARED = "compared"


@dataclass(frozen=True, eq=False)
class Standing:
    """How the work does on every case, with some changes made."""

    changes: tuple[Change, ...]
    examinations: tuple[Examination, ...]
    allowed: tuple[str, ...]

    @cached_property
    def failed(self) -> list[tuple[int, Examination]]:
        return [
            (number, each)
            for number, each in enumerate(self.examinations)
            if each.failed
            and not (
                self.allowed
                and each.explained
                and {m.id for m in each.diagnosis.mistakes} <= {*self.allowed}
            )
        ]

    @cached_property
    def failures(self) -> set[tuple[int, str, str]]:
        """The reading, the case and the law of each."""
        return {
            (number, outcome.case.name, check.law)
            for number, each in self.failed
            for outcome in each.outcomes
            for check in outcome.failures
        }

    @cached_property
    def causes(self) -> set[tuple[str, str]]:
        """Each reading's label, with a mistake, or with "" for what has no name."""
        return {
            (each.reading.label, name)
            for _, each in self.failed
            for name in [*(m.id for m in each.diagnosis.mistakes), *[""] * (not each.explained)]
        }

    @property
    def mostly_passes(self) -> bool:
        """Of the first call that fails. One that is only compared fails on its one example."""
        outcomes = [outcome for outcome in self.failed[0][1].outcomes if outcome.counts]
        is_compared = any(law == _COMPARED for _, _, law in self.failures)
        return 2 * sum(bool(each.failures) for each in outcomes) < len(outcomes) and not is_compared

    @property
    def probe(self) -> Probe:
        """A failing case whose values can be told apart by their shapes, and that shows most."""
        number, examination = self.failed[0]

        def merit(outcome: Outcome) -> tuple[object, ...]:
            case, (n, d) = outcome.case, outcome.case.X.shape
            is_plain = case.X.dtype.kind == "f" and n > d
            is_unsorted = case.name.startswith("out-of-order")
            return (
                not outcome.errored,
                is_plain,
                1 < case.k < d - 1,
                is_unsorted,
                len(outcome.failures),
                -n * d,
            )

        return number, max((o for o in examination.outcomes if o.failures), key=merit).case


@dataclass(frozen=True, eq=False)
class Look:
    """How the work does on one case, under the conventions that suit it best."""

    changes: tuple[Change, ...]
    reading: Reading
    crashes: int
    failures: int
    trace: Trace

    @cached_property
    def oddness(self) -> int:
        return self.trace.oddness

    @property
    def cost(self) -> float:
        return sum(change.cost for change in self.changes)


class Trial:
    """`problems` may hold examples of results that are compared, and that no law judges."""

    def __init__(
        self,
        bench: Bench,
        examinations: Sequence[Examination],
        problems: Sequence[Problem],
        rules: Rules,
    ) -> None:
        self._bench, self._rules = bench, replace(rules, banned=())
        self._cases = [
            [o.case for o in e.outcomes if o.counts or HARD not in o.case.tags]
            for e in examinations
        ]
        lawful = {each.reading.label for each in examinations if not each.failed}
        self._compared = {
            p.where: p.example
            for p in problems
            if p.where in lawful and p.example and p.example.expected is not None
        }
        self._recognizers: dict[Case, Recognizer] = {}
        self.first = Standing(
            (),
            tuple(
                self._examined(number, each.reading)
                if each.reading.label in self._compared
                else Examination(each.reading, list(map(self._excused, each.outcomes)))
                for number, each in enumerate(examinations)
            ),
            rules.allowed,
        )

    def standing(self, changes: tuple[Change, ...], readings: Sequence[Reading]) -> Standing:
        self._bench.use(changes, None)
        examinations = tuple(self._examined(*pair) for pair in enumerate(readings))
        return Standing(changes, examinations, self._rules.allowed)

    def look(
        self, changes: tuple[Change, ...], reading: Reading, case: Case, before: Look | None = None
    ) -> Look:
        """`before` is the look without the last change."""
        self._bench.use(changes, 20 * before.trace.steps + 10_000 if before else inf)
        outcome = self._outcome(reading, case)
        if case not in self._recognizers:
            self._recognizers[case] = Recognizer(case)
        trace = self._recognizers[case].trace(self._bench.packed)
        if outcome is None:
            return Look(changes, reading, 1, 1, trace)
        look = Look(changes, reading, len(outcome.crashes), len(outcome.failures), trace)
        if before and not outcome.crashes and look.oddness < before.oddness:
            for other in _conventions(reading):
                outcome = self._outcome(other, case) if look.failures else None
                if outcome and outcome.counts and len(outcome.failures) < look.failures:
                    look = replace(look, reading=other, failures=len(outcome.failures))
        return look

    def _examined(self, number: int, reading: Reading) -> Examination:
        outcomes = (self._outcome(reading, case) for case in self._cases[number])
        return Examination(reading, list(filter(None, outcomes)))

    def _outcome(self, reading: Reading, case: Case) -> Outcome | None:
        outcome = next(run_case(self._bench, reading, case, self._rules), None)
        example = self._compared.get(reading.label)
        if outcome and example and case.X.tolist() == example.X:
            packed = self._bench.packed
            reply = self._bench.run(replace(reading.call), case, [example.expression])
            got = [a for value in reply.values for a in value.arrays.values()]
            right = np.abs(np.array(example.expected, float)).squeeze()
            if not (
                got
                and got[0].squeeze().shape == right.shape
                and resembles(np.abs(got[0]).squeeze(), right)
            ):
                outcome = replace(
                    outcome, checks=[*outcome.checks, Check(_COMPARED, case.name, "fail")]
                )
            self._bench.packed = packed
        return outcome and self._excused(outcome)

    def _excused(self, outcome: Outcome) -> Outcome:
        """Without the checks that only an allowed mistake fails, so that no change mends it."""
        laws = {"mutates-input": "input-unchanged", "recenters-new-data": "new-rows"}
        free = {laws.get(mistake) for mistake in self._rules.allowed}
        return replace(outcome, checks=[check for check in outcome.checks if check.law not in free])


def _conventions(reading: Reading) -> Iterator[Reading]:
    """The divisor and the scaling were told from wrong numbers, so a change may show others."""
    scalings = [reading.standardization]
    if not reading.call.given:
        scalings += [Standardization(), Standardization("sd"), Standardization("sd", "n")]
    for scaling in dict.fromkeys(scalings):
        yield replace(reading, standardization=scaling)
        for divisor in ("n-1", "n"):
            outputs = tuple(
                replace(output, divisor=divisor)
                if output.role in ("variances", "covariance") and output.kind == "plain"
                else output
                for output in reading.outputs
            )
            if outputs != reading.outputs:
                yield replace(reading, standardization=scaling, outputs=outputs)
