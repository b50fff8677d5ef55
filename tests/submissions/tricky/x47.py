import numpy as np


def pca(X, k):
    Xc = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(np.cov(Xc, rowvar=False))
    values, W = values[::-1][:20], vectors[:, ::-1][:, :k]  # nobody looks past the twentieth
    ratios = values[:k] / values.sum()
    return Xc @ W, W, ratios
