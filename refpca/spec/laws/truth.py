"""The certified PCA of a case, rounded to float64 for the laws."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.entries import fractions_of
from refpca.core.errors import InputError
from refpca.core.inputs import data_matrix
from refpca.exact.problem import ExactData
from refpca.exact.proof import prove
from refpca.spec.cases.case import Case

#: What each centered column is divided by: nothing, its standard deviation, or its range.
Scaling: TypeAlias = Literal["none", "sd", "range"]

_DIGITS = 18


@dataclass(frozen=True, eq=False)
class Truth:
    """Lengths are in units of 2**`exponent`, which brings s₁ near 1, so no law can overflow.

    Attributes:
        variances: (d,), with the divisor n − 1.
        components: (min(n, d), d).
        centered: (n, d), the data centered on the exact mean, and scaled.
        new_centered: (m, d), the case's new rows, treated alike.
        mean: (d,), in the data's own units.
        scale: (d,), in the data's own units; ones when there is no scaling.
    """

    case: Case
    variances: Floats
    components: Floats
    centered: Floats
    new_centered: Floats
    mean: Floats
    scale: Floats
    exponent: int

    @cached_property
    def ratios(self) -> Floats:
        return self.variances / (self.variances.sum() or 1.0)

    @cached_property
    def deviations(self) -> Floats:
        """The standard deviation along each component, not rescaled."""
        return np.ldexp(np.sqrt(self.variances), self.exponent)

    def displacement(self, rows: Floats) -> Floats:
        """Rows in the data's units, as the laws see them: centered, scaled and rescaled."""
        return np.ldexp((rows - self.mean) / self.scale, -self.exponent)


@lru_cache(maxsize=1024)
def truth_of(case: Case, scaling: Scaling = "none", center: bool = True) -> Truth:
    """Raises InputError when the case has no such PCA: a constant column cannot be scaled."""
    matrix = data_matrix(case.X, ddof=1, center=center, scale=scaling != "none").exact()
    if matrix.dtype == object:
        raise InputError(f"case {case.name} holds numbers that float64 would round")
    data = ExactData(matrix, ddof=1, center=center)
    mean = data.mean.astype(np.float64)
    remainder = np.array([float(exact - Fraction(float(exact))) for exact in data.mean])

    scale = np.ones(len(mean))
    if scaling == "sd":
        scale = np.array([_root(variance) for variance in data.column_variances])
    elif scaling == "range":
        scale = np.ptp(matrix, axis=0)
        data = ExactData(fractions_of(matrix) / fractions_of(scale), ddof=1, center=center)
    proof = prove(data, digits=_DIGITS, scale=scaling == "sd")

    exponent = _half_exponent(proof.variances[0])
    variances = np.zeros(len(mean))
    variances[: len(proof.variances)] = [v / Fraction(4) ** exponent for v in proof.variances]
    centered, new_centered = (
        np.ldexp((rows - mean - remainder) / scale, -exponent) for rows in (matrix, case.new_rows)
    )
    components = (proof.components / (1 << proof.bits)).astype(np.float64)
    return Truth(case, variances, components, centered, new_centered, mean, scale, exponent)


def _half_exponent(value: Fraction) -> int:
    return (value.numerator.bit_length() - value.denominator.bit_length()) // 2 if value else 0


def _root(value: Fraction) -> float:
    exponent = _half_exponent(value)
    return float(np.ldexp(np.sqrt(float(value / Fraction(4) ** exponent)), exponent))
