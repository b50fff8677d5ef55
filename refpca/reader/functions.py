"""Read a function that takes the data."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call, Output
from refpca.engine.replies import Crash
from refpca.reader import contract, prose
from refpca.reader.behaviour import Root
from refpca.reader.binding import Binding, data_bindings, file_arguments, requests
from refpca.reader.entries import Entry, Parameter
from refpca.reader.finding import Unanswered
from refpca.reader.search import FATAL, Attempt, Reader, against, settle
from refpca.reader.sizes import dropped_column, sizes_written_in
from refpca.reader.trial import Trial

_MAX_BINDINGS = 6
_ARRAY_WORDS = {"T", "shape", "mean", "sum", "std", "reshape", "astype", "transpose"}
_TABLE_WORDS = {
    "iloc", "loc", "columns", "values", "to_numpy", "drop", "apply", "corr", "cov", "index",
    "as_matrix",
}  # fmt: skip


def attempt_function(reader: Reader, entry: Entry) -> Attempt:
    roots = [Root("result", True, reader.source.names_of_results(entry))]
    text, docstring = reader.source.text_of(entry), ast.get_docstring(entry.node)
    return lambda call: reader.attempt(call, roots, reader.context(entry.name, text, docstring))


def read_function(reader: Reader, entry: Entry) -> Trial | Unanswered:
    setups = [
        (
            ("result = list({})" if entry.yields else "result = {}").format(
                f"{entry.callee}({arguments})"
            ),
            [binding],
        )
        for binding in data_bindings(entry, entry.parameters)
        if binding.taking("X") or binding.taking("FILE")
        for arguments in spelled(binding, entry)
    ]
    return first_that_runs(reader, [entry], setups, attempt_function(reader, entry), entry.name)


def spelled(binding: Binding, entry: Entry) -> list[str]:
    """The binding's arguments as text: once, or once for each kind of file."""
    if not binding.taking("FILE"):
        tables = {
            "first": "np.column_stack([np.arange(len(X)), X])",
            "last": "np.column_stack([X, np.arange(len(X)) % 2])",
        }
        table = tables.get(dropped_column(entry) or "", "X")
        return [binding.text(X=table)]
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
    said = "a comment says rows" if prose.samples_in(text) == "rows" else None
    unanswered = Unanswered(label, None, False, tuple(entries))
    failed: list[tuple[Trial, list[Binding]]] = []
    forms = forms_for(reader, entries, label)
    for number, (setup, bound) in enumerate(setups[:_MAX_BINDINGS]):
        for form in forms[: forms.index("array") + 1 if number else None]:
            outcome = settle(
                attempt,
                Call(module, setup, form=form, domain=reader.domain),
                orientations=reader.orientations(text),
                requests=requests(_taking_k(bound), text),
                sizes=list if number else lambda: sizes_written_in(nodes, reader.source.program),
            )
            if not number and form == forms[int(forms[0] == "lists")]:
                crash = outcome if isinstance(outcome, Crash) else None
                certain = all(binding.certain for binding in bound) and "saved(" not in setup
                unanswered = Unanswered(label, crash, certain, tuple(entries))
            if isinstance(outcome, Crash):
                if outcome.kind not in FATAL:
                    continue
                return _least_doubtful(failed) or replace(
                    unanswered, crash=outcome, certain=not number
                )
            if not outcome.reading.shows_pca:
                if not number and (partial := _without_main_output(outcome, entries)):
                    failed.append((partial, []))
                break  # it ran, so the form is not the trouble
            outcome = outcome if reader.settings.samples_in else against(outcome, said)
            if outcome.passes:
                return _after(failed, outcome)
            assumed = _assumed(outcome, bound)
            failed.append((outcome.assuming(*assumed, *_other_units(outcome, entries)), bound))
            if not assumed:
                return _least_doubtful(failed) or unanswered
            break
    return _least_doubtful(failed) or unanswered


def _taking_k(bound: Sequence[Binding]) -> Parameter | None:
    return next(filter(None, (binding.taking("k") for binding in bound)), None)


def _assumed(trial: Trial, bound: Sequence[Binding]) -> list[Doubt]:
    doubts = [doubt for binding in bound for doubt in binding.assumed]
    if "saved(" in trial.reading.call.setup:
        reason = (
            f"{trial.reading.label} reads a file, and refpca may have guessed its layout wrongly"
        )
        doubts.append(Doubt(reason, "reading.call"))
    if any(binding.guesses for binding in bound):
        reason = f"it is not clear how {trial.reading.label} is meant to be called"
        doubts.append(Doubt(reason, "reading.call"))
    if (k := _taking_k(bound)) and _may_not_be_k(trial, bound):
        reason = f"refpca passed k as {k.name}, which may mean something else"
        doubts.append(Doubt(reason, "reading.call"))
    return doubts


def _other_units(trial: Trial, entries: Sequence[Entry]) -> Iterator[Doubt]:
    """A right PCA may change its data first, as `X / 255` does, or its result afterwards."""
    words = set[str]().union(*(entry.work.calls | entry.work.attributes for entry in entries))
    rescaled = [p for e in entries for p in e.parameters if p.is_array and "rescaled" in p.uses]
    if rescaled and not words & {"std", "var", "ptp"}:
        reason = f"it rescales {rescaled[0].name} in a way that refpca does not know"
        yield Doubt(reason, "reading.call")
    if trial.reading.output("reconstruction") and words & {"clip", "uint8"}:
        reason = "it turns its reconstruction into pixel values, which the test data are not"
        yield Doubt(reason, "reading.outputs")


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
            reason = f"it keeps {width} components whatever {k.name} is, which may be meant as k"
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
        claims = [
            o
            for o in trial.reading.outputs
            if trial.interpretation.values[o.expression] in returned
        ]
        return trial if any(output.role in ("variances", "ratios") for output in claims) else None
    if any(e.work.multiplies or e.work.decomposes or e.work.iterates for e in entries):
        return None
    return trial.judging(Output("scores", matrix.path))  # a stored answer, whatever the input


def forms_for(reader: Reader, entries: Sequence[Entry], label: str) -> list[str]:
    """The forms in which it may take its data, the likeliest first."""
    uses = set().union(*(entry.work.uses for entry in entries))
    attributes = set().union(*(entry.work.attributes for entry in entries))
    imports = (statement for statement in reader.source.program.statements if statement.is_import)
    imports_pandas = any("pandas" in statement.text for statement in imports)
    called = (label, *(entry.name for entry in entries))
    likely: dict[str, object] = {
        "frame": contract.passes_frames(reader.source, entries, *called),
        "lists": not (
            uses & {"np", "numpy"}
            or attributes & _ARRAY_WORDS
            or any(e.work.multiplies for e in entries)
        )
        and "len" in uses,
        "array": True,
    }
    possible: dict[str, object] = {
        "matrix": True,
        "frame": attributes & _TABLE_WORDS - {"cov"} or "pd" in uses or imports_pandas,
        "tensor": "torch" in uses,
        "lists": True,
    }
    return list(
        dict.fromkeys(form for table in (likely, possible) for form, fits in table.items() if fits)
    )
