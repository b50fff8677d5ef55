"""From what the code earned to the student's final result: their name, lateness and overrides.

None of it is saved with a result, so changing it regrades nobody.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from refpca.engine.report import Ignored, amended
from refpca.grading.classroom.run import Graded
from refpca.grading.result import Adjustment, Result

if TYPE_CHECKING:
    from refpca.grading.classroom.gradebook.book import Row
    from refpca.grading.classroom.overrides import Override

_CHANGED = ("name", "student", "score", "adjustments")


@dataclass(frozen=True)
class Adjustments:
    """`overrides`, and `rows` of the gradebook, are by source. `late_penalty` is in points."""

    late_penalty: float
    overrides: Mapping[str, "Override"] = field(default_factory=dict)
    rows: Mapping[str, Sequence["Row"]] = field(default_factory=dict)

    def applied(self, result: Result) -> Result:
        rows, override = self.rows.get(result.source, ()), self.overrides.get(result.source)
        # Moodle's downloads have real names already, or hide them on purpose.
        if len(rows) == 1 and not (result.student and result.student.platform == "moodle"):
            result = replace(result, name=rows[0].name or None)
        # A group is late only if all its members are, since one may have an extension.
        is_late = bool(rows) and all(row.late for row in rows)
        if result.student:
            is_late |= result.student.late
            if is_late:
                result = replace(result, student=replace(result.student, late=True))
        sets_score = override and override.points is not None and not override.relative
        if is_late and self.late_penalty and result.score and not sets_score:
            change = Adjustment("late", result.score, _plus(result.score, -self.late_penalty), "")
            result = _with(result, change)
        if override:
            start = 0.0 if sets_score else result.score
            after = _plus(start, override.points or 0)
            result = _with(result, Adjustment("override", result.score, after, override.comment))
        return result

    def unknown_lateness(self, results: Sequence[Result]) -> list[str]:
        """Those whom the penalty would miss: only Canvas's names, and the status in Moodle's
        English worksheet, say who was late."""
        return [
            result.source
            for result in (results if self.late_penalty else ())
            if not (result.student and result.student.platform == "canvas")
            and all(row.late is None for row in self.rows.get(result.source, ()))
        ]

    def of_class(self, graded: Graded, ignored: tuple[Ignored, ...]) -> Graded:
        results = list(map(self.applied, graded.results))
        changes = [
            {} if new is old else {name: getattr(new, name) for name in _CHANGED}
            for old, new in zip(graded.results, results, strict=True)
        ]
        report = replace(amended(graded.report, changes), ignored=ignored)
        return replace(graded, report=report, results=results)


def _plus(score: float | None, change: float) -> float | None:
    return None if score is None else round(max(score + change, 0.0), 2)


def _with(result: Result, change: Adjustment) -> Result:
    return replace(result, score=change.after, adjustments=[*result.adjustments, change])
