"""The covariance matrix in float64, for the solvers that start from it.

XᵀX − n·mmᵀ needs no centered copy of the data, but it cancels when the mean m is large beside
the spread. It is safe about an origin within a standard deviation of the mean. So blocks of rows
are shifted to such an origin, and multiplied while they are still in the cache.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.reals import Reals
from refpca.solvers.moments import exponents_of, magnitudes, two_sum
from refpca.solvers.result import Decomposition
from refpca.solvers.units import Columns

#: From a covariance (d, d) and a count to that many falling variances and components in rows.
Method: TypeAlias = Callable[[Floats, int], tuple[Floats, Floats]]

_BLOCK_ROWS = 2048
_SAMPLE_ROWS = 256
# A sum of squares between 1/this and this has lost nothing to overflow or underflow.
_SAFE = 2.0**800


def solve_with(method: Method, X: Reals, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    """Form the covariance of X, or its correlation matrix, and apply the method."""
    data, origin = X.rounded(center=center)
    n, d = data.shape
    exponents: Numbers = np.zeros(d, dtype=np.intc)
    with np.errstate(all="ignore"):
        mean, remainder, scatter = _scatter(data, center)
    extreme = ~((scatter.diagonal() > 1 / _SAFE) & (scatter.diagonal() < _SAFE))
    # A constant column has no scatter in any units.
    if (data[:, extreme] != mean[extreme]).any():
        exponents = exponents_of(magnitudes(data))
        mean, remainder, scatter = _scatter(np.ldexp(data, -exponents), center)

    columns = Columns(n, exponents, mean, remainder, scatter.diagonal(), origin)
    factors, frame = columns.framed(ddof=ddof, scale=scale)
    covariance = scatter * factors * factors[:, None] / frame.divisor
    return Decomposition.of(frame, *method(covariance, frame.most))


def _scatter(data: Floats, center: bool) -> tuple[Floats, Floats, Floats]:
    """The mean, what rounding took from it, and XcᵀXc."""
    n, d = data.shape
    if not center:
        return np.zeros(d), np.zeros(d), data.T @ data
    # Taken from the first row, so that a constant column's origin is exactly its value.
    origin = data[0] + (data[:: 1 + n // _SAMPLE_ROWS] - data[0]).mean(axis=0)
    drift, scatter = _about(origin, data)
    if (n * drift**2 > scatter.diagonal()).any():  # the sample was not typical
        origin = origin + drift
        drift, scatter = _about(origin, data)
    return *two_sum(origin, drift), scatter


def _about(origin: Floats, data: Floats) -> tuple[Floats, Floats]:
    """The mean less the origin, and the scatter about the mean."""
    n, d = data.shape
    sums, products = np.zeros(d), np.zeros((d, d))
    buffer = np.empty_like(data[:_BLOCK_ROWS])
    ones = np.ones(len(buffer))
    for start in range(0, n, _BLOCK_ROWS):
        rows = data[start : start + _BLOCK_ROWS]
        block = np.subtract(rows, origin, out=buffer[: len(rows)])
        sums += ones[: len(rows)] @ block
        products += block.T @ block
    drift = sums / n
    return drift, products - n * np.outer(drift, drift)
