"""Everything that a grade depends on, besides the submission."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from refpca.engine.reading import Divisor
from refpca.grading.course.course import Course
from refpca.reader.settings import ReadingSettings
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Role
from refpca.spec.laws.tolerance import CLASSROOM, Level
from refpca.spec.mistakes.stages import Part

#: How much of the feedback a student is shown.
Reveal: TypeAlias = Literal["all", "mistakes", "score"]
#: How much of a fix: the change itself, only the faulty line, or neither.
ShownFix: TypeAlias = Literal["change", "line", "none"]

DEFAULT_WEIGHTS: dict[Part, float] = {
    "centering": 20,
    "components": 35,
    "variances": 15,
    "projection": 15,
    "reconstruction": 10,
    "interface": 5,
}


@dataclass(frozen=True)
class Conventions:
    """The conventions that an assignment insists on. None allows any."""

    divisor: Divisor | None = None
    standardize: bool | None = None


@dataclass(frozen=True)
class Rules:
    """`weights` are relative: the parts that a submission has share the `points` among them."""

    title: str = "PCA"
    level: Level = CLASSROOM
    seed: int = 0
    seconds: float = 10.0
    memory_mb: int = 1024
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    #: Readings for single submissions, by their names in the report.
    students: Mapping[str, ReadingSettings] = field(default_factory=dict)
    conventions: Conventions = Conventions()
    required: tuple[Role, ...] = ()
    points: float = 100.0
    weights: Mapping[Part, float] = field(default_factory=lambda: DEFAULT_WEIGHTS)
    allowed: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()
    own_cases: tuple[Case, ...] = ()
    reveal: Reveal = "all"
    #: Whether to search for fixes, and how much of one is shown if the assignment says.
    fixes: bool = True
    shown_fix: ShownFix | None = None
    #: The calls that every student is held to. Without them, each one's are guessed.
    course: Course | None = None
    #: The points that work loses if the platform marks it late.
    late_penalty: float = 0
