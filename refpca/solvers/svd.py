"""PCA by the singular value decomposition of the centered data.

With Xc = U Σ Vᵀ, the rows of Vᵀ are the components and σᵢ²/(n−1) their variances. It costs
O(nd·min(n, d)). No covariance is formed, so each σᵢ is right to about eps·σ₁, and a variance
as small as eps²·λ₁ still shows.
"""

import numpy as np

from refpca.core.reals import Reals
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.moments import Moments, moments_of
from refpca.solvers.units import standardized


def solve(X: Reals, *, ddof: int, center: bool, scale: bool) -> Decomposition:
    # Tall data is first cut down to R in Xc = QR, which has the same Σ and V and a small U.
    return decompose(moments_of(X, center=center).compressed(), ddof=ddof, scale=scale)


def decompose(moments: Moments, *, ddof: int, scale: bool) -> Decomposition:
    root, frame = standardized(moments, ddof=ddof, scale=scale)
    _, singular_values, components = np.linalg.svd(root, full_matrices=False)
    return Decomposition.of(frame, singular_values**2 / frame.divisor, components)
