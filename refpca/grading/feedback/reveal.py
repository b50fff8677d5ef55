"""How much of a grade a student is shown."""

import builtins
import re
from dataclasses import replace

from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.grading.result import Result
from refpca.grading.rules import Reveal

_KNOWN_CRASHES = {
    *(name for name, value in vars(builtins).items() if isinstance(value, type)),
    *("LinAlgError", "AxisError", TIME_LIMIT, LOST, GAVE_UP),
}
# A crash reads "Kind: message", or only "Kind". It is the whole text, or follows these words.
_CRASH = re.compile(r"(?s)(^|\bstops with )(\w+)(?:: .*|$)")
_FOR_REVIEW = "refpca cannot tell whether it is right, so a person must look."


def revealed(result: Result, reveal: Reveal) -> Result:
    """What the student is shown. Short of everything, that is no text which the submission made
    while it ran, since it can put its input in a message, a class's name or a dict's key."""
    if reveal == "all":
        return result
    bare = Result(result.source, result.verdict, result.score, result.max_score, result.student)
    if reveal == "score":
        return bare
    return replace(
        bare,
        reason=_reason(result),
        place=result.place,
        mistakes=[replace(mistake, example=None) for mistake in result.mistakes],
        problems=[
            replace(p, summary=_without_own_text(p.summary), example=None) for p in result.problems
        ],
        parts=result.parts,
    )


def _reason(result: Result) -> str | None:
    if result.verdict != "review":
        return result.reason and _without_own_text(result.reason)
    # A doubt with a setting comes from running the code, and may quote anything that came back.
    # Any other quotes an error only in brackets.
    return _FOR_REVIEW if result.setting else re.sub(r"(?s) \(\w+: .*", ".", result.reason or "")


def _without_own_text(text: str) -> str:
    return _CRASH.sub(
        lambda crash: crash[1] + (crash[2] if crash[2] in _KNOWN_CRASHES else "Exception"), text
    )
