"""Sparse data, centered without being made dense.

(X − 1mᵀ)·V = X·V − 1·(mᵀV), so the mean can come off after the product. That cancels when the
mean is large beside the spread, which a column with a zero in it cannot have: there |m| ≤ √n·sd.
A column with no zero is stored whole, so it is centered in place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import exact_column, fractions_of, not_finite
from refpca.core.errors import InputError
from refpca.core.inputs import check_form, check_scalable, check_shape
from refpca.core.reals import Reals
from refpca.solvers.frame import Frame
from refpca.solvers.moments import exponents_of, two_sum
from refpca.solvers.units import Columns

#: So many entries are made dense at once.
DENSE_ENTRIES = 2**22


@dataclass(frozen=True, eq=False)
class Shifted:
    """The matrix `stored` (n, d) with `shift` (d,) taken from every row, for products only."""

    stored: Any
    shift: Floats

    def __matmul__(self, right: Floats) -> Floats:
        product: Floats = self.stored @ right - self.shift @ right
        return product

    def __rmatmul__(self, left: Floats) -> Floats:
        product: Floats = (self.stored.T @ left.T).T - np.outer(left.sum(axis=1), self.shift)
        return product

    __array_ufunc__ = None  # so that numpy leaves `left @ self` to the method above


def sparse_matrix(X: Any) -> Any:
    """A finite float64 copy of X, by columns, with each entry stored once."""
    check_form(X)
    matrix = X.tocsc(copy=True)
    matrix.sum_duplicates()

    def place(entry: int) -> str:
        return f"X[{matrix.indices[entry]}, {_columns(matrix)[entry]}]"

    stored = exact_column(matrix.data, place)
    if stored.dtype != np.float64:
        with np.errstate(all="ignore"):
            nearest = np.nan_to_num(stored.astype(np.float64))
        entry = int((fractions_of(nearest) != fractions_of(stored)).argmax())
        raise InputError(
            f"{place(entry)} is {stored[entry]!s}, which float64 would round; pass X.toarray(), "
            "which is centered first, or X.astype(float) to accept the rounding"
        )
    for entry in np.flatnonzero(~np.isfinite(stored))[:1].tolist():
        raise not_finite(place(entry), nan=np.isnan(stored[entry]))
    matrix.data = stored
    return matrix


def dense_blocks(matrix: Any, fewest: int = 1) -> Iterator[Reals]:
    """The rows of a `sparse_matrix`, `fewest` or more at a time."""
    rows, step = matrix.tocsr(), max(DENSE_ENTRIES // matrix.shape[1], fewest)
    return (Reals(rows[start : start + step].toarray()) for start in range(0, rows.shape[0], step))


def shifted(matrix: Any, mean: Floats, remainder: Floats, scale: Floats) -> Shifted:
    """(X − mean − remainder) / scale, for a `sparse_matrix`, which it takes over."""
    column = _columns(matrix)
    in_place = np.where(np.diff(matrix.indptr) == matrix.shape[0], mean, 0.0)
    matrix.data = (matrix.data - in_place[column]) / scale[column]
    return Shifted(matrix, (mean - in_place + remainder) / scale)


def standardized_sparse(
    matrix: Any, *, ddof: int, center: bool, scale: bool
) -> tuple[Shifted, Frame, float]:
    """A `sparse_matrix` centered, scaled and brought near 1; its frame; its sum of squares."""
    n, d = matrix.shape
    check_shape(n, d, ddof=ddof)
    column, zeros = _columns(matrix), n - np.diff(matrix.indptr)
    exponents = exponents_of(abs(matrix).max(axis=0).toarray().ravel())
    values = np.ldexp(matrix.data, -exponents[column])

    def sums(entries: Floats) -> Floats:
        """Of each column, added pairwise: `bincount`'s error would grow with n."""
        totals = np.zeros(d)
        totals[zeros < n] = np.add.reduceat(entries, matrix.indptr[:-1][zeros < n])
        return totals

    origin, drift = np.zeros((2, d))
    if center:
        origin = np.where(zeros, 0.0, sums(values) / n)
        values -= origin[column]
        drift = sums(values) / n
    squares = sums((values - drift[column]) ** 2) + zeros * drift**2
    if scale:
        check_scalable(squares == 0)

    columns = Columns(n, exponents, *two_sum(origin, drift), squares)
    factors, frame = columns.framed(ddof=ddof, scale=scale)
    matrix.data = values * factors[column]
    return Shifted(matrix, drift * factors), frame, float(squares @ factors**2)


def _columns(matrix: Any) -> Numbers:
    """The column of each stored entry."""
    return np.repeat(np.arange(matrix.shape[1]), np.diff(matrix.indptr))
