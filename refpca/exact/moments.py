"""The count, the sums and the sums of products of a data matrix, with no rounding at all."""

from dataclasses import dataclass
from functools import reduce
from math import lcm
from operator import add

import numpy as np

from refpca.core.arrays import Floats, Numbers, times_power_of_two
from refpca.core.reals import Reals
from refpca.exact.arithmetic import check_arithmetic
from refpca.exact.fixed import FLOAT_TERMS, PIECE_BITS, Fixed, Pieces
from refpca.exact.planes import as_fixed, planes_of

# The last exponent in float64's range at which the leading piece is full.
_HIGHEST = 1024 // PIECE_BITS * PIECE_BITS - 1
# With fewer entries, aligning the columns costs more than it saves.
_FEW_ENTRIES = 2**14


@dataclass(frozen=True, eq=False)
class Moments:
    """For the data A / `denominator`: A's rows, its column sums (1, d) and AᵀA (d, d).

    The denominator is odd, and nothing here depends on how the rows were grouped.
    """

    n: int
    sums: Fixed
    products: Fixed
    denominator: int = 1

    def __add__(self, other: "Moments") -> "Moments":
        common = lcm(self.denominator, other.denominator)
        a, b = self._over(common), other._over(common)
        return Moments(a.n + b.n, a.sums + b.sums, a.products + b.products, common)

    def _over(self, denominator: int) -> "Moments":
        if denominator == self.denominator:
            return self
        factor = denominator // self.denominator
        sums = self.sums.times(Pieces.scalar(factor))
        return Moments(self.n, sums, self.products.times(Pieces.scalar(factor**2)), denominator)


def moments_of(data: Numbers | Reals) -> Moments:
    """The moments of `Reals`, or of a matrix of float64s or of Fractions."""
    check_arithmetic()  # here too, since a Dask worker has a state of its own
    planes, factors, denominator = planes_of(data)
    if planes.dtype != object and len(planes) == 1 and planes.size >= _FEW_ENTRIES:
        lift = _aligning(planes[0])
        back = Pieces.of_floats(np.ones(lift.shape), -lift)
        planes, factors = times_power_of_two(planes, lift), back.times(factors) if factors else back
    runs = range(0, planes.shape[1], FLOAT_TERMS)
    found = reduce(add, (_measured(planes[:, start : start + FLOAT_TERMS]) for start in runs))
    if factors is None:
        return found
    products = found.products.times(factors.T.times(factors))
    return Moments(found.n, found.sums.times(factors), products, denominator * found.denominator)


def _measured(planes: Numbers) -> Moments:
    rows, denominator = as_fixed(planes, Pieces)
    return Moments(planes.shape[1], rows.column_sums(), rows.gram(), denominator)


def _aligning(matrix: Floats) -> Numbers:
    """Powers of two (1, d) that make each column fill the leading piece, and so need the fewest.

    No power is negative, since scaling down could round.
    """
    exponents = np.frexp(np.abs(matrix).max(axis=0, keepdims=True))[1]
    top = min((int(exponents.max()) // PIECE_BITS + 1) * PIECE_BITS - 1, _HIGHEST)
    lift: Numbers = np.maximum(top - exponents, 0)
    return lift
