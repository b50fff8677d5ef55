"""Make every use of a library on one case, and report each fault under one law."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refpca.checking import editions
from refpca.checking.examiner import Examiner, Run
from refpca.checking.findings import Breach, Finding, laws_on
from refpca.checking.outputs import TWINS, with_consequences
from refpca.checking.sequences.machine import walk
from refpca.checking.sequences.use import Use
from refpca.checking.ways import WAYS, Way, is_walked, way_of
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.checks import LAWS
from refpca.spec.laws.law import Check

# Not `seed=seed_option` or `seed=subject.seed`. Those are objects, such as a generator, whose state
# moves on from one fit to the next.
_SEEDED = re.compile(r"(random_state|seed)\s*(=\s*(?!None|\1_option|\w+\.\1)\w|\()")
_UNSEEDED = "two fits differ, as they may when no seed is given"
# The cases that show what a library does with each type.
_TYPED = {"float32": "float32", "int32": "integers"}


def findings_on(examiner: Examiner, case: Case, *, core: bool) -> dict[str, Finding]:
    """`core` leaves out all but a plain fit."""
    survey = _Survey(examiner, case)
    if not core:
        survey.try_every_way()
        if is_walked(case) and survey.plain.outcome.answer:
            walk(examiner.adapter, case, survey.try_drawn)
    examiner.subject.save_coverage()
    return survey.findings


class _Survey:
    """Each fault is reported once. If whitening spoils the covariance, then whitening with batches
    is not failed for the covariance again, but its other outputs are still judged."""

    def __init__(self, examiner: Examiner, case: Case) -> None:
        self._examiner, self._case = examiner, case
        self.findings: dict[str, Finding] = {}
        self._reported: list[tuple[frozenset[str], set[str]]] = []
        self._tried: set[Use] = set()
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

    def try_drawn(self, use: Use) -> None:
        """Judge a use that the machine drew. A failure is shrunk, and then reported."""
        if use in self._tried:
            return
        self._tried.add(use)
        run = self._examiner.run(use, self._case)
        self._finding(way_of(use, "runs")).warnings += run.warnings
        while failed := [c for c in self._unreported(run) if c.status in ("fail", "error")]:
            least = self._shrunk(run, failed[0].law)
            for check in self._unreported(least):
                law = way_of(least.use, check.law)
                if law not in laws_on(self._examiner, self._case, core=False):
                    law = "runs"
                self._file(law, least, [check], editions.CURRENT, drawn=True)
            self._remember(least)

    def _try(self, way: Way, use: Use) -> None:
        run = self._examiner.run(use, self._case)
        self._tried.add(use)
        if way.law == "repeatable" and not _SEEDED.search(self._source(run)):
            run = _with_advice(run)
        unreported = set(self._unreported(run))

        def belongs(check: Check) -> bool:
            if (way.law, check.law) == ("whitened-model", "whitening"):
                return False  # that law has a way of its own
            if check not in run.faults:
                return check.law == way.law or way.law not in LAWS or check.status == "unchecked"
            if check.law == way.law and use in way.uses:
                return True
            return check in unreported and (not way.alone or check.law in ("runs", "shapes"))

        checks = list(filter(belongs, run.outcome.checks))
        self._file(way.law, run, checks, editions.CURRENT if use in way.added else editions.FIRST)
        if not way.alone:
            self._remember(run)

    def _source(self, run: Run) -> str:
        return f"{self._examiner.adapter.imports}\n{run.outcome.reading.call.setup}"

    def _unreported(self, run: Run) -> Iterator[Check]:
        """Its checks that do not hold, and that nothing reported so far accounts for."""
        if run.faults:
            wrong = self._already_wrong(run.use)
            yield from (check for check, outputs in run.faults.items() if outputs - wrong)

    def _already_wrong(self, use: Use) -> set[str]:
        """The outputs that have failed in a use with only some of this one's traits."""
        wrong = {o for traits, outputs in self._reported if traits <= use.traits for o in outputs}
        # A fault with this dtype or k may be reported already, for a plain fit on another case.
        others = [_TYPED[use.dtype]] if use.dtype else []
        others += ["plain"] if use.traits & {"fraction", "default-k", "other-k", "mle"} else []
        for name in others:
            faults = self._examiner.run(Use(), library_cases()[name]).faults
            wrong |= with_consequences(o for outputs in faults.values() for o in outputs)
        return wrong

    def _shrunk(self, run: Run, law: str) -> Run:
        for use in run.use.simpler():
            if use.is_possible(self._examiner.adapter, self._case):
                simpler = self._examiner.run(use, self._case)
                if any(c.law == law and c.status != "advice" for c in self._unreported(simpler)):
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
                outputs = run.faults[check] - self._already_wrong(run.use) or run.faults[check]
                edition = max(since, editions.of_check(law, check, outputs, run))
                finding.breaches.append(
                    Breach(law, self._case, run, check, outputs, edition, drawn)
                )

    def _finding(self, law: str) -> Finding:
        return self.findings.setdefault(law, Finding(law, self._case))

    def _unchecked(self, law: str, reason: str) -> Check:
        return Check(law, self._case.name, "unchecked", reason=reason)


def _with_advice(run: Run) -> Run:
    """With a failure of `repeatable` turned into advice."""
    checks = [
        replace(check, status="advice", reason=_UNSEEDED)
        if (check.law, check.status) == ("repeatable", "fail")
        else check
        for check in run.outcome.checks
    ]
    return replace(run, outcome=replace(run.outcome, checks=checks))
