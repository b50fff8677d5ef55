"""The result of one law on one case, over all the uses that are reported under that law."""

from dataclasses import dataclass, field
from math import inf

from refpca.checking.checked import LibraryCheck
from refpca.checking.examiner import Examiner, Run
from refpca.checking.phrases import law_text
from refpca.checking.warned import Warned
from refpca.checking.ways import WAYS
from refpca.engine.records import CheckNote
from refpca.spec.cases.case import Case
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check


@dataclass(frozen=True, eq=False)
class Breach:
    """A run's failed check, reported under `law`.

    Attributes:
        since: The first edition of the suite that makes this check.
        drawn: Only the state machine made this use.
    """

    law: str
    case: Case
    run: Run
    check: Check
    outputs: frozenset[str]
    since: int
    drawn: bool = False


@dataclass
class Finding:
    """`breaches` are the failed ones among the `checks`."""

    law: str
    case: Case
    checks: list[Check] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)
    warnings: list[Warned] = field(default_factory=list)

    @property
    def outputs(self) -> set[str]:
        return {output for breach in self.breaches for output in breach.outputs}

    def note(self) -> LibraryCheck:
        check = max(self.checks, key=_severity)
        broken = f"it breaks {law_text(check.law)}" if check.law != self.law else None
        reason = check.reason or (broken if check.status in ("fail", "advice") else None)
        note = CheckNote.of(Check(self.law, self.case.name, check.status, check.ratio, reason))
        by_severity = sorted(self.breaches, key=lambda breach: _severity(breach.check))
        return LibraryCheck(
            **vars(note),
            outputs={
                o: CheckNote.of(b.check).ratio for b in by_severity for o in sorted(b.outputs)
            },
            since=min((breach.since for breach in self.breaches), default=1),
            drawn=bool(self.breaches) and all(breach.drawn for breach in self.breaches),
        )


def laws_on(examiner: Examiner, case: Case, *, core: bool) -> list[str]:
    """The laws that can have a finding on this case, given what the adapter declares."""
    adapter = examiner.adapter
    undeclared = ["signs"] * (not adapter.signs)
    undeclared += ["captured", "consistent"] * (not adapter.approximate)
    of_ways = WAYS.keys() - {"new-rows"}
    plain = [
        name
        for name, law in LAWS.items()
        if law.applies_to(adapter.outputs) and name not in (*of_ways, *undeclared)
    ]
    ways = [] if core else [way.law for way in WAYS.values() if way.uses_on(adapter, case)]
    return list(dict.fromkeys([*plain, *ways]))


def _severity(check: Check) -> tuple[int, float]:
    """A pass outranks `unchecked`, so that one refused use does not hide that others passed."""
    order = ("unchecked", "pass", "advice", "fail", "error")
    return order.index(check.status), inf if check.ratio is None else check.ratio
