"""grades.csv: a row for each student."""

from collections.abc import Sequence

from refpca.grading.feedback.wording import adjustment_text
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.spreadsheet import to_csv

_FIRST = ("source", "name", "id", "late", "verdict", "score", "max_score")
_LAST = ("mistakes", "reason", "adjustments")


def grades_csv(results: Sequence[Result], rules: Rules) -> str:
    """A part's cell is blank when the submission does not have that part."""
    planned = rules.course.points if rules.course else rules.weights
    parts = list(dict.fromkeys([*planned, *(part.part for each in results for part in each.parts)]))
    titles = [f"{part}()" if part in _FIRST + _LAST else part for part in parts]
    return to_csv([[*_FIRST, *titles, *_LAST], *(_row(result, parts) for result in results)])


def _row(result: Result, parts: Sequence[str]) -> list[str]:
    student, scores = result.student, {part.part: part.score for part in result.parts}
    name = result.name or (student.name if student else "")
    who = [name, student.id, "late" if student.late else ""] if student else [name, "", ""]
    numbers = [result.score, result.max_score, *map(scores.get, parts)]
    return [
        result.source,
        *who,
        result.verdict,
        *("" if number is None else f"{round(number, 2):.10g}" for number in numbers),
        " ".join(mistake.id for mistake in result.mistakes if mistake.counts),
        result.reason or " ".join(problem.summary for problem in result.problems),
        " ".join(map(adjustment_text, result.adjustments)),
    ]
