"""A PCA that is documented to drop incomplete rows, as statsmodels' missing="drop-row" is."""

import numpy as np


def pca(X, k):
    X = np.asarray(X, dtype=float)
    X = X[~np.isnan(X).any(axis=1)]
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return Vt[:k], s[:k] ** 2 / (len(X) - 1)
