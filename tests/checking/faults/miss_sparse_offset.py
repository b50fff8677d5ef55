"""After SPARK-26158: the sparse branch keeps the one-pass formula."""

import numpy as np

import refpca


def fit(X, k):
    n = X.shape[0]
    if hasattr(X, "nnz"):
        X = X.astype(float)
        m = np.asarray(X.mean(axis=0)).ravel()
        C = ((X.T @ X).toarray() - n * np.outer(m, m)) / (n - 1)
    else:
        Z = X - X.mean(axis=0, dtype=float)
        C = Z.T @ Z / (n - 1)
    w, V = np.linalg.eigh(C)
    return V[:, ::-1][:, :k].T, w[::-1][:k]


adapter = refpca.Adapter(
    name="miss_sparse_offset",
    imports="from miss_sparse_offset import fit",
    fit="V, w = fit(X, k)",
    outputs={"components": "V", "variances": "w"},
    accepts=["sparse"],
)
