"""All the uses of a library on one case, gathered into one finding for each law."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from refpca.checking import editions
from refpca.checking.checked import LibraryCheck
from refpca.checking.examiner import Examiner, Run
from refpca.checking.outputs import TWINS, with_consequences
from refpca.checking.sequences.machine import walk
from refpca.checking.sequences.use import Use
from refpca.checking.warned import Warned
from refpca.checking.ways import WAYS, Way, is_walked, way_of
from refpca.engine.records import CheckNote
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check

_SEEDED = re.compile(r"(random_state|seed)\s*(=\s*(?!None)\w|\()")
_UNSEEDED = "two fits differ, as they may when no seed is given"
# The cases that show what a library does with each type.
_TYPED = {"float32": "float32", "int32": "integers"}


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
    """One law on one case. `checks` are those of all the uses that go under it."""

    law: str
    case: Case
    checks: list[Check] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)
    warnings: list[Warned] = field(default_factory=list)

    @property
    def outputs(self) -> set[str]:
        return {output for breach in self.breaches for output in breach.outputs}

    def note(self) -> LibraryCheck:
        check = max(self.checks, key=_gravity)
        broken = f"it breaks the law {check.law}" if check.law != self.law else None
        reason = check.reason or (broken if check.status in ("fail", "advice") else None)
        note = CheckNote.of(Check(self.law, self.case.name, check.status, check.ratio, reason))
        by_gravity = sorted(self.breaches, key=lambda breach: _gravity(breach.check))
        return LibraryCheck(
            **vars(note),
            outputs={o: CheckNote.of(b.check).ratio for b in by_gravity for o in sorted(b.outputs)},
            since=min((breach.since for breach in self.breaches), default=1),
            drawn=bool(self.breaches) and all(breach.drawn for breach in self.breaches),
        )


def laws_on(examiner: Examiner, case: Case, *, core: bool) -> list[str]:
    """Those that can have a finding, as far as the declaration shows."""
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


def findings_on(examiner: Examiner, case: Case, *, core: bool) -> dict[str, Finding]:
    """`core` leaves out all but a plain fit."""
    survey = _Survey(examiner, case)
    if not core:
        survey.try_every_way()
        if is_walked(case) and survey.plain.outcome.answer:
            walk(examiner.adapter, case, survey.hold)
    examiner.subject.save_coverage()
    return survey.findings


class _Survey:
    """One cause is reported once: an output that a simpler use gets wrong is not held against a
    use that has all of that one's traits. Its other outputs are."""

    def __init__(self, examiner: Examiner, case: Case) -> None:
        self._examiner, self._case = examiner, case
        self.findings: dict[str, Finding] = {}
        self._reported: list[tuple[frozenset[str], set[str]]] = []
        self._held: set[Use] = set()
        self.plain = examiner.run(Use(), case)
        for check in self.plain.outcome.checks:
            self._file(check.law, self.plain, [check], editions.FIRST)
        self._remember(self.plain)

    def try_every_way(self) -> None:
        adapter = self._examiner.adapter
        planned = [(w, use) for w in WAYS.values() for use in w.uses_on(adapter, self._case)]
        for way, use in sorted(planned, key=lambda pair: len(pair[1].traits)):
            if self.plain.outcome.answer:
                self._try(way, use)
            elif way.law not in self.findings:
                reason = "the plain fit gives no answer here"
                self._finding(way.law).checks.append(self._unchecked(way.law, reason))

    def hold(self, use: Use) -> None:
        """Judge a use that the machine drew. A failure is shrunk, and then reported."""
        if use in self._held:
            return
        self._held.add(use)
        run = self._examiner.run(use, self._case)
        self._finding(way_of(use, "runs")).warnings += run.warnings
        while failed := [c for c in self._news(run) if c.status in ("fail", "error")]:
            least = self._shrunk(run, failed[0].law)
            for check in self._news(least):
                law = way_of(least.use, check.law)
                if law not in laws_on(self._examiner, self._case, core=False):
                    law = "runs"
                self._file(law, least, [check], editions.CURRENT, drawn=True)
            self._remember(least)

    def _try(self, way: Way, use: Use) -> None:
        run = self._examiner.run(use, self._case)
        self._held.add(use)
        if way.law == "repeatable" and not _SEEDED.search(self._source(run)):
            run = _with_advice(run)
        news = set(self._news(run))
        checks = [
            check
            for check in run.outcome.checks
            if (check.law == way.law and (check not in run.faults or use in way.uses))
            or (check in news and not (way.alone and check.law not in ("runs", "shapes")))
            or (check not in run.faults and (way.law not in LAWS or check.status == "unchecked"))
        ]
        if way.law == "whitened-model":
            checks = [check for check in checks if check.law != "whitening"]
        self._file(way.law, run, checks, editions.CURRENT if use in way.added else editions.FIRST)
        if not way.alone:
            self._remember(run)

    def _source(self, run: Run) -> str:
        return f"{self._examiner.adapter.imports}\n{run.outcome.reading.call.setup}"

    def _news(self, run: Run) -> Iterator[Check]:
        """Its checks that do not hold, and that nothing reported so far accounts for."""
        if run.faults:
            excused = self._excused(run.use)
            yield from (check for check, outputs in run.faults.items() if outputs - excused)

    def _excused(self, use: Use) -> set[str]:
        excused = {o for traits, outputs in self._reported if traits <= use.traits for o in outputs}
        # This case's own type or k may hide a fault that a plain fit shows on another case.
        others = [_TYPED[use.dtype]] if use.dtype else []
        others += ["plain"] if use.traits & {"fraction", "default-k", "other-k"} else []
        for name in others:
            faults = self._examiner.run(Use(), library_cases()[name]).faults
            excused |= with_consequences(o for outputs in faults.values() for o in outputs)
        return excused

    def _shrunk(self, run: Run, law: str) -> Run:
        for use in run.use.simpler():
            if use.is_possible(self._examiner.adapter, self._case):
                simpler = self._examiner.run(use, self._case)
                if any(c.law == law and c.status != "advice" for c in self._news(simpler)):
                    return self._shrunk(simpler, law)
        return run

    def _remember(self, run: Run) -> None:
        wrong = with_consequences(o for outputs in run.faults.values() for o in outputs)
        self._reported.append((run.use.traits, wrong))
        if run.use.twin and "fit-transform" not in run.use.traits:
            self._reported.append((frozenset(["twin"]), wrong & set(TWINS)))

    def _file(
        self, law: str, run: Run, checks: Sequence[Check], since: int, *, drawn: bool = False
    ) -> None:
        if not checks:
            return
        finding = self._finding(law)
        finding.checks += checks
        finding.warnings += run.warnings
        for check in checks:
            if check.status in ("fail", "error"):
                outputs = run.faults[check] - self._excused(run.use) or run.faults[check]
                edition = max(since, editions.of_check(law, check, outputs, run))
                finding.breaches.append(
                    Breach(law, self._case, run, check, outputs, edition, drawn)
                )

    def _finding(self, law: str) -> Finding:
        return self.findings.setdefault(law, Finding(law, self._case))

    def _unchecked(self, law: str, reason: str) -> Check:
        return Check(law, self._case.name, "unchecked", reason=reason)


def _with_advice(run: Run) -> Run:
    checks = [
        replace(check, status="advice", reason=_UNSEEDED)
        if (check.law, check.status) == ("repeatable", "fail")
        else check
        for check in run.outcome.checks
    ]
    return replace(run, outcome=replace(run.outcome, checks=checks))


def _gravity(check: Check) -> tuple[int, float]:
    """One use that was refused, or could not tell, does not undo another's pass."""
    order = ("unchecked", "pass", "advice", "fail", "error")
    return order.index(check.status), inf if check.ratio is None else check.ratio
