"""Phrases about a grade."""

from refpca.grading.result import Result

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
    return f"{result.student.name} ({result.student.id})" if result.student else result.source


def brief(result: Result) -> str:
    """The feedback in a few sentences."""
    lines = [f"{mistake.summary} {mistake.hint}" for mistake in result.mistakes]
    where = f" ({result.place})" if result.place else ""
    lines += [problem.summary for problem in result.problems] + (
        [f"{result.reason}{where}"] if result.reason else []
    )
    return " ".join([f"{result.verdict.capitalize()}.", *lines])
