"""Refine and verify, with more bits each time, until the bounds are as narrow as was asked."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log2

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.errors import ConvergenceError
from refpca.core.signs import with_sign_rule
from refpca.exact import verify
from refpca.exact.fixed import Fixed
from refpca.exact.problem import ExactData, Problem
from refpca.exact.refine import Refinement
from refpca.exact.wide import mapped_back

_GUARD_BITS = 7
_LEAST_BITS, _MAX_BITS = 64, 2**18
# Rounding does not lift a zero eigenvalue to this part of the largest.
_CLEARLY_POSITIVE = 2.0**-40


@dataclass(frozen=True, eq=False)
class Proof:
    """The min(n, d) leading eigenpairs of a covariance or correlation matrix, in exact numbers.

    Each variance is within `radius` of the true one, and those past `rank` are exactly zero.
    The inner products of the columns of `vectors` are within `defect` of I's. A cluster's columns
    span a space whose angle to the true one has at most the sine given.
    """

    rank: int
    variances: list[Fraction]
    radius: Fraction
    vectors: Fixed
    bits: int
    defect: Fraction
    clusters: list[range]
    sines: list[Fraction]

    @property
    def components(self) -> Numbers:
        """The vectors as rows of integers, in units of 2**-`bits`."""
        return self.vectors.T.integers(self.bits)


def prove(
    data: ExactData, *, digits: int, scale: bool, report: Callable[[float], object] = float
) -> Proof:
    """A proof whose relative radii, sines and defect are all at most 10**-digits / 4.

    `report` is told, now and then, roughly what part of the work is done.
    """
    target = Fraction(1, 4 * 10**digits)
    problem = data.correlation() if scale else data.covariance()
    refinement = Refinement(problem)
    # The verifier needs only an upper bound on the rank, and rejects one that is too high.
    rank, estimates = data.highest_rank, refinement.estimates
    if estimates[-rank] <= _CLEARLY_POSITIVE * estimates[-1]:
        rank = data.rank
    goal = ceil(digits * log2(10)) + _GUARD_BITS + problem.shape[1].bit_length() // 2
    goal = max(goal, _LEAST_BITS)
    while goal <= _MAX_BITS:
        refinement.reach(goal, rank, report)
        values, vectors = _proposal(problem, refinement, rank)
        try:
            bounds = verify.bounds(problem, values, vectors, rank, refinement.bits + 2)
        except verify.Rejected:
            rank = data.rank
        else:
            bits = max(values.bits, vectors.bits, refinement.bits)
            whole = values.integers(bits)[0]
            narrow = not rank or bounds.radius <= target * Fraction(whole[rank - 1], 1 << bits)
            if narrow and bounds.defect <= target:
                return Proof(
                    rank,
                    list(whole * (problem.unit / (1 << bits))),
                    bounds.radius * problem.unit,
                    vectors,
                    bits,
                    bounds.defect,
                    bounds.clusters,
                    bounds.sines,
                )
        goal += goal // 4 + 20
    raise ConvergenceError(f"{_MAX_BITS} bits were not enough to prove {digits} digits")


def _proposal(problem: Problem, refinement: Refinement, rank: int) -> tuple[Fixed, Fixed]:
    """Falling values, zero past the rank, and their vectors with the sign rule's signs."""
    values = refinement.values
    order = np.argsort(-values.integers(values.bits)[0], kind="stable")
    values = values[:, order].signed(np.arange(len(order)) < rank)
    vectors = refinement.vectors[:, order]
    if problem.wide:
        vectors = mapped_back(problem, values, vectors, rank, refinement.bits)
    rows = vectors.floats().T
    signs = np.where((with_sign_rule(rows) == rows).all(axis=1), 1, -1)
    return values, vectors.signed(signs)
