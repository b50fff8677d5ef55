"""PCA by the cheapest route that is as accurate as `svd` on the data at hand.

The covariance gives each λ to about eps·λ₁, which is eps·σ₁·(σ₁/σ) in σ. So the routes are:

1. For a few components, the covariance's own, if σ₁/σₖ is small, or else those refined in one
   more pass over the data (`leading`). Wide data uses its n × n Gram matrix instead.
2. For tall data, the SVD of a root of the covariance, from one pass or two (`roots`).
3. The SVD of the data.
"""

from dataclasses import replace

import numpy as np

from refpca.core.inputs import is_whole, reals
from refpca.core.reals import Reals
from refpca.solvers import svd
from refpca.solvers.choice import Choice
from refpca.solvers.covariance import Centered, centered_of, covariance_of
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.leading import leading
from refpca.solvers.roots import accurate_root

# With fewer rows for each column, the SVD of the data costs no more than that of a root.
_TALL = 6


def solve(X: Reals, k: Choice, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    """At least the components that k asks for."""
    n, d = X.shape
    if k == "elbow" or (is_whole(k) and k == min(n, d)):
        k = None
    if n < d:
        return _wide(centered_of(X, ddof=ddof, center=center, scale=scale), k)
    if k is not None or n >= _TALL * d:
        covariance, centered = covariance_of(X, ddof=ddof, center=center, scale=scale)
        frame = centered.frame
        if k is not None and (found := leading(covariance, centered.blocks, frame.divisor, k)):
            variances, vectors, rest = found
            return Decomposition(frame, variances, vectors.T, rest=rest, covariance=covariance)
        if n >= _TALL * d:
            _, deviations, components = np.linalg.svd(accurate_root(covariance, centered))
            return Decomposition(frame, deviations**2, components)
    return svd.solve(reals(X), ddof=ddof, center=center, scale=scale)


def _wide(centered: Centered, k: Choice) -> Decomposition:
    rows, frame = centered.whole(), centered.frame
    if k is None:
        found = None
    else:
        found = leading(rows @ rows.T / frame.divisor, lambda: [rows.T], frame.divisor, k)
    # Xcᵀ·U has the components as its left singular vectors, and LAPACK is quicker on tall input.
    spanning = rows if found is None else found.vectors.T @ rows
    components, singular_values, _ = np.linalg.svd(spanning.T, full_matrices=False)
    whole = Decomposition(frame, singular_values**2 / frame.divisor, components.T)
    return whole if found is None else replace(whole, rest=found.rest, rows=rows)
