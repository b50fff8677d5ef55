"""The randomized and incremental solvers, truncated SVD, whitening and the choice of k."""

from random import Random

import numpy as np
import pytest
import scipy.sparse
from hypothesis import assume, given
from hypothesis import strategies as st

import refpca
from refpca.solvers import SOLVERS
from refpca.spec.cases.build import with_deviations
from refpca.spec.cases.case import case_of
from refpca.spec.cases.strategies import cases, matrices
from refpca.spec.laws.tolerance import LEVELS, THRESHOLD, bounds_of
from refpca.spec.laws.truth import truth_of
from tests.solvers.support import EPS, broken_laws, full_level, in_batches
from tests.support import can_be_scaled

seeds = st.integers(0, 2**32)
usually = st.sampled_from([True, True, False])
#: Only mpmath is left out, for its time.
quick_solvers = st.sampled_from([solver for solver in SOLVERS if solver != "mpmath"])


def cuts_of(X):
    every_row = st.just(range(1, len(X)))
    return (every_row | st.sets(st.integers(1, len(X) - 1))).map(sorted)


def true_variances(case, level="svd"):
    """The certified variances, and how far rounding may move each."""
    truth = truth_of(case)
    bounds = THRESHOLD * bounds_of(truth, LEVELS[level]).pairs.diagonal()
    return np.ldexp([truth.variances, bounds], 2 * truth.exponent)[:, : min(case.X.shape)]


def with_variances(variances, seed):
    d = len(variances)
    return with_deviations(Random(seed), d + 3, d, np.sqrt(variances).tolist())


@given(case=cases(), scale=st.booleans(), center=usually, data=st.data())
def test_any_batching_keeps_the_laws_of_one_fit(case, scale, center, data):
    assume(not scale or can_be_scaled(case.X))
    estimator = refpca.PCA(case.k, scale=scale, center=center)

    assert not broken_laws(in_batches(estimator, case.X, data.draw(cuts_of(case.X))), case)


@given(case=cases(), solver=quick_solvers, data=st.data())
def test_an_offset_costs_no_digits_in_batches_or_at_once(case, solver, data):
    # Stricter than the laws, which allow for the mean's rounding.
    variances, _ = true_variances(case)
    batched = in_batches(refpca.PCA(), case.X, data.draw(cuts_of(case.X))).explained_variance_

    for found in (batched, refpca.pca(case.X, solver=solver).variances):
        assert np.abs(found - variances).max() <= 10 * case.X.size * EPS * variances[0]


@given(case=cases(), scale=st.booleans(), center=usually, seed=seeds, data=st.data())
def test_sparse_data_keeps_the_laws_of_its_dense_form(case, scale, center, seed, data):
    shares = st.lists(st.sampled_from([1, 0.9, 0.3]), min_size=8, max_size=8)
    kept = np.random.default_rng(seed).random(case.X.shape) < data.draw(shares)[: case.X.shape[1]]
    case = case_of("thinned", "Some entries are zero.", case.X * kept, case.k)
    assume(not scale or can_be_scaled(case.X))
    estimator = refpca.PCA(case.k, solver="randomized", scale=scale, center=center)

    estimator.fit(scipy.sparse.csr_array(case.X))

    assert not broken_laws(estimator, case, given=scipy.sparse.coo_matrix)


@given(case=cases(), seed=seeds, oversampling=st.integers(0, 2), power_steps=st.integers(0, 2))
def test_a_narrow_sketch_reports_its_true_residual_and_never_overstates_a_variance(case, **sketch):
    truth = truth_of(case)
    assume(truth.variances[0])
    variances, bounds = true_variances(case)

    found = refpca.pca(case.X, case.k, solver="randomized", **sketch)

    assert (found.variances <= (variances + bounds)[: case.k]).all()
    V, w = found.components, np.ldexp(found.variances, -2 * truth.exponent)
    covariance = truth.centered.T @ truth.centered / (len(case.X) - 1)
    residual = np.linalg.norm(V @ covariance - w[:, None] * V, axis=1).max()
    rounding = 10 * case.X.size * EPS * truth.variances[0]
    assert abs(found.residual * w[0] - residual) <= rounding
    assert np.abs(np.subtract.outer(w, truth.variances)).min(axis=1).max() <= residual + rounding
    assert np.abs(found.ratios * truth.variances.sum() - w).max() <= rounding


