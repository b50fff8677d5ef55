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
class Ledger:
    """What a guessed reading rests on, and what it does not cover.

    Attributes:
        assumed: Guesses that may be why it fails, such as an argument that refpca made up.
        left_out: What the work delivers and refpca could not account for, so that a pass is not
            the whole story.
        listed: What was not judged, and is no part of a PCA as far as refpca can see.
    """

    assumed: tuple[Doubt, ...] = ()
    left_out: tuple[Doubt, ...] = ()
    listed: tuple[str, ...] = ()

    def settling(self, *settings: str) -> "Ledger":
        """Without the entries that these settings decide."""
        assumed, left_out = (
            tuple(each for each in doubts if each.setting not in settings)
            for doubts in (self.assumed, self.left_out)
        )
        return Ledger(assumed, left_out, self.listed)

    def __add__(self, other: "Ledger") -> "Ledger":
        return Ledger(
            self.assumed + other.assumed, self.left_out + other.left_out, self.listed + other.listed
        )


@dataclass(frozen=True)
class Tested:
    """What one group of checks showed. With a `doubt`, that result may be a misreading.

    A failure is `confirmed` when the outputs are exactly those of a PCA with known mistakes. A
    wrong guess does not produce those, so they bear out what the reading assumed.
    """

    passed: bool
    doubt: Doubt | None = None
    ledger: Ledger = Ledger()
    confirmed: bool = False

    @property
    def in_doubt(self) -> Doubt | None:
        assumed = () if self.confirmed else self.ledger.assumed
        return self.doubt or next(iter(self.ledger.left_out if self.passed else assumed), None)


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
    if any(each.in_doubt is None for each in failed):
        return Decision("wrong")
    doubts = [*(each.in_doubt for each in failed), obstacle, *(each.in_doubt for each in tested)]
    doubt = next(filter(None, doubts), None if tested else _NOTHING_CHECKED)
    if doubt is None:
        return Decision("correct")
    reason = f"refpca cannot tell: {doubt.reason}." if doubt.setting else doubt.reason
    return Decision("review", reason, setting=doubt.setting)
