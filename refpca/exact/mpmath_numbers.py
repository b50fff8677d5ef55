"""Binary fractions as mpmath numbers, not rounded to mpmath's working precision."""

from typing import Any

import numpy as np
from mpmath.libmp import MPZ

from refpca.core.arrays import Numbers
from refpca.core.garbage import uncollected
from refpca.core.precise import all_unrounded
from refpca.exact.enclosures import Enclosures


@uncollected()
def of_integers(mantissas: Numbers, exponents: Numbers | int) -> Numbers:
    """mantissas × 2**exponents, made from mpmath's own parts, since its constructor is slow."""
    values = mantissas.ravel()
    signs, negated = (values < 0).astype(int), -values
    # mpmath keeps an odd mantissa, and gives zero the exponent 0. x & -x is x's lowest set bit.
    zeros = np.maximum(_bit_lengths(values & negated) - 1, 0)
    sizes = np.where(signs, negated, values) >> zeros
    lengths = _bit_lengths(sizes)
    powers = np.where(lengths, zeros + np.ravel(exponents).astype(int), 0)
    odd: Any = sizes.tolist() if MPZ is int else map(MPZ, sizes)
    parts = zip(signs.tolist(), odd, powers.tolist(), lengths.tolist(), strict=True)
    return all_unrounded(parts, mantissas.shape)


def centers_and_radii(enclosures: Enclosures) -> tuple[Numbers, Numbers]:
    centers, radii, exponents = enclosures
    if len(centers) > 1 and all((each == each[0]).all() for each in enclosures):  # as in `scale`
        center, radius = centers_and_radii(Enclosures(centers[:1], radii[:1], exponents[:1]))
        return center.repeat(len(centers)), radius.repeat(len(centers))
    return of_integers(centers, exponents), of_integers(radii, exponents)


def upper_ends(enclosures: Enclosures) -> Numbers:
    return of_integers(enclosures.centers + enclosures.radii, enclosures.exponents)


def _bit_lengths(values: Numbers) -> Numbers:
    return np.fromiter(map(int.bit_length, values.tolist()), int, len(values))
