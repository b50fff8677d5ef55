import os
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from tinypca import PCA

from refpca.testing import matrices_with_k, pca_checks

KNOWN = {
    "*/*-shifted-*": "the one-pass covariance cancels",
    "*/equal-rows": "the same, with no variance to begin with",
}


def suite(python):
    @pca_checks("tinypca:PCA", python=python, conventions={"divisor": "n-1"}, known_failures=KNOWN)
    def test(check):
        check()

    return test


# A test for each interpreter that tox.ini names, such as test_np126, or else one for this Python.
if pythons := os.environ.get("SUBJECT_PYTHONS"):
    for python in pythons.split(os.pathsep):
        globals()[f"test_{Path(python).parents[1].name}"] = suite(python)
else:
    test_pca = suite(None)


@settings(deadline=None, database=None)
@given(matrices_with_k())
def test_the_components_are_orthonormal(drawn):
    X, k = drawn
    V = PCA(k).fit(X).components_
    np.testing.assert_allclose(V @ V.T, np.eye(k), atol=1e-12)
