"""Find the steps that come before a core, and those that come after it."""

from dataclasses import replace

from refpca.engine.decide import Doubt
from refpca.engine.reading import variables_in
from refpca.reader import contract, names
from refpca.reader.entries import Entry
from refpca.reader.functions import attempt_function
from refpca.reader.steps.calling import read_step
from refpca.reader.steps.pipeline import Pipeline
from refpca.reader.trial import Trial

_LATER_ROLES = {"components", "variances", "ratios", "count", "scores", "reconstruction"}


def add_centering(pipeline: Pipeline) -> None:
    steps = list(filter(contract.is_centering_step, helpers(pipeline)))
    outermost = [entry for entry in steps if not any(other.reaches(entry) for other in steps)]
    found = [
        (entry, trial)
        for entry in outermost[:3]
        if isinstance(trial := read_step(pipeline, entry, {"centered"}, ["X", "mu", "FILE"]), Trial)
        if trial.understood or "center" in entry.name.lower() or _is_named(entry, trial, "centered")
    ]
    if found:
        pipeline.add(*min(found, key=lambda pair: not pair[1].passes))


def add_covariance(pipeline: Pipeline) -> None:
    for entry in helpers(pipeline):
        multiplies = entry.work.calls & {"cov", "corrcoef"} or entry.work.multiplies
        is_named = names.meaning_of(entry.name) == "covariance"
        if not (is_named or (multiplies and len(entry.parameters) == 1)):
            continue
        trial = read_step(pipeline, entry, {"covariance"}, [pipeline.data, "mu"])
        on_raw_data = isinstance(trial, Trial) and trial.names("no-centering")
        by_caller = on_raw_data and contract.callers_center(pipeline.reader.source, entry.name)
        unread = next(filter(contract.is_centering_step, helpers(pipeline)), None)
        if by_caller or (on_raw_data and by_caller is None and unread):
            pipeline.assume_centered()
            trial = read_step(pipeline, entry, {"covariance"}, ["Xc"])
            if unread and isinstance(trial, Trial):
                reason = f"{entry.name} needs centered data, and {unread.name} could not be tested"
                trial = trial.leaving_out(Doubt(reason, "reading.input_centered"))
        if isinstance(trial, Trial) and (trial.understood or _is_named(entry, trial, "covariance")):
            pipeline.add(entry, trial)
            return
    pipeline.assume_covariance()


def add_later_steps(pipeline: Pipeline) -> None:
    """Those that sort or choose come first, then those that project, then those that rebuild."""
    order = {"scores": 1, "reconstruction": 2}
    in_turn = sorted(helpers(pipeline), key=lambda e: order.get(names.meaning_of(e.name) or "", 0))
    for entry in in_turn:
        likely = _likely_inputs(pipeline, entry)
        if likely is None or entry not in helpers(pipeline):
            continue
        role = names.meaning_of(entry.name)
        trial = read_step(pipeline, entry, _LATER_ROLES, likely)
        if isinstance(trial, Trial):
            projects_back = role == "scores" and trial.reading.output("reconstruction")
            # Among many guessed calls, one may give a known mistake by chance.
            borne_out = trial.passes or (trial.understood and not trial.reading.ledger.assumed)
            if borne_out or projects_back or _is_named(entry, trial, role or ""):
                trial = _by_its_layout(pipeline, entry, trial)
                pipeline.add(entry, _by_its_caller(pipeline, entry, trial))
            elif trial.understood:
                pipeline.leave_out(f"{entry.name} may be a step of the PCA, and is wrong if it is")


def helpers(pipeline: Pipeline) -> list[Entry]:
    """The functions that may be steps. The core's own helpers are, if steps are required."""
    reader = pipeline.reader
    callers = [*pipeline.entries, pipeline.core]
    callers = [each for each in callers if each is not pipeline.core or not reader.settings.steps]
    return [
        entry
        for entry in reader.source.functions
        if entry.returns and entry.parameters and entry not in (*pipeline.entries, pipeline.core)
        if not (entry.work.decomposes or entry.work.ready_made)
        if not (names.says_driver(entry.name) or names.says_other_method(entry.name))
        if not any(caller.reaches(entry) for caller in callers)
    ]


def _likely_inputs(pipeline: Pipeline, entry: Entry) -> list[str] | None:
    """None when nothing suggests that it is a step at all."""
    takes = {parameter.meaning for parameter in entry.parameters}
    match names.meaning_of(entry.name):
        case "scores":
            return [pipeline.data, "W", *["L"] * ("fraction" in takes), "k", "mu"]
        case "reconstruction":
            return ["Z", "W", "k", "mu", pipeline.data]
    if takes & {"variances", "singular", "ratios", "scores"}:
        return ["L", "W", "R", "k"]
    if "components" in takes or (entry.work.multiplies and not entry.work.iterates):
        return [pipeline.data, "W", "k", "Z"]
    return None


def _is_named(entry: Entry, trial: Trial, role: str) -> bool:
    """A function that is wrong in no known way is a step only if its name says so."""
    return names.meaning_of(entry.name) == role and trial.reading.output(role) is not None


def _by_its_layout(pipeline: Pipeline, entry: Entry, trial: Trial) -> Trial:
    """A step that takes no k is handed vectors that its caller picks, and may lay out anew."""
    call = trial.reading.call
    if "k" in variables_in(call.setup) or not trial.names("rows-for-columns"):
        return trial
    given = tuple(
        replace(g, transposed=g.transposed ^ (g.role == "components")) for g in call.given
    )
    turned = attempt_function(pipeline.reader, entry)(replace(call, given=given))
    if isinstance(turned, Trial) and turned.passes:
        reason = f"{entry.name} is right only if its caller transposes the components"
        return turned.leaving_out(Doubt(reason, "reading.call"))
    return trial


def _by_its_caller(pipeline: Pipeline, entry: Entry, trial: Trial) -> Trial:
    """`X @ W` is right or wrong by what its caller passes."""
    reader = pipeline.reader
    unread = [p.name for p in entry.parameters if not (p.default or "read" in p.uses)]
    if unread and "Xc" in variables_in(trial.reading.call.setup) and not entry.work.centers:
        reason = f"{entry.name} does not center, and never uses {unread[0]}, which may be the mean"
        return trial.leaving_out(Doubt(reason, "reading.input_centered"))
    is_uncentered = trial.names("uncentered-projection", "no-centering")
    if entry.work.centers or pipeline.has("centered") or not is_uncentered:
        return trial
    centered = contract.callers_center(reader.source, entry.name)
    if centered is False or reader.settings.input_centered is False:
        return trial
    pipeline.assume_centered()
    again = read_step(pipeline, entry, _LATER_ROLES, ["Xc", "W", "k"])
    if not isinstance(again, Trial):
        return trial
    reason = f"{entry.name} does not center the data, and no call shows that it comes centered"
    return again if centered else again.leaving_out(Doubt(reason, "reading.input_centered"))
