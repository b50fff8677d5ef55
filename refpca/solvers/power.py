"""PCA by power iteration with deflation, using nothing but matrix products.

Cᵐx turns toward the leading eigenvector at the rate (λ₂/λ₁)ᵐ, which is hopeless for close
eigenvalues. Squaring C reaches m = 2ᵗ in t products, so a relative gap of 2⁻ᵗ needs only about
t of them. Each component found is projected out, and the next is sought in what remains.

It costs O(nd² + t·d⁴). Like any method that forms C, each variance is right to about eps·λ₁.
"""

from functools import partial

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import ConvergenceError
from refpca.solvers.covariance import solve_with

# 2⁶⁴ steps separate any two eigenvalues that float64 can tell apart.
MAX_SQUARINGS = 64


def decompose(covariance: Floats, count: int) -> tuple[Floats, Floats]:
    d = len(covariance)
    # What evaluating a residual can itself get wrong: sums of d terms, a few times over.
    tolerance = (d + 8) * float(np.finfo(np.float64).eps) * _length(covariance)
    found = np.empty((0, d))
    for _ in range(count):
        found = np.vstack([found, _next_component(covariance, found, tolerance)])
    variances = np.sum(found @ covariance * found, axis=1)
    order = np.argsort(-variances, kind="stable")
    return variances[order], found[order]


def _next_component(covariance: Floats, found: Floats, tolerance: float) -> Floats:
    """A unit eigenvector of the covariance, orthogonal to the rows of `found`."""
    projector = np.eye(len(covariance)) - found.T @ found
    remaining = projector @ covariance @ projector
    if _length(remaining) <= tolerance:  # no variance is left, so any new direction will do
        return _longest_column(projector, found)

    power = remaining
    for _ in range(MAX_SQUARINGS):
        power = power / _length(power)
        vector = _longest_column(power, found)
        image = remaining @ vector
        if _length(image - (vector @ image) * vector) <= tolerance:
            return vector
        power = power @ power.T
    raise ConvergenceError(f"power iteration did not converge on component {len(found) + 1}")


def _longest_column(matrix: Floats, found: Floats) -> Floats:
    """The longest column, made orthogonal to `found`. Unlike a random start, it cannot miss."""
    columns = matrix - found.T @ (found @ matrix)
    vector: Floats = columns[:, np.argmax(np.sum(columns**2, axis=0))]
    vector = vector - found.T @ (found @ vector)  # twice is enough (Kahan and Parlett)
    return np.asarray(vector / _length(vector))


def _length(array: Floats) -> float:
    return float(np.sqrt(np.sum(array**2)))


solve = partial(solve_with, decompose)
