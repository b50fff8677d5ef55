"""Read a class: construct it, fit it, and then use its methods and attributes."""

from functools import partial

from refpca.engine.replies import Crash
from refpca.reader import contract
from refpca.reader.classes.layout import Layout, fit_methods
from refpca.reader.classes.methods import attempt_methods, with_required_methods
from refpca.reader.classes.routes import other_routes, second_fit
from refpca.reader.classes.setups import setups
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.functions import first_that_runs
from refpca.reader.options import with_fraction, with_options
from refpca.reader.search import Reader
from refpca.reader.source.program import Statement
from refpca.reader.trial import Trial


def read_class(reader: Reader, statement: Statement) -> list[Finding | Unanswered]:
    methods = reader.source.methods(statement)
    fits = fit_methods(methods)
    outcomes = [_read(reader, Layout(reader.source, statement, fit)) for fit in fits]
    # A method that cannot be called from outside may only run the others in turn.
    if all(isinstance(outcome, Unanswered) and not outcome.certain for outcome in outcomes):
        while any(
            fits := fit_methods(methods := {n: m for n, m in methods.items() if m not in fits})
        ):
            for fit in fits:
                if isinstance(
                    outcome := _read(reader, Layout(reader.source, statement, fit)), Finding
                ):
                    return [outcome]
    return outcomes


def _read(reader: Reader, layout: Layout) -> Finding | Unanswered:
    attempt = partial(attempt_methods, reader, layout)
    trial = first_that_runs(reader, layout.starters, list(setups(layout)), attempt, layout.label)
    if isinstance(trial, Unanswered):
        return trial
    trial = _by_contract(reader, layout, trial)
    methods = tuple(layout.methods.values())
    main = with_required_methods(layout, trial)
    readings = (
        main,
        *other_routes(reader, layout, trial),
        *with_fraction(reader, trial, methods),
        *second_fit(layout, main),
        *with_options(trial, layout.starters, attempt),
    )
    return Finding(layout.label, readings, trial, methods)


def _by_contract(reader: Reader, layout: Layout, trial: Trial) -> Trial:
    """The trial on centered input instead, if that is what the class is meant to be given."""
    source, agreed = reader.source, reader.settings.input_centered
    if agreed is False or not (agreed or contract.leaves_centering_out(trial, layout.starters)):
        return trial
    called = [method.name for method in (layout.fit, layout.fit_transform) if method]
    agreed = agreed or contract.callers_center(source, layout.name, *called)
    # A class that fits raw data rightly and then projects it raw may be relying on its caller, or
    # may be right there by luck.
    by_luck = not reader.settings.input_centered and trial.names("uncentered-projection")
    if agreed is None:
        agreed = any(map(contract.is_centering_step, [*source.functions, *layout.others]))
    if not (agreed or contract.claims_centered_input(source, layout.starters)):
        return trial
    centered = attempt_methods(reader, layout, contract.on_centered_input(trial.reading.call))
    if isinstance(centered, Crash) or not centered.reading.shows_pca:
        return trial
    if agreed and by_luck:
        return centered.leaving_out(contract.ONLY_BY_ITS_CALLER)
    return centered if agreed else centered.leaving_out(contract.UNSAID)
