"""Phrases about a grade."""

from dataclasses import replace

from refpca.grading.feedback.reveal import revealed
from refpca.grading.result import Adjustment, Result
from refpca.grading.rules import Rules

_OUTPUTS = {
    "new_scores": "scores of the new rows",
    "centered": "centered data",
    "input": "input, after the call",
    "retained": "share retained",
}


def score_text(result: Result) -> str:
    return "no score yet" if result.score is None else f"{result.score:g} / {result.max_score:g}"


def output_name(role: str) -> str:
    return _OUTPUTS.get(role, role)


def who(result: Result) -> str:
    student = result.student
    name = result.name or (student.name if student else result.source)
    return f"{name} ({student.id})" if student and student.id not in ("", name) else name


def for_student(result: Result, rules: Rules) -> Result:
    """However little is revealed, a student sees their name and the instructor's changes."""
    shown = revealed(result, rules.reveal)
    if result.verdict == "review" and result.score is not None:  # a person has looked
        shown = replace(shown, reason=None, setting=None)
    return replace(shown, name=result.name, adjustments=result.adjustments)


def adjustment_text(change: Adjustment) -> str:
    if change.after == change.before or change.after is None:
        return f"From your instructor: {change.comment}" if change.comment else ""
    start = "" if change.before is None else f" from {change.before:g}"
    cause = "It was late, which changed" if change.cause == "late" else "Your instructor changed"
    return f"{cause} the score{start} to {change.after:g}. {change.comment}".strip()


def brief(result: Result) -> str:
    """The feedback in a few sentences."""
    lines = [f"{mistake.summary} {mistake.hint}" for mistake in result.mistakes]
    where = f" ({result.place})" if result.place else ""
    lines += [problem.summary for problem in result.problems] + (
        [f"{result.reason}{where}"] if result.reason else []
    )
    lines += filter(None, map(adjustment_text, result.adjustments))
    return " ".join([f"{result.verdict.capitalize()}.", *lines])
