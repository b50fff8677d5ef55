"""Look at what fitting left behind, and at what the methods then give."""

import ast
from collections.abc import Mapping
from dataclasses import replace

from refpca.engine.reading import Call, Output, Reading, variables_in
from refpca.engine.replies import Crash
from refpca.reader import contract, names
from refpca.reader.behaviour import Root
from refpca.reader.binding import DEFAULT, bindings, setting_choices
from refpca.reader.classes.layout import Layout, is_inverse_transform, is_transform
from refpca.reader.entries import Entry, Parameter
from refpca.reader.meaning.shown import Context
from refpca.reader.search import Reader
from refpca.reader.trial import Trial, with_new_scores
from refpca.spec.cases.classroom import suite
from refpca.spec.laws.answer import Role


def context_of(reader: Reader, layout: Layout) -> Context:
    docstring = ast.get_docstring(layout.fit.node) if layout.fit else None
    return reader.context(layout.label, layout.statement.text, docstring)


def takes_fraction(method: Entry) -> bool:
    return any(parameter.meaning == "fraction" for parameter in method.parameters)


def attempt_methods(reader: Reader, layout: Layout, call: Call) -> Trial | Crash:
    uses = [method for method in layout.uses if f"{method.callee}(" not in call.setup]
    if any(is_transform(method) and not takes_fraction(method) for method in uses):
        uses = [method for method in uses if not takes_fraction(method)]  # a route of its own
    inverses = [method for method in uses if names.meaning_of(method.name) == "reconstruction"]
    options = {method: _calls(method, "X", call) for method in uses if method not in inverses}
    forward = _working(reader, call, options)
    if isinstance(forward, Crash):
        return forward
    if call.request == "own" and any("k" in variables_in(r.expression) for r in forward.values()):
        call = replace(call, request="count")
    context = context_of(reader, layout)
    trial = reader.attempt(call, _roots(layout, forward), context)
    if isinstance(trial, Crash):
        return trial
    if not trial.reading.shows_pca:
        return reader.attempt(call, [*_roots(layout, forward), Root("printed()", False)], context)

    scores = [output.expression for output in trial.reading.outputs if output.role == "scores"]
    options = {m: [e for data in (*scores, "X") for e in _calls(m, data, call)] for m in inverses}
    if scores and not (inverses or (trial.passes and trial.reading.output("reconstruction"))):
        # A method with a name that says nothing is the inverse if it can take the scores.
        unnamed = [m for m in uses if m.parameters and not names.meaning_of(m.name)]
        options = {m: _calls(m, scores[0], call) for m in unnamed if m.callee not in scores[0]}
    backward = _working(reader, call, options)
    if isinstance(backward, Crash) or not backward:
        return trial
    forward = {method: root for method, root in forward.items() if method not in backward}
    return reader.attempt(call, [*_roots(layout, forward), *backward.values()], context)


def with_required_methods(layout: Layout, trial: Trial) -> Reading:
    """Add new rows. And a `transform` or an inverse that gave nothing usable is judged anyway."""
    call = trial.reading.call
    outputs = {output.role: output for output in trial.reading.outputs}
    recognized = [o.expression for o in (*outputs.values(), *trial.interpretation.intermediates)]
    required: dict[Role, Entry | None] = {
        "scores": next(filter(is_transform, layout.uses), None),
        "reconstruction": next(filter(is_inverse_transform, layout.uses), None),
    }
    for role, method in required.items():
        if method is None or any(f"{method.callee}(" in each for each in recognized):
            continue
        needs = [p for p in method.parameters if p.default is None and p.meaning != "count"]
        if len(needs) <= 1 and (role == "scores" or "scores" in outputs):
            data = "X" if role == "scores" else outputs["scores"].expression
            for expression in _calls(method, data, call)[:1]:
                outputs[role] = Output(role, expression, transposed=call.columns)
    scores = outputs.get("scores")
    refits = any(f"{m.callee}(" in scores.expression for m in layout.starters) if scores else False
    reading = replace(trial.reading, outputs=tuple(outputs.values()))
    return reading if refits else with_new_scores(reading)


def _calls(method: Entry, data: str, call: Call) -> list[str]:
    """Expressions that call the method on the data: all at once, or a row at a time."""
    arrays = (parameter for parameter in method.parameters if parameter.is_array)
    takes_data = next(arrays, next(iter(method.parameters), None))

    def choices(parameter: Parameter) -> list[str]:
        meaning, optional = parameter.meaning, parameter.default is not None
        vague = meaning in (None, "components") and parameter.may_count
        if meaning == "count" or vague:
            return [DEFAULT] if optional and call.request not in ("own", "count") else ["k"]
        is_setting = meaning in ("flag", "fraction", "labels", "file")
        if parameter is takes_data and not is_setting:
            return ["X"]
        if parameter is method.parameters[0] and not is_setting:
            return ["result"]  # as in `transform(model, X)`
        return [DEFAULT] if optional else setting_choices(method, parameter)

    data = contract.centered_text(data) if call.given else data
    expressions = []
    for binding in bindings(method.parameters, choices)[:1]:
        expressions.append(f"{method.callee}({binding.text(X=data)})")
        if binding.taking("X") and not call.columns and names.meaning_of(method.name):
            one = f"{method.callee}({binding.text(X='row')})"
            expressions.append(f"np.array([{one} for row in {data}])")
    return expressions


def _working(
    reader: Reader, call: Call, options: Mapping[Entry, list[str]]
) -> dict[Entry, Root] | Crash:
    """For each method, the first of its expressions that runs. `transform` comes first."""
    expressions = [expression for each in options.values() for expression in each]
    if not expressions:
        return {}
    case = suite(reader.seed, call.domain).probes.first
    reply = reader.subject.run(call, case, expressions, look_inside=True)
    if reply.crash:
        return reply.crash.during(call)
    runs = {each for each, value in zip(expressions, reply.values, strict=True) if not value.crash}
    return {
        method: Root(expression, True, reader.source.names_of_results(method, own_name_first=True))
        for method in sorted(options, key=lambda method: not is_transform(method))
        for expression in [each for each in options[method] if each in runs][:1]
    }


def _roots(layout: Layout, methods: Mapping[Entry, Root]) -> list[Root]:
    """Methods that take the data come first, since they may set attributes."""
    with_data = [root for root in methods.values() if variables_in(root.expression) & {"X", "Xc"}]
    fit = layout.fit if layout.fit and layout.fit.returns else None
    returned = [Root("result", True, layout.source.names_of_results(fit))] if fit else []
    getters = [root for root in methods.values() if root not in with_data]
    return [*with_data, *returned, Root("fitted", False), *getters]
