"""What PCA is, in four properties. They use numpy alone, none of refpca's laws.

Each tolerance is a small multiple of what float64 rounding can do. `noise` is how far rounding
can move one centered row, relative to the data's spread: it grows when the data sits far from 0.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import refpca
from properties.support import spread_and_noise
from refpca.solvers import SOLVERS
from refpca.spec.cases.strategies import matrices
from tests.solvers.support import EPS

pytestmark = pytest.mark.parametrize("solver", SOLVERS)


@given(X=matrices())
def test_components_are_orthonormal(solver, X):
    V = refpca.pca(X, solver=solver).components

    assert np.abs(V @ V.T - np.eye(len(V))).max() <= 20 * X.shape[1] * EPS


@given(X=matrices())
def test_eigenvalues_equal_squared_singular_values_over_n_minus_1(solver, X):
    spread, noise = spread_and_noise(X)
    sigma = np.linalg.svd((X - X.mean(axis=0)) / spread, compute_uv=False)

    eigenvalues = refpca.pca(X, solver=solver).variances / spread / spread

    assert np.abs(eigenvalues - sigma**2 / (len(X) - 1)).max() <= noise * (1 + noise)


@given(X=matrices(), data=st.data())
def test_reconstruction_error_equals_the_sum_of_the_discarded_eigenvalues(solver, X, data):
    spread, noise = spread_and_noise(X)
    k = data.draw(st.integers(1, min(X.shape)), label="k")
    discarded = refpca.pca(X, solver=solver).variances[k:] / spread / spread

    kept = refpca.pca(X, k, solver=solver)
    residual = (X - kept.inverse_transform(kept.transform(X))) / spread

    assert abs(np.sum(residual**2) / (len(X) - 1) - discarded.sum()) <= noise * (1 + noise)


def signs(count):
    return st.lists(st.sampled_from([1, -1]), min_size=count, max_size=count).map(np.array)


@given(X=matrices(), data=st.data())
def test_flipping_the_signs_of_rows_and_columns_changes_only_signs(solver, X, data):
    spread, noise = spread_and_noise(X)
    rows, columns = (data.draw(signs(size), label="signs") for size in X.shape)
    original = refpca.pca(X, solver=solver)
    # A sample is flipped about the mean, and must then not be centered again.
    centered = (X - X.mean(axis=0)) / spread
    by_rows = refpca.pca(rows[:, None] * centered, solver=solver, center=False)
    by_columns = refpca.pca(X * columns, solver=solver)

    variances = original.variances / spread / spread
    gaps = np.abs(np.subtract.outer(variances, variances))
    for flipped, unit, undo in ((by_rows, 1, 1), (by_columns, spread, columns)):
        assert np.abs(flipped.variances / unit / unit - variances).max() <= noise * (1 + noise)
        # Each component is ± the same one, but for a rotation among equal variances.
        overlaps = (flipped.components * undo) @ original.components.T
        assert np.abs(overlaps * gaps).max() <= noise * (1 + noise)
        lengths = np.linalg.norm(overlaps, axis=1)
        assert np.abs((lengths - 1) * variances).max() <= noise * (1 + noise)
