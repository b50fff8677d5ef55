"""Finite complex axes, as spectral 0.24 gives on graded data."""

import refpca

adapter = refpca.Adapter(
    name="phase",
    fit="rows = np.linalg.svd(X - X.mean(axis=0, dtype=float), full_matrices=False)[2]",
    outputs={"components": "rows[:k] * np.exp(0.3j)"},
)
