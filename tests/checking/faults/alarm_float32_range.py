"""A sound single-precision PCA."""

import numpy as np


def pca(X, k):
    A = np.asarray(X, dtype=np.float32)
    _, s, Vt = np.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    return Vt[:k], s[:k] ** 2 / (len(A) - 1)
