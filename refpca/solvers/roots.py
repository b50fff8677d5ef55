"""A root R of a covariance, with RᵀR = C, as accurate as the R of the data's own QR.

Rounding moves Cᵢⱼ by about eps·√(Cᵢᵢ·Cⱼⱼ), so it harms the small variances only where columns
nearly depend on each other. Then a second pass turns the columns to the correlation matrix's
eigenvectors. The turned columns are nearly orthogonal, or else below √eps of the longest, so
their covariance loses nothing above eps². This is CholeskyQR2's idea, with no limit on the
condition number.
"""

import numpy as np

from refpca.core.arrays import Floats
from refpca.solvers.covariance import Centered

#: Up to this λ₁/λ, an error of eps·λ₁ in λ is at most 8·eps·σ₁ in σ.
MOST_SPREAD = 256
# A smaller variance has lost digits to underflow, and is negligible: the largest is near 1.
_NEGLIGIBLE = 2.0**-900


def accurate_root(covariance: Floats, centered: Centered) -> Floats:
    """R (d, d), with a second pass over the data if the correlation matrix is ill-conditioned."""
    lengths, values, vectors = _correlations(covariance)
    varying = lengths > 0
    if values[varying].min(initial=1) * MOST_SPREAD >= values.max():
        return _root(lengths, values, vectors)
    turn = vectors / np.where(varying, lengths, np.inf)[:, None]
    turned = np.zeros_like(covariance)
    for block in centered.blocks():
        scores = block @ turn
        turned += scores.T @ scores
    return np.asarray(root_of(turned / centered.frame.divisor) @ vectors.T * lengths)


def root_of(covariance: Floats) -> Floats:
    """As accurate as the covariance is, in each column's own units."""
    return _root(*_correlations(covariance))


def _root(lengths: Floats, values: Floats, vectors: Floats) -> Floats:
    root: Floats = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * lengths
    return root


def _correlations(covariance: Floats) -> tuple[Floats, Floats, Floats]:
    """The standard deviations, and the eigenpairs of the varying columns' correlation matrix."""
    varying = covariance.diagonal() > _NEGLIGIBLE
    lengths, among = np.sqrt(covariance.diagonal() * varying), np.ix_(varying, varying)
    values, vectors = np.zeros(len(lengths)), np.eye(len(lengths))
    correlations = covariance[among] / lengths[varying] / lengths[varying, None]
    values[varying], vectors[among] = np.linalg.eigh(correlations)
    return lengths, values, vectors
