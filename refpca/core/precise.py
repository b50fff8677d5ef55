"""mpmath numbers that keep their digits through pickle and copy."""

from collections.abc import Iterable
from itertools import repeat
from math import prod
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


def all_unrounded(parts: Iterable[tuple[int, ...]], shape: tuple[int, ...]) -> Numbers:
    """An array of numbers from mpmath's own parts: sign, odd mantissa, exponent and bit count."""
    numbers: list[Any] = list(map(object.__new__, repeat(_Unrounded, prod(shape))))
    for number, each in zip(numbers, parts, strict=True):
        number._mpf_ = each
    return np.fromiter(numbers, object, len(numbers)).reshape(shape)


def restored(sign: int, mantissa: int, exponent: int, bits: int) -> Any:
    """Users' pickles name this function, so it must stay here."""
    return all_unrounded([(sign, MPZ(mantissa), exponent, bits)], ()).item()


def kept_whole(numbers: list[Any] | Numbers) -> Numbers:
    """An array of numbers of any mpmath context, as numbers of the usual one."""
    array = np.array(numbers, dtype=object)
    return all_unrounded((number._mpf_ for number in array.flat), array.shape)
