"""A reading that an assignment declares. Only the conventions are still found out."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace

from refpca.engine.reading import Call, Output, Reading
from refpca.engine.replies import Crash
from refpca.reader import contract
from refpca.reader.behaviour import Root
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.search import Reader, settle
from refpca.spec.laws.answer import Role

_LABEL = "the assignment's call"


def read_declared(reader: Reader) -> Finding | Unanswered:
    settings, program = reader.settings, reader.source.program
    assert settings.call is not None
    setup = declared_setup(settings.call)
    called = set(re.findall(r"\w+", setup))
    module = next(
        (s.cell.module for s in program.definitions if s.facts.binds & called), program.modules[-1]
    )
    named = dict(settings.outputs)
    call = Call(module, setup, domain=reader.domain)
    if settings.input_centered:
        call = contract.on_centered_input(call)
        named = {role: contract.centered_text(text) for role, text in named.items()}
    roots = roots_for(named) or [Root(setup.rpartition("\n")[2].partition("=")[0].strip(), True)]
    context = reader.context(_LABEL, "\n".join(s.text for s in program.definitions))
    takes_k = any(re.search(r"\bk\b", text) for text in (setup, *settings.outputs.values()))
    outcome = settle(
        lambda call: reader.attempt(call, roots, context, named),
        call,
        orientations=[settings.samples_in == "columns"],
        requests=["count", "fraction"] if takes_k else ["own"],
        usable=lambda trial: True,
    )
    if isinstance(outcome, Crash):
        return Unanswered(_LABEL, outcome, True)
    reading = outcome.reading
    if named:
        ledger = reading.ledger.settling("reading.outputs")
        reading = replace(reading, outputs=as_declared(reading, named), ledger=ledger)
    return Finding(_LABEL, (reading,), outcome)


def declared_setup(call: str) -> str:
    """A bare expression is given the name `result`."""
    match ast.parse(call).body:
        case [ast.Expr()]:
            return f"result = {call.strip()}"
    return call


def roots_for(named: Mapping[Role, str]) -> list[Root]:
    return [Root(text, True, {"": (role.removeprefix("new_"),)}) for role, text in named.items()]


def as_declared(reading: Reading, named: Mapping[Role, str]) -> tuple[Output, ...]:
    """Each is judged as its role, whatever it looks like, under the conventions that were found."""
    found = {(output.role, output.expression): output for output in reading.outputs}
    return tuple(found.get(pair) or Output(*pair) for pair in named.items())
