"""Which of a call's vectors are variances or ratios, and by which conventions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import length_factor, variance_factor
from refpca.engine.reading import Divisor, Kind, Output, Standardization
from refpca.reader.behaviour import Value
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import is_whole, resembles
from refpca.spec.laws.truth import Scaling, truth_of
from refpca.spec.mistakes.diagnose import possible_spectra

DIVISORS: tuple[Divisor, ...] = get_args(Divisor)


@dataclass(frozen=True)
class Spectrum:
    """`recognized` says that its values are those of its role, under some centering.
    `misnamed` is what they really are, where its name gave it another role."""

    value: Value
    output: Output
    recognized: bool
    remark: str | None = None
    misnamed: Output | None = None


def is_vector(value: Value) -> bool:
    if value.shape in ("kk", "dd"):
        squares = value.arrays.values()
        return all(len(a) == len(a.T) and not (a - np.diag(a.diagonal())).any() for a in squares)
    return value.shape in ("k", "d", "n")


def vector_on(value: Value, case: Case) -> Floats:
    array = value.arrays[case]
    return array.diagonal() if array.ndim == 2 else np.atleast_1d(array)


def read_spectrum(
    value: Value, cases: list[Case], standardization: Standardization, *, promised: bool = False
) -> Spectrum | None:
    """`promised` says that the docstring calls whatever spectrum is returned variances."""
    meaning, cases = value.meaning, [case for case in cases if case in value.arrays]
    are_whole = all(map(is_whole, value.arrays.values()))
    if not cases or (are_whole and meaning != "ratios"):
        return None
    full, diagonal = value.shape not in ("k", "kk", ""), len(value.shape) == 2
    base = Output("variances", value.path, full=full, diagonal=diagonal)
    said_variances = meaning == "variances" or (promised and meaning is None and value.deliberate)
    if found := _best_match(value, cases, standardization, base):
        return _held_to_its_name(value, found, base, said_variances=said_variances)
    named_otherwise = meaning in ("other", "reconstruction", "covariance", "centered", "mean")
    if named_otherwise or value.shape in ("n", "") or _describes_columns(value, cases):
        return None

    # Its values are wrong for every role, so its name or its kind of wrongness must give one.
    output = _as_ratios(value, cases, base)
    if output is None and meaning == "singular":
        output = replace(base, kind="roots", divisor="1")
    output = output or (base if said_variances else None)
    return Spectrum(value, output, recognized=False) if output else None


def _held_to_its_name(
    value: Value, found: Output, base: Output, *, said_variances: bool
) -> Spectrum:
    if found.kind == "roots" and said_variances and not value.says("sqrt|root|std|sd "):
        return Spectrum(value, base, recognized=False, misnamed=found)
    if found.role == "variances" and value.says(" ratio|percent|proport"):
        return Spectrum(value, replace(base, role="ratios"), recognized=False)
    misnamed = value.says("^ explained variance $") or (said_variances and not value.says("exp"))
    remark = f"{value.path} is named as variances, but holds their ratios."
    return Spectrum(value, found, True, remark if found.role == "ratios" and misnamed else None)


def _as_ratios(value: Value, cases: list[Case], base: Output) -> Output | None:
    vectors = [vector_on(value, case) for case in cases]
    rising = all(len(v) > 1 and (np.diff(v) >= 0).all() for v in vectors)
    cumulative = rising and not resembles(vectors[0].sum(keepdims=True), np.ones(1))
    totals = np.array([v[-1] if cumulative else v.sum() for v in vectors])
    ratios = replace(base, role="ratios", cumulative=cumulative)
    for output, whole in ((ratios, 1), (replace(ratios, kind="percent"), 100)):
        if resembles(totals, np.full_like(totals, whole), len(vectors[0]) * value.step):
            return output
    if value.meaning == "ratios" and not value.says("contrib|retain|rate"):
        kind: Kind = "percent" if totals.max() > 2 else "plain"
        return replace(ratios, kind=kind, cumulative=value.says(" cum"))
    return None


def read_retained(
    value: Value, cases: list[Case], widths: list[int], scaling: Scaling
) -> Output | None:
    """A single number that is the share of the variance kept, or the usual ways to miss it."""
    if value.meaning not in (None, "ratios", "variances") or not set(cases) <= value.arrays.keys():
        return None
    got = np.array([float(value.arrays[case]) for case in cases])
    spectra = [truth_of(case, scaling).variances for case in cases]
    for powers in (spectra, [np.sqrt(each) for each in spectra]):
        shares = np.array([s[:k].sum() / s.sum() for s, k in zip(powers, widths, strict=True)])
        if resembles(got, shares, value.step):
            return Output("retained", value.path)
        if resembles(got, 100 * shares, value.step):
            return Output("retained", value.path, kind="percent")
    return None


def _best_match(
    value: Value, cases: list[Case], standardization: Standardization, base: Output
) -> Output | None:
    """The conventions under which every entry is one of a spectrum's, in whatever order."""
    decimals = value.decimals
    vectors = [vector_on(value, case) for case in cases]
    if not all(np.isfinite(v).all() and v.any() for v in vectors):
        return None
    tables = [_conventions(case, standardization) for case in cases]
    errors = sum(
        np.abs(v[:, None] - table[:, None, :]).min(axis=2).max(axis=1) / np.abs(v).max()
        for v, (table, _) in zip(vectors, tables, strict=True)
    )
    best = int(np.argmin(np.round(errors, 9)))
    for v, (table, _) in zip(vectors, tables, strict=True):
        nearest = table[best][np.abs(v[:, None] - table[best]).argmin(axis=1)]
        if not resembles(v, nearest, 0.0 if decimals is None else 10.0**-decimals):
            return None
    like = tables[0][1][best]
    if decimals == 0 and like.kind != "percent":
        return None
    return replace(
        base, role=like.role, kind=like.kind, divisor=like.divisor, cumulative=like.cumulative
    )


@lru_cache(maxsize=256)
def _conventions(case: Case, standardization: Standardization) -> tuple[Floats, list[Output]]:
    """Each convention's spectrum as a row, with a zero at its end, and the convention."""
    rows = list(_spectra(case, standardization))
    return np.array([np.append(row, 0.0) for row, _ in rows]), [output for _, output in rows]


def _spectra(case: Case, standardization: Standardization) -> Iterator[tuple[Floats, Output]]:
    n = len(case.X)
    unit = length_factor(standardization, n) ** 2
    for spectrum in possible_spectra(truth_of(case, standardization.scaling)):
        for divisor in DIVISORS:
            variances = spectrum * variance_factor(divisor, n) * unit
            yield variances, Output("variances", "", divisor=divisor)
            yield np.sqrt(variances), Output("variances", "", "roots", divisor)
        for output, whole in ((Output("ratios", ""), 1), (Output("ratios", "", "percent"), 100)):
            ratios = whole * spectrum / spectrum.sum()
            yield ratios, output
            yield np.cumsum(ratios), replace(output, cumulative=True)


def _describes_columns(value: Value, cases: list[Case]) -> bool:
    """Whether it is a statistic of each feature, or a constant or an order."""
    if value.decimals == 0 or not np.ptp(value.first):
        return True
    X, got = cases[0].X, vector_on(value, cases[0])
    statistics = [each(X, axis=0) for each in (np.mean, np.var, np.std, np.min, np.max, np.ptp)]
    return any(got.shape == s.shape and resembles(got, s * got[0] / s[0]) for s in statistics)
