"""What one reading of a subject gave on one case."""

from dataclasses import dataclass, field
from functools import cached_property

from refpca.core.arrays import Numbers
from refpca.engine.convert import answer_from
from refpca.engine.reading import Output, Reading
from refpca.engine.replies import Crash, Reply
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.law import Check
from refpca.spec.laws.truth import Truth
from refpca.spec.mistakes.evidence import Observation


@dataclass(frozen=True, eq=False)
class Outcome:
    """Which checks to make of the answer, and whether the case `counts`, is each product's policy.

    Attributes:
        arrays: What came back, by each output's expression.
        crashes: Each with its output, or with None when the call itself failed.
        calls: The library functions that it called, if it was watched.
    """

    reading: Reading
    case: Case
    truth: Truth | None = None
    answer: Answer | None = None
    arrays: dict[str, Numbers] = field(default_factory=dict)
    crashes: list[tuple[Output | None, Crash]] = field(default_factory=list)
    calls: frozenset[str] = frozenset()
    checks: list[Check] = field(default_factory=list)
    counts: bool = True

    @classmethod
    def of(cls, reading: Reading, truth: Truth, reply: Reply) -> "Outcome":
        """With no checks yet."""
        arrays = {path: array for value in reply.values for path, array in value.arrays.items()}
        changed = None if reading.call.script or reading.option else reply.input_changed
        answer = answer_from(reading, arrays, truth, changed) if arrays else None
        return cls(
            reading, truth.case, truth, answer, arrays, _crashes(reading, reply), reply.calls
        )

    @property
    def crash(self) -> Crash | None:
        return self.crashes[0][1] if self.crashes else None

    @cached_property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status in ("fail", "error")]

    @property
    def errored(self) -> bool:
        return any(check.status == "error" for check in self.failures)

    @cached_property
    def seen(self) -> Observation | None:
        """For diagnosis, which also explains numbers that only get advice."""
        if self.answer is None or self.truth is None:
            return None
        measured = (check for check in self.checks if check.ratio is not None)
        wrong = any(check.status in ("fail", "advice") for check in measured)
        return Observation(self.answer, self.truth, wrong)


def _crashes(reading: Reading, reply: Reply) -> list[tuple[Output | None, Crash]]:
    if reply.crash:
        return [(None, reply.crash)]
    # A script's variable is missing because a statement before it failed.
    cause = next(filter(None, reply.crashes), None)
    pairs = zip(reading.outputs, reply.values, strict=True)
    return [(output, cause or value.crash) for output, value in pairs if value.crash]
