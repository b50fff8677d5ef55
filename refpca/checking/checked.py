"""The record of one library's check. Saved as JSON, it is also the snapshot that `diff` reads."""

from dataclasses import dataclass, field

from refpca.checking.warned import WarningNote
from refpca.engine.records import CheckNote, Example, MistakeNote, Verdict


@dataclass(frozen=True)
class CaseNote:
    """A plain fit on one case. Unless it was `judged`, it was refused or has no right answer.

    Attributes:
        digest: Of the input's bytes.
        level: The best accuracy level that it met.
        signs: For each component, + or - as it points with or against the true one.
    """

    name: str
    family: str
    digest: str
    judged: bool
    level: str | None
    digits: float | None
    signs: str


@dataclass(frozen=True)
class FamilyNote:
    """The best level that all its judged cases met, and the fewest right digits among them."""

    name: str
    cases: int
    judged: int
    level: str | None
    digits: float | None


@dataclass(frozen=True)
class LibraryCheck(CheckNote):
    """One law on one case, over all the uses that are reported under that law.

    Attributes:
        outputs: The outputs that failed, each with its ratio if it has one.
        since: The first edition of the suite that finds this failure.
        drawn: Only the state machine found it.
    """

    outputs: dict[str, float | None] = field(default_factory=dict)
    since: int = 1
    drawn: bool = False


@dataclass(frozen=True)
class Failure:
    """Laws that fail together on some cases. The example's code is a standalone script."""

    laws: list[str]
    cases: list[str]
    summary: str
    example: Example
    heading: str
    outputs: list[str]


@dataclass(frozen=True)
class Checked:
    """docs/reference.md describes each field.

    Attributes:
        core: Only a plain fit was checked.
        declared: False where the conventions and the outputs were detected.
        members: For each public member that is no output, the quantity that it holds, or None if
            it was not recognized.
    """

    source: str
    verdict: Verdict
    accuracy: str
    core: bool
    versions: dict[str, str]
    edition: int = 1
    score: None = None
    max_score: None = None
    reason: str | None = None
    setting: str | None = None
    declared: bool = True
    conventions: dict[str, str | float | bool | None] = field(default_factory=dict)
    call: str = ""
    outputs: dict[str, str] = field(default_factory=dict)
    members: dict[str, str | None] = field(default_factory=dict)
    not_judged: list[str] = field(default_factory=list)
    mistakes: list[MistakeNote] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    families: list[FamilyNote] = field(default_factory=list)
    cases: list[CaseNote] = field(default_factory=list)
    checks: list[LibraryCheck] = field(default_factory=list)
    warnings: list[WarningNote] = field(default_factory=list)
