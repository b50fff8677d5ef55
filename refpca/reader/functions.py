"""Read a function that takes the data."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call, Output
from refpca.engine.replies import Crash
from refpca.reader import contract, prose
from refpca.reader.behaviour import Root
from refpca.reader.binding import Binding, data_bindings, file_arguments, requests
from refpca.reader.entries import Entry, Parameter
from refpca.reader.finding import Unanswered
from refpca.reader.options import adds_up
from refpca.reader.search import FATAL, Attempt, Reader, against, settle
from refpca.reader.sizes import sizes_written_in
from refpca.reader.trial import Trial

_MAX_BINDINGS = 6
_ARRAY_WORDS = {"T", "shape", "mean", "sum", "std", "reshape", "astype", "transpose"}
_TABLE_WORDS = {"iloc", "loc", "columns", "values", "to_numpy", "drop", "apply", "corr", "index"}


def attempt_function(reader: Reader, entry: Entry) -> Attempt:
    roots = [Root("result", True, reader.source.names_of_results(entry))]
    text, docstring = reader.source.text_of(entry), ast.get_docstring(entry.node)
    return lambda call: reader.attempt(call, roots, reader.context(entry.name, text, docstring))


def read_function(reader: Reader, entry: Entry) -> Trial | Unanswered:
    line = "result = list({}({}))" if entry.yields else "result = {}({})"
    setups = [
        (line.format(entry.callee, arguments), [binding])
        for binding in data_bindings(entry, entry.parameters)
        if binding.taking("X") or binding.taking("FILE")
        for arguments in spelled(binding, entry)
    ]
    return first_that_runs(reader, [entry], setups, attempt_function(reader, entry), entry.name)


def spelled(binding: Binding, entry: Entry) -> list[str]:
    """The binding's arguments as text: once, or once for each kind of file."""
    if not binding.taking("FILE"):
        return [binding.text()]
    return [binding.text(FILE=file) for file in file_arguments(entry)]


def first_that_runs(
    reader: Reader,
    entries: Sequence[Entry],
    setups: Sequence[tuple[str, list[Binding]]],
    attempt: Attempt,
    label: str,
) -> Trial | Unanswered:
    """The first way of calling that gives a PCA's outputs, whether or not they are right. Only
    a failure that rests on a guess lets the next way be tried."""
    text, module = reader.source.text_of(*entries), entries[0].statement.cell.module
    nodes = [node for entry in entries for node in (entry.node, *entry.work.functions)]
    said = "a comment says that they are rows" if prose.samples_in(text) == "rows" else None
    unanswered = Unanswered(label, None, False, tuple(entries))
    failed: list[tuple[Trial, list[Binding]]] = []
    forms = forms_for(reader, entries, label)
    for number, (setup, bound) in enumerate(setups[:_MAX_BINDINGS]):
        for form in forms[: forms.index("array") + 1 if number else None]:
            outcome = settle(
                attempt,
                Call(module, setup, form=form, domain=reader.domain),
                orientations=reader.orientations(text),
                requests=requests(_taking_k(bound)),
                sizes=list if number else lambda: sizes_written_in(nodes, reader.source.program),
            )
            if not number and form == forms[int(forms[0] == "lists")]:
                crash = outcome if isinstance(outcome, Crash) else None
                certain = all(binding.certain for binding in bound) and "saved(" not in setup
                unanswered = Unanswered(label, crash, certain, tuple(entries))
            if isinstance(outcome, Crash):
                if outcome.kind not in FATAL:
                    continue
                stopped = replace(unanswered, crash=outcome, certain=not number)
                return _least_doubtful(failed) or stopped
            if not outcome.reading.shows_pca:
                if not number and (partial := _without_main_output(outcome, entries)):
                    failed.append((partial, []))
                break  # it ran, so the form is not the trouble
            outcome = against(outcome, None if reader.settings.samples_in else said)
            if outcome.passes:
                return _after(failed, outcome)
            assumed = _assumed(outcome, bound, entries)
            failed.append((outcome.assuming(*assumed), bound))
            if not assumed:
                return _least_doubtful(failed) or unanswered
            break
    return _least_doubtful(failed) or unanswered


