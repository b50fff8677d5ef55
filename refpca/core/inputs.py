"""All input is converted here: every entry is taken exactly, or an error names it."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats, Numbers
from refpca.core.containers import array_of, columns_of, computed
from refpca.core.entries import as_floats, decimal_column, exact_column, fits_float64, not_finite
from refpca.core.errors import InputError
from refpca.core.reals import Reals, too_large

#: An array, rows, a table of pandas, polars, Arrow or Dask, or what `reals` made of one.
Data: TypeAlias = ArrayLike | Reals


def reals(X: Data, name: str = "X", *, first_row: int = 0, scan: bool = True) -> Reals:
    """X as a matrix of finite numbers, with nothing rounded.

    Errors count the rows from `first_row`, for an X that is a block of a larger matrix. With
    `scan=False`, floats are not checked for NaN and infinity. That is for a caller whose own
    result would show one, and who then calls again to have it named.

    >>> reals([[0.5, 2**60 + 1], [1.5, 3]]).long
    {1: array([Fraction(1152921504606846977, 1), Fraction(3, 1)], dtype=object)}
    """

    def place(column: int, row: int) -> str:
        return f"{name}[{first_row + row}, {column}]"

    matrix = X if isinstance(X, Reals) else _converted(computed(X), name, place)
    if matrix.scanned or not (scan or matrix.long):
        return matrix
    if not is_finite(floats := matrix.floats):
        row, j = np.argwhere(~np.isfinite(floats))[0].tolist()
        raise not_finite(place(j, row), nan=np.isnan(floats[row, j]))
    return Reals(floats, matrix.long)


def _converted(X: Any, name: str, place: Callable[[int, int], str]) -> Reals:
    if (columns := columns_of(X)) is None:
        matrix = array_of(X, name)
        check_form(matrix, name)
        stored = matrix if fits_float64(matrix.dtype) else as_floats(matrix)
        if stored is not None:
            return Reals(stored, scanned=False)
        columns = list(matrix.T)
    floats, long = np.zeros((len(columns[0]), len(columns)), order="F"), {}
    for j, values in enumerate(columns):
        column = decimal_column(values) or exact_column(values, partial(place, j))
        if isinstance(column, np.ndarray) and column.dtype == np.float64:
            floats[:, j] = column
        else:
            long[j] = column
    return Reals(floats, long, scanned=False)


def is_finite(floats: Floats) -> bool:
    if floats.flags.forc:  # the quickest pass is BLAS's, though its sum can overflow
        flat = floats.ravel("K")
        with np.errstate(all="ignore"):
            if np.isfinite(flat @ flat):
                return True
    return bool(np.isfinite(floats).all())


def data_matrix(X: Data, *, ddof: int, center: bool, scale: bool, scan: bool = True) -> Reals:
    """Check that X has a PCA with these options, and return it as `reals` does."""
    matrix = reals(X, scan=scan)
    check_shape(*matrix.shape, ddof=ddof)
    if scale and (constant := matrix.constant(center=center)).any():
        reals(matrix)  # a column of infinities must be refused as that, and not as constant
        check_scalable(constant)
    return matrix


def check_shape(n: int, d: int, *, ddof: int) -> None:
    if n < 2:
        raise InputError(f"PCA needs at least 2 rows, one for each sample, but X has {n}")
    if d < 1:
        raise InputError("X has no columns")
    if not is_whole(ddof) or not 0 <= ddof < n:
        raise InputError(f"ddof must be a whole number from 0 to n - 1 = {n - 1}, not {ddof!r}")


def check_scalable(constant: Numbers) -> None:
    """`constant` is (d,), and true for each column whose standard deviation is zero."""
    if constant.any():
        raise InputError(
            f"column {constant.argmax()} of X is constant, so it has no standard deviation to "
            "scale by; drop the column or use scale=False"
        )


def check_form(matrix: Any, name: str = "X") -> None:
    """Check an array's dimensions and dtype, without reading an entry."""
    if matrix.ndim != 2:
        raise InputError(
            f"{name} must be a matrix with a row for each sample, but its shape is {matrix.shape}"
        )
    if matrix.dtype.kind == "c":
        raise InputError(f"{name} is complex, and PCA here is for real data")
    if matrix.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold real numbers, but it holds {matrix.dtype} values")


def real_matrix(X: Data, name: str = "X") -> Numbers:
    """`reals` as one array: float64 if that holds it, else Fractions."""
    return reals(X, name).exact()


def rounded(matrix: Numbers) -> Floats:
    """The float64 matrix nearest to a result of `real_matrix`."""
    try:
        return matrix.astype(np.float64, copy=False)
    except OverflowError:
        raise too_large() from None


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
