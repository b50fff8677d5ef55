"""A few leading eigenpairs by ARPACK's Lanczos method, which can silently miss a tied value."""

from collections.abc import Callable

import numpy as np

from refpca.core.arrays import Floats

_EPS = float(np.finfo(np.float64).eps)
# The largest residual accepted, in units of eps·λ₁: about what a dense eigensolver leaves.
_ROUNDINGS = 32
# By then, a dense eigensolver would have been quicker.
_MOST_RESTARTS = 40


def lanczos(
    times: Callable[[Floats], Floats],
    size: int,
    count: int,
    rng: "np.random.Generator",  # quoted, or every start would import numpy.random
    *,
    tolerance: float = 0,
    restarts: int | None = None,
) -> tuple[Floats, Floats] | None:
    """Rising values and their vectors (size, count), or None if they do not converge."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh  # slow to import

    operator = LinearOperator((size, size), times, dtype=np.float64)
    start, width = rng.standard_normal(size), min(size, max(2 * count + 1, count + 20))
    try:
        values, vectors = eigsh(
            operator, count, which="LA", v0=start, ncv=width, tol=tolerance, maxiter=restarts
        )
    except ArpackError:
        return None
    return values, vectors


def checked_pairs(
    C: Floats, count: int, least_gap: Callable[[float], float]
) -> tuple[Floats, Floats] | None:
    """The leading eigenpairs of a dense semidefinite matrix, largest first.

    None unless a check shows that every other eigenvalue is least_gap(λₖ/λ₁)·λ₁ below them.
    """
    found = lanczos(C.dot, len(C), count, np.random.default_rng(0), restarts=_MOST_RESTARTS)
    if found is None:
        return None
    basis = np.linalg.qr(found[1])[0]
    images = C @ basis
    values, rotation = np.linalg.eigh(basis.T @ images)
    vectors = basis @ rotation
    residuals = np.linalg.norm(images @ rotation - vectors * values, axis=0)
    if values[0] <= 0 or residuals.max() > _ROUNDINGS * _EPS * values[-1]:
        return None
    # μ·I − (C − VΛVᵀ) is positive definite only if every value that is left lies below μ.
    left = vectors * values @ vectors.T
    left -= C
    left[np.diag_indices_from(left)] += values[0] - least_gap(values[0] / values[-1]) * values[-1]
    try:
        np.linalg.cholesky(left)
    except np.linalg.LinAlgError:
        return None
    return values[::-1], vectors[:, ::-1]
