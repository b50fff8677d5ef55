"""One step toward a symmetric matrix's eigenpairs. Nothing here is trusted.

With C = Vᵀ(AV − VΛ), Newton's step adds Cᵢⱼ / (λⱼ − λᵢ) of vector i to vector j, and doubles the
right bits (Ogita and Aishima, 2018). Where C is not small beside the gap, the values form a
cluster, whose vectors are made orthonormal and then rotated.
"""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact import clusters
from refpca.exact.fixed import Fixed
from refpca.exact.problem import Problem
from refpca.exact.rough import FLOAT_BITS, NOTHING, Rough, nearly

# Newton's step is taken for an entry that is this many bits smaller than its gap.
_WEAK_BITS = 24
# A product's bound is for the worst case. Asked for this many bits fewer than fill its pieces, it
# skips a level of them and is as good in practice.
_SPARE_BITS = 12


@dataclass(frozen=True, eq=False)
class Step:
    """New values (1, m) and vectors (m, m), and how good they seem, as exponents of two.

    Attributes:
        error: Of the vectors.
        residual: Of AV − VΛ, but for rounding.
        gap: The least between values that have been told apart.
        unseen: A value this small is too small to have been found yet.
    """

    values: Fixed
    vectors: Fixed
    error: int
    residual: int
    gap: int
    unseen: int


def step(matrix: Fixed, values: Fixed, vectors: Fixed, bits: int, noise: int) -> Step:
    """Work to `bits` bits, whole pieces, at which rounding leaves residuals below 2**`noise`."""
    bits -= _SPARE_BITS
    couplings, gaps = _couplings(matrix, values, vectors, bits), values - values.T
    coupling, gap = Rough.of(couplings), Rough.of(gaps)
    strength = np.maximum(coupling.exponents, np.maximum(coupling.exponents.diagonal(), noise))
    apart = gap.exponents > np.maximum(strength, strength.T) + _WEAK_BITS
    groups = list(clusters.connected(~apart))
    for members in groups:
        apart[np.ix_(members, members)] = False

    skew, skew_size = _skew(vectors, groups, bits)
    change = _quotients(couplings, coupling, gaps, gap, apart, bits) - skew
    vectors = vectors + vectors.product(change, bits)

    turns = np.where(apart, coupling.exponents - gap.exponents, NOTHING).max(axis=0)
    error = 2 * max(int(turns.max()), skew_size)
    # The second-order terms that the step leaves in each column.
    leftover = coupling.exponents.max(axis=0) + turns
    least_gap = int(gap.exponents.min(where=apart, initial=0))
    floors = np.maximum(leftover + len(apart).bit_length(), noise)
    found = (clusters.coupled(members, coupling, gap, floors[members].max()) for members in groups)
    moved, unseen = np.ones(len(apart), bool), noise
    if blocks := [block for block in found if block]:
        values, vectors = clusters.rotated(values, vectors, blocks, bits)
        moved[np.concatenate([block.members for block in blocks])] = False
        error = max(error, -FLOAT_BITS)
        finest = min(block.exponent for block in blocks)
        least_gap, unseen = min(least_gap, finest), finest - FLOAT_BITS
    values = values + couplings.diagonal().signed(moved)
    return Step(values, vectors, error, int(leftover.max()), least_gap, unseen)


def _couplings(matrix: Fixed, values: Fixed, vectors: Fixed, bits: int) -> Fixed:
    return vectors.T.product(matrix.product(vectors, bits) - vectors.times(values, bits), bits)


def _skew(vectors: Fixed, groups: list[Numbers], bits: int) -> tuple[Fixed, int]:
    """(VᵀV − I) / 2 on the diagonal and inside the clusters, zero elsewhere, and its exponent."""
    excess = (vectors.column_squares(bits) - vectors.scalar(1)).shifted(-1).rounded(bits)
    skew = excess[0, :].placed(vectors.shape, (np.arange(vectors.shape[1]),) * 2)
    if groups:
        excess = skew = skew + clusters.overlaps(vectors, groups, bits).shifted(-1)
    return skew, Rough.of(excess).size + 1


def _quotients(
    couplings: Fixed, coupling: Rough, gaps: Fixed, gap: Rough, apart: Numbers, bits: int
) -> Fixed:
    """couplings / gaps where `apart`, and zero elsewhere."""
    wanted = max(coupling.size + bits + _SPARE_BITS, 0)  # significant bits
    fractions = np.divide(1, gap.fractions, out=np.zeros(gaps.shape), where=apart)
    exponents = np.where(apart, -gap.exponents, 0)

    def roughly_divided(top: Rough) -> Fixed:
        quotients = top.fractions * fractions
        powers = np.where(quotients == 0, 0, top.exponents + exponents)
        return gaps.of_floats(quotients, powers).rounded(bits)

    # Long division by floats is the cheaper for a round or two, and Newton's reciprocal beyond.
    if wanted <= 2 * FLOAT_BITS:
        first = roughly_divided(coupling)
        if wanted <= FLOAT_BITS:
            return first
        return first + roughly_divided(Rough.of(couplings - first.times(gaps, bits)))
    inverses, right = gaps.of_floats(fractions, exponents), FLOAT_BITS
    while right < wanted:
        right = min(2 * right, wanted)
        misses = (gaps.scalar(1) - gaps.times(inverses, right)).signed(apart)
        inverses = inverses + inverses.times(misses, right)
    return couplings.times(inverses, bits)


def chord_step(
    square: Problem, values: Fixed, vectors: Fixed, estimates: Floats, basis: Floats, bits: int
) -> tuple[Fixed, Fixed, int]:
    """Newton's step with float64's Jacobian, and the exponent of the residual that it corrects.

    It is cheaper than `step`, but needs every gap to be clear, and gains only float64's bits.
    `estimates` and `basis` are all of float64's eigenpairs, of which the first k are refined.
    """
    k = values.shape[1]
    residuals = Rough.of(square.apply(vectors, bits) - vectors.times(values, bits))
    excess = Rough.of(vectors.column_squares(bits) - vectors.scalar(1))
    size = max(residuals.size, excess.size, -bits)
    couplings, own = basis.T @ residuals.over(size), np.eye(len(basis), k, dtype=bool)
    gaps = np.where(own, 1, estimates[:k] - estimates[:, None])
    change = basis @ np.where(own, -excess.over(size) / 2, couplings / gaps)

    def moved(start: Fixed, by: Floats) -> Fixed:
        return start + nearly(by, type(start)).shifted(size).rounded(bits)

    return moved(values, couplings.diagonal()[None]), moved(vectors, change), size
