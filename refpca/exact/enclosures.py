"""From a proof to a center and a radius for each result.

All is in Python's integers. Arb's and mpmath's precision are shared by the whole process, so
another thread could change them halfway.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, isqrt, lcm
from typing import NamedTuple

import numpy as np

from refpca.core.arrays import Numbers
from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof

# An angle is only a bound, so it needs few bits.
_ANGLE_BITS = 30
_bit_lengths, _gcds = np.frompyfunc(int.bit_length, 1, 1), np.frompyfunc(gcd, 2, 1)
_roots_down = np.frompyfunc(isqrt, 1, 1)


class Ranges(NamedTuple):
    """From lows / denominator to highs / denominator, for arrays of Python integers."""

    lows: Numbers
    highs: Numbers
    denominator: int

    def times(self, factor: Fraction | int) -> "Ranges":
        """For a factor above zero."""
        top, bottom = factor.as_integer_ratio()
        return Ranges(self.lows * top, self.highs * top, self.denominator * bottom)


class Enclosures(NamedTuple):
    """For each i, the numbers within radii[i] of centers[i], both in units of 2**exponents[i]."""

    centers: Numbers
    radii: Numbers
    exponents: Numbers


class Enclosed(NamedTuple):
    """The enclosures of `PCAResult`'s vectors."""

    variances: Enclosures
    ratios: Enclosures
    singular_values: Enclosures
    mean: Enclosures
    scale: Enclosures


def enclosures_of(data: ExactData, proof: Proof, *, scale: bool) -> Enclosed:
    bits, sums, squares = proof.bits, data.mean_numerators, data.column_squares
    tops, common = _over_one_denominator([proof.radius, *proof.variances])
    radius, centers = tops[0], tops[1:]
    radii = np.array([radius if i < proof.rank else 0 for i in range(len(centers))], object)
    variances = Ranges(centers - radii, centers + radii, common)
    # A total of 0 means that every variance is exactly 0, so any divisor gives ratios of 0.
    total = Fraction(len(sums) if scale else data.total_variance or 1)
    return Enclosed(
        variances=between(variances, bits),
        ratios=between(variances.times(1 / total), bits),
        singular_values=roots_between(variances.times(data.divisor), bits),
        mean=between(Ranges(sums, sums, data.mean_denominator), bits),
        scale=roots_between(Ranges(squares, squares, 1).times(data.variance_unit), bits)
        if scale
        else Enclosures(*(np.full(len(sums), each, object) for each in (1, 0, 0))),
    )


def angles_of(proof: Proof) -> Enclosures:
    """For each component, an enclosure of an upper bound: asin(s) ≤ s + s³, for s up to 1."""
    sines = [s for s, cluster in zip(proof.sines, proof.clusters, strict=True) for _ in cluster]
    tops, common = _over_one_denominator(sines[: len(proof.variances)])
    lows = tops * common**2
    return between(Ranges(lows, lows + tops**3, common**3), _ANGLE_BITS)


def between(ranges: Ranges, bits: int) -> Enclosures:
    """Each holds its whole range, whose ends are rounded outward to more than `bits` bits."""
    exponents = _sizes(ranges) - bits - 2
    return _of_ends(*_outward(ranges, exponents), exponents)


def roots_between(ranges: Ranges, bits: int) -> Enclosures:
    """Likewise for the square roots of ranges that are not below zero."""
    exponents = _sizes(ranges) // 2 - bits - 2
    lows, highs = _outward(ranges, 2 * exponents)
    roots = _roots_down(highs)
    return _of_ends(_roots_down(lows), np.where(roots**2 < highs, roots + 1, roots), exponents)


def _over_one_denominator(values: Sequence[Fraction]) -> tuple[Numbers, int]:
    common = lcm(*{value.denominator for value in values})
    return np.array([v.numerator * (common // v.denominator) for v in values], object), common


def _of_ends(lows: Numbers, highs: Numbers, exponents: Numbers) -> Enclosures:
    return Enclosures(lows + highs, highs - lows, exponents - 1)


def _sizes(ranges: Ranges) -> Numbers:
    """The base-2 logarithm of each upper end's magnitude, to within 1."""
    # In lowest terms, so that the digits do not depend on the type that the data came in.
    common = _gcds(ranges.highs, ranges.denominator)
    tops, bottoms = ranges.highs // common, ranges.denominator // common
    return np.asarray(_bit_lengths(tops) - _bit_lengths(bottoms))


def _outward(ranges: Ranges, exponents: Numbers) -> tuple[Numbers, Numbers]:
    """The ends in units of 2**exponents: the lower rounded down, and the upper rounded up."""
    up, bottoms = np.maximum(-exponents, 0), ranges.denominator << np.maximum(exponents, 0)
    return (ranges.lows << up) // bottoms, -((-ranges.highs << up) // bottoms)
