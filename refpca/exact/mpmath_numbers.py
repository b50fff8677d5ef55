"""Binary fractions as mpmath numbers, not rounded to mpmath's working precision."""

import gc
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import mpmath
import numpy as np
from flint import arb
from mpmath.libmp import MPZ

from refpca.core.arrays import Numbers


def of_integers(mantissas: Numbers, exponent: int) -> Numbers:
    """mantissas × 2**exponent."""
    # These objects form no cycles, and looking for some would take longer than making them.
    collecting = gc.isenabled()
    gc.disable()
    try:
        pairs = zip(mantissas.ravel().tolist(), repeat(exponent))
        return np.fromiter(_numbers(pairs), object, mantissas.size).reshape(mantissas.shape)
    finally:
        if collecting:
            gc.enable()


def of_points(points: Iterable[arb]) -> Numbers:
    return np.fromiter(_numbers(map(int, point.man_exp()) for point in points), object)


def centers_and_radii(balls: list[arb]) -> tuple[Numbers, Numbers]:
    return of_points(each.mid() for each in balls), of_points(each.rad() for each in balls)


def _numbers(pairs: Iterable[Iterable[int]]) -> Iterator[Any]:
    """Straight to mpmath's own form, with an odd mantissa. Its constructor is far slower."""
    make = mpmath.mp.make_mpf
    for mantissa, exponent in pairs:
        size = abs(mantissa)
        if size and not size & 1:
            zeros = (size & -size).bit_length() - 1
            size, exponent = size >> zeros, exponent + zeros
        sign = 1 if mantissa < 0 else 0
        yield make((sign, MPZ(size), exponent if size else 0, size.bit_length()))
