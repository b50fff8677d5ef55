"""Steps that take the whole of what the fit returns, as in `transform(model, X)`."""

from dataclasses import replace

from refpca.engine.reading import Reading
from refpca.reader import names
from refpca.reader.behaviour import Root
from refpca.reader.steps.gather import helpers
from refpca.reader.steps.pipeline import Pipeline
from refpca.reader.trial import Trial, with_new_scores


def with_model(pipeline: Pipeline, fit: Trial) -> list[Reading]:
    reader, call = pipeline.reader, fit.reading.call
    if call.given or not fit.passes or "result" in fit.interpretation.values:
        return []
    forward = _step(pipeline, fit, "scores", "X")
    scores = forward.expression if forward else fit.reading.expressions.get("scores")
    backward = _step(pipeline, fit, "reconstruction", scores) if scores else None
    if not (roots := [root for root in (forward, backward) if root]):
        return []
    label = " and ".join(root.expression.partition("(")[0] for root in roots)
    context = reader.context(label, reader.source.text_of(pipeline.core))
    model = Root("result", not forward, reader.source.names_of_results(pipeline.core))
    outcome = reader.attempt(call, [*roots, model], context)
    if not isinstance(outcome, Trial):
        return []
    return [replace(with_new_scores(outcome.reading), chain=True, unjudged=())]


def _step(pipeline: Pipeline, fit: Trial, role: str, rows: str) -> Root | None:
    """The first call that runs, of a function that is named for the role."""
    reader = pipeline.reader
    for entry in helpers(pipeline):
        required = [parameter for parameter in entry.parameters if not parameter.default]
        if names.meaning_of(entry.name) != role or len(required) != 2:
            continue
        calls = [f"{entry.callee}(result, {rows})", f"{entry.callee}({rows}, result)"]
        reply = reader.subject.run(fit.reading.call, fit.behaviour.probes.first, calls)
        for expression, value in zip(calls, reply.values, strict=False):
            if value.arrays:
                named = reader.source.names_of_results(entry, own_name_first=True)
                return Root(expression, True, named)
    return None
