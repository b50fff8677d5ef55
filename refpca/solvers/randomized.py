"""PCA from a random sketch, when only a few components of a large matrix are wanted.

Subspace iteration, after Halko, Martinsson and Tropp (2011): start from l = k + p random
directions W, and q + 1 times replace W by an orthonormal basis for XcᵀXc·W. The SVD of the thin
matrix Xc·W then gives the best components within W. It costs O(q·ndl), or O(q·(nnz·l + (n + d)l²))
on sparse data.

It is an approximation: component i is off by about (λₗ₊₁/λᵢ)^(q+1), and its variance is too
small. The residual measures that. Once l reaches the rank, it is as accurate as `svd`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.containers import is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import data_matrix, is_whole
from refpca.solvers.choice import Choice, check_k
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.frame import Frame
from refpca.solvers.moments import moments_of
from refpca.solvers.sparse import Shifted, sparse_matrix, standardized_sparse
from refpca.solvers.units import standardized

# A share of the variance is sought in this many components, then in twice as many, and so on.
_FIRST_TRY = 8


@dataclass(frozen=True)
class Sketch:
    seed: int = 0
    oversampling: int = 10
    power_steps: int = 7

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not is_whole(value) or value < 0:
                raise InputError(f"{name} must be a whole number, at least 0, not {value!r}")


def solve(
    X: Any, k: Choice, sketch: Sketch, *, ddof: int, center: bool, scale: bool
) -> Decomposition:
    """At least the components that k asks for."""
    centered, frame, squares = _prepared(X, ddof=ddof, center=center, scale=scale)
    check_k(k, frame.most)
    total = squares / frame.divisor
    if k is None or k == "elbow":
        return _leading(centered, frame, total, frame.most, sketch)
    if is_whole(k):
        return _leading(centered, frame, total, int(k), sketch)
    return enough_for(float(k), lambda count: _leading(centered, frame, total, count, sketch))


def enough_for(share: float, leading: Callable[[int], Decomposition]) -> Decomposition:
    """The leading components, as many as reach this share of the variance."""
    count = _FIRST_TRY
    while True:
        found = leading(count)
        if found.is_complete or found.ratios.sum() >= share or not found.ratios.any():
            return found
        count *= 2


def _prepared(
    X: Any, *, ddof: int, center: bool, scale: bool
) -> tuple[Floats | Shifted, Frame, float]:
    if is_sparse(X):
        return standardized_sparse(sparse_matrix(X), ddof=ddof, center=center, scale=scale)
    matrix = data_matrix(X, ddof=ddof, center=center, scale=scale)
    centered, frame = standardized(moments_of(matrix, center=center), ddof=ddof, scale=scale)
    return centered, frame, float(np.einsum("ij,ij->j", centered, centered).sum())


def _leading(
    centered: Floats | Shifted, frame: Frame, total: float, count: int, sketch: Sketch
) -> Decomposition:
    width = min(count + int(sketch.oversampling), frame.most)
    basis = np.random.default_rng(sketch.seed).standard_normal((len(frame.mean), width))
    # A sketch of full width spans every row after one step.
    for _ in range(1 if width == frame.most else 1 + int(sketch.power_steps)):
        # Orthonormal after each product, or rounding would erase the small components.
        image = orthonormal(centered @ basis)
        basis = orthonormal((image.T @ centered).T)
    return best_within(basis, centered, frame, total, count)


def best_within(
    basis: Floats, centered: Floats | Shifted, frame: Frame, total: float, count: int
) -> Decomposition:
    """The best `count` components in the span of orthonormal columns, with their residuals."""
    left, singular_values, rotation = np.linalg.svd(centered @ basis, full_matrices=False)
    variances, components = singular_values**2 / frame.divisor, rotation @ basis.T

    # Xc·vᵢ = σᵢuᵢ, so C·vᵢ − λᵢvᵢ takes one more product.
    images = singular_values[:, None] * (left.T @ centered) / frame.divisor
    residuals = np.linalg.norm(images - variances[:, None] * components, axis=1)
    found = Decomposition(frame, variances, components, residuals / (variances[0] or 1))
    if found.is_complete:
        return found
    # The oversampled components have not converged, and count with the rest.
    rest = max(total - variances[:count].sum(), 0.0)
    return replace(found, spectrum=variances[:count], components=components[:count], rest=rest)


def orthonormal(columns: Floats) -> Floats:
    from scipy.linalg import qr  # slow to import, but quicker than numpy's on thin matrices

    basis: Floats = qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]
    return basis
