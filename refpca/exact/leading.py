"""Only the leading eigenpairs, refined against float64's eigenvectors. Nothing here is trusted."""

from dataclasses import dataclass

import numpy as np

from refpca.exact.fixed import PIECE_BITS, Fixed
from refpca.exact.newton import chord_step
from refpca.exact.problem import Problem
from refpca.exact.rough import FLOAT_BITS, nearly

# Values closer than 2**-this times the first need all the pairs to be refined.
_LEAST_GAP_BITS = 34
# Refining all is also quicker once k is above this share of them, or k × steps above this multiple.
_MOST_SHARE, _MOST_STEPS = 0.25, 8
# Down to this gap, two pieces of the witness suffice.
_WIDE_GAP = 2.0**-20


@dataclass(frozen=True, eq=False)
class Leading:
    """Values (1, k) and vectors (m, k), refined at `bits` bits.

    `shift`, `kept` and `root` are the witness from which `verify.ceiling` bounds the other values.
    """

    values: Fixed
    vectors: Fixed
    bits: int
    shift: Fixed
    kept: Fixed
    root: Fixed


def leading_pairs(square: Problem, k: int, goal: int, wide: bool) -> Leading | None:
    """The first k pairs with `goal` right bits, or None where all the pairs should be refined.

    A small gap costs extra bits, and twice as many if the vectors of `wide` data are mapped back.
    """
    if k > _MOST_SHARE * square.shape[0]:
        return None
    matrix = square.entries(64)
    floats, kind = matrix.floats(), type(matrix)
    estimates, basis = np.linalg.eigh(floats)
    estimates, basis = estimates[::-1], np.ascontiguousarray(basis[:, ::-1])
    gap = -np.diff(estimates[: k + 1]).max()
    if not gap > np.ldexp(estimates[0], -_LEAST_GAP_BITS):
        return None
    depth, norm = int(np.log2(estimates[0] / gap)) + 1, max(int(np.frexp(estimates[0])[1]), 0)
    bits = goal + (2 if wide else 1) * depth + norm + 8
    bits, gain = bits + -bits % PIECE_BITS, FLOAT_BITS - depth
    if k * bits / gain > _MOST_STEPS * len(basis):
        return None

    # The shift lies halfway down the last gap, so this matrix is positive definite.
    shift = (estimates[k - 1] + estimates[k]) / 2
    kept = basis[:, :k] * np.sqrt(estimates[:k])
    root = np.linalg.cholesky(shift * np.eye(len(basis)) - floats + kept @ kept.T)
    witness = [nearly(part, kind) for part in (np.array([[shift]]), kept, root)]
    if estimates[k - 1] - estimates[k] > _WIDE_GAP:
        witness = [part.rounded(2 * PIECE_BITS) for part in witness]

    values, vectors = nearly(estimates[None, :k], kind), nearly(basis[:, :k], kind)
    right = FLOAT_BITS
    for _ in range(2 * bits // gain):
        work = min(right + FLOAT_BITS + norm, bits)
        values, vectors, size = chord_step(square, values, vectors, estimates, basis, work)
        right = min(gain - size, work - norm)
        if work == bits and gain - size >= bits - 8:
            break
    return Leading(values, vectors, bits, *witness)
