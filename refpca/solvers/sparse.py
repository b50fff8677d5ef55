"""Sparse data, centered without being made dense.

(X − 1mᵀ)·V = X·V − 1·(mᵀV), so the mean can come off after the product. That cancels when the
mean is large beside the spread, which a column with a zero in it cannot have: there |m| ≤ √n·sd.
A column with no zero is stored whole, so it is centered in place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import exact_column, fractions_of, not_finite
from refpca.core.errors import InputError
from refpca.core.inputs import check_form, check_scalable, check_shape, is_finite
from refpca.core.reals import Reals
from refpca.solvers.cached import row_by_row
from refpca.solvers.frame import Frame
from refpca.solvers.moments import exponents_of, two_sum
from refpca.solvers.units import Columns

#: The most entries that are made dense at once.
DENSE_ENTRIES = 2**22


@dataclass(frozen=True, eq=False)
class Shifted:
    """The matrix `stored` (n, d) with `shift` (d,) taken from every row, for products only."""

    stored: Any
    shift: Floats

    def __matmul__(self, right: Floats) -> Floats:
        product: Floats = self.stored @ right
        if product.ndim == 2:
            return row_by_row(np.subtract, product, self.shift @ right, out=product)
        product -= self.shift @ right
        return product

    def __rmatmul__(self, left: Floats) -> Floats:
        product: Floats = (self._transposed @ left.T).T
        product -= np.outer(left.sum(axis=1), self.shift)
        return product

    def gram_times(self, vector: Floats) -> Floats:
        """AᵀA × vector, or for a wide matrix the smaller AAᵀ × vector."""
        if self.is_wide:
            return self @ np.asarray((vector[None] @ self)[0])
        return np.asarray(((self @ vector)[None] @ self)[0])

    @property
    def is_wide(self) -> bool:
        return bool(self.stored.shape[0] < self.stored.shape[1])

    @cached_property
    def _transposed(self) -> Any:
        return self.stored.T

    __array_ufunc__ = None  # so that numpy leaves `left @ self` to the method above


def sparse_matrix(X: Any) -> Any:
    """X in float64, as CSR or CSC, with each entry finite and stored once.

    It may share its arrays with X, so they must not be changed.
    """
    check_form(X)
    matrix = X if X.format in ("csr", "csc") else X.tocsc()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()

    def place(entry: int) -> str:
        entries = matrix.tocoo()
        return f"X[{entries.row[entry]}, {entries.col[entry]}]"

    stored = exact_column(matrix.data, place)
    if stored.dtype != np.float64:
        with np.errstate(all="ignore"):
            nearest = np.nan_to_num(stored.astype(np.float64))
        entry = int((fractions_of(nearest) != fractions_of(stored)).argmax())
        raise InputError(
            f"{place(entry)} is {stored[entry]!s}, which float64 would round; pass X.toarray(), "
            "which is centered first, or X.astype(float) to accept the rounding"
        )
    if not is_finite(stored):
        entry = int(np.isfinite(stored).argmin())
        raise not_finite(place(entry), nan=np.isnan(stored[entry]))
    return _with_values(matrix, stored)


def dense_blocks(matrix: Any, fewest: int = 1) -> Iterator[Reals]:
    """The rows of a `sparse_matrix`, `fewest` or more at a time."""
    rows, step = matrix.tocsr(), max(DENSE_ENTRIES // matrix.shape[1], fewest)
    return (Reals(rows[start : start + step].toarray()) for start in range(0, rows.shape[0], step))


def shifted(matrix: Any, mean: Floats, remainder: Floats, scale: Floats) -> Shifted:
    """(X − mean − remainder) / scale, for a `sparse_matrix`."""
    column, values = _columns(matrix), matrix.data
    is_full = np.bincount(column, minlength=len(mean)) == matrix.shape[0]
    in_place = np.where(is_full, mean, 0.0)
    if in_place.any():
        values = values - in_place[column]
    if (scale != 1).any():
        values = values / scale[column]
    return Shifted(_with_values(matrix, values), (mean - in_place + remainder) / scale)


def standardized_sparse(
    matrix: Any, *, ddof: int, center: bool, scale: bool
) -> tuple[Shifted, Frame, float]:
    """A `sparse_matrix` centered, scaled and brought near 1; its frame; its sum of squares."""
    (n, d), matrix = matrix.shape, matrix.tocsc()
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
    stored = _with_values(matrix, values * factors[column])
    return Shifted(stored, drift * factors), frame, float(squares @ factors**2)


def _with_values(matrix: Any, values: Floats) -> Any:
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _columns(matrix: Any) -> Numbers:
    """The column of each stored entry."""
    if matrix.format == "csr":
        return np.asarray(matrix.indices)
    return np.repeat(np.arange(matrix.shape[1]), np.diff(matrix.indptr))
