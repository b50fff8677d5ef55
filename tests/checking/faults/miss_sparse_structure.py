"""The sparse branch drops all-zero rows (empty cells) and reads a CSC's arrays as if CSR."""

import numpy as np

import refpca


def fit(M, k):
    if hasattr(M, "indptr"):
        dense = np.zeros((len(M.indptr) - 1, M.indices.max() + 1))
        for i, (a, b) in enumerate(zip(M.indptr, M.indptr[1:], strict=False)):
            dense[i, M.indices[a:b]] = M.data[a:b]
        M = dense[np.diff(M.indptr) > 0]
    _, s, Vt = np.linalg.svd(M - M.mean(axis=0, dtype=float), full_matrices=False)
    return Vt[:k], s[:k] ** 2 / (len(M) - 1)


adapter = refpca.Adapter(
    name="miss_sparse_structure",
    imports="from miss_sparse_structure import fit",
    fit="V, w = fit(X, k)",
    outputs={"components": "V", "variances": "w"},
    accepts=["sparse"],
)
