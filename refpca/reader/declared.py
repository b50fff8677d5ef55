"""A reading that an assignment declares. Only the conventions are still found out."""

import re
from dataclasses import replace

from refpca.engine.reading import Call, Output
from refpca.engine.replies import Crash
from refpca.reader import contract
from refpca.reader.behaviour import Root
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.search import Reader, settle

_LABEL = "the assignment's call"


def read_declared(reader: Reader) -> Finding | Unanswered:
    settings, program = reader.settings, reader.source.program
    assert settings.call is not None
    setup = (
        settings.call
        if re.match(r"\s*[\w, ()]+=(?!=)", settings.call)
        else f"result = {settings.call}"
    )
    called = set(re.findall(r"\w+", setup))
    module = next(
        (s.cell.module for s in program.definitions if s.facts.binds & called), program.modules[-1]
    )
    roots = [
        Root(expression, True, {"": (role.replace("new_", ""),)})
        for role, expression in settings.outputs.items()
    ]
    call = Call(module, setup, domain=reader.domain)
    if settings.input_centered:
        call = contract.on_centered_input(call)
        roots = [
            replace(root, expression=contract.centered_text(root.expression)) for root in roots
        ]
    context = reader.context(_LABEL, "\n".join(s.text for s in program.definitions))
    takes_k = any(re.search(r"\bk\b", text) for text in (setup, *settings.outputs.values()))
    outcome = settle(
        lambda call: reader.attempt(
            call,
            roots or [Root(setup.rpartition("\n")[2].partition("=")[0].strip(), True)],
            context,
            settings.outputs,
        ),
        call,
        orientations=[settings.samples_in == "columns"],
        requests=["count", "fraction"] if takes_k else ["own"],
        usable=lambda trial: True,
    )
    if isinstance(outcome, Crash):
        return Unanswered(_LABEL, outcome, True)
    reading = outcome.reading
    if roots:
        # What was declared is judged as that, whatever it looks like.
        found = {(output.role, output.expression): output for output in reading.outputs}
        declared = [
            (role, root.expression) for role, root in zip(settings.outputs, roots, strict=True)
        ]
        outputs = tuple(found.get(pair) or Output(*pair) for pair in declared)
        doubt = (
            reading.if_passing
            if reading.if_passing and reading.if_passing.setting != "reading.outputs"
            else None
        )
        reading = replace(reading, outputs=outputs, if_passing=doubt, if_unexplained=None)
    return Finding(_LABEL, (reading,), outcome)
