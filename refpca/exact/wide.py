"""The eigenvectors of FᵀF from those of the smaller FFᵀ, with bounds that are known beforehand.

For proved pairs (θ, u) of FFᵀ, the components are z = Fᵀu / √θ. docs/truth.md derives the bounds.
"""

from dataclasses import replace
from fractions import Fraction
from math import ceil, isqrt

import numpy as np

from refpca.core.errors import ConvergenceError
from refpca.exact.arithmetic import check_arithmetic
from refpca.exact.fixed import PIECE_BITS, Fixed
from refpca.exact.problem import Problem
from refpca.exact.rough import FLOAT_BITS, nearly
from refpca.exact.verify import Bounds, Rejected


def mapped_bits(problem: Problem, bits: int) -> int:
    """The working bits at which each of the `components` is within 2**-bits of z."""
    n, d = problem.shape
    finer = bits + (7 * n * (isqrt(d) + 1)).bit_length()
    return finer + -finer % PIECE_BITS


def mapped_bounds(
    found: Bounds, values: list[Fraction], rank: int, bits: int, target: Fraction
) -> Bounds:
    """From the bounds for the u's, those for the `components`."""
    m, rounding, null = len(values), Fraction(1, 1 << bits), target / 4
    least = values[rank - 1] - found.radius if rank else Fraction(1)
    stretch = isqrt(ceil((values[0] + found.radius) / least)) + 1
    sines = [
        3 * stretch * sine + 2 * m * rounding if cluster.start < rank else null
        for cluster, sine in zip(found.clusters, found.sines, strict=True)
    ]
    skew = found.defect + found.radius / least + 4 * rounding
    # Null vectors are made by projecting out the others, so those must be `stretch` times better.
    defect = max(stretch * skew, *sines, (null + 2 * rounding) * (rank < m))
    if 2 * m * skew > 1:
        raise Rejected("the mapped vectors are too far from orthonormal to bound anything")
    return replace(found, sines=sines, defect=defect)


def components(
    problem: Problem,
    values: Fixed,
    vectors: Fixed,
    rank: int,
    count: int,
    least: Fraction,
    target: Fraction,
    bits: int,
) -> Fixed:
    """The first `count`: mapped up to the rank, and then orthonormal vectors of the null space."""
    check_arithmetic()  # this may run long after the proof, in another thread
    shape, first = (problem.shape[1], count), np.s_[:, : min(rank, count)]
    if not rank:
        return vectors.of_floats(np.eye(*shape))
    mapped = _mapped_back(problem, values[first], vectors[first], bits)
    if count <= rank:
        return mapped
    rest = _null_vectors(mapped, count - rank, bits)
    _check_null(problem, rest, least, target, bits)
    return mapped.placed(shape, first) + rest.placed(shape, np.s_[:, rank:])


def _mapped_back(problem: Problem, values: Fixed, vectors: Fixed, bits: int) -> Fixed:
    """z for values above zero, each entry within 7n × 2**-bits."""
    exact = max(values.bits, 0)
    roots = [isqrt((1 << exact + 2 * bits) // value) for value in values.integers(exact)[0]]
    scaled = vectors.times(vectors.of_integers(np.array([roots], dtype=object), bits), bits)
    return problem.entries(max(max(roots).bit_length(), bits)).T.product(scaled, bits)


def _null_vectors(mapped: Fixed, count: int, bits: int) -> Fixed:
    """Orthonormal columns that are orthogonal to the mapped ones. They are only proposed."""
    d, rank = mapped.shape
    basis = np.linalg.qr(np.hstack([mapped.floats(), np.eye(d, count)]))[0]
    rest = nearly(basis[:, rank:], type(mapped))
    rest = rest - mapped.product(mapped.T.product(rest, bits), bits)
    # Newton and Schulz's V ← V + V(I − VᵀV)/2 doubles the bits of orthogonality.
    identity, right = mapped.of_floats(np.eye(count)), FLOAT_BITS - 2
    while right < bits:
        rest = rest + rest.product((identity - rest.gram(bits)).shifted(-1), bits)
        right *= 2
    return rest.rounded(bits)


def _check_null(
    problem: Problem, rest: Fixed, least: Fraction, target: Fraction, bits: int
) -> None:
    """Check `rest` against `mapped_bounds`, given that no eigenvalue is in (0, `least`)."""
    (n, d), count, null = problem.shape, rest.shape[1], target / 4
    # Each entry of FW is off by at most (2√d + 1) × 2**-bits.
    slack = Fraction(n * count * (2 * isqrt(d) + 3) ** 2, 1 << 2 * bits)
    image = 2 * (_squares(problem.entries(bits).product(rest, bits)) + slack)
    skew = _squares(rest.gram() - rest.of_floats(np.eye(count)))
    if 4 * image > least * null**2 or skew > null**2:
        raise ConvergenceError("the components with no variance could not be proved")


def _squares(matrix: Fixed) -> Fraction:
    squares = matrix.column_squares()
    bits = max(squares.bits, 0)
    return Fraction(squares.integers(bits).sum(), 1 << bits)
