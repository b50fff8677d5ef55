"""Read top-level code, or a function's body: put each case where the data comes in."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from refpca.reader import names
from refpca.reader.binding import likeliest_binding
from refpca.reader.contract import passes_frames
from refpca.reader.entries import Entry
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.search import Reader
from refpca.reader.site import Site
from refpca.reader.source.facts import own_nodes
from refpca.reader.source.flow import Flow, body_of
from refpca.reader.source.inlets import find_inlets
from refpca.reader.source.program import Statement
from refpca.reader.source.quiet import at
from refpca.reader.source.script import AS_ARRAY, AS_FRAME

_MAX_SITES = 4


def read_top_level(reader: Reader, *, through: Entry | None = None) -> list[Finding | Unanswered]:
    """The PCAs that top-level code does itself, or those that it does `through` a function."""
    return [
        outcome
        for flow in reader.source.top_levels
        for outcome in _read_block(reader, flow, "the script", through)
    ]


def read_body(
    reader: Reader, entry: Entry, *, through: Entry | None = None
) -> list[Finding | Unanswered]:
    """The same for a function that loads its own data, or that prints and returns nothing."""
    program, statement = reader.source.program, entry.statement
    prelude = [
        s
        for s in program.needed_for(entry.work.uses)
        if s.cell.module == statement.cell.module and not s.is_import
    ]
    binding = likeliest_binding(entry)
    passed = dict(zip(binding.parameters, binding.arguments, strict=True))
    arguments = []
    for parameter in entry.parameters:
        default = ast.unparse(parameter.default) if parameter.default else "None"
        value = {
            "X": AS_FRAME if passes_frames(reader.source, [entry], entry.name) else AS_ARRAY,
            "k": "2" if parameter.meaning != "fraction" else default.replace("None", "0.8"),
        }.get(passed.get(parameter, ""), default)
        arguments.append(statement.replaced_by(at(entry.node, f"{parameter.name} = {value}")))
    body = [_keeping_returned(s) for s in body_of(statement, entry.node)]
    flow = Flow([*prelude, *arguments, *filter(None, body)], reader.source.graph)
    found = _read_block(reader, flow, f"the body of {entry.name}", through, start=len(prelude))
    return [replace(outcome, entries=(entry,)) for outcome in found]


def _keeping_returned(statement: Statement) -> Statement | None:
    node = statement.node
    if isinstance(node, ast.Return) and node.value:
        kept = ast.Assign([ast.Name("returned", ast.Store())], node.value)
        return statement.replaced_by(ast.fix_missing_locations(ast.copy_location(kept, node)))
    leaves = any(
        isinstance(inner, (ast.Return, ast.Global, ast.Nonlocal))
        for inner in (node, *own_nodes(node))
    )
    return None if leaves and not statement.is_definition else statement


def _read_block(
    reader: Reader, flow: Flow, label: str, through: Entry | None, start: int = 0
) -> list[Finding | Unanswered]:
    if not reader.source.program.is_python:
        return []
    outcomes: list[Finding | Unanswered] = []
    for site in [site for site in _sites(reader, flow, through) if site >= start][:_MAX_SITES]:
        inlets = find_inlets(flow, site)
        outcomes.append(
            Site(reader, flow, site, inlets, label).read()
            if inlets
            else Unanswered(label, None, False)
        )
    # A decomposition that nothing is projected on is a side calculation, if another goes further.
    found = [each for each in outcomes if isinstance(each, Finding)]
    complete = [each for each in found if each.readings[0].projects and each.readings[0].shows_pca]
    return [*(complete or found)] or outcomes


def _sites(reader: Reader, flow: Flow, through: Entry | None) -> Iterator[int]:
    indices = [
        i
        for i, statement in enumerate(flow.statements)
        if not statement.is_definition and flow.writes[i]
    ]
    if through:
        yield from (
            i
            for i in indices
            if through.node in flow.work(i).functions and not flow.work(i).ready_made
        )
        return
    own = [i for i in indices if flow.work(i).decomposes and not _is_other_method(flow, i)]
    by_hand = [
        i
        for i in indices
        if flow.work(i).iterates and (flow.work(i).multiplies or flow.work(i).functions)
    ]
    fitted = [
        i
        for i in indices
        if flow.statements[i].facts.calls & {"fit", "fit_transform"}
        and any(flow.work(j).ready_made for j in flow.feeding(i) | {i})
    ]
    # A solver of its own counts beside a library's, unless it only works on that one's results.
    apart = [i for i in by_hand if i not in {*own, *flow.fed_by(own), *flow.feeding_any(own)}]
    yield from [*own, *apart[:2]] or ([] if reader.source.has_own_work else fitted[:1])


def _is_other_method(flow: Flow, index: int) -> bool:
    return any(names.says_other_method(getattr(f, "name", "")) for f in flow.work(index).functions)
