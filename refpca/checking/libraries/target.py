"""A subject, ready to check."""

from dataclasses import dataclass, replace

from refpca.checking.libraries.adapter import Adapter
from refpca.checking.libraries.subject import LibrarySubject
from refpca.engine.decide import Doubt
from refpca.engine.replies import Crash


@dataclass(frozen=True)
class Target:
    """`declared` is False where the conventions were found out. With an `obstacle` nothing can be
    checked, and with a `doubt` a pass is for review. `unjudged` is what probes have ruled out."""

    adapter: Adapter
    subject: LibrarySubject
    declared: bool = True
    obstacle: Crash | Doubt | None = None
    doubt: Doubt | None = None
    unjudged: tuple[str, ...] = ()

    def changed(self, *unjudged: str, **fields: object) -> "Target":
        adapter = replace(self.adapter, **fields)  # type: ignore[arg-type]
        return replace(self, adapter=adapter, unjudged=(*self.unjudged, *unjudged))
