"""What a mistake is."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from refpca.spec.mistakes.evidence import CrashState, Evidence
from refpca.spec.mistakes.stages import Part, Stage
from refpca.spec.mistakes.textbook import Textbook

Sign: TypeAlias = Callable[[Evidence], bool]


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known way to be wrong.

    Attributes:
        summary: What is wrong, in a sentence.
        hint: What to look at. It names no function but one to use instead.
        variant: The textbook PCA with this mistake in it. A centering mistake needs no more:
            diagnosis tries its `center` as the subject's.
        signs: How to tell it in each stage where it can show. Where several mistakes fit a
            stage, the first defined is named, so the more particular comes first.
        after_crash: How to tell it from the variables left by a crash.
        hidden: How to tell it where another mistake in the same part hides it. None says that
            this answer neither shows it nor rules it out.
        asides: By a function's name, what to say first to someone who calls it.
    """

    id: str
    part: Part
    summary: str
    hint: str
    variant: Textbook | None
    signs: Mapping[Stage, Sign] = field(default_factory=dict)
    after_crash: Callable[[CrashState], bool] | None = None
    hidden: Callable[[Evidence], bool | None] | None = None
    asides: Mapping[str, str] = field(default_factory=dict)

    def hint_for(self, called: Container[str]) -> str:
        return " ".join(
            [*(text for name, text in self.asides.items() if name in called), self.hint]
        )
