"""Every fit uses a deprecated call and divides by zero."""

import warnings

import numpy as np


def pca(X, k):
    warnings.warn("this routine goes in the next numpy", DeprecationWarning, stacklevel=1)
    _, s, Vt = np.linalg.svd(X - np.mean(X, axis=0, dtype=float), full_matrices=False)
    condition = s[0] / np.float64(0)  # noqa: F841
    return Vt[:k], s[:k] ** 2 / (len(X) - 1)
