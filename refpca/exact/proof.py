"""Refine and verify, with more bits each time, until the bounds are as narrow as was asked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import partial
from math import ceil, log2
from typing import Any

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.errors import ConvergenceError
from refpca.core.signs import with_sign_rule
from refpca.exact import verify, wide
from refpca.exact.fixed import Fixed
from refpca.exact.leading import leading_pairs
from refpca.exact.problem import ExactData, Problem
from refpca.exact.refine import Refinement

_GUARD_BITS, _USUAL_EXTRA_BITS = 7, 44
_LEAST_BITS, _MAX_BITS = 64, 2**18
# Rounding does not lift a zero eigenvalue to this part of the largest.
_CLEARLY_POSITIVE = 2.0**-40


@dataclass(frozen=True, eq=False)
class Proof:
    """Leading eigenpairs of a covariance or correlation matrix, in exact numbers.

    Each variance is within `radius` of the true one, and those past `rank` are exactly zero.
    The inner products of the columns of `vectors` are within `defect` of I's. A cluster's columns
    span a space whose angle to the true one has at most the sine given. The last cluster may
    go on past the pairs that were asked for. For wide data, `mapped` makes the vectors when they
    are first needed, and `vectors` are the Gram matrix's.
    """

    rank: int
    variances: list[Fraction]
    radius: Fraction
    vectors: Fixed
    bits: int
    defect: Fraction
    clusters: list[range]
    sines: list[Fraction]
    mapped: Callable[[], Fixed] | None = None

    @property
    def components(self) -> Numbers:
        """The vectors as rows of integers, in units of 2**-`bits`."""
        return self._settled().vectors.T.integers(self.bits)

    def __reduce__(self) -> tuple[Any, ...]:
        settled = self._settled()  # `mapped` holds the data, which must not be pickled
        return Proof, tuple(getattr(settled, each.name) for each in fields(self))

    def _settled(self) -> "Proof":
        return replace(self, vectors=_signed(self.mapped()), mapped=None) if self.mapped else self


def prove(
    data: ExactData,
    *,
    digits: int,
    scale: bool,
    k: int | None = None,
    report: Callable[[float], object] = float,
) -> Proof:
    """A proof of the first k pairs, or of all min(n, d), whose relative radii, sines and defect
    are all at most 10**-digits / 4.

    `report` is told, now and then, roughly what part of the work is done.
    """
    problem = data.correlation() if scale else data.covariance()
    goal = ceil(digits * log2(10)) + _GUARD_BITS + problem.shape[1].bit_length() // 2
    goal = max(goal, _LEAST_BITS)
    # Ask first for the bits that most proofs end at, so that a correlation matrix is made once.
    problem.square.entries(goal + _USUAL_EXTRA_BITS)
    verified = partial(_verified, problem, k or min(problem.shape), Fraction(1, 4 * 10**digits))
    if k and (few := leading_pairs(problem.square, k, goal, problem.wide)):
        others = verify.ceiling(problem.square, few.shift, few.kept[:, :k], few.root)
        with suppress(verify.Rejected):
            if proof := verified(few.values[:, :k], few.vectors[:, :k], k, few.bits, others):
                return proof

    refinement = Refinement(problem)
    # The verifier needs only an upper bound on the rank, and rejects one that is too high.
    rank, estimates = data.highest_rank, refinement.estimates
    if estimates[-rank] <= _CLEARLY_POSITIVE * estimates[-1]:
        rank = data.rank
    while goal <= _MAX_BITS:
        refinement.reach(goal, rank, report)
        try:
            if proof := verified(*_proposal(refinement, rank), rank, refinement.bits):
                return proof
        except verify.Rejected:
            rank = data.rank
        goal += goal // 4 + 20
    raise ConvergenceError(f"{_MAX_BITS} bits were not enough to prove {digits} digits")


def _proposal(refinement: Refinement, rank: int) -> tuple[Fixed, Fixed]:
    """Falling values, zero past the rank, and their vectors."""
    values = refinement.values
    order = np.argsort(-values.integers(values.bits)[0], kind="stable")
    return values[:, order].signed(np.arange(len(order)) < rank), refinement.vectors[:, order]


def _verified(
    problem: Problem,
    k: int,
    target: Fraction,
    values: Fixed,
    vectors: Fixed,
    rank: int,
    bits: int,
    others: Fraction = Fraction(),
) -> Proof | None:
    """The first k of these pairs of `problem.square`, if their bounds meet the target."""
    # The bounds hold at any precision. Two more bits keep the verifier's own rounding below the
    # refinement's.
    bounds = verify.bounds(problem.square, values, vectors, rank, bits + 2, others)
    held, mapped = max(values.bits, vectors.bits, bits), None
    exact = list(values.integers(held)[0] * Fraction(1, 1 << held))
    if problem.wide:
        bounds = wide.mapped_bounds(bounds, exact, rank, bits, target)
        # No eigenvalue lies between 0 and `least`, which is the null vectors' gap.
        held, least = wide.mapped_bits(problem, bits), exact[rank - 1] - bounds.radius
        mapped = partial(wide.components, problem, values, vectors, rank, k, least, target, held)
    if bounds.defect > target or (rank and bounds.radius > target * exact[rank - 1]):
        return None
    clusters = [cluster for cluster in bounds.clusters if cluster.start < k]
    return Proof(
        min(rank, k),
        [value * problem.unit for value in exact[:k]],
        bounds.radius * problem.unit,
        _signed(vectors[:, :k]),
        held,
        bounds.defect,
        clusters,
        bounds.sines[: len(clusters)],
        mapped,
    )


def _signed(vectors: Fixed) -> Fixed:
    rows = vectors.floats().T
    return vectors.signed(np.where((with_sign_rule(rows) == rows).all(axis=1), 1, -1))
