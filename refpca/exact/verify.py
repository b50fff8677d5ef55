"""Proved bounds on proposed eigenpairs, however they were found.

Until the end, each bound is a whole number of units of a power of two, rounded up.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, isqrt

import numpy as np

from refpca.exact.fixed import PIECE_BITS, Fixed
from refpca.exact.problem import Problem


class Rejected(ArithmeticError):
    """Nothing can be proved from these vectors and values."""


@dataclass(frozen=True, eq=False)
class Bounds:
    """What holds of the eigenpairs of A.

    Attributes:
        radius: The i-th largest eigenvalue is within this of the i-th value.
        clusters: Runs of values whose enclosures overlap.
        sines: For each cluster, of the largest angle from its vectors' span to its eigenspace.
        defect: No entry of VᵀV − I is larger than this in magnitude.
    """

    radius: Fraction
    clusters: list[range]
    sines: list[Fraction]
    defect: Fraction


def ceiling(problem: Problem, shift: Fixed, kept: Fixed, root: Fixed) -> Fraction:
    """A number that all but k eigenvalues of a square A are at most, for any W = `kept` (d, k).

    With E = μI − A + WWᵀ − LLᵀ, for any μ and L, A ≤ WWᵀ + (μ + ‖E‖)·I. WWᵀ has rank k at most.
    """
    d, bits = problem.shape[0], max(shift.bits, root.bits, 2 * PIECE_BITS)
    shifts = shift[0, :].placed((d, d), np.diag_indices(d))
    error = shifts - problem.entries(bits) + kept.T.gram(bits) - root.T.gram(bits)
    # Each of its d² entries is off by at most 3 × 2**-bits.
    norm = _root(sum(_column_squares(error, bits))) + 3 * d
    return Fraction(shift.integers(bits)[0, 0] + norm, 1 << bits)


def bounds(
    problem: Problem,
    values: Fixed,
    vectors: Fixed,
    rank: int,
    bits: int,
    others: Fraction = Fraction(),
) -> Bounds:
    """Bounds for falling values (1, m) and their vectors (d, m), worked out to `bits` bits.

    A must be known to have at most `rank` eigenvalues that are not zero. That it has no fewer is
    proved here. Or, with m = `rank`, all but m eigenvalues must be known to be at most `others`.

    A cluster's columns V, with residuals R = AV − VΛ, have as many eigenvalues within
    ‖R‖ / σ_min(V) of Λ (Kahan; Cao, Xie and Li). The clusters' enclosures are disjoint, and the
    first `rank` lie above the others, so they account for the largest eigenvalues.
    """
    whole = max(values.bits, bits + -bits % PIECE_BITS)
    centers, one, d = values.integers(whole)[0].tolist(), 1 << whole, vectors.shape[0]
    if len(centers) < rank or any(centers[rank:]) or centers != sorted(centers, reverse=True):
        raise Rejected("the values must fall, and be zero past the rank")

    residuals = problem.apply(vectors, bits + 1) - vectors.times(values, bits + 1)
    # Each of a column's d entries is off by at most 2**-bits.
    slack = _root(d) << whole - bits
    squares = [(_root(square) + slack) ** 2 for square in _column_squares(residuals, whole)]
    # The 2, here and below, is for σ_min(V) ≥ 1/2, which the test of the defect ensures.
    radius = 2 * _root(sum(squares))
    below = ceil(others * one)
    if rank and centers[rank - 1] - below <= 2 * radius:
        raise Rejected("the smallest value does not stand clear of the others")

    # gaps[i] lies above the i-th value. Nothing is above the first, and only the others follow.
    gaps = {i: a - b for i, (a, b) in enumerate(pairwise(centers), 1) if a - b > 2 * radius}
    clusters = [range(*ends) for ends in pairwise([0, *gaps, len(centers)])]
    if len(centers) == rank < d:
        gaps[rank] = centers[-1] - below
    defect = _defect(vectors, clusters, whole)
    if 2 * defect > one:
        raise Rejected("the vectors are too far from orthonormal to bound anything")

    sines = []
    for cluster in clusters:
        # Davis and Kahan's sin θ theorem.
        residual = 2 * _root(sum(squares[cluster.start : cluster.stop]))
        sides = [gaps[end] for end in (cluster.start, cluster.stop) if end in gaps]
        sines.append(-(-residual * one // (min(sides) - radius)) if sides else 0)
    # Two clusters' true eigenspaces are orthogonal, and no vector's squared length is above 3/2.
    defect = max(defect, 3 * max(sines))
    return Bounds(
        Fraction(radius, one), clusters, [Fraction(s, one) for s in sines], Fraction(defect, one)
    )


def _defect(vectors: Fixed, clusters: list[range], bits: int) -> int:
    """A bound on ‖VᵀV − I‖₂ for the columns V of any one cluster."""
    defect: int = abs(vectors.column_squares(bits).integers(bits) - (1 << bits)).max() + 1
    if tied := [i for cluster in clusters if len(cluster) > 1 for i in cluster]:
        overlaps = vectors[:, tied].gram(bits) - vectors.of_floats(np.eye(len(tied)))
        defect = max(defect, _root(sum(_column_squares(overlaps, bits))) + len(tied))
    return defect


def _column_squares(matrix: Fixed, bits: int) -> list[int]:
    squares = matrix.column_squares()
    exact = max(squares.bits, 2 * bits)
    return [-(-square >> exact - 2 * bits) for square in squares.integers(exact)[0]]


def _root(square: int) -> int:
    return isqrt(square - 1) + 1 if square else 0
