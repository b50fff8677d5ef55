"""grades.csv: a row for each student."""

from collections.abc import Sequence

from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.spreadsheet import to_csv


def grades_csv(results: Sequence[Result], rules: Rules) -> str:
    """A part's cell is blank when the submission does not have that part."""
    header = [
        "source",
        "name",
        "id",
        "late",
        "verdict",
        "score",
        "max_score",
        *rules.weights,
        "mistakes",
        "reason",
    ]
    return to_csv([header, *(_row(result, rules) for result in results)])


def _row(result: Result, rules: Rules) -> list[str]:
    student, parts = result.student, {part.part: part.score for part in result.parts}
    who = [student.name, student.id, "late" * student.late] if student else ["", "", ""]
    numbers = [result.score, result.max_score, *map(parts.get, rules.weights)]
    return [
        result.source,
        *who,
        result.verdict,
        *("" if number is None else f"{round(number, 2):g}" for number in numbers),
        " ".join(mistake.id for mistake in result.mistakes if mistake.counts),
        result.reason or " ".join(problem.summary for problem in result.problems),
    ]
