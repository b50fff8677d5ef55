"""A class's other ways to the scores, which must be right too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refpca.engine.reading import Call, Output, Reading, renamed, variables_in
from refpca.engine.replies import Crash
from refpca.reader import contract
from refpca.reader.behaviour import Root
from refpca.reader.binding import likeliest_binding, requests
from refpca.reader.classes.layout import Layout, is_fit, is_transform
from refpca.reader.classes.methods import context_of, takes_fraction
from refpca.reader.entries import Entry
from refpca.reader.search import Reader
from refpca.reader.trial import Trial


def other_routes(reader: Reader, layout: Layout, trial: Trial) -> Iterator[Reading]:
    for method, call in _routes(layout, trial.reading):
        call = call if "k" in variables_in(call.setup) else replace(call, request="own")
        context = replace(context_of(reader, layout), label=f"{layout.name}.{method.name}")
        names = reader.source.names_of_results(method, own_name_first=True)
        outcome = reader.attempt(call, [Root("result", True, names)], context)
        if isinstance(outcome, Trial) and outcome.reading.output("scores"):
            kept = _kept_components(reader, trial, call) if method is layout.fit_transform else ()
            outputs = tuple({o.role: o for o in (*kept, *outcome.reading.outputs)}.values())
            ledger = outcome.reading.ledger.settling("reading.whitened")
            yield replace(outcome.reading, outputs=outputs, ledger=ledger, unjudged=())
        elif isinstance(outcome, Crash) and method is layout.fit_transform:
            scores = Output("scores", "result", transposed=call.columns)
            yield Reading(context.label, call, (scores,), trial.reading.standardization)


def single_rows(layout: Layout, main: Reading) -> Iterator[Reading]:
    """A transform that has a branch for one sample is given the samples one at a time."""
    scores, method = main.output("scores"), next(filter(is_transform, layout.uses), None)
    if not (scores and method and "ndim" in method.work.attributes) or main.call.columns:
        return
    if scores.expression.startswith(f"{method.callee}(X") and not main.call.given:
        each = f"np.array([np.ravel({renamed(scores.expression, X='row')}) for row in X])"
        outputs = (replace(scores, expression=each, transposed=False),)
        label = f"{main.label}, on one row at a time"
        yield Reading(label, main.call, outputs, main.standardization, chain=True, spot_check=True)


def second_fit(layout: Layout, main: Reading) -> Iterator[Reading]:
    """The same object, fitted and used on other data first. It must forget that."""
    call = main.call
    creation, _, fitting = call.setup.partition("\n")
    plain = call.form == "array" and call.request in ("count", "own") and not call.given
    fits_apart = layout.fit and is_fit(layout.fit) and fitting
    if plain and fits_apart and "X" not in variables_in(creation):
        uses = [o.expression for o in main.outputs if "Y" not in variables_in(o.expression)]
        earlier = renamed("\n".join([fitting, ", ".join(uses)]), X="other")
        setup = f"{creation}\nother = np.cumsum(X, axis=1) + 1\n{earlier}\n{fitting}"
        label, call = f"{main.label}, fitted a second time", replace(call, setup=setup)
        yield Reading(label, call, main.outputs, main.standardization, chain=True, spot_check=True)


def _kept_components(reader: Reader, main: Trial, call: Call) -> tuple[Output, ...]:
    """The attribute that holds the components, if this call sets it too."""
    output = main.reading.output("components")
    if output is None or not re.fullmatch(r"fitted\.\w+", output.expression):
        return ()
    probe = main.behaviour.probes.first
    reply = reader.subject.run(call, probe, [output.expression])
    shapes = [array.shape for value in reply.values for array in value.arrays.values()]
    wanted = main.interpretation.values[output.expression].raw[probe].shape
    return (output,) if shapes == [wanted] else ()


def _routes(layout: Layout, main: Reading) -> Iterator[tuple[Entry, Call]]:
    """`fit_transform`; what `fit` itself returns; and a transform to a share of the variance."""
    call, both, scores = main.call, layout.fit_transform, main.output("scores")

    def then(method: Entry, before: str) -> Call:
        line = f"result = {method.callee}({likeliest_binding(method).text()})"
        line = contract.centered_text(line) if call.given else line
        return replace(call, setup=f"{before}\n{line}")

    is_unused = both and f"{both.callee}(" not in call.setup
    if both and is_unused and both.returns and likeliest_binding(both).certain:
        yield both, then(both, call.setup.partition("\n")[0])
    if layout.fit and layout.fit.returns and scores and not scores.expression.startswith("result"):
        yield layout.fit, call
    for method in () if "k" in variables_in(call.setup) else filter(takes_fraction, layout.uses):
        binding = likeliest_binding(method)
        if binding.certain and binding.taking("X"):
            request = requests(binding.taking("k"))[0]
            yield method, replace(then(method, call.setup), request=request)
