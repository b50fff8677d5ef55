"""The covariance matrix in float64, for the solvers that start from it.

XᵀX − n·mmᵀ needs no centered copy of the data, but it cancels when the mean m is large beside
the spread. It is safe about an origin within a standard deviation of the mean. So blocks of rows
are shifted to such an origin, and multiplied while they are still in the cache.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.inputs import reals
from refpca.core.reals import Reals
from refpca.solvers.cached import MOST_ROWS, cached_parts, row_by_row, shifted_blocks
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.frame import Frame
from refpca.solvers.moments import exponents_of, magnitudes, two_sum
from refpca.solvers.units import Columns

#: From a covariance (d, d) and a count to that many falling variances and components in rows.
Method: TypeAlias = Callable[[Floats, int], tuple[Floats, Floats]]
Multiply: TypeAlias = Callable[[Floats], Floats]

_SAMPLE_ROWS = 64
# A sum of squares between 1/this and this has lost nothing to overflow or underflow.
_SAFE = 2.0**800


@dataclass(frozen=True, eq=False)
class Centered:
    """The data in its frame, (`data` − `mean` − `remainder`) × `factors`, made on demand."""

    frame: Frame
    data: Numbers
    mean: Floats
    remainder: Floats
    factors: Floats

    def whole(self) -> Floats:
        rows = np.empty_like(self.data, np.float64, subok=False)
        for part in cached_parts(rows):
            np.subtract(self.data[part], self.mean[part[1]], out=rows[part])
            self._finished(rows[part], part[1])
        return rows

    def blocks(self) -> Iterator[Floats]:
        """Runs of rows, each of which overwrites the last."""
        return map(self._finished, shifted_blocks(self.data, self.mean, len(self.mean)))

    def _finished(self, rows: Floats, columns: slice = np.s_[:]) -> Floats:
        row_by_row(np.subtract, rows, self.remainder[columns], out=rows)
        factors = self.factors[columns]
        if factors.min() == factors.max():  # one number is quicker
            rows *= factors[0]
            return rows
        return row_by_row(np.multiply, rows, factors, out=rows)


def solve_with(method: Method, X: Reals, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    """Form the covariance of X, or its correlation matrix, and apply the method."""
    covariance, centered = covariance_of(X, ddof=ddof, center=center, scale=scale)
    return Decomposition.of(centered.frame, *method(covariance, centered.frame.most))


def covariance_of(X: Reals, *, ddof: int, center: bool, scale: bool) -> tuple[Floats, Centered]:
    scatter, centered = _measured(X, _products, ddof=ddof, center=center, scale=scale)
    scatter *= centered.factors
    scatter *= centered.factors[:, None]
    scatter /= centered.frame.divisor
    return scatter, centered


def centered_of(X: Reals, *, ddof: int, center: bool, scale: bool) -> Centered:
    """Without the d × d covariance, for wide data."""
    return _measured(X, _squares, ddof=ddof, center=center, scale=scale)[1]


def _products(rows: Floats) -> Floats:
    return np.asarray(rows.T @ rows)


def _squares(rows: Floats) -> Floats:
    """The diagonal of `_products`."""
    return np.asarray(np.einsum("ij,ij->j", rows, rows))


def _diagonal(scatter: Floats) -> Floats:
    return scatter if scatter.ndim == 1 else scatter.diagonal().copy()


def _measured(
    X: Reals, multiply: Multiply, *, ddof: int, center: bool, scale: bool
) -> tuple[Floats, Centered]:
    data, origin = X.rounded(center=center) if X.long else (X.stored, None)
    n, d = data.shape
    exponents: Numbers = np.zeros(d, dtype=np.intc)
    with np.errstate(all="ignore"):
        mean, remainder, scatter = _scatter(data, multiply, center)
    if not np.isfinite(_diagonal(scatter)).all():
        reals(X)  # which names a NaN or an infinity, if that is the cause
    extreme = ~((_diagonal(scatter) > 1 / _SAFE) & (_diagonal(scatter) < _SAFE))
    # A constant column has no scatter in any units.
    if (data[:, extreme] != mean[extreme]).any():
        data = data.astype(np.float64, copy=False)
        exponents = exponents_of(magnitudes(data))
        data = np.ldexp(data, -exponents)
        mean, remainder, scatter = _scatter(data, multiply, center)
    columns = Columns(n, exponents, mean, remainder, _diagonal(scatter), origin)
    factors, frame = columns.framed(ddof=ddof, scale=scale)
    return scatter, Centered(frame, data, mean, remainder, factors)


def _scatter(data: Numbers, multiply: Multiply, center: bool) -> tuple[Floats, Floats, Floats]:
    """The mean, what rounding took from it, and XcᵀXc or its diagonal."""
    n, d = data.shape
    if not center:
        return np.zeros(d), np.zeros(d), _about(np.zeros(d), data, multiply)[1]
    # Taken from the first row, so that a constant column's origin is exactly its value.
    sample = data[:: 1 + n // _SAMPLE_ROWS].astype(np.float64)
    origin = sample[0] + (sample - sample[0]).mean(axis=0)
    for _ in range(2):
        drift, scatter = _about(origin, data, multiply)
        scatter -= n * multiply(drift[None])
        mean, remainder = two_sum(origin, drift)
        if not (n * drift**2 > _diagonal(scatter)).any():
            break
        origin = mean  # the sample was not typical
    return mean, remainder, scatter


def _about(origin: Floats, data: Numbers, multiply: Multiply) -> tuple[Floats, Floats]:
    """The mean less the origin, and the scatter about the origin."""
    sums, products, ones = np.zeros(len(origin)), None, np.ones(MOST_ROWS)
    # With fewer rows in a block, adding up its d × d products would cost more than making them.
    fewest = 4 * len(origin) if multiply is _products else 1
    for block in shifted_blocks(data, origin, fewest):
        sums += ones[: len(block)] @ block
        product = multiply(block)
        products = product if products is None else np.add(products, product, out=products)
    return sums / len(data), np.asarray(products)
