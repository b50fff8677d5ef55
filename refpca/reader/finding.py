"""What reading a submission comes to."""

from dataclasses import dataclass, field, replace

from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import Reading
from refpca.engine.records import Problem
from refpca.engine.replies import Crash
from refpca.reader.entries import Entry
from refpca.reader.trial import Trial


@dataclass(frozen=True)
class Finding:
    """One PCA in the submission, and each way of calling it: its steps, or its methods.

    `trial` is of the call that holds the decomposition.
    """

    label: str
    readings: tuple[Reading, ...]
    trial: Trial
    entries: tuple[Entry, ...] = ()

    def noting(self, entries: Ledger) -> "Finding":
        return replace(self, readings=tuple(each.noting(entries) for each in self.readings))

    @property
    def is_partial(self) -> bool:
        """Whether code outside its functions must do some of the PCA: center, sort or project."""
        whole = [each for each in self.readings if not (each.call.given or each.chain)]
        return not any(each.projects for each in whole)


@dataclass(frozen=True)
class Unanswered:
    """A candidate that gave no answer. `certain` says that it was called as it is meant to be."""

    label: str
    crash: Crash | None
    certain: bool
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Discovery:
    """The PCAs to grade. `obstacle` is why there are none, or why they may not be all, and
    `crash` is the crash behind that. `ledger` has what it offers and no reading runs."""

    findings: tuple[Finding, ...] = ()
    obstacle: Problem | Doubt | None = None
    remarks: tuple[str, ...] = ()
    crash: Crash | None = None
    ledger: Ledger = field(default_factory=Ledger)