@given(X=matrices(), solver=quick_solvers, data=st.data())
def test_without_centering_it_is_the_truncated_svd(X, solver, data):
    assume(X.any())
    k = data.draw(st.integers(1, min(X.shape)), label="k")
    size = np.abs(X).max()
    squares = np.linalg.svd(X / size, compute_uv=False) ** 2
    rounding = 10 * X.size * EPS * squares[0]

    found = refpca.pca(X, k, solver=solver, center=False)

    assert not found.mean.any()
    assert np.abs((found.singular_values / size) ** 2 - squares[:k]).max() <= rounding
    # Eckart and Young: no matrix of rank k is closer.
    residual = (X - found.inverse_transform(found.transform(X))) / size
    assert abs(np.sum(residual**2) - squares[k:].sum()) <= rounding


@given(case=cases(), solver=quick_solvers)
def test_whitening_gives_unit_variance_or_next_to_none_and_can_be_undone(case, solver):
    estimator = refpca.PCA(solver=solver, whiten=True).fit(case.X)
    variances, bounds = true_variances(case, full_level(solver).name)

    found = estimator.transform(case.X).var(axis=0, ddof=1)

    resolved = variances > bounds
    assert (np.abs(found - 1)[resolved] <= bounds[resolved] / variances[resolved]).all()
    assert (found[variances == 0] <= THRESHOLD * case.X.size * EPS).all()
    assert not broken_laws(estimator, case)


@given(X=matrices(), solver=quick_solvers, data=st.data())
def test_a_smaller_k_gives_the_leading_part_of_a_larger_one(X, solver, data):
    assume(solver not in ("auto", "randomized"))  # their routes depend on k
    k = data.draw(st.integers(1, min(X.shape)) | st.floats(0.01, 0.99) | st.just("elbow"))

    some, every = refpca.pca(X, k, solver=solver), refpca.pca(X, solver=solver)

    for field in ("components", "variances", "ratios", "singular_values"):
        assert np.array_equal(getattr(some, field), getattr(every, field)[: len(some.variances)])


@given(case=cases(max_columns=12), solver=quick_solvers, fraction=st.floats(0.001, 0.999))
def test_a_fraction_keeps_the_fewest_components_that_reach_it(case, solver, fraction):
    ratios, rounding = truth_of(case).ratios, 10 * case.X.size * EPS
    assume(ratios.any())

    k = len(refpca.pca(case.X, fraction, solver=solver).variances)

    assert ratios[: k - 1].sum() - rounding < fraction <= ratios[:k].sum() + rounding


@given(
    cliff=st.lists(st.floats(50, 100), min_size=1, max_size=4),
    scree=st.lists(st.floats(0, 1), min_size=3, max_size=8),
    factor=st.sampled_from([1e-100, 1, 1e100]),
    solver=quick_solvers,
    seed=seeds,
)
def test_the_elbow_parts_a_cliff_from_its_scree(cliff, scree, factor, solver, seed):
    X = with_variances(cliff + scree, seed) * factor

    assert len(refpca.pca(X, "elbow", solver=solver).variances) == len(cliff)


@pytest.mark.parametrize("scale", [False, True])
@given(X=matrices(), solver=quick_solvers)
def test_the_elbow_does_not_depend_on_the_solver_or_the_order_of_the_rows(scale, X, solver):
    assume(not scale or can_be_scaled(X))
    by_svd = refpca.pca(X, "elbow", scale=scale)

    assert (
        refpca.pca(X[::-1], "elbow", solver=solver, scale=scale).ratios.size == by_svd.ratios.size
    )
