"""The one place where a verdict is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from refpca.engine.records import Place, Problem, Verdict


@dataclass(frozen=True)
class Doubt:
    """Why refpca cannot tell, and the setting that decides.

    With a setting, the reason is a clause that follows "refpca cannot tell:". Without one it is a
    sentence of its own, and a person must look.
    """

    reason: str
    setting: str | None = None


@dataclass(frozen=True)
class Tested:
    """What one group of checks showed. With a `doubt`, that result may be a misreading."""

    passed: bool
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str | None = None
    place: Place | None = None
    setting: str | None = None


_NOTHING_CHECKED = Doubt("Nothing in it was checked.")


def decide(tested: Sequence[Tested] = (), obstacle: Problem | Doubt | None = None) -> Decision:
    """`obstacle` is what kept the subject, or a part of it, from being checked: a problem of its
    own, or a doubt of refpca's."""
    if isinstance(obstacle, Problem):
        return Decision("broken", obstacle.summary, obstacle.place)
    failed = [each for each in tested if not each.passed]
    if any(each.doubt is None for each in failed):
        return Decision("wrong")
    doubts = [*(each.doubt for each in failed), obstacle, *(each.doubt for each in tested)]
    doubt = next(filter(None, doubts), None if tested else _NOTHING_CHECKED)
    if doubt is None:
        return Decision("correct")
    reason = f"refpca cannot tell: {doubt.reason}." if doubt.setting else doubt.reason
    return Decision("review", reason, setting=doubt.setting)
