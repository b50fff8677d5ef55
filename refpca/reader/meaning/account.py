"""Account for every value that a passing call delivers and that no law judges."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from refpca.engine.convert import k_argument
from refpca.engine.decide import Doubt, Ledger
from refpca.engine.reading import MAIN_ROLES, Call
from refpca.engine.recognition import recognized
from refpca.reader.behaviour import Value
from refpca.reader.meaning.rows import Rows
from refpca.reader.meaning.vectors import candidates_in
from refpca.reader.trial import Trial
from refpca.spec.laws.tolerance import is_whole, resembles
from refpca.spec.laws.truth import Truth, truth_of

#: The shapes in which a script's variable can be what its name claims.
_CLAIMS = {
    "scores": ("nk", "kn"), "reconstruction": ("nd", "dn"), "components": ("kd", "dk", "dd"),
    "variances": ("k", "d"), "ratios": ("", "k", "d"),
}  # fmt: skip


def accounted(trial: Trial, repeats: Callable[[Value], bool], text: str) -> Trial:
    """With a doubt for each result that is nothing that a PCA yields. `repeats` says whether a
    second run gives the same value, which a stopwatch does not."""
    reading, values = trial.reading, trial.interpretation.values
    used = " ".join(output.expression for output in reading.outputs)
    doubts, unjudged = [], []
    for value in (values[path] for path in reading.unjudged if f"({path})" not in used):
        if value.delivered and _is_one_too_few(trial, value, text):
            doubts.append(f"{value.path} is one too few components to reach its share of variance")
        elif _is_another_count(trial, value):
            doubts.append(f"{value.path} is a count, but not of the components that were kept")
        elif not value.delivered or _is_plain(value) or _is_k(reading.call, value):
            unjudged.append(value.path)
        elif not _is_right(trial, value):
            unjudged.append(value.path)
            if (not reading.call.script or _looks_like_a_result(trial, value)) and repeats(value):
                doubts.append(f"the PCA is right, but {value.path} matches no known result of it")
    left_out = tuple(Doubt(reason, "reading.outputs") for reason in doubts)
    return trial.listing(unjudged).noting(Ledger(left_out=left_out))


def mistaken(trial: Trial) -> Trial:
    """With a doubt, if what was taken for the scores or the reconstruction is another result."""
    reading, values = trial.reading, trial.interpretation.values
    taken = (values[each.expression] for each in reading.outputs if each.role in MAIN_ROLES)
    for value in (each for each in taken if each.shape in ("nd", "dn")):
        found = set(recognized(value.arrays, reading.standardization))
        for name in sorted(found & {"residual", "whitened data"}):
            reason = f"{value.path} is the {name}, so the code may not be meant to return a PCA"
            trial = trial.assuming(Doubt(reason, "reading.outputs"))
    return trial


def _is_k(call: Call, value: Value) -> bool:
    return all(np.array_equal(a, k_argument(call, case)) for case, a in value.arrays.items())


def _is_returned(value: Value) -> bool:
    return value.deliberate or "run.returned" in value.path


def _is_plain(value: Value) -> bool:
    """Whether it is a count, an order, a constant, or a check that came to zero."""
    first, *others = value.arrays.values()
    whole = all(is_whole(each) for each in (first, *others))
    constant = others and all(np.array_equal(first, each) for each in others)
    return bool((whole and not (_is_returned(value) and len(value.shape) == 2)) or constant)


def _is_another_count(trial: Trial, value: Value) -> bool:
    """Whether it stands for the number of components, by its name or its place, and is not."""
    call, is_whole_number = trial.reading.call, value.decimals == 0 and not value.shape
    is_chosen = call.request not in ("count", "own") and value.path.startswith("result")
    is_named = not call.script and value.says(r"^ (n|num) components $")
    if not (is_whole_number and (is_named or (is_chosen and value.meaning != "other"))):
        return False
    sizes = {
        seen.truth.case: (seen.answer.width, *seen.truth.case.X.shape)
        for seen in trial.observations
    }
    return any(got not in sizes[case] for case, got in value.arrays.items() if case in sizes)


def _is_right(trial: Trial, value: Value) -> bool:
    widths = {seen.truth.case: seen.answer.width or 0 for seen in trial.observations}
    arrays = {case: value.arrays[case] for case in widths if case in value.arrays}
    kept = widths if value.deliberate else None
    names = partial(recognized, own=trial.reading.standardization, step=value.step, kept=kept)
    if value.says(r" (err|r?mse |loss)") and not value.shape:
        return "error" in names(arrays)
    if any(names(arrays)):
        return True
    # A summary table has another quantity in each of its columns, or in each of its rows.
    for axis in (0, 1) if len(value.shape) == 2 else ():
        lines = zip(*(np.moveaxis(each, axis, 0) for each in arrays.values()), strict=False)
        found = {next(names(dict(zip(arrays, line, strict=True))), None) for line in lines}
        if None not in found and found - {"components", "scores"}:
            return True
    return False


def _looks_like_a_result(trial: Trial, value: Value) -> bool:
    """A script also prints what is no part of its PCA, such as a classifier's accuracy."""
    if _is_returned(value) or value.shape in _CLAIMS.get(value.meaning or "", ()):
        return True
    if value.shape in ("n", "nk", "kn", "nd", "dn"):
        return bool(np.isfinite(value.first).all()) and Rows(value).is_affine
    if value.shape in ("k", "d") and len(value.first) > 1:
        got = np.sort(value.first)[::-1]
        variances = trial.observations[0].truth.variances[: len(got)]
        if resembles(got * variances[0] / got[0], variances):
            return True
    return any(vectors.is_unit for vectors in candidates_in(value))


def _is_one_too_few(trial: Trial, value: Value, text: str) -> bool:
    """Whether it is the index at which the ratios reach a share that the code spells out."""
    if value.shape or not value.names:
        return False
    adds_one = re.search(rf"\b{re.escape(value.names[0])} *\+ *1\b", text)
    scaling = trial.reading.standardization.scaling
    counts = [(truth_of(case, scaling), float(got)) for case, got in value.arrays.items()]
    return not adds_one and fall_short(counts, trial.reading.shares)


def fall_short(counts: Sequence[tuple[Truth, float]], shares: Iterable[float]) -> bool:
    """Whether each count is one less than it takes to reach one of the shares."""
    short = [
        {float(np.sum(np.cumsum(truth.ratios) < share) - got) for truth, got in counts}
        for share in shares
    ]
    return {0} in short and {-1} not in short and len({got for _, got in counts}) > 1
