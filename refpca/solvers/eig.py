"""PCA by the general eigensolver, on the covariance matrix: the textbook answer, made safe.

It has the cost and the accuracy of `eigh`, but it does not know that C is symmetric. So its
eigenvalues come in no order, a tie can split into a complex pair, and the vectors of a tie are
independent without being orthogonal. Each of those is mended below.
"""

from functools import partial

import numpy as np

from refpca.core.arrays import Floats
from refpca.solvers.covariance import solve_with


def decompose(covariance: Floats, count: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eig(covariance)
    # A conjugate pair v, v̄ spans the same plane as the real vectors Re v and Im v.
    real_vectors = np.where(values.imag < 0, vectors.imag, vectors.real)
    order = np.argsort(-values.real, kind="stable")[:count]
    orthonormal, _ = np.linalg.qr(real_vectors[:, order])
    return values.real[order], orthonormal.T


solve = partial(solve_with, decompose)
