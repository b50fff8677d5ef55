"""Read a function that takes the data."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from refpca.engine.decide import Doubt
from refpca.engine.reading import Call, Output, Reading
from refpca.engine.replies import Crash
from refpca.reader import contract
from refpca.reader.behaviour import Root
from refpca.reader.binding import Binding, data_bindings, file_arguments, requests
from refpca.reader.entries import Entry
from refpca.reader.finding import Unanswered
from refpca.reader.search import FATAL, Attempt, Reader, settle
from refpca.reader.sizes import dropped_column, sizes_written_in
from refpca.reader.trial import Trial

_MAX_BINDINGS = 6
_ARRAY_WORDS = {"T", "shape", "mean", "sum", "std", "reshape", "astype", "transpose"}
TABLE_WORDS = {
    "iloc", "loc", "columns", "values", "to_numpy", "drop", "apply", "corr", "cov", "index",
    "as_matrix",
}  # fmt: skip


def read_function(reader: Reader, entry: Entry) -> Trial | Unanswered:
    roots = [Root("result", True, reader.source.names_of_results(entry))]
    context = reader.context(
        entry.name, reader.source.text_of(entry), ast.get_docstring(entry.node)
    )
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
    return first_that_runs(
        reader, [entry], setups, lambda call: reader.attempt(call, roots, context), entry.name
    )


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
    usable: Callable[[Trial], bool] = lambda trial: trial.reading.shows_pca,
) -> Trial | Unanswered:
    """The first way of calling that gives a PCA's outputs, whether or not they are right."""
    text, module = reader.source.text_of(*entries), entries[0].statement.cell.module
    nodes = [node for entry in entries for node in (entry.node, *entry.work.functions)]
    unanswered = Unanswered(label, None, False, tuple(entries))
    unsure: Trial | None = None
    forms = forms_for(reader, entries, label)
    for number, (setup, bound) in enumerate(setups[:_MAX_BINDINGS]):
        takes_k = next(filter(None, (binding.taking("k") for binding in bound)), None)
        for form in forms[: forms.index("array") + 1 if number else None]:
            outcome = settle(
                attempt,
                Call(module, setup, form=form, domain=reader.domain),
                orientations=reader.orientations(text),
                requests=requests(takes_k, text),
                sizes=lambda: [] if number else sizes_written_in(nodes),  # noqa: B023
                usable=usable,
            )
            if isinstance(outcome, Trial) and usable(outcome):
                # A parameter that only might be k, or a guess at a file's format, has rivals.
                guessed = "saved(" in setup or (
                    takes_k and takes_k.meaning != "count" and _ignores_k(outcome)
                )
                if (outcome.understood and not guessed) or outcome.passes:
                    return outcome
                if not guessed:
                    return unsure if unsure and unsure.reading.shows_pca else outcome
                if "saved(" in setup:
                    reason = f"{label} reads a file, and refpca may have guessed its layout wrongly"
                    outcome = outcome.assuming(Doubt(reason, "reading.call"))
                unsure = (
                    outcome
                    if unsure is None or (outcome.understood and not unsure.understood)
                    else unsure
                )
                break
            if not number and isinstance(outcome, Trial):
                unsure = unsure or _without_main_output(outcome, entries)
            if not number and form == forms[int(forms[0] == "lists")]:
                crash = outcome if isinstance(outcome, Crash) else None
                unanswered = Unanswered(
                    label, crash, all(binding.certain for binding in bound), tuple(entries)
                )
            if isinstance(outcome, Crash) and outcome.kind in FATAL:
                return unsure or replace(unanswered, crash=outcome, certain=not number)
            if isinstance(outcome, Trial):
                break  # it ran, so the form is not the trouble
    return unsure or unanswered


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


def _ignores_k(trial: Trial) -> bool:
    """Whether the width is the same whatever k is, or follows no rule that refpca knows."""
    seen = [(each.answer.asked, each.answer.width) for each in trial.observations]
    return trial.names("wrong-k") and (
        len({width for _, width in seen}) == 1 or trial.reading.call.request == "each"
    )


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
        "frame": attributes & TABLE_WORDS - {"cov"} or "pd" in uses or imports_pandas,
        "tensor": "torch" in uses,
        "lists": True,
    }
    return list(
        dict.fromkeys(form for table in (likely, possible) for form, fits in table.items() if fits)
    )


def with_fraction(reader: Reader, trial: Trial, entries: Sequence[Entry]) -> list[Reading]:
    """The same call with a fraction for k, if the code provides for one."""
    reading = trial.reading
    works = [entry.work for entry in entries]
    accumulates = any("cumsum" in work.calls for work in works)
    tests_k = any(
        (
            isinstance(node, ast.Compare)
            and any(
                isinstance(side, ast.Constant) and side.value == 1
                for side in (node.left, *node.comparators)
            )
        )
        or (isinstance(node, ast.Name) and node.id == "float")
        for entry in entries
        for function in (entry.node, *entry.work.functions)
        for test in ast.walk(function)
        if isinstance(test, ast.If)
        for node in ast.walk(test.test)
    )
    if reading.call.request != "count" or not (accumulates and tests_k):
        return []
    call = replace(reading.call, request="fraction")
    expressions = [output.expression for output in reading.outputs]
    reply = reader.subject.run(call, trial.behaviour.probes.first, expressions)
    sizes = [array.size for value in reply.values for array in value.arrays.values()]
    if reply.crash or len(sizes) < len(expressions) or not all(sizes):
        return []
    return [
        replace(
            reading,
            label=f"{reading.label}, with a fraction for k",
            call=call,
            unjudged=(),
            remarks=(),
        )
    ]
