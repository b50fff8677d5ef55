"""Phrases about a grade, and how much of it a student is shown."""

import re
from dataclasses import replace

from refpca.grading.result import Result
from refpca.grading.rules import Reveal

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


def revealed(result: Result, reveal: Reveal) -> Result:
    """What the student is shown. Short of everything, a crash's own message is left out too,
    since a submission can put its input there."""
    if reveal == "all":
        return result
    bare = Result(result.source, result.verdict, result.score, result.max_score, result.student)
    if reveal == "score":
        return bare
    return replace(
        bare,
        reason=result.reason and _without_message(result.reason),
        place=result.place,
        mistakes=[replace(mistake, example=None) for mistake in result.mistakes],
        problems=[
            replace(p, summary=_without_message(p.summary), example=None) for p in result.problems
        ],
        parts=result.parts,
    )


def _without_message(text: str) -> str:
    return re.sub(r"(?s)(stops with \w+|\w+(Error|Exception|Exit)): .*", r"\1", text)
