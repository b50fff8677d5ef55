"""PCA by the symmetric eigensolver, on the covariance matrix.

C = XcᵀXc/(n−1) = Q Λ Qᵀ: the columns of Q are the components. It costs O(nd² + d³), the least
of all on tall data. Forming C squares the condition number: each variance is right to about
eps·λ₁, so those below that are noise.
"""

from functools import partial

import numpy as np

from refpca.core.arrays import Floats
from refpca.solvers.covariance import solve_with


def decompose(covariance: Floats, count: int) -> tuple[Floats, Floats]:
    variances, vectors = np.linalg.eigh(covariance)
    return variances[::-1][:count], vectors.T[::-1][:count]


solve = partial(solve_with, decompose)
