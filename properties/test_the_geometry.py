"""PCA describes the shape of the cloud of samples, wherever it lies and however it is turned.

Like the four facts, these properties use numpy alone, and none of refpca's laws.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import refpca
from properties.support import spread_and_noise
from refpca.solvers import SOLVERS
from refpca.spec.cases.strategies import matrices

pytestmark = pytest.mark.parametrize("solver", SOLVERS)

generators = st.integers(0, 2**32).map(np.random.default_rng)


def ellipsoid(result, unit):
    """Σ λᵢ vᵢvᵢᵀ, which is the same for every right choice of signs, and of a basis in a tie."""
    return result.components.T * (result.variances / unit / unit) @ result.components


@given(X=matrices(), distance=st.sampled_from([1, 1e3, 1e9]), rng=generators)
def test_shifting_the_data_moves_only_the_mean(solver, X, distance, rng):
    spread, noise = spread_and_noise(X)
    shift = distance * spread * rng.uniform(-1, 1, X.shape[1])
    noise += spread_and_noise(X + shift)[1]

    before, after = refpca.pca(X, solver=solver), refpca.pca(X + shift, solver=solver)

    assert np.abs(after.mean - before.mean - shift).max() <= noise * spread
    assert np.abs(ellipsoid(after, spread) - ellipsoid(before, spread)).max() <= noise * (1 + noise)


@given(X=matrices(), rng=generators)
def test_rotating_the_data_rotates_the_components(solver, X, rng):
    spread, noise = spread_and_noise(X)
    Q = np.linalg.qr(rng.standard_normal((X.shape[1], X.shape[1])))[0]

    before, after = refpca.pca(X, solver=solver), refpca.pca(X @ Q, solver=solver)

    rotated = Q.T @ ellipsoid(before, spread) @ Q
    assert np.abs(ellipsoid(after, spread) - rotated).max() <= noise * (1 + noise)


@given(X=matrices(), c=st.floats(1e-3, 1e3))
def test_scaling_the_data_by_c_scales_the_variances_by_c_squared(solver, X, c):
    spread, noise = spread_and_noise(X)

    before, after = refpca.pca(X, solver=solver), refpca.pca(c * X, solver=solver)

    change = ellipsoid(after, c * spread) - ellipsoid(before, spread)
    assert np.abs(change).max() <= noise * (1 + noise)


@given(X=matrices(), tilt=st.sampled_from([1e-4, 0.1, 1e3]), rng=generators, data=st.data())
def test_no_other_subspace_reconstructs_the_data_better(solver, X, tilt, rng, data):
    spread, noise = spread_and_noise(X)
    centered = (X - X.mean(axis=0)) / spread
    k = data.draw(st.integers(1, min(X.shape)), label="k")

    def error(basis):
        return np.sum((centered - centered @ basis @ basis.T) ** 2) / (len(X) - 1)

    best = refpca.pca(X, k, solver=solver).components.T

    # The rival is the same subspace tilted: a little, or so far that it is a random one.
    rival = np.linalg.qr(best + tilt * rng.standard_normal(best.shape))[0]
    assert error(best) <= error(rival) + noise * (1 + noise)
