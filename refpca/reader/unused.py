"""What a submission offers and no reading runs, found by subtraction."""

import re
from collections.abc import Sequence

from refpca.engine.decide import Doubt, Ledger
from refpca.reader import names
from refpca.reader.entries import Entry, Source
from refpca.reader.finding import Finding
from refpca.reader.source.program import Statement
from refpca.reader.source.script import script_of


def unused_in(source: Source, findings: Sequence[Finding]) -> Ledger:
    """Each public function, method and option that is not run is listed. One that projects or
    reconstructs may be where the PCA is wrong, so it is left out."""
    readings = [reading for finding in findings for reading in finding.readings]
    cut, called = _statements_of(findings), _names_called(findings)
    entries, run = source.entries, entries_run_by(source, findings)
    idle = [e for e in entries if e not in run and not any(each.reaches(e) for each in run)]
    options = [(e, p) for e in run for p in e.parameters if p.default and p.name not in called]
    listed = [f"{entry.name}() was not called" for entry in idle if not entry.name.startswith("_")]
    listed += [f"{p.name} of {entry.name}() was left at its default" for entry, p in options]
    judged = {role for each in readings for role in each.expressions}
    holders = " ".join(each.expressions.get("components", "") for each in readings)
    components = set(re.findall(r"\w+", holders))
    left_out = [
        Doubt(f"{entry.name} may be a step of the PCA, and could not be tested", "reading.call")
        for entry in idle
        if _may_be_a_step(entry, judged, components)
    ]
    assumed = [
        Doubt(f"the code runs a library's PCA ({s.place}), maybe only to compare", "reading.entry")
        for s in cut
        if source.has_own_work and source.graph.work_of(s.node, s.facts).ready_made
    ]
    return Ledger(tuple(assumed), tuple(left_out), tuple(listed))


def entries_run_by(source: Source, findings: Sequence[Finding]) -> list[Entry]:
    """The functions and methods that these call directly, or whose bodies they run."""
    called = _names_called(findings)
    bodies = [entry for each in findings if each.readings[0].call.script for entry in each.entries]
    return [entry for entry in source.entries if entry.called_as & called] + bodies


def _statements_of(findings: Sequence[Finding]) -> list[Statement]:
    scripts = (script_of(reading.call) for each in findings for reading in each.readings)
    return [statement for script in scripts if script for statement in script.statements]


def _names_called(findings: Sequence[Finding]) -> set[str]:
    readings = (reading for finding in findings for reading in finding.readings)
    code = [text for each in readings for text in (each.call.setup, *each.expressions.values())]
    code += [path for each in findings for path in each.trial.interpretation.values]
    called = set(re.findall(r"\w+", " ".join(code)))
    return called.union(*(statement.facts.calls for statement in _statements_of(findings)))


def _may_be_a_step(entry: Entry, judged: set[str], components: set[str]) -> bool:
    """`judged` are the roles that some reading has, and `components` the names that hold those."""
    work, role = entry.work, names.meaning_of(entry.name)
    if work.decomposes or work.ready_made or names.says_other_method(entry.name):
        return False
    is_stub = not (entry.returns or work.calls - {"NotImplementedError", ""})
    if role in ("scores", "reconstruction") and role not in judged:
        return is_stub or (work.multiplies and not names.says_driver(entry.name))
    arrays = 0 if work.iterates else sum(p.is_array for p in entry.parameters)
    applies = components & work.attributes or arrays > 1
    # Taking the mean of the rows that it is given is how new rows get centered wrongly.
    averages = components & work.attributes and any("samples" in p.uses for p in entry.parameters)
    alone = not judged & {"scores", "reconstruction"}
    return work.multiplies and bool(averages or (applies and alone))
