"""PCA in arbitrary precision, from the first subtraction on.

It is `eigh`'s method with mpmath's `eigsy` (Householder, then implicit QL), and it shares no
arithmetic with the other solvers, not even the centering. Each variance is right to about
10^-digits·λ₁. That is an estimate: `refpca.certify` proves its bounds, and is far quicker.
It costs O(nd·min(n, d)) operations on Python numbers, which is seconds at d = 50.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Numbers
from refpca.core.errors import InputError
from refpca.core.inputs import data_matrix, is_whole, rounded
from refpca.core.signs import with_sign_rule
from refpca.solvers.frame import Frame
from refpca.solvers.result import Decomposition

__all__ = ["PrecisePCA", "precise_pca"]

_GUARD_DIGITS = 10
# Twice float64's digits and more, since the covariance squares the condition number.
_DIGITS_FOR_FLOAT64 = 40


@dataclass(frozen=True, eq=False)
class PrecisePCA:
    """All min(n, d) components, as arrays of mpmath numbers. The fields are `PCAResult`'s."""

    components: Numbers
    variances: Numbers
    ratios: Numbers
    singular_values: Numbers
    mean: Numbers
    scale: Numbers


def precise_pca(
    X: ArrayLike, *, digits: int = 50, ddof: int = 1, center: bool = True, scale: bool = False
) -> PrecisePCA:
    """The PCA of X to `digits` digits. `Decimal` and `Fraction` entries are taken exactly."""
    if not is_whole(digits) or digits < 1:
        raise InputError(f"digits must be a whole number, at least 1, not {digits!r}")
    matrix = data_matrix(X, ddof=ddof, center=center, scale=scale)
    n, d = matrix.shape
    divisor, most = n - int(ddof), min(n, d)
    columns = [[Fraction(value) for value in column] for column in matrix.T]
    # Rational arithmetic here, so that no offset can cancel any of the digits.
    means = [sum(column, Fraction()) / n if center else Fraction() for column in columns]

    with mpmath.workdps(int(digits) + _GUARD_DIGITS):
        data = [[_real(x - mean) for x in xs] for xs, mean in zip(columns, means, strict=True)]
        deviations = [mpmath.mpf(1)] * d
        if scale:
            deviations = [mpmath.sqrt(mpmath.fdot(xs, xs) / divisor) for xs in data]
            data = [[x / sd for x in xs] for xs, sd in zip(data, deviations, strict=True)]
        if d > n:  # all the variance lies in the span of the n rows, so work in a basis of that
            basis, coordinates = mpmath.qr(mpmath.matrix(data), mode="skinny")
            data = coordinates.tolist()
        covariance = mpmath.matrix([[mpmath.fdot(a, b) / divisor for b in data] for a in data])
        values, vectors = mpmath.eigsy(covariance)
        if d > n:
            vectors = basis * vectors

        order = sorted(range(most), key=lambda i: -values[i])
        variances = [max(values[i], mpmath.mpf(0)) for i in order]
        total = mpmath.fsum(variances)
        return PrecisePCA(
            components=with_sign_rule(_array([[vectors[j, i] for j in range(d)] for i in order])),
            variances=_array(variances),
            ratios=_array([variance / (total or 1) for variance in variances]),
            singular_values=_array([mpmath.sqrt(variance * divisor) for variance in variances]),
            mean=_array([_real(mean) for mean in means]),
            scale=_array(deviations),
        )


def solve(X: Numbers, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    rounded(X)  # refuses data whose mean float64 could not hold
    precise = precise_pca(X, digits=_DIGITS_FOR_FLOAT64, ddof=ddof, center=center, scale=scale)
    exponent = int(mpmath.frexp(precise.variances[0])[1]) // 2
    spectrum = np.array([float(mpmath.ldexp(v, -2 * exponent)) for v in precise.variances])
    with np.errstate(over="ignore"):  # `Frame` refuses that
        mean, deviations = precise.mean.astype(np.float64), precise.scale.astype(np.float64)
    remainder = (precise.mean - mean).astype(np.float64)
    frame = Frame(len(X), len(X) - int(ddof), mean, remainder, deviations, exponent)
    return Decomposition(frame, spectrum, precise.components.astype(np.float64))


def _real(value: Fraction) -> Any:
    return mpmath.mpf(value.numerator) / value.denominator


def _array(values: list[Any]) -> Numbers:
    return np.array(values, dtype=object)
