"""A column's entries as real numbers: which are, and whether float64 holds them."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Rational, Real
from typing import Any, TypeAlias

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.errors import InputError
from refpca.core.wholes import Wholes

#: A column that float64 would round: `Wholes`, 64-bit integers, long doubles or Fractions.
Long: TypeAlias = Numbers | Wholes
#: float64 holds every whole number up to this.
EXACT_INTEGERS = 2**53
# A few characters can stand for a number with more digits than memory holds.
_MAX_DECIMAL_EXPONENT = 10_000
_FLOATS = {float, np.float64, np.float32, np.float16}
_INTEGERS = {int, bool, np.bool_, *(np.dtype(code).type for code in np.typecodes["AllInteger"])}


def fits_float64(dtype: np.dtype[Any]) -> bool:
    """Whether float64 holds every value of this type of real numbers."""
    return dtype.kind != "O" and dtype.itemsize <= (8 if dtype.kind == "f" else 4)


def as_floats(values: Numbers) -> Floats | None:
    """An array of any shape in float64, or None unless a quick test shows that this is exact."""
    if fits_float64(values.dtype):
        return values.astype(np.float64, copy=False)
    kind = values.dtype.kind
    types = set(map(type, values.flat)) if kind == "O" else set()
    if not types <= _FLOATS | _INTEGERS:
        return None
    try:
        with np.errstate(all="ignore"):
            floats = values.astype(np.float64)
    except OverflowError:
        return None
    if kind == "f":  # a long double
        return floats if ((floats == values) | np.isnan(values)).all() else None
    if kind == "O" and types <= _FLOATS:
        return floats
    largest = max(floats.max(initial=0), -floats.min(initial=0))
    if largest < EXACT_INTEGERS:
        return floats
    if kind == "O" or floats.max() >= float(np.iinfo(values.dtype).max):
        return None
    return floats if (floats.astype(values.dtype) == values).all() else None


def decimal_column(values: Numbers) -> Wholes | None:
    """A column of `Decimal`s and integers, if some entry is no binary fraction.

    Other columns give None, and go to `exact_column`, since float64 may hold them.
    """
    if values.dtype != object or set(map(type, values)) - {int} != {Decimal}:
        return None
    wholes = Wholes.of_decimals(values)
    return wholes if wholes and wholes.denominator % 5 == 0 else None


def exact_column(values: Numbers, place: Callable[[int], str]) -> Numbers:
    """(n,): float64 if that holds it, else 64-bit integers, long doubles or Fractions.

    Only a float64 column may still hold NaN or infinity. `place` names the entry of a row.
    """
    if values.dtype.kind not in "biufO":  # dates, text or complex numbers, to be refused below
        values = np.fromiter(values, object, len(values))
    if (floats := as_floats(values)) is not None:
        return floats
    if values.dtype.kind == "f":
        for row in np.flatnonzero(~np.isfinite(values))[:1].tolist():
            raise not_finite(place(row), nan=np.isnan(values[row]))
        return values
    if values.dtype != object:
        return values
    exact = (_fraction(value, row, place) for row, value in enumerate(values))
    fractions = np.fromiter(exact, object, len(values))
    # Which type the numbers came in must not decide how they are treated.
    return fractions.astype(np.float64) if all(map(_is_float, fractions)) else fractions


def fraction_of(value: Any) -> Fraction:
    """Always made of Python integers: a Fraction of NumPy integers would overflow."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    top, bottom = (value, 1) if isinstance(value, np.bool_) else value.as_integer_ratio()
    return Fraction(int(top), int(bottom))


def fractions_of(values: Long) -> Numbers:
    """The finite entries of an array of any shape, as Fractions."""
    if isinstance(values, Wholes):
        return values.fractions()
    exact = map(Fraction if values.dtype == np.float64 else fraction_of, values.ravel().tolist())
    return np.fromiter(exact, object, values.size).reshape(values.shape)


def not_finite(place: str, *, nan: bool) -> InputError:
    cause = "NaN" if nan else "infinite"
    return InputError(f"{place} is {cause}; PCA needs a finite number in every entry")


def _fraction(value: Any, row: int, place: Callable[[int], str]) -> Fraction:
    is_decimal = isinstance(value, Decimal)
    if is_decimal and value and abs(value.adjusted()) > _MAX_DECIMAL_EXPONENT:
        raise InputError(
            f"{place(row)} is {value:.3e}, whose exponent is past ±{_MAX_DECIMAL_EXPONENT}"
        )
    try:
        if is_decimal:
            return Fraction(*value.as_integer_ratio())
        if not isinstance(value, np.timedelta64):  # which NumPy counts among its integers
            return fraction_of(value)
    except (ValueError, OverflowError) as error:
        raise not_finite(place(row), nan=isinstance(error, ValueError)) from None
    except (AttributeError, TypeError):
        if isinstance(value, Complex) and not isinstance(value, Real):
            raise InputError(f"{place(row)} is complex, and PCA here is for real data") from None
    raise InputError(f"{place(row)} is {value!r}, which is not a real number")


def _is_float(value: Fraction) -> bool:
    try:
        return float(value).as_integer_ratio() == value.as_integer_ratio()
    except OverflowError:
        return False
