"""Binary fractions as mpmath numbers, not rounded to mpmath's working precision."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
from mpmath.libmp import MPZ

from refpca.core.arrays import Numbers
from refpca.core.garbage import uncollected
from refpca.core.precise import unrounded
from refpca.exact.enclosures import Enclosure


@uncollected()
def of_integers(mantissas: Numbers, exponent: int) -> Numbers:
    """mantissas × 2**exponent."""
    pairs = zip(mantissas.ravel().tolist(), repeat(exponent))
    return np.fromiter(_numbers(pairs), object, mantissas.size).reshape(mantissas.shape)


def centers_and_radii(enclosures: list[Enclosure]) -> tuple[Numbers, Numbers]:
    if len(enclosures) > 1 and enclosures.count(enclosures[0]) == len(enclosures):
        center, radius = centers_and_radii(enclosures[:1])
        return center.repeat(len(enclosures)), radius.repeat(len(enclosures))
    centers = ((each.center, each.exponent) for each in enclosures)
    radii = ((each.radius, each.exponent) for each in enclosures)
    return np.fromiter(_numbers(centers), object), np.fromiter(_numbers(radii), object)


def upper_ends(enclosures: Iterable[Enclosure]) -> Numbers:
    ends = ((each.center + each.radius, each.exponent) for each in enclosures)
    return np.fromiter(_numbers(ends), object)


def _numbers(pairs: Iterable[Iterable[int]]) -> Iterator[Any]:
    """Straight to mpmath's own form, with an odd mantissa. Its constructor is far slower."""
    for mantissa, exponent in pairs:
        size = abs(mantissa)
        if size and not size & 1:
            zeros = (size & -size).bit_length() - 1
            size, exponent = size >> zeros, exponent + zeros
        sign = 1 if mantissa < 0 else 0
        yield unrounded((sign, MPZ(size), exponent if size else 0, size.bit_length()))
