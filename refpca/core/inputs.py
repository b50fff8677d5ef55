"""What counts as a data matrix, for every solver and for the certificate."""

from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats, Numbers
from refpca.core.errors import InputError

_EXACT_INTEGERS = 2**53
# A few characters can stand for a number with more digits than memory holds.
_MAX_DECIMAL_EXPONENT = 10_000


def data_matrix(X: ArrayLike, *, ddof: int, center: bool, scale: bool) -> Numbers:
    """Check that X has a PCA with these options, and return it as `real_matrix` does."""
    matrix = real_matrix(X)
    check_shape(*matrix.shape, ddof=ddof)
    if scale:
        check_scalable((matrix == (matrix[0] if center else 0)).all(axis=0))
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


def check_form(matrix: Numbers, name: str = "X") -> None:
    """What an array's shape and dtype tell, with no entry read."""
    if matrix.ndim != 2:
        raise InputError(
            f"{name} must be a matrix with a row for each sample, but its shape is {matrix.shape}"
        )
    if matrix.dtype.kind == "c":
        raise InputError(f"{name} is complex, and PCA here is for real data")
    if matrix.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold real numbers, but it holds {matrix.dtype} values")


def real_matrix(X: ArrayLike, name: str = "X", *, first_row: int = 0) -> Numbers:
    """X as a finite matrix, with nothing rounded: float64 if that holds it, else Fractions.

    Errors count the rows from `first_row`, for an X that is a block of a larger matrix.
    """
    if hasattr(X, "toarray"):
        raise InputError(f"{name} is a sparse matrix; pass {name}.toarray()")
    if np.ma.is_masked(X):
        raise InputError(f"{name} has masked entries; fill them in or drop their rows")
    try:
        matrix = np.asarray(X)
    except ValueError:
        raise InputError(f"{name} is ragged: its rows do not all have the same length") from None
    check_form(matrix, name)
    if _fits_float64(matrix, converted=not isinstance(X, np.ndarray)):
        floats = matrix.astype(np.float64, copy=False)
        if not np.isfinite(floats).all():
            row, column = np.argwhere(~np.isfinite(floats))[0]
            raise _not_finite(floats[row, column], f"{name}[{first_row + row}, {column}]")
        return floats
    exact = np.empty(matrix.shape, dtype=object)
    for (row, column), value in np.ndenumerate(np.asarray(X, dtype=object)):
        exact[row, column] = _fraction(value, f"{name}[{first_row + row}, {column}]")
    return exact


def rounded(matrix: Numbers) -> Floats:
    """The float64 matrix nearest to a result of `real_matrix`."""
    try:
        return matrix.astype(np.float64, copy=False)
    except OverflowError:
        raise InputError("the data is too large for float64; refpca.certify can take it") from None


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _fits_float64(matrix: Numbers, *, converted: bool) -> bool:
    if matrix.dtype.kind == "O" or matrix.dtype.itemsize > 8:
        return False
    # A list or table that mixes floats with long integers has been rounded on its way here.
    if matrix.size and (matrix.dtype.kind in "iu" or converted):
        return max(float(matrix.max()), -float(matrix.min())) < _EXACT_INTEGERS
    return True


def _fraction(value: Any, place: str) -> Fraction:
    if isinstance(value, (Integral, np.bool_)):
        return Fraction(int(value))
    if isinstance(value, Complex) and not isinstance(value, Real):
        raise InputError(f"{place} is complex, and PCA here is for real data")
    if isinstance(value, Decimal) and value and abs(value.adjusted()) > _MAX_DECIMAL_EXPONENT:
        raise InputError(f"{place} is {value:.3e}, whose exponent is past ±{_MAX_DECIMAL_EXPONENT}")
    try:
        return Fraction(*value.as_integer_ratio())
    except AttributeError:
        raise InputError(f"{place} is {value!r}, which is not a real number") from None
    except (ValueError, OverflowError):
        raise _not_finite(value, place) from None


def _not_finite(value: object, place: str) -> InputError:
    cause = "NaN" if value != value else "infinite"
    return InputError(f"{place} is {cause}; PCA needs a finite number in every entry")
