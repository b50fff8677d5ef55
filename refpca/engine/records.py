"""The parts of a report that a grade and a library's check share."""

from dataclasses import dataclass
from math import isfinite
from typing import Any, Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.law import Check, Status
from refpca.spec.mistakes.mistake import Mistake

Verdict: TypeAlias = Literal["correct", "wrong", "broken", "review"]

_MAX_SHOWN = 2000


@dataclass(frozen=True)
class Place:
    """A line of the submission, as its author would find it."""

    file: str
    cell: int | None
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, " + (f"cell {self.cell}, " if self.cell else "") + f"line {self.line}"


@dataclass(frozen=True)
class Example:
    """An input with a row for each sample; one output as it came back, and as it should be."""

    X: list[list[float]]
    k: float | None
    new_rows: list[list[float]] | None
    output: str
    expression: str
    got: Any
    expected: Any
    error: str | None
    code: str


@dataclass(frozen=True)
class MistakeNote:
    id: str
    summary: str
    hint: str
    where: str
    counts: bool
    example: Example | None
    place: Place | None = None

    @classmethod
    def of(
        cls, mistake: Mistake, where: str, example: Example | None, *, counts: bool = True
    ) -> "MistakeNote":
        return cls(mistake.id, mistake.summary, mistake.hint, where, counts, example)


@dataclass(frozen=True)
class Problem:
    """Something wrong with a subject that has no name among the mistakes."""

    summary: str
    where: str = ""
    place: Place | None = None
    example: Example | None = None


@dataclass(frozen=True)
class CheckNote:
    """`reading` is an index into the result's readings."""

    law: str
    case: str
    status: Status
    ratio: float | None
    reason: str | None
    reading: int | None

    @classmethod
    def of(cls, check: Check, reading: int | None = None) -> "CheckNote":
        finite = check.ratio is not None and isfinite(check.ratio)
        ratio = float(f"{check.ratio:.4g}") if finite else None
        return cls(check.law, check.case, check.status, ratio, check.reason, reading)


def plain(array: Floats) -> Any:
    """Nested lists for strict JSON, in which what is not finite is null. None if it is huge."""
    if array.size > _MAX_SHOWN:
        return None
    return np.where(np.isfinite(array), array, None).tolist()  # type: ignore[call-overload]
