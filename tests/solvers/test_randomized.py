import tracemalloc
from functools import partial

import numpy as np
import pytest
import scipy.sparse

import refpca
from refpca.solvers import SOLVERS

randomized = partial(refpca.pca, solver="randomized")
DECAYING = np.random.default_rng(0).standard_normal((200, 80)) * 0.9 ** np.arange(80) + 1e9
COUNTS = np.random.default_rng(0).poisson(0.4, (30, 6))


def test_the_same_seed_gives_the_same_bits_and_another_does_not():
    first = randomized(DECAYING, 5).components
    assert np.array_equal(first, randomized(DECAYING, 5).components)
    assert not np.array_equal(first, randomized(DECAYING, 5, seed=1).components)


def test_power_steps_and_oversampling_each_shrink_the_residual():
    by_steps = [randomized(DECAYING, 5, power_steps=q).residual for q in (0, 2, 7)]
    by_width = [randomized(DECAYING, 5, oversampling=p).residual for p in (0, 3, 10)]
    for a, b, c in (by_steps, by_width):
        assert a > 10 * b > 100 * c > 0


def test_the_defaults_match_svd_on_a_decaying_spectrum_at_an_offset():
    ours, exact = (refpca.PCA(5, solver=name).fit(DECAYING) for name in ("randomized", "svd"))
    for name in ("explained_variance_", "explained_variance_ratio_", "noise_variance_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(exact, name), rtol=1e-13)
    assert 0 < ours.residual_ < 1e-7
    assert exact.residual_ is None


def test_a_fraction_widens_the_sketch_until_it_is_reached():
    assert len(randomized(DECAYING, 0.99).ratios) == len(refpca.pca(DECAYING, 0.99).ratios) > 16


def test_data_with_no_variance_has_no_residual():
    for X in (np.ones((40, 40)), scipy.sparse.csr_array((40, 40))):
        found = randomized(X, 0.5)
        assert (found.variances.tolist(), found.residual) == ([0], 0)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float64])
def test_every_sparse_format_gives_the_dense_answer_and_is_not_changed(form, kind, dtype):
    dense = COUNTS.astype(dtype)
    X = kind(dense).asformat(form)
    found, expected = randomized(X, 3, scale=True), refpca.pca(dense, 3, scale=True)
    np.testing.assert_allclose(found.transform(X), expected.transform(dense), atol=1e-12)
    assert np.array_equal(X.toarray(), dense)


def test_entries_stored_twice_are_added():
    X = scipy.sparse.csc_array(([1.0, 2.0, 5.0], [0, 0, 1], [0, 3]), shape=(3, 1))
    assert randomized(X).variances == pytest.approx([np.var([3, 5, 0], ddof=1)], rel=1e-14)


def test_a_sparse_column_far_from_zero_loses_no_digits():
    dense = COUNTS + np.array([1e15, 0, 0, 0, 0, 0])
    found = randomized(scipy.sparse.csr_array(dense))
    np.testing.assert_allclose(found.variances, refpca.pca(COUNTS).variances, rtol=1e-13)


def test_sparse_data_is_never_made_dense():
    n = 5000
    X = scipy.sparse.diags(1 / np.arange(1, n + 1)).tocsr()
    tracemalloc.start()
    refpca.PCA(2, solver="randomized", scale=True).fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n * 8 / 10


@pytest.mark.parametrize(
    "solver", [solver for solver in SOLVERS if solver not in ("auto", "randomized")]
)
def test_the_other_solvers_send_sparse_data_to_this_one(solver):
    with pytest.raises(refpca.InputError, match='or "randomized"'):
        refpca.pca(scipy.sparse.csr_array(COUNTS), solver=solver)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[0, 0, 1], [0, 0, np.nan]], {}, r"X\[1, 2\] is NaN"),
        ([[0, np.inf], [1, 0]], {}, r"X\[0, 1\] is infinite"),
        ([[0, 1j], [1, 0]], {}, "complex"),
        ([[0, 1]], {}, "at least 2 rows"),
        ([[1, 0], [2, 0]], {"scale": True}, "column 1 of X is constant"),
        ([[1, 0.1], [2, 0.1], [0, 0.1]], {"scale": True}, "column 1 of X is constant"),
        (COUNTS, {"k": 7}, "k must be from 1"),
        (COUNTS, {"seed": None}, "seed must be a whole number"),
        (COUNTS, {"oversampling": -1}, "oversampling must be"),
        (COUNTS, {"power_steps": 1.5}, "power_steps must be"),
    ],
)
def test_bad_sparse_input_or_a_bad_option_is_refused_with_its_cause(X, options, cause):
    with pytest.raises(refpca.InputError, match=cause):
        randomized(scipy.sparse.csr_array(np.array(X)), **options)
