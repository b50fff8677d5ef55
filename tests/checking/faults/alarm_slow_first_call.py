"""A right PCA whose first call is slow, once, as Spark's was while its JVM warmed up."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

import refpca


def fit(X, k):
    compiled = Path(tempfile.gettempdir(), f"refpca-warm-{os.getppid()}")  # one for each check
    if not compiled.exists():
        compiled.touch()
        time.sleep(8)
    return np.linalg.svd(X - X.mean(axis=0, dtype=float), full_matrices=False)[2][:k]


adapter = refpca.Adapter(
    name="alarm_slow_first_call",
    imports="from alarm_slow_first_call import fit",
    fit="V = fit(X, k)",
    outputs={"components": "V"},
)
