"""A subject, ready to check."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.subject import LibrarySubject
from refpca.engine.decide import Doubt
from refpca.engine.reading import Standardization
from refpca.engine.replies import Crash

#: The settings that settle a doubt: a whole declaration, or one about a single member.
AN_ADAPTER, DECLARE = "an Adapter", "--declare"


@dataclass(frozen=True)
class Target:
    """An adapter, the process that runs it, and what probing that has shown.

    Attributes:
        declared: False where the conventions were detected.
        obstacle: Why nothing can be checked.
        doubt: Why a pass would not show that it is right.
        unjudged: What it turned out not to offer.
        variables: Those that the fit sets, and whose members no adapter has declared.
        inherited: The members among those that a known library's class has too.
        recognized: For each member that is no output, the quantity that it holds.
        unrecognized: For each member that may be a wrong result, what is amiss with it.
    """

    adapter: Adapter
    subject: LibrarySubject
    declared: bool = True
    obstacle: Crash | Doubt | None = None
    doubt: Doubt | None = None
    unjudged: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    inherited: tuple[str, ...] = ()
    recognized: Mapping[str, str] = field(default_factory=dict)
    unrecognized: Mapping[str, str] = field(default_factory=dict)

    def changed(self, *unjudged: str, **fields: object) -> "Target":
        """With these fields of the adapter replaced, and with more that is not judged."""
        adapter = replace(self.adapter, **fields)  # type: ignore[arg-type]
        return replace(self, adapter=adapter, unjudged=(*self.unjudged, *unjudged))

    @property
    def doubt_about_members(self) -> Doubt | None:
        reasons = "; ".join(f"{path} {amiss}" for path, amiss in self.unrecognized.items())
        return Doubt(reasons, DECLARE) if reasons else None


def scaling_of(adapter: Adapter) -> Standardization:
    return Standardization("sd", adapter.standardize) if adapter.standardize else Standardization()
