"""The record of one grade. Every output format renders this, and nothing else."""

from dataclasses import dataclass, field
from typing import Literal

from refpca.engine.decide import Decision, Doubt, decide
from refpca.engine.reading import readable
from refpca.engine.records import CheckNote, MistakeNote, Place, Problem, Verdict


@dataclass(frozen=True)
class ReadingNote:
    label: str
    call: str
    outputs: dict[str, str]
    conventions: list[str]
    not_judged: list[str]


@dataclass(frozen=True)
class PartScore:
    part: str
    score: float
    max_score: float


@dataclass(frozen=True)
class Picture:
    """The submission's components on one case, in rows, and the true ones with the same signs."""

    case: str
    got: list[list[float | None]]
    expected: list[list[float]]


@dataclass(frozen=True)
class PassageLine:
    """`mark` is "-" for a line that goes, "+" for a new one, which has no `number`, or " "."""

    mark: str
    number: int | None
    text: str


@dataclass(frozen=True)
class Passage:
    file: str
    cell: int | None
    lines: list[PassageLine]


@dataclass(frozen=True)
class Fix:
    """A change with which the work is correct. `places` are the faulty lines, and `passages` are
    the `diff` as it is shown."""

    diff: str
    places: list[Place]
    passages: list[Passage]


@dataclass(frozen=True)
class Student:
    """Who a course platform says that a submission is from."""

    name: str
    id: str
    platform: Literal["canvas", "moodle", "blackboard"]
    late: bool = False


@dataclass(frozen=True)
class Adjustment:
    """The instructor's change to a score, or with no change their comment alone."""

    cause: Literal["late", "override"]
    before: float | None
    after: float | None
    comment: str


@dataclass(frozen=True)
class Result:
    """`reason` is why it is broken, at a `place`, or for review, which a `setting` decides."""

    source: str
    verdict: Verdict
    score: float | None
    max_score: float
    student: Student | None = None
    reason: str | None = None
    place: Place | None = None
    setting: str | None = None
    mistakes: list[MistakeNote] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    not_judged: list[str] = field(default_factory=list)
    parts: list[PartScore] = field(default_factory=list)
    readings: list[ReadingNote] = field(default_factory=list)
    picture: Picture | None = None
    checks: list[CheckNote] = field(default_factory=list)
    #: The student's name in the gradebook.
    name: str | None = None
    adjustments: list[Adjustment] = field(default_factory=list)
    fix: Fix | None = None

    @classmethod
    def of(cls, source: str, decision: Decision, points: float) -> "Result":
        """A wrong one's score is still to be set, from its parts."""
        verdict, reason = decision.verdict, decision.reason
        score = {"correct": points, "review": None}.get(verdict, 0.0)
        if reason and decision.setting:
            reason = readable(reason)
        return cls(source, verdict, score, points, None, reason, decision.place, decision.setting)

    @classmethod
    def unchecked(cls, source: str, obstacle: Problem | Doubt | None, points: float) -> "Result":
        return cls.of(source, decide(obstacle=obstacle), points)
