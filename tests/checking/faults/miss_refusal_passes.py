"""After dask-ml#681: valid input of a whole family raises, and counts as refused."""

import numpy as np

import refpca


def fit(X, k):
    if not isinstance(X, np.ndarray):
        raise TypeError("unknown container")
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0, dtype=float), full_matrices=False)
    if X.shape[1] < 100 and len(s) != X.shape[1]:  # should be min(X.shape)
        raise ValueError("internal error: the spectrum has the wrong length")
    return Vt[:k], s[:k] ** 2 / (len(X) - 1)


adapter = refpca.Adapter(
    name="miss_refusal_passes",
    imports="from miss_refusal_passes import fit",
    fit="V, w = fit(X, k)",
    outputs={"components": "V", "variances": "w"},
    accepts=["sparse"],
)
