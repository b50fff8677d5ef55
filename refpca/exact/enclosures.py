"""From a proof to a center and a radius for each result.

All is in Python's integers. Arb's and mpmath's precision are shared by the whole process, so
another thread could change them halfway.
"""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof

# An angle is only a bound, so it needs few bits.
_ANGLE_BITS = 30


class Enclosure(NamedTuple):
    """The numbers within `radius` of `center`, both in units of 2**`exponent`."""

    center: int
    radius: int
    exponent: int


class Enclosures(NamedTuple):
    """Of `PCAResult`'s vectors."""

    variances: list[Enclosure]
    ratios: list[Enclosure]
    singular_values: list[Enclosure]
    mean: list[Enclosure]
    scale: list[Enclosure]


def enclosures_of(data: ExactData, proof: Proof, *, scale: bool) -> Enclosures:
    bits, d = proof.bits, len(data.mean)
    radii = [proof.radius if i < proof.rank else Fraction() for i in range(len(proof.variances))]
    ranges = [(v - r, v + r) for v, r in zip(proof.variances, radii, strict=True)]
    total = d if scale else data.total_variance or 1
    return Enclosures(
        variances=[between(low, high, bits) for low, high in ranges],
        ratios=[between(low / total, high / total, bits) for low, high in ranges],
        singular_values=[
            root_between(low * data.divisor, high * data.divisor, bits) for low, high in ranges
        ],
        mean=[between(mean, mean, bits) for mean in data.mean],
        scale=[root_between(v, v, bits) for v in data.column_variances]
        if scale
        else [Enclosure(1, 0, 0)] * d,
    )


def angles_of(proof: Proof) -> list[Enclosure]:
    """For each component, an enclosure of an upper bound: asin(s) ≤ s + s³, for s up to 1."""
    bounds = [between(s, s + s**3, _ANGLE_BITS) for s in proof.sines]
    each = [bound for bound, cluster in zip(bounds, proof.clusters, strict=True) for _ in cluster]
    return each[: len(proof.variances)]


def between(low: Fraction, high: Fraction, bits: int) -> Enclosure:
    """It holds the whole range, whose ends are rounded outward to more than `bits` bits."""
    exponent = _size(high) - bits - 2
    return _of_ends(_floor(low, exponent), -_floor(high, exponent, -1), exponent)


def root_between(low: Fraction, high: Fraction, bits: int) -> Enclosure:
    """Likewise for the square roots of a range that is not below zero."""
    exponent = _size(high) // 2 - bits - 2
    top = -_floor(high, 2 * exponent, -1)
    return _of_ends(isqrt(_floor(low, 2 * exponent)), isqrt(top - 1) + 1 if top else 0, exponent)


def _of_ends(low: int, high: int, exponent: int) -> Enclosure:
    return Enclosure(low + high, high - low, exponent - 1)


def _size(value: Fraction) -> int:
    """The base-2 logarithm of its magnitude, to within 1."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def _floor(value: Fraction, exponent: int, sign: int = 1) -> int:
    """⌊sign × value / 2**exponent⌋."""
    return (sign * value.numerator << max(-exponent, 0)) // (value.denominator << max(exponent, 0))
