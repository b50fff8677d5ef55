"""PCA in arbitrary precision, from the first subtraction on.

It is `eigh`'s method with mpmath's `eigsy` (Householder, then implicit QL), and it shares no
arithmetic with the other solvers, not even the centering. Each variance is right to about
10^-digits·λ₁. That is an estimate: `refpca.certify` proves its bounds, and is far quicker.
It costs O(nd·min(n, d)) operations on Python numbers, which is seconds at d = 50.
"""

import threading
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.entries import fractions_of
from refpca.core.errors import InputError
from refpca.core.inputs import Data, data_matrix, is_whole
from refpca.core.precise import kept_whole
from refpca.core.reals import Reals, point_and_remainder
from refpca.core.signs import with_sign_rule
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.frame import Frame

__all__ = ["PrecisePCA", "precise_pca"]

_GUARD_DIGITS = 10
# Twice float64's digits and more, since the covariance squares the condition number.
_DIGITS_FOR_FLOAT64 = 40
_THREAD = threading.local()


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
    X: Data, *, digits: int = 50, ddof: int = 1, center: bool = True, scale: bool = False
) -> PrecisePCA:
    """The PCA of X to `digits` digits. `Decimal` and `Fraction` entries are taken exactly."""
    if not is_whole(digits) or digits < 1:
        raise InputError(f"digits must be a whole number, at least 1, not {digits!r}")
    matrix = data_matrix(X, ddof=ddof, center=center, scale=scale)
    return _solved(matrix, int(digits), ddof=ddof, center=center, scale=scale)[0]


def solve(X: Reals, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    precise, means = _solved(X, _DIGITS_FOR_FLOAT64, ddof=ddof, center=center, scale=scale)
    exponent = int(mpmath.frexp(precise.variances[0])[1]) // 2
    spectrum = np.array([float(mpmath.ldexp(v, -2 * exponent)) for v in precise.variances])
    with np.errstate(over="ignore"):  # `Frame` refuses that
        deviations = precise.scale.astype(np.float64)
    origin = X.origin(center=center)
    mean, rest = point_and_remainder(means if origin is None else means - origin)
    remainder = rest.astype(np.float64)
    frame = Frame(len(X), len(X) - int(ddof), mean, remainder, deviations, exponent, origin)
    return Decomposition(frame, spectrum, precise.components.astype(np.float64))


def _solved(
    X: Reals, digits: int, *, ddof: int, center: bool, scale: bool
) -> tuple[PrecisePCA, Numbers]:
    """The PCA, and the mean in Fractions."""
    n, d = X.shape
    divisor, most = n - int(ddof), min(n, d)
    columns = fractions_of(X.exact().T).tolist()
    # Rational arithmetic here, so that no offset can cancel any of the digits.
    means = [sum(column, Fraction()) / n if center else Fraction() for column in columns]

    mp = _context(digits + _GUARD_DIGITS)
    data = [[_real(x - mean, mp) for x in xs] for xs, mean in zip(columns, means, strict=True)]
    deviations = [mp.mpf(1)] * d
    if scale:
        deviations = [mp.sqrt(mp.fdot(xs, xs) / divisor) for xs in data]
        data = [[x / sd for x in xs] for xs, sd in zip(data, deviations, strict=True)]
    if d > n:  # all the variance lies in the span of the n rows, so work in a basis of that
        basis, coordinates = mp.qr(mp.matrix(data), mode="skinny")
        data = coordinates.tolist()
    covariance = mp.matrix([[mp.fdot(a, b) / divisor for b in data] for a in data])
    values, vectors = mp.eigsy(covariance)
    if d > n:
        vectors = basis * vectors

    order = sorted(range(most), key=lambda i: -values[i])
    variances = [max(values[i], mp.mpf(0)) for i in order]
    total = mp.fsum(variances)
    components = with_sign_rule(_array([[vectors[j, i] for j in range(d)] for i in order]))
    precise = PrecisePCA(
        components=kept_whole(components),
        variances=kept_whole(variances),
        ratios=kept_whole([variance / (total or 1) for variance in variances]),
        singular_values=kept_whole([mp.sqrt(variance * divisor) for variance in variances]),
        mean=kept_whole([_real(mean, mp) for mean in means]),
        scale=kept_whole(deviations),
    )
    return precise, _array(means)


def _context(digits: int) -> Any:
    """This thread's own. The precision of `mpmath.mp` is shared by the whole process."""
    if not hasattr(_THREAD, "context"):
        _THREAD.context = mpmath.MPContext()
    _THREAD.context.dps = digits
    return _THREAD.context


def _real(value: Fraction, mp: Any) -> Any:
    return mp.mpf(value.numerator) / value.denominator


def _array(values: list[Any]) -> Numbers:
    return np.array(values, dtype=object)
