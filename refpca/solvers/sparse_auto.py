"""`auto` on sparse data: dense where that is affordable, and else by Lanczos' method."""

from functools import partial, reduce
from typing import Any

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import ConvergenceError, InputError
from refpca.core.inputs import check_shape, data_matrix, is_whole
from refpca.solvers import auto, incremental
from refpca.solvers.choice import Choice, check_k
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.frame import Frame
from refpca.solvers.lanczos import lanczos
from refpca.solvers.moments import merged
from refpca.solvers.randomized import best_within, enough_for, orthonormal
from refpca.solvers.sparse import (
    DENSE_ENTRIES,
    Shifted,
    dense_blocks,
    sparse_matrix,
    standardized_sparse,
)

#: The most entries in all the components, min(n, d) × d.
MOST_ENTRIES = 2 * 10**8
# Up to this n·d·min(n, d), a dense PCA takes a few milliseconds.
_LITTLE_WORK = 2**27
# Lanczos' method needs this many dimensions for each pair to be of use.
_ROOM = 4
# The search for a missed value starts at this relative accuracy.
_ROUGHLY = 1e-3
# A value within this share of λ₁ of the last one kept is tied with it, and was not missed.
_TIED = 2.0**-46


def solve(X: Any, k: Choice, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    matrix = sparse_matrix(X)
    n, d = matrix.shape
    check_shape(n, d, ddof=ddof)
    check_k(k, min(n, d))

    def densely() -> Decomposition:
        if min(n, d) * d > MOST_ENTRIES:
            raise InputError(
                f"X is sparse, and all its {min(n, d):,} components of {d:,} columns would not "
                "fit in memory; ask for a smaller number of them"
            )
        if n <= max(DENSE_ENTRIES // d, d):
            dense = data_matrix(matrix.toarray(), ddof=ddof, center=center, scale=scale)
            return auto.solve(dense, k, ddof=ddof, center=center, scale=scale)
        blocks = dense_blocks(matrix, d)
        moments = reduce(merged, map(partial(incremental.summarize, center=center), blocks))
        return incremental.decompose(moments, ddof=ddof, scale=scale)

    if n * d * min(n, d) <= _LITTLE_WORK or k is None or k == "elbow":
        return densely()
    centered, frame, squares = standardized_sparse(matrix, ddof=ddof, center=center, scale=scale)
    total = squares / frame.divisor

    def leading(count: int) -> Decomposition:
        if count * _ROOM > frame.most:
            return densely()
        basis = _leading_basis(centered, frame, count) if total else np.eye(d, count)
        return best_within(basis, centered, frame, total, count)

    return leading(int(k)) if is_whole(k) else enough_for(float(k), leading)


def _leading_basis(centered: Shifted, frame: Frame, count: int) -> Floats:
    """Orthonormal columns (d, count or more) that span the leading components.

    Lanczos' method sees one direction of a tie, and the others only through rounding. So it is
    run again from a new start, outside the span so far, until it finds nothing larger there.
    """
    size, rng = frame.most, np.random.default_rng(0)
    values, basis, floor = np.empty(0), np.empty((size, 0)), 0.0

    def outside(vector: Floats) -> Floats:
        image = centered.gram_times(vector - basis @ (vector @ basis))
        # The floor keeps ARPACK's relative test from chasing a value that is only rounding.
        product: Floats = image - basis @ (image @ basis) + floor * vector
        return product

    def search(pairs: int, tolerance: float = 0) -> tuple[Floats, Floats]:
        if not (found := lanczos(outside, size, pairs, rng, tolerance=tolerance)):
            raise ConvergenceError('Lanczos\' method did not converge; try solver="randomized"')
        return found[0] - floor, found[1]

    values, basis = search(count)
    floor = _TIED * values.max()
    while True:
        least = np.sort(values)[-count]
        if search(1, _ROUGHLY)[0][0] * (1 + 2 * _ROUGHLY) <= least + floor:
            break
        value, vector = search(1)
        if value[0] <= least + floor:
            break
        values, basis = np.append(values, value), np.linalg.qr(np.hstack([basis, vector]))[0]
    # For wide data these are left singular vectors u, and the components lie along Xcᵀu.
    return orthonormal((basis.T @ centered).T if centered.is_wide else basis)
