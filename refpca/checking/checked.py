"""The record of one library's check. Saved as JSON, it is also the snapshot that `diff` reads."""

from dataclasses import dataclass, field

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
class Failure:
    """Laws that fail together on some cases. The example's code is a standalone script."""

    laws: list[str]
    cases: list[str]
    summary: str
    example: Example


@dataclass(frozen=True)
class Checked:
    """`core` says that only a plain fit was checked. `declared` is False where the conventions
    and the outputs were found out."""

    source: str
    verdict: Verdict
    accuracy: str
    core: bool
    versions: dict[str, str]
    score: None = None
    max_score: None = None
    reason: str | None = None
    setting: str | None = None
    declared: bool = True
    conventions: dict[str, str | float | bool | None] = field(default_factory=dict)
    call: str = ""
    outputs: dict[str, str] = field(default_factory=dict)
    not_judged: list[str] = field(default_factory=list)
    mistakes: list[MistakeNote] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    families: list[FamilyNote] = field(default_factory=list)
    cases: list[CaseNote] = field(default_factory=list)
    checks: list[CheckNote] = field(default_factory=list)
