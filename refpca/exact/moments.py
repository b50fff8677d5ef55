"""The count, the sums and the sums of products of a data matrix, with no rounding at all."""

from dataclasses import dataclass
from functools import reduce
from math import lcm
from operator import add

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.arithmetic import check_arithmetic
from refpca.exact.fixed import FLOAT_TERMS, PIECE_BITS, Fixed, Pieces

# The last exponent in float64's range at which the leading piece is full.
_HIGHEST = 1024 // PIECE_BITS * PIECE_BITS - 1
# With fewer entries, aligning the columns costs more than it saves.
_FEW_ENTRIES = 2**14


@dataclass(frozen=True, eq=False)
class Moments:
    """For the data A / `denominator`: A's rows, its column sums (1, d) and AᵀA (d, d).

    The denominator is the least odd one, so nothing here depends on how the rows were grouped.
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


def moments_of(matrix: Numbers) -> Moments:
    """The moments of a matrix of float64s or of Fractions."""
    check_arithmetic()  # here too, since a Dask worker has a state of its own
    runs = [matrix[start : start + FLOAT_TERMS] for start in range(0, len(matrix), FLOAT_TERMS)]
    if matrix.dtype == object or matrix.size < _FEW_ENTRIES:
        return reduce(add, map(_measured, runs))
    lift = _aligning(matrix)
    lifted = reduce(add, (_measured(np.ldexp(run, lift)) for run in runs))
    back = Pieces.of_floats(np.ones(lift.shape), -lift)
    return Moments(lifted.n, lifted.sums.times(back), lifted.products.times(back.T.times(back)))


def as_fixed(matrix: Numbers, kind: type[Fixed]) -> tuple[Fixed, int]:
    """A and the least odd denominator with matrix = A / denominator."""
    if matrix.dtype != object:
        return kind.of_floats(matrix), 1
    ratios = [value.as_integer_ratio() for value in matrix.ravel().tolist()]
    common = lcm(*{denominator for _, denominator in ratios})
    whole = np.array([top * (common // bottom) for top, bottom in ratios], dtype=object)
    twos = (common & -common).bit_length() - 1
    return kind.of_integers(whole.reshape(matrix.shape), twos), common >> twos


def _measured(run: Numbers) -> Moments:
    rows, denominator = as_fixed(run, Pieces)
    return Moments(len(run), rows.column_sums(), rows.gram(), denominator)


def _aligning(matrix: Floats) -> Numbers:
    """Powers of two (1, d) that make each column fill the leading piece, and so need the fewest.

    None is negative, since scaling down could round.
    """
    exponents = np.frexp(np.abs(matrix).max(axis=0, keepdims=True))[1]
    top = min((int(exponents.max()) // PIECE_BITS + 1) * PIECE_BITS - 1, _HIGHEST)
    lift: Numbers = np.maximum(top - exponents, 0)
    return lift
