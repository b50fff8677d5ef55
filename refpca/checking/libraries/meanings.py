"""What a model's public member is, by its values. Its name must not say otherwise."""

import re
from dataclasses import dataclass

import numpy as np

from refpca.checking.libraries.diagnostics import diagnostics
from refpca.checking.libraries.members import Member
from refpca.core.arrays import Floats
from refpca.engine.quantities import QUANTITIES, Quantity, true_value
from refpca.engine.reading import Standardization
from refpca.engine.recognition import recognized
from refpca.reader import names
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import is_rounded, is_whole, resembles
from refpca.spec.laws.truth import truth_of

_SPECTRA = ("variances", "singular values", "standard deviations", "ratios")
_OF_VARIANCE = ("variances", "variance retained", "noise variance", "feature variances", "error")
_SHARES = ("ratios", "squared components", "contributions of the samples", "error")
#: For each meaning of a name: what to call it, and the quantities that may go by such a name.
#: Other names, such as "components" and "projection", are in use for too many things.
_GOES_BY = {
    "variances": ("variances", {*_OF_VARIANCE, "covariance of the scores"}),
    "ratios": ("ratios", {*_SHARES, "variance retained"}),
    "singular": ("singular values", {"singular values", "standard deviations"}),
    "reconstruction": ("a reconstruction", {"reconstruction", "residual", "error"}),
}
_MOST_DECIMALS = 10


@dataclass(frozen=True)
class Meaning:
    """With neither a `name` nor a `doubt`, the member is no result: a setting, say, or a count.

    Attributes:
        name: The quantity that it is, or is a part of.
        exact: The same with its layout, if it is unrounded and whole, so that laws can judge it.
        doubt: What is amiss, as a clause that follows the member's path.
    """

    name: str | None = None
    exact: Quantity | None = None
    doubt: str | None = None


def meaning_of(member: Member, scaling: Standardization) -> Meaning:
    said = names.meaning_of(member.name)
    called, fitting = _GOES_BY.get(said or "", ("", set()))
    if crash := member.crash:
        is_fault = bool(called) and not crash.deliberate
        return Meaning(doubt=f"is named as {called}, and stops with {crash}" if is_fault else None)
    if _is_no_result(member, is_named=bool(called)):
        return Meaning()
    if member.is_constant:
        return Meaning(doubt=f"is named as {called}, but is the same for other data")
    step = _rounding(member)
    found = _names(member.arrays, scaling, step)
    if not found:
        return Meaning(doubt="is nothing that a PCA of its data yields")
    if re.search(" expl", names.words(member.name)):  # "explained variance" is often a share
        fitting = fitting | {"ratios"}
    if called and not fitting & set(found):
        return Meaning(doubt=f"is named as {called}, but holds the {found[0]}")
    name = next(each for each in found if not called or each in fitting)
    return Meaning(name, None if step else _exact(member, name, scaling))


def is_true_value(
    got: Floats, quantity: Quantity, scaling: Standardization, case: Case, *, new_rows: bool = False
) -> bool:
    right = true_value(quantity, scaling, truth_of(case, scaling.scaling), case.k, new_rows)
    if quantity.sign_axis is not None:
        return resembles(np.abs(got), np.abs(right))
    return resembles(got.squeeze(), right)


def _is_no_result(member: Member, *, is_named: bool) -> bool:
    first = next(iter(member.arrays.values()))
    if is_named:
        # A single number may be a threshold, but a share that is always 1 is a known fault.
        is_setting = member.is_constant and first.size == 1 and np.isfinite(first).all()
        return bool(is_setting and first.item() not in (1, 100))
    # Whole numbers are counts or an order, and so is a residual that came to zero.
    return member.is_constant or member.is_random or all(map(is_whole, member.arrays.values()))


def _rounding(member: Member) -> float:
    for decimals in range(_MOST_DECIMALS + 1):
        if all(is_rounded(array, decimals) for array in member.arrays.values()):
            return 10.0**-decimals
    return 0.0


def _names(arrays: dict[Case, Floats], scaling: Standardization, step: float) -> list[str]:
    """Of the quantities that it is on every case."""
    arrays = {case: array.squeeze() for case, array in arrays.items()}
    first = next(iter(arrays.values()))
    if not np.any(first):
        return []
    # A single number is about the kept components, or about all of them, as a total is.
    counts = [{case: case.k for case in arrays}, {case: case.X.shape[1] for case in arrays}]
    found = [name for kept in counts for name in recognized(arrays, scaling, step, kept)]
    found = [
        name
        for name in dict.fromkeys(found)
        if name not in _SPECTRA or _is_in_order(arrays, name, scaling, step)
    ]
    for entries in zip(*(diagnostics(case, scaling) for case in arrays), strict=True):
        pairs = zip(arrays.values(), entries, strict=True)
        if all(resembles(got, right, step) for got, (_, right) in pairs):
            found.append(entries[0][0])
    if found or first.ndim != 2:
        return found
    for axis in (0, 1):  # a summary has another spectrum in each row, or in each column
        tables = [np.moveaxis(array, axis, 0) for array in arrays.values()]
        if len({len(table) for table in tables}) == 1:
            lines = (dict(zip(arrays, line, strict=True)) for line in zip(*tables, strict=True))
            if all(set(_names(line, scaling, step)) & set(_SPECTRA) for line in lines):
                return ["summary of the spectrum"]
    return []


def _is_in_order(
    arrays: dict[Case, Floats], name: str, scaling: Standardization, step: float
) -> bool:
    """`recognized` takes any entries of a spectrum, in any order, for a part of it."""

    def is_part(got: Floats, quantity: Quantity, case: Case) -> bool:
        right, k = true_value(quantity, scaling, truth_of(case, scaling.scaling), case.k), case.k
        if got.ndim == 0:
            places = [k - 1] if quantity.cumulative else [0, k - 1, -1]
            return any(resembles(got, right[index], step) for index in places)
        got = got.diagonal() if got.ndim == 2 else got
        # The leading ones, the dropped ones, or all of them as `eigh` returns them.
        parts = right[: len(got)], right[k:], right[::-1]
        return any(resembles(got, part, step) for part in parts)

    layouts = (q for q in QUANTITIES if q.name == name and q.full and not q.diagonal)
    return any(all(is_part(got, q, case) for case, got in arrays.items()) for q in layouts)


def _exact(member: Member, name: str, scaling: Standardization) -> Quantity | None:
    # The differences of a running sum have lost digits, which the laws would hold against it.
    for quantity in (q for q in QUANTITIES if q.name == name and not q.cumulative):
        if all(is_true_value(got, quantity, scaling, case) for case, got in member.arrays.items()):
            return quantity
    return None
