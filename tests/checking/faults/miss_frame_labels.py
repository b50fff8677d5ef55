"""Beside scikit-learn#7242 and #8238: a DataFrame's labels reorder the numbers."""

import numpy as np

import refpca


def fit(X, k):
    A = np.asarray(X.sort_index() if hasattr(X, "columns") else X, dtype=float)
    U, s, Vt = np.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    return Vt[:k], U[:, :k] * s[:k]


adapter = refpca.Adapter(
    name="miss_frame_labels",
    imports="from miss_frame_labels import fit",
    fit="V, T = fit(X, k)",
    outputs={"components": "V", "scores": "T"},
    accepts=["frame"],
)
