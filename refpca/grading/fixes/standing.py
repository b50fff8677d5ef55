"""How the work does on every case, with some changes made."""

from dataclasses import dataclass
from functools import cached_property

from refpca.engine.outcome import Outcome
from refpca.grading.course.compare import STATEMENTS
from refpca.grading.examine import Examination
from refpca.grading.fixes.change import Change
from refpca.spec.cases.case import Case

#: The number of a reading, and one of its cases.
Probe = tuple[int, Case]


@dataclass(frozen=True, eq=False)
class Standing:
    """`allowed` are the mistakes that cost nothing."""

    changes: tuple[Change, ...]
    examinations: tuple[Examination, ...]
    allowed: tuple[str, ...]

    @cached_property
    def failed(self) -> list[tuple[int, Examination]]:
        """The examinations that fail, with their numbers."""
        numbered = enumerate(self.examinations)
        return [(n, each) for n, each in numbered if each.failed and not self._is_allowed(each)]

    def _is_allowed(self, examination: Examination) -> bool:
        if not self.allowed or _fails_a_comparison(examination):
            return False
        mistakes = {mistake.id for mistake in examination.diagnosis.mistakes}
        return examination.explained and mistakes <= {*self.allowed}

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
        """Whether the first call that fails is right on most cases. Comparisons are made on few."""
        examination = self.failed[0][1]
        outcomes = [outcome for outcome in examination.outcomes if outcome.counts]
        is_rare = 2 * sum(bool(each.failures) for each in outcomes) < len(outcomes)
        return is_rare and not _fails_a_comparison(examination)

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


def _fails_a_comparison(examination: Examination) -> bool:
    return any(check.law in STATEMENTS for each in examination.outcomes for check in each.failures)
