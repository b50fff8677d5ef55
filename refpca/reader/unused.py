"""What a submission offers and no reading runs, found by subtraction."""

import re
from collections.abc import Sequence

from refpca.engine.decide import Doubt, Ledger
from refpca.reader import names
from refpca.reader.entries import Entry, Source
from refpca.reader.finding import Finding
from refpca.reader.source.script import script_of


def unused_in(source: Source, findings: Sequence[Finding]) -> Ledger:
    """Each public function, method and option that is not run is listed. A method that projects
    may be where the PCA is wrong, so it is left out."""
    readings = [reading for finding in findings for reading in finding.readings]
    cut = [s for each in readings if (script := script_of(each.call)) for s in script.statements]
    code = [text for each in readings for text in (each.call.setup, *each.expressions.values())]
    code += [path for each in findings for path in each.trial.interpretation.values]
    called = set(re.findall(r"\w+", " ".join(code)))
    called = called.union(*(statement.facts.calls for statement in cut))
    methods = [m for each in source.classes.values() for m in source.methods(each).values()]
    entries = [*source.functions, *methods]
    run = [entry for entry in entries if entry.called_as & called]
    run += [e for each in findings if each.readings[0].call.script for e in each.entries]
    idle = [e for e in entries if e not in run and not any(each.reaches(e) for each in run)]
    options = [(e, p) for e in run for p in e.parameters if p.default and p.name not in called]
    listed = [f"{entry.name}() was not called" for entry in idle if not entry.name.startswith("_")]
    listed += [f"{p.name} of {entry.name}() was left at its default" for entry, p in options]
    left_out = [
        Doubt(f"{entry.name} projects data too, and refpca could not call it", "reading.call")
        for finding in findings
        for entry in idle
        if (_may_project_wrongly if entry in methods else _may_be_its_projection)(entry, finding)
    ]
    assumed = [
        Doubt(f"it runs a library's PCA ({s.place}), maybe only to compare", "reading.entry")
        for s in cut
        if source.has_own_work and source.graph.work_of(s.node, s.facts).ready_made
    ]
    return Ledger(tuple(assumed), tuple(left_out), tuple(listed))


def _may_be_its_projection(function: Entry, finding: Finding) -> bool:
    """Whether it multiplies two arrays, beside a function that only finds the components."""
    work, arrays = function.work, [p for p in function.parameters if p.is_array]
    is_product = work.multiplies and not (work.decomposes or work.iterates) and len(arrays) > 1
    alone = not any(each.projects or each.call.script for each in finding.readings)
    return bool(
        is_product and function.returns and alone and not names.says_other_method(function.name)
    )


def _may_project_wrongly(method: Entry, finding: Finding) -> bool:
    """Whether it applies the components, and is the only one to, or takes its rows' own mean."""
    components = finding.readings[0].expressions.get("components", "").removeprefix("fitted.")
    applies = method.work.multiplies and components in method.work.attributes
    averages = any("samples" in parameter.uses for parameter in method.parameters)
    alone = not any(reading.projects for reading in finding.readings)
    return applies and not method.work.decomposes and (averages or alone)
