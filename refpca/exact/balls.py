"""A proof's results as Arb balls, so that whatever is computed from them has a bound too."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from refpca.exact.enclosures import Enclosures, enclosures_of
from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof


@dataclass(frozen=True, eq=False)
class Balls:
    """Enclosures of `PCAResult`'s vectors, at FLINT's working precision."""

    variances: list[arb]
    ratios: list[arb]
    singular_values: list[arb]
    mean: list[arb]
    scale: list[arb]


def enclose(data: ExactData, proof: Proof, *, scale: bool) -> Balls:
    return Balls(*map(_balls, enclosures_of(data, proof, scale=scale)))


def _balls(enclosures: Enclosures) -> list[arb]:
    return [
        ball(center * Fraction(2) ** exponent, radius * Fraction(2) ** exponent)
        for center, radius, exponent in zip(*enclosures, strict=True)
    ]


def ball(center: Fraction, radius: Fraction = Fraction()) -> arb:
    """A ball that holds every number within `radius` of `center`."""
    return _around(center) + _around(radius) * arb(0, 1)


def _around(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))
