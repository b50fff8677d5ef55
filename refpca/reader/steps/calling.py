"""Call one function on the results so far, and read what it gives."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call, Request
from refpca.engine.replies import Crash
from refpca.reader.behaviour import Root
from refpca.reader.binding import (
    DEFAULT,
    Binding,
    bindings,
    file_arguments,
    requests,
    setting_choices,
)
from refpca.reader.entries import Entry, Parameter
from refpca.reader.finding import Unanswered
from refpca.reader.functions import forms_for
from refpca.reader.search import FATAL, settle
from refpca.reader.steps.pipeline import CENTERED, VARIABLES, Pipeline
from refpca.reader.trial import Trial

_MAX_BINDINGS, _MAX_CALLS = 10, 24


def read_step(
    pipeline: Pipeline, entry: Entry, roles: Collection[str], likely: list[str]
) -> Trial | Unanswered:
    """The first way of calling it that passes, or else the likeliest that gives one of the roles.
    `likely` are the variables that its parameters take, where their names do not say."""
    reader = pipeline.reader
    text = reader.source.text_of(entry)
    context = reader.context(entry.name, text, ast.get_docstring(entry.node))
    if pipeline.has("components") or pipeline.standardization.scaling != "none":
        context = replace(context, standardization=pipeline.standardization)
    named = reader.source.names_of_results(entry, own_name_first=entry is not pipeline.core)
    chooses_k = any(parameter.meaning == "fraction" for parameter in entry.parameters)
    judged = {"centered", "covariance"} & set(roles) | ({"count"} if chooses_k else set())
    attempt = partial(
        reader.attempt, roots=[Root("result", True, named)], context=context, judged=judged
    )
    orientations = (
        reader.orientations(text) if pipeline.columns is None else [pipeline.columns_for(entry)]
    )

    def usable(trial: Trial) -> bool:
        return any(output.role in roles for output in trial.reading.outputs)

    calls = list(_calls(pipeline, entry, likely))
    if pipeline.columns is None and likely[0] != "S":  # the first step settles the data's form
        forms = forms_for(reader, [entry], entry.name)
        calls = [(binding, replace(call, form=form)) for form in forms for binding, call in calls]
    best: Trial | Unanswered = Unanswered(entry.name, None, True, (entry,))
    for binding, call in calls[:_MAX_CALLS]:
        if isinstance(best, Trial) and call.form != best.reading.call.form:
            break  # a form is chosen because it runs, never because it passes
        sized = any(each.role in ("components", "scores") and not each.full for each in call.given)
        takes_k = binding.taking("k")
        senses: list[Request] = ["count"] if sized and not takes_k else requests(takes_k)
        outcome = settle(attempt, call, orientations=orientations, requests=senses, usable=usable)
        if isinstance(outcome, Crash):
            if isinstance(best, Unanswered) and not best.crash:
                best = replace(best, crash=outcome, certain=binding.certain)
            if outcome.kind in FATAL:
                break
        elif usable(outcome) and outcome.passes:
            return outcome
        elif usable(outcome) and not isinstance(best, Trial):
            unclear = Doubt(f"it is not clear which arguments {entry.name} takes", "reading.call")
            best = outcome.assuming(*binding.assumed, *[unclear] * bool(binding.guesses))
    return best


def _calls(pipeline: Pipeline, entry: Entry, likely: list[str]) -> Iterator[tuple[Binding, Call]]:
    is_later = pipeline.core in pipeline.entries
    builds_on = {"W", "L", "R", "Z"} if is_later else {"X", "Xc", "S", "FILE"}
    found = bindings(entry.parameters, partial(_choices, pipeline, entry, likely))
    known = {"Xc": CENTERED} | pipeline.known
    for binding in [each for each in found if builds_on & set(each.arguments)][:_MAX_BINDINGS]:
        givens = [known[argument].given for argument in binding.arguments if argument in known]
        before = pipeline.unsorted if None in givens else Call("", "")
        for expression in _spellings(pipeline, entry, binding):
            call = Call(
                entry.statement.cell.module,
                f"{before.setup}result = {expression}",
                form=pipeline.form,
                domain=pipeline.domain,
                given=tuple(dict.fromkeys([*before.given, *filter(None, givens)])),
                given_as=pipeline.standardization,
                fixed_k=pipeline.fixed_k,
            )
            yield binding, call


def _choices(
    pipeline: Pipeline, entry: Entry, likely: list[str], parameter: Parameter
) -> list[str]:
    meaning, may_count = parameter.meaning, parameter.may_count
    if pipeline.core in pipeline.entries and parameter.name in ("W", "U", "V", "P"):
        meaning, may_count = "components", False
    if meaning == "components" and not may_count and parameter.default is None:
        return [each for each in ("W", "Z") if each in pipeline.known]
    if meaning in ("count", "fraction"):
        is_rival = meaning == "fraction" and any(p.meaning == "count" for p in entry.parameters)
        return [DEFAULT if parameter.default else "0"] if is_rival else ["k"]
    if parameter.default is not None and not parameter.is_array:
        return ["k", DEFAULT] if may_count and meaning in (None, "components") else [DEFAULT]
    if meaning == "file":
        return ["FILE"]
    if settings := setting_choices(entry, parameter):
        return settings

    meanings = {each.meaning for each in entry.parameters}
    data = "X" if "mean" in meanings or likely[0] == "X" else pipeline.data
    is_second = any(p.meaning == "data" for p in takewhile(parameter.__ne__, entry.parameters))
    if meaning == "data" and is_second and data == "X":  # as in `project(train, test, mean, W)`
        return ["Y"]
    matrix = "S" if likely[0] == "S" and "covariance" not in meanings else data
    by_name = {"data": matrix, "singular": "L", **VARIABLES}
    first = by_name.get(meaning or "", "k" if may_count else "")
    available = {*pipeline.known, "X", "k", *(["FILE"] if file_arguments(entry) else [])}
    others = [v for v in (*likely, *pipeline.known, "k") if v in available]
    others = [data if variable in ("X", "Xc") else variable for variable in others]
    if first in available and "read" not in parameter.uses:
        return [first]  # any argument would run, and another could excuse its leaving this one out
    if meaning in ("data", "centered"):
        others = [variable for variable in others if variable in (data, "Z", "S", "FILE")]
    return [first, *others] if first in (*available, "Xc") else others


def _spellings(pipeline: Pipeline, entry: Entry, binding: Binding) -> Iterator[str]:
    if binding.taking("FILE"):
        yield from (f"{entry.callee}({binding.text(FILE=file)})" for file in file_arguments(entry))
        return
    yield f"{entry.callee}({binding.text()})"
    rows = next((argument for argument in binding.arguments if argument in ("X", "Xc", "Z")), None)
    if rows and pipeline.has("components") and not (pipeline.columns or binding.guesses):
        yield f"np.array([{entry.callee}({binding.text(**{rows: 'row'})}) for row in {rows}])"
