"""Run changes under the readings by which the work failed, and see what still fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import inf

from refpca.engine.outcome import Outcome
from refpca.engine.reading import Divisor, Output, Reading, Standardization
from refpca.grading.course.compare import comparisons
from refpca.grading.course.replay import CallExamination
from refpca.grading.examine import Examination, run_case, run_cases
from refpca.grading.fixes.bench import Bench
from refpca.grading.fixes.change import Change
from refpca.grading.fixes.standing import Probe, Standing
from refpca.grading.fixes.values import Recognizer, Trace
from refpca.grading.rules import Rules
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import HARD
from refpca.spec.mistakes.catalogue import MISTAKES
from refpca.spec.mistakes.diagnose import Diagnosis, shows

_RECENTERS = "recenters-new-data"
# A wrong shape keeps the other laws from being checked, so it counts as many failures.
_WRONG_SHAPE = 10
_DIVISORS: tuple[Divisor | None, ...] = (None, "n-1", "n", "1")


@dataclass(frozen=True, eq=False)
class Look:
    """How the work does on one case, under the conventions that suit it best."""

    changes: tuple[Change, ...]
    reading: Reading
    crashes: int
    failures: int
    trace: Trace

    @property
    def cost(self) -> float:
        return sum(change.cost for change in self.changes)

    def gain_over(self, before: "Look") -> int:
        return self.trace.gain_over(before.trace, crashed=self.crashes > 0)


class Trial:
    """`first` is how the work stands with no change."""

    def __init__(self, bench: Bench, examinations: Sequence[Examination], rules: Rules) -> None:
        self._bench, self._rules, self._graded = bench, replace(rules, banned=()), examinations
        self._recognizers: dict[Case, Recognizer] = {}
        completed = (
            Examination(each.reading, [self._completed(number, o) for o in each.outcomes])
            for number, each in enumerate(examinations)
        )
        self.first = Standing((), tuple(completed), rules.allowed)

    def standing(self, changes: tuple[Change, ...], readings: Sequence[Reading]) -> Standing:
        self._bench.use(changes, None)
        examinations = tuple(self._examined(*pair) for pair in enumerate(readings))
        return Standing(changes, examinations, self._rules.allowed)

    def look(
        self,
        changes: tuple[Change, ...],
        reading: Reading,
        probe: Probe,
        before: Look | None = None,
    ) -> Look:
        """`before` is the look without the last change."""
        self._bench.use(changes, 20 * before.trace.steps + 10_000 if before else inf)
        outcome, case = self._outcome(reading, probe), probe[1]
        if case not in self._recognizers:
            self._recognizers[case] = Recognizer(case)
        trace = self._recognizers[case].trace(self._bench.packed)
        if outcome is None:
            return Look(changes, reading, 1, 1, trace)
        look = Look(changes, reading, len(outcome.crashes), _failures_in(outcome), trace)
        has_helped = before and (look.failures < before.failures or look.gain_over(before) > 0)
        if has_helped and not outcome.crashes:
            for other in _conventions(outcome, is_guessed=not self._rules.course):
                outcome = self._outcome(other, probe) if look.failures else None
                if outcome and outcome.counts and _failures_in(outcome) < look.failures:
                    look = replace(look, reading=other, failures=_failures_in(outcome))
        return look

    def _examined(self, number: int, reading: Reading) -> Examination:
        graded = self._graded[number].outcomes
        cases = [each.case for each in graded if each.counts or HARD not in each.case.tags]
        outcomes = list(run_cases(self._bench, reading, cases, self._rules))
        return Examination(reading, [self._completed(number, each) for each in outcomes])

    def _outcome(self, reading: Reading, probe: Probe) -> Outcome | None:
        number, case = probe
        outcome = next(run_case(self._bench, reading, case, self._rules), None)
        return outcome and self._completed(number, outcome)

    def _completed(self, number: int, outcome: Outcome) -> Outcome:
        """With an assignment's comparisons, and without checks that an allowed mistake fails."""
        allowed, graded, seen = self._rules.allowed, self._graded[number], outcome.seen
        free = {"input-unchanged"} if "mutates-input" in allowed else set()
        if _RECENTERS in allowed and seen and shows(MISTAKES[_RECENTERS], seen, Diagnosis()):
            free.add("new-rows")
        checks = [check for check in outcome.checks if check.law not in free]
        if isinstance(graded, CallExamination):
            new_rows = graded.called.new_rows and _RECENTERS not in allowed
            compared = comparisons(
                self._bench,
                replace(graded.called, new_rows=new_rows),
                Examination(outcome.reading, [outcome]),
                lambda case, expression: graded.model_values.get((case, expression)),
            )
            checks += [each.check for each in compared]
        return replace(outcome, checks=checks)


def _failures_in(outcome: Outcome) -> int:
    return sum(_WRONG_SHAPE if check.law == "shapes" else 1 for check in outcome.failures)


def _has_square_components(outcome: Outcome) -> bool:
    components = outcome.answer.parts.get("components") if outcome.answer else None
    return components is not None and components.ndim == 2 and len(set(components.shape)) == 1


def _conventions(outcome: Outcome, *, is_guessed: bool) -> Iterator[Reading]:
    """The divisor was told from wrong numbers, so a change may show another. If the reading was
    guessed, so were the scaling and the layout of a square matrix of components."""
    reading, is_square = outcome.reading, is_guessed and _has_square_components(outcome)
    scalings = [reading.standardization]
    if is_guessed and not reading.call.given:
        scalings += [Standardization(), Standardization("sd"), Standardization("sd", "n")]
    for scaling, divisor, turned in product(
        dict.fromkeys(scalings),
        _DIVISORS if is_guessed else _DIVISORS[:-1],
        (False, True)[: 1 + is_square],
    ):
        outputs = tuple(_read_with(each, divisor, turned=turned) for each in reading.outputs)
        if divisor is None or outputs != reading.outputs:
            yield replace(reading, standardization=scaling, outputs=outputs)


def _read_with(output: Output, divisor: Divisor | None, *, turned: bool) -> Output:
    if divisor and output.role in ("variances", "covariance") and output.kind == "plain":
        return replace(output, divisor=divisor)
    if turned and output.role == "components":
        return replace(output, transposed=not output.transposed)
    return output
