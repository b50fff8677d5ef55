"""How much of a grade a student is shown."""

import re
from dataclasses import replace

from refpca.grading.result import Result
from refpca.grading.rules import Reveal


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
