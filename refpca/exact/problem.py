"""A PCA as an eigenproblem whose matrix is known to any number of bits."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isqrt

import numpy as np
from flint import fmpz_mat

from refpca.core.arrays import Numbers
from refpca.core.reals import Reals
from refpca.exact.arithmetic import check_arithmetic
from refpca.exact.fixed import PIECE_BITS, Fixed, Pieces, Whole
from refpca.exact.moments import Moments, moments_of
from refpca.exact.planes import as_fixed, planes_of

# Up to this many multiplications in a matrix product, Python's integers beat BLAS.
_SMALL_PRODUCT = 2000
# A matrix that is not exact is computed with a few bits to spare, so that later calls can use it.
# `_cached` needs one of them. The others only save time.
_SPARE_BITS = PIECE_BITS


@dataclass(frozen=True, eq=False)
class Problem:
    """The covariance or correlation matrix, as A × `unit`.

    `entries(bits)` is within 2**-bits, entry by entry, of a matrix with no entry above 1 in
    magnitude. That matrix is A for tall data. For wide data it is F, (n, d), with A = FᵀF.
    `exact` is that matrix itself, where it is one of binary fractions.
    """

    entries: Callable[[int], Fixed]
    shape: tuple[int, ...]
    unit: Fraction
    exact: Fixed | None = None

    @property
    def wide(self) -> bool:
        return self.shape[0] < self.shape[1]

    def apply(self, vectors: Fixed, bits: int) -> Fixed:
        """A × vectors, each entry within 2**-bits, for a square A and columns no longer than 2."""
        # Half the error is the product's. The other half is A's, which a column multiplies by
        # its 1-norm, at most 2√d.
        finer = bits + 2 + isqrt(self.shape[1]).bit_length()
        return self.entries(finer).product(vectors, bits + 1)

    @cached_property
    def square(self) -> "Problem":
        """A, or for wide data FFᵀ, which has the same eigenvalues but for zeros.

        The entries of FFᵀ can be as large as d, which `apply` allows in a square matrix.
        """
        if not self.wide:
            return self
        (n, d), entries = self.shape, self.entries
        if self.exact:
            return Problem(self.exact.T.gram().rounded, (n, n), self.unit)
        # Half the error is the product's. The other half is F's: an error of ε ≤ 1 in its entries
        # is one of at most d·(2ε + ε²) ≤ 3dε in FFᵀ's.
        spare = (3 * d).bit_length()
        products = _cached(lambda bits: entries(bits + 1 + spare).T.gram(bits + 1))
        return Problem(products, (n, n), self.unit)


class ExactData:
    """A data matrix's exact mean (d,), column variances (d,) and rank after centering.

    It is made from the matrix, or, if there are at least d rows, from their moments.
    """

    def __init__(self, data: Numbers | Reals | Moments, *, ddof: int, center: bool) -> None:
        check_arithmetic()
        if not isinstance(data, Moments) and len(data) >= data.shape[1]:
            data = moments_of(data)
        self._wide = not isinstance(data, Moments)
        if isinstance(data, Moments):
            n, denominator, kind = data.n, data.denominator, _kind_for(*data.products.shape)
            sums, products = _held_as(kind, data.sums), _held_as(kind, data.products)
            matrix = products.times(kind.scalar(n))
            self._matrix = matrix - sums.T.times(sums) if center else matrix
            squares, multiple = self._matrix.diagonal(), n
        else:
            n, kind = len(data), _kind_for(*data.shape)
            planes, factors, denominator = planes_of(data, kind)
            rows, odd = as_fixed(planes, kind)
            rows, denominator = rows.times(factors) if factors else rows, denominator * odd
            sums, matrix = rows.column_sums(), rows.times(kind.scalar(n))
            self._matrix = matrix - sums if center else matrix
            squares, multiple = self._matrix.column_squares(), n * n
        self.divisor = n - int(ddof)
        #: An upper bound on the rank, from the shape alone.
        self.highest_rank = min(n - bool(center), sums.shape[1])
        self._unit = Fraction(1, multiple * self.divisor * denominator**2)
        self._bits = bits = max(sums.bits, squares.bits, 0)
        self._squares = squares.integers(bits)
        #: The mean is these whole numbers (d,) over `mean_denominator`.
        self.mean_numerators: Numbers = sums.integers(bits)[0] * bool(center)
        self.mean_denominator: int = n * denominator << bits
        #: The columns' variances are these whole numbers (d,) times `variance_unit`.
        self.column_squares: Numbers = self._squares[0]
        self.variance_unit = self._unit / (1 << bits)
        self.total_variance: Fraction = self.column_squares.sum() * self.variance_unit

    @cached_property
    def mean(self) -> Numbers:
        means = (Fraction(top, self.mean_denominator) for top in self.mean_numerators)
        return np.fromiter(means, object)

    @cached_property
    def column_variances(self) -> Numbers:
        return np.asarray(self.column_squares * self.variance_unit)

    @cached_property
    def rank(self) -> int:
        """Scaling the columns does not change it, so it is the correlation's rank too."""
        square = self._matrix.T.gram() if self._wide else self._matrix
        return int(fmpz_mat(square.integers(square.bits).tolist()).rank())

    def covariance(self) -> Problem:
        # Below a half, where the leading piece is full. By Cauchy and Schwarz no entry of A is
        # larger than the largest on its diagonal. Below 1 would do for the proof.
        shift = self._squares.max().bit_length() - self._bits + 1
        shift += shift % 2 if self._wide else 0
        matrix = self._matrix.shifted(-shift // 2 if self._wide else -shift)
        return Problem(matrix.rounded, matrix.shape, self._unit * Fraction(2) ** shift, matrix)

    def correlation(self) -> Problem:
        """No column may be constant."""
        return Problem(_cached(self._quarter_correlation), self._matrix.shape, Fraction(4))

    def _quarter_correlation(self, bits: int) -> Fixed:
        # Each root is above 2**bits before it is rounded down, so each weight is 1 / (2√square),
        # less a relative 2**-bits at most. An entry is at most 1/2 with one weight, or 1/4 with
        # two, so the weights make half the error. The other half is the last product's.
        length = bits + self._squares.max().bit_length() // 2 + 1
        roots = np.frompyfunc(isqrt, 1, 1)((1 << 2 * length) // self._squares)
        weights = self._matrix.of_integers(roots, length - self._bits // 2 + 1)
        rows = self._matrix if self._wide else self._matrix.times(weights.T)
        return rows.times(weights, bits + 1)


def _cached(entries: Callable[[int], Fixed]) -> Callable[[int], Fixed]:
    """Keep the finest matrix so far, and round it for each call that needs fewer bits."""
    finest: tuple[int, Fixed] | None = None

    def rounded(bits: int) -> Fixed:
        nonlocal finest
        known = finest  # read once, since another thread may replace it
        if known is None or known[0] <= bits:
            finest = known = bits + _SPARE_BITS, entries(bits + _SPARE_BITS)
        # It has a bit more than is asked for, so the two errors are at most 0.5 and 0.51 / 2.
        return known[1].rounded(bits + 1)

    return rounded


def _kind_for(*shape: int) -> type[Fixed]:
    return Whole if shape[0] ** 2 * shape[1] <= _SMALL_PRODUCT else Pieces


def _held_as(kind: type[Fixed], matrix: Fixed) -> Fixed:
    if type(matrix) is kind:
        return matrix
    return kind.of_integers(matrix.integers(matrix.bits), matrix.bits)
