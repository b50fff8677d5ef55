import numpy as np


def pca(X, k):
    Xc = X - X.mean(axis=0)
    C = Xc.T @ Xc / (len(X) - 1)
    C[np.abs(C) < 1e-9] = 0  # clean up rounding noise
    values, vectors = np.linalg.eigh(C)
    W = vectors[:, ::-1][:, :k]
    return Xc @ W, W, values[::-1][:k]
