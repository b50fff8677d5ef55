"""The centering is left out, and the names s and Vt are those of a script's own reference."""

import refpca

adapter = refpca.Adapter(
    name="uncentered",
    imports="from scipy.linalg import svd",
    fit="U, s, Vt = svd(X.astype(float), full_matrices=False)",
    outputs={"components": "Vt[:k]", "singular_values": "s[:k]"},
)