def _taking_k(bound: Sequence[Binding]) -> Parameter | None:
    return next(filter(None, (binding.taking("k") for binding in bound)), None)


def _assumed(trial: Trial, bound: Sequence[Binding], entries: Sequence[Entry]) -> list[Doubt]:
    label, k = trial.reading.label, _taking_k(bound)
    reasons = []
    if "saved(" in trial.reading.call.setup:
        reasons.append(f"{label} reads a file, and refpca had to guess that file's layout")
    if any(binding.guesses for binding in bound):
        reasons.append(f"it is not clear which arguments {label} takes")
    if k and _may_not_be_k(trial, bound):
        reasons.append(f"refpca passed the number of components as {k.name}, which may not be that")
    elif k and trial.reading.call.request != "count" and not adds_up(entries[0].source.entries):
        reasons.append(f"refpca passed a share of the variance as {k.name}, which may not be that")
    made_up = [doubt for binding in bound for doubt in binding.assumed]
    return made_up + [Doubt(reason, "reading.call") for reason in reasons]


def _may_not_be_k(trial: Trial, bound: Sequence[Binding]) -> bool:
    """It is k if its name says so, or hints at it and its default is the width that comes back."""
    k, width = _taking_k(bound), trial.observations[0].answer.width
    surely = not k or k.meaning == "count" or (k.may_count and k.value == width)
    return not surely and trial.ignores_k


def _after(failed: Sequence[tuple[Trial, list[Binding]]], passing: Trial) -> Trial:
    """A pass without k is in doubt if the parameter left out may be a k that it ignores."""
    for trial, bound in failed if passing.reading.call.request == "own" else ():
        k, width = _taking_k(bound), passing.observations[0].answer.width
        if k and trial.ignores_k and (k.value == width or not (k.default or "read" in k.uses)):
            reason = f"the code keeps {width} components, and ignores {k.name}, which may be k"
            return passing.leaving_out(Doubt(reason, "reading.call"))
    return passing


def _least_doubtful(failed: Sequence[tuple[Trial, list[Binding]]]) -> Trial | None:
    def doubt(pair: tuple[Trial, list[Binding]]) -> tuple[bool, ...]:
        trial, bound = pair
        return not trial.reading.shows_pca, not trial.understood, _may_not_be_k(trial, bound)

    return min(failed, key=doubt)[0] if failed else None


def _without_main_output(trial: Trial, entries: Sequence[Entry]) -> Trial | None:
    """What there is to judge of a call that gives no components, scores or reconstruction."""
    returned = [value for value in trial.interpretation.values.values() if value.deliberate]
    matrix = next((value for value in returned if len(value.shape) == 2), None)
    if matrix is None:
        paths = {value.path for value in returned}
        claims = {output.role for output in trial.reading.outputs if output.expression in paths}
        return trial if claims & {"variances", "ratios"} else None
    if any(e.work.multiplies or e.work.decomposes or e.work.iterates for e in entries):
        return None
    return trial.judging(Output("scores", matrix.path))  # a stored answer, whatever the input


def forms_for(reader: Reader, entries: Sequence[Entry], label: str) -> list[str]:
    """The forms in which it may take its data, the likeliest first."""
    uses = set().union(*(entry.work.uses for entry in entries))
    attributes = set().union(*(entry.work.attributes for entry in entries))
    imports = (statement for statement in reader.source.program.statements if statement.is_import)
    has_pandas = "pd" in uses or any("pandas" in statement.text for statement in imports)
    is_plain = "len" in uses and not (uses & {"np", "numpy"} or attributes & _ARRAY_WORDS)
    called = (label, *(entry.name for entry in entries))
    forms = [
        ("frame", contract.passes_frames(reader.source, entries, *called)),
        ("lists", is_plain and not any(entry.work.multiplies for entry in entries)),
        ("array", True),
        ("matrix", True),
        ("frame", has_pandas or bool(attributes & {*_TABLE_WORDS, "cov"})),
        ("tensor", "torch" in uses),
        ("lists", True),
    ]
    return list(dict.fromkeys(form for form, fits in forms if fits))
