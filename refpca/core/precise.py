"""mpmath numbers that keep their digits through pickle and copy."""

from typing import Any

import mpmath
import numpy as np
from mpmath.libmp import MPZ

from refpca.core.arrays import Numbers


class _Unrounded(mpmath.mpf):  # type: ignore[misc]
    """mpmath 1.4 rounds a plain `mpf` to the working precision when it is unpickled or copied."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, tuple(map(int, self._mpf_))


def unrounded(parts: tuple[int, ...]) -> Any:
    """The number with mpmath's own parts: sign, odd mantissa, exponent and bit count."""
    number: Any = object.__new__(_Unrounded)
    number._mpf_ = parts
    return number


def restored(sign: int, mantissa: int, exponent: int, bits: int) -> Any:
    """Users' pickles name this function, so it must stay here."""
    return unrounded((sign, MPZ(mantissa), exponent, bits))


def kept_whole(numbers: list[Any] | Numbers) -> Numbers:
    """An array of numbers of any mpmath context, as numbers of the usual one."""
    array = np.array(numbers, dtype=object)
    whole = (unrounded(number._mpf_) for number in array.flat)
    return np.fromiter(whole, object, array.size).reshape(array.shape)
