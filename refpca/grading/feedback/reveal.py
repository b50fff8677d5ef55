"""How much of a grade a student is shown."""

import builtins
import re
from dataclasses import replace

from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.grading.result import Fix, Result
from refpca.grading.rules import Reveal, Rules, ShownFix

_KNOWN_CRASHES = {
    *(name for name, value in vars(builtins).items() if isinstance(value, type)),
    *("LinAlgError", "AxisError", TIME_LIMIT, LOST, GAVE_UP),
}
# A crash reads "Kind: message", or only "Kind". It is the whole text, or follows these words.
_CRASH = re.compile(r"(?s)(^|\bstops with )(\w+)(?:: .*|$)")
_FOR_REVIEW = "refpca cannot tell whether it is right, so a person must look."


def shown_fix(rules: Rules, *, may_hand_in_again: bool) -> ShownFix:
    """A student who may hand in again gets the change only if the instructor says so."""
    if rules.shown_fix or rules.reveal != "all":
        return rules.shown_fix or "none"
    return "line" if may_hand_in_again else "change"


def revealed(result: Result, reveal: Reveal, fix: ShownFix = "none") -> Result:
    """What the student is shown. Short of everything, that is no text which the submission made
    while it ran, since it can put its input in a message, a class's name or a dict's key."""
    result = _with_fix(result, fix)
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
        fix=result.fix,
    )


def _with_fix(result: Result, fix: ShownFix) -> Result:
    if fix == "change":
        return result
    if fix == "line":
        return replace(result, fix=result.fix and Fix("", result.fix.places, []))
    # The line at which it crashed is no part of a fix.
    crashed = [each.example and each.example.error for each in result.problems]
    return replace(
        result,
        fix=None,
        mistakes=[replace(each, place=None) for each in result.mistakes],
        problems=[
            each if error or not each.example else replace(each, place=None)
            for each, error in zip(result.problems, crashed, strict=True)
        ],
    )


def _reason(result: Result) -> str | None:
    if result.verdict != "review":
        return result.reason and _without_own_text(result.reason)
    # A doubt with a setting comes from running the code, and may quote anything that came back.
    # Any other quotes an error only after a colon or in brackets.
    return _FOR_REVIEW if result.setting else re.sub(r"(?s)( \(|: ).*", ".", result.reason or "")


def _without_own_text(text: str) -> str:
    return _CRASH.sub(
        lambda crash: crash[1] + (crash[2] if crash[2] in _KNOWN_CRASHES else "Exception"), text
    )
