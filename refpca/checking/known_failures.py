"""A failure that the maintainer knows of: a pattern of test ids, and perhaps the outputs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from refpca.checking.outputs import NAMES, causes, with_consequences
from refpca.core.errors import require_one_of


@dataclass(frozen=True)
class KnownFailure:
    """Written "law/case" or "law/case:output,output"."""

    text: str
    reason: str

    def __post_init__(self) -> None:
        for output in self.outputs:
            require_one_of(output, NAMES, f"an output, in the known failure {self.text!r}")

    @property
    def outputs(self) -> list[str]:
        return [name.strip() for name in self.text.partition(":")[2].split(",") if name.strip()]

    def matches(self, test_id: str) -> bool:
        return fnmatchcase(test_id, self.text.partition(":")[0])

    def explains_some(self, failed: Collection[str]) -> bool:
        return bool(with_consequences(self.outputs) & set(failed) if self.outputs else failed)


def unexplained(failed: Collection[str], known: Sequence[KnownFailure]) -> list[str]:
    """The failed outputs that these do not cover. One that names no outputs covers a single cause,
    so two unrelated ones are both reported: nothing says which of them is known."""
    left = set(failed) - with_consequences(output for each in known for output in each.outputs)
    if any(not each.outputs for each in known) and (len(causes(left)) < 2 or "components" in left):
        return []
    return causes(left)
