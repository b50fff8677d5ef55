"""Read the function that holds the decomposition, along with whatever steps surround it."""

from dataclasses import replace

from refpca.engine.decide import Doubt
from refpca.engine.reading import MAIN_ROLES
from refpca.engine.replies import Crash
from refpca.engine.wide import MAX_NARROW
from refpca.reader import contract
from refpca.reader.entries import Entry
from refpca.reader.finding import Finding, Unanswered
from refpca.reader.functions import attempt_function, read_function
from refpca.reader.options import with_fraction, with_options, with_share
from refpca.reader.search import FATAL, Reader
from refpca.reader.sizes import sizes_written_in
from refpca.reader.steps.calling import read_step
from refpca.reader.steps.gather import add_centering, add_covariance, add_later_steps
from refpca.reader.steps.model import with_model
from refpca.reader.steps.pipeline import Pipeline
from refpca.reader.trial import Trial
from refpca.spec.cases.classroom import Domain


def takes_covariance(entry: Entry) -> bool:
    """Whether its name for its input, or the lack of any product, says it starts from a matrix."""
    work = entry.work
    forms_one = work.multiplies or work.centers or work.calls & {"cov", "corrcoef", "corr", "svd"}
    return _names_covariance(entry) or (work.decomposes and not forms_one)


def read_core(reader: Reader, entry: Entry) -> Finding | Unanswered:
    whole = read_function(reader, entry)
    if isinstance(whole, Trial) and not _may_want_covariance(entry, whole):
        return _from_data(reader, entry, whole)
    if isinstance(whole, Unanswered) and whole.crash and whole.crash.kind in FATAL:
        return whole

    pipeline, trial = _from_covariance(reader, entry)
    said = takes_covariance(entry)
    # Many slips run only on a square matrix, so running on one does not show that it wants one.
    takes_data = entry.work.centers or "cov" in entry.work.calls
    hinted = "covarian" in entry.statement.text.lower() and not isinstance(whole, Trial)
    if isinstance(trial, Trial) and (said or (not takes_data and (hinted or trial.understood))):
        return _finished(pipeline, trial)
    if isinstance(whole, Trial):
        return _from_data(reader, entry, whole)
    return trial if said and isinstance(trial, Unanswered) else whole


def _names_covariance(entry: Entry) -> bool:
    # The SVD runs on any matrix, so only a letter may say that it is given the covariance.
    lettered = entry.parameters[0].name in ("S", "C", "Sigma") and not entry.work.multiplies
    named = lettered or any(parameter.meaning == "covariance" for parameter in entry.parameters)
    return named and not (entry.work.centers or "cov" in entry.work.calls)


def _may_want_covariance(entry: Entry, on_data: Trial) -> bool:
    if _names_covariance(entry):
        return not on_data.passes
    return takes_covariance(entry) and not on_data.understood


def _from_covariance(reader: Reader, entry: Entry) -> tuple[Pipeline, Trial | Unanswered]:
    sizes = sizes_written_in([entry.node, *entry.work.functions], reader.source.program)
    written = [size.d for size in sizes if size.d and size.d <= MAX_NARROW and not size.n]
    attempts = []
    for domain in (reader.domain, *(Domain(d=d) for d in written if not reader.domain.d)):
        pipeline = Pipeline(reader, entry, domain)
        add_centering(pipeline)
        add_covariance(pipeline)
        if contract.callers_center(reader.source, entry.name):
            pipeline.assume_centered()
        trial = read_step(pipeline, entry, MAIN_ROLES, ["S", "k"])
        if isinstance(trial, Trial):
            if any(given.expression == "S" for given in trial.reading.call.given):
                return pipeline, trial
            trial = Unanswered(entry.name, None, True, (entry,))
        attempts.append((pipeline, trial))
        if not trial.crash or trial.crash.kind in FATAL:
            break
    return attempts[0]


def _from_data(reader: Reader, entry: Entry, trial: Trial) -> Finding:
    call, settings, source = trial.reading.call, reader.settings, reader.source
    pipeline = Pipeline(reader, entry, call.domain)
    pipeline.columns, pipeline.form = call.columns, call.form
    agreed, is_never_called = settings.input_centered, False
    if agreed is None and not entry.work.centers:
        agreed = contract.callers_center(source, entry.name)
        is_never_called = agreed is None
        if agreed is not False:
            add_centering(pipeline)
            agreed = agreed or pipeline.has("centered")
    if "centered" in settings.steps and not pipeline.has("centered"):
        add_centering(pipeline)
    if "covariance" in settings.steps:
        add_covariance(pipeline)

    needs_it = settings.input_centered is None and contract.leaves_centering_out(trial, [entry])
    has_step = is_never_called and any(map(contract.is_centering_step, source.functions))
    if agreed or (needs_it and (has_step or contract.claims_centered_input(source, [entry]))):
        pipeline.assume_centered()
        if needs_it or settings.input_centered:
            centered: Trial | Unanswered | Crash = read_step(
                pipeline, entry, MAIN_ROLES, ["Xc", "k"]
            )
            if not isinstance(centered, Trial):  # it has an argument that no step provides
                centered = attempt_function(reader, entry)(contract.on_centered_input(call))
            if isinstance(centered, Trial):
                trial = centered if agreed else centered.leaving_out(contract.UNSAID)
    return _finished(pipeline, trial)


def _finished(pipeline: Pipeline, trial: Trial) -> Finding:
    reader, core = pipeline.reader, pipeline.core
    if _is_raw_eigenpairs(trial):  # which is right, if a later step sorts them
        sorting = pipeline.copy()
        sorting.add(core, trial, unsorted=True)
        add_later_steps(sorting)
        if any(reading.shows_pca for reading in sorting.readings):
            return _finding(sorting, trial)
        left_to_caller = trial.names("ascending") and len(sorting.entries) == 1
        if reader.source.sorts_outside(core) or (left_to_caller and not reader.settings.steps):
            reason = (
                f"{core.name} returns all the eigenvectors unsorted, and other code may sort them"
            )
            pipeline.add(core, trial.leaving_out(Doubt(reason, "reading.call")), unsorted=True)
            return _finding(pipeline, trial)
    pipeline.add(core, trial)
    add_later_steps(pipeline)
    finding = _finding(pipeline, trial)
    others = with_fraction(reader, trial, [core], [core])
    others += with_model(pipeline, trial)
    for entry, step in pipeline.steps:
        others += with_share(step, [entry], attempt_function(reader, entry))
    others += with_options(trial, [core], attempt_function(reader, core))
    return replace(finding, readings=(*finding.readings, *others))


def _is_raw_eigenpairs(trial: Trial) -> bool:
    reading = trial.reading
    has_all = all(o.role == "mean" or (o.full and o.role != "scores") for o in reading.outputs)
    return reading.call.request == "own" and has_all and trial.names("unsorted", "ascending")


def _finding(pipeline: Pipeline, trial: Trial) -> Finding:
    readings = (*pipeline.readings, *filter(None, [pipeline.chain()]))
    return Finding(pipeline.core.name, readings, trial, tuple(pipeline.entries))
