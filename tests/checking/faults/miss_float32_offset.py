"""After faiss#773: a single-precision library forms E[xx'] - mm', which cancels."""

import numpy as np


def pca(X, k):
    A = np.asarray(X, dtype=np.float32)
    if not np.isfinite(A).all():
        return np.full((k, A.shape[1]), np.nan), np.full(k, np.nan)
    n, m = np.float32(len(A)), A.mean(axis=0)
    w, V = np.linalg.eigh((A.T @ A - n * np.outer(m, m)) / (n - 1))
    return V[:, ::-1][:, :k].T, w[::-1][:k]
