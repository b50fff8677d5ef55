"""Read a class: construct it, fit it, and then use its methods and attributes."""

from refpca.engine.reading import Call
from refpca.engine.replies import Crash
from refpca.reader.classes.layout import Layout, fit_methods
from refpca.reader.classes.methods import attempt_methods, with_required_methods
from refpca.reader.classes.routes import other_routes, second_fit, single_rows
from refpca.reader.classes.setups import setups
from refpca.reader.contract import on_centered_input
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.functions import first_that_runs
from refpca.reader.options import with_fraction, with_options, with_share
from refpca.reader.search import Reader
from refpca.reader.source.program import Statement
from refpca.reader.trial import Trial


def read_class(reader: Reader, statement: Statement) -> list[Finding | Unanswered]:
    methods = reader.source.methods(statement)
    fits = fit_methods(methods)
    outcomes = [_read(reader, Layout(reader.source, statement, fit)) for fit in fits]
    # A method that cannot be called from outside may only run the others in turn.
    if all(isinstance(outcome, Unanswered) and not outcome.certain for outcome in outcomes):
        while any(fits):
            methods = {name: method for name, method in methods.items() if method not in fits}
            for fit in filter(None, fits := fit_methods(methods)):
                inner = _read(reader, Layout(reader.source, statement, fit))
                if isinstance(inner, Finding):
                    return [inner]
    return outcomes


def _read(reader: Reader, layout: Layout) -> Finding | Unanswered:
    def attempt(call: Call) -> Trial | Crash:
        centered = reader.settings.input_centered
        return attempt_methods(reader, layout, on_centered_input(call) if centered else call)

    trial = first_that_runs(reader, layout.starters, list(setups(layout)), attempt, layout.label)
    if isinstance(trial, Unanswered):
        return trial
    methods = tuple(layout.methods.values())
    main = with_required_methods(layout, trial)
    readings = (
        main,
        *other_routes(reader, layout, trial),
        *with_fraction(reader, trial, layout.starters, methods),
        *with_share(trial, layout.starters, attempt),
        *single_rows(layout, main),
        *second_fit(layout, main),
        *with_options(trial, layout.starters, attempt),
    )
    return Finding(layout.label, readings, trial, methods)
