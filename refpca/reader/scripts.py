"""Read top-level code, or a function's body: put each case where the data comes in."""

import ast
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
from refpca.reader.source.work import Work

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
    prelude = [each for each in program.needed_for(entry.work.uses) if not each.is_import]
    passed = dict(likeliest_binding(entry).pairs)
    data = AS_FRAME if passes_frames(reader.source, [entry], entry.name) else AS_ARRAY
    arguments = []
    for parameter in entry.parameters:
        default = ast.unparse(parameter.default) if parameter.default else "None"
        value = {
            "X": data,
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
        return statement.assigning("returned", node.value)
    exits = (ast.Return, ast.Global, ast.Nonlocal)
    leaves = any(isinstance(inner, exits) for inner in (node, *own_nodes(node)))
    return None if leaves and not statement.is_definition else statement


def _read_block(
    reader: Reader, flow: Flow, label: str, through: Entry | None, start: int = 0
) -> list[Finding | Unanswered]:
    if not reader.source.program.is_python:
        return []
    outcomes: list[Finding | Unanswered] = []
    for site in [site for site in _sites(reader, flow, through) if site >= start][:_MAX_SITES]:
        if inlets := find_inlets(flow, site):
            outcomes.append(Site(reader, flow, site, inlets, label).read())
        else:
            outcomes.append(Unanswered(f"{label} ({flow.statements[site].place})", None, False))
    # A decomposition that nothing is projected on is a side calculation, if another goes further.
    found = [each for each in outcomes if isinstance(each, Finding)]
    complete = [each for each in found if each.readings[0].projects and each.readings[0].shows_pca]
    return [*(complete or found)] or outcomes


def _sites(reader: Reader, flow: Flow, through: Entry | None) -> list[int]:
    steps = (i for i, s in enumerate(flow.statements) if not s.is_definition and flow.writes[i])
    works = {index: flow.work(index) for index in steps}
    fits = [i for i in works if flow.statements[i].facts.calls & {"fit", "fit_transform"}]
    fitted = [i for i in fits if any(flow.work(j).ready_made for j in flow.feeding(i) | {i})]
    # Calls are matched by name, so fitting a library's model seems to reach the code's own `fit`.
    works = {i: work for i, work in works.items() if i not in fitted or work.ready_made}
    if through:
        return [
            i for i, work in works.items() if through.node in work.functions and not work.ready_made
        ]
    own = [i for i, work in works.items() if work.decomposes and not _is_other_method(work)]
    by_hand = [
        i for i, work in works.items() if work.iterates and (work.multiplies or work.functions)
    ]
    # A solver of its own counts beside a library's, unless it only works on that one's results.
    linked = {*own, *flow.fed_by(own), *flow.feeding_any(own)} if by_hand else set()
    apart = [i for i in by_hand if i not in linked]
    return [*own, *apart[:2]] or ([] if reader.source.has_own_work else fitted[:1])


def _is_other_method(work: Work) -> bool:
    return any(names.says_other_method(getattr(f, "name", "")) for f in work.functions)
