"""`auto` at the sizes that open each of its routes, against `svd` at the level `svd`."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse

import refpca
from refpca.solvers import lanczos, sparse_auto
from tests.solvers.support import EPS

SPECTRA = {
    "flat": lambda m: np.linspace(2, 1, m),
    "steep": lambda m: np.arange(1.0, m + 1) ** -3,
    "graded": lambda m: np.maximum(10.0 ** -np.arange(m), 1e-15),
    "one large": lambda m: np.r_[1e7, np.linspace(2, 1, m - 1)],
    "six tied": lambda m: np.r_[[3.0] * 6, np.linspace(2, 1, m - 6)],
    "tie at the cut": lambda m: np.r_[1000, [1.0] * 9, np.linspace(0.5, 0.1, m - 10)],
    "faint noise": lambda m: np.r_[np.linspace(2, 1, 7), np.linspace(2e-9, 1e-9, m - 7)],
    "low rank": lambda m: np.r_[3, 2, 1, np.zeros(m - 3)],
}


def built(n, d, spectrum):
    rng, m = np.random.default_rng(0), min(n - 1, d)
    noise = rng.standard_normal((n, m))
    left, right = np.linalg.qr(noise - noise.mean(axis=0))[0], np.linalg.qr(rng.normal(size=(d, m)))
    return left * SPECTRA[spectrum](m) @ right[0].T


def worst_ratio(fitted, X):
    """Of the laws for variances, directions and lengths, in roundings of σ₁ and with no slack."""
    true = refpca.pca(X, solver="svd", scale=fitted.scale)
    s, k, V = true.singular_values, fitted.n_components_, fitted.components_
    turns = np.abs(V @ true.components.T) * np.abs(s[:k, None] - s)
    noise = abs(
        np.sqrt(fitted.noise_variance_ * (len(X) - 1))
        - np.sqrt(np.mean(s[k:] ** 2 if k < len(s) else 0))
    )
    errors = np.abs(fitted.singular_values_ - s[:k]).max(), turns.max(), noise
    worst = max(max(errors) / s[0], np.abs(V @ V.T - np.eye(k)).max())
    return worst / (EPS * (10 + np.sqrt(len(X)) + X.shape[1]))


@pytest.mark.parametrize("spectrum", SPECTRA)
@pytest.mark.parametrize("shape", [(3000, 30), (40, 30), (30, 200), (320, 300)], ids=str)
def test_every_route_is_as_accurate_as_the_svd(shape, spectrum):
    X = built(*shape, spectrum)
    for k in (7,) if min(shape) > 100 else (2, 7, 0.9, None):
        assert worst_ratio(refpca.PCA(k).fit(X), X) < 2, k


@pytest.mark.parametrize("spectrum", ["graded", "one large", "faint noise"])
def test_the_covariance_alone_would_fail_that(spectrum):
    X = built(3000, 30, spectrum)
    assert worst_ratio(refpca.PCA(7, solver="eigh").fit(X), X) > 30


def test_a_steep_spectrum_of_many_columns_needs_no_full_decomposition(monkeypatch):
    X, eigh = built(400, 300, "steep"), np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda C: eigh(C) if len(C) < 300 else None)
    assert worst_ratio(refpca.PCA(10).fit(X), X) < 0.1


def test_columns_in_very_different_units_keep_their_small_variances():
    X = np.random.default_rng(0).standard_normal((200, 4)) * [1e12, 1e4, 1e-4, 1e-12]
    true = refpca.certify(X, digits=20).variances.astype(float)
    np.testing.assert_allclose(refpca.pca(X).variances, true, rtol=1e-13)


def test_a_value_that_lanczos_misses_is_noticed(monkeypatch):
    C = np.diag(np.arange(9.0, 0, -1))
    for found, is_right in (([0, 1], True), ([0, 2], False)):
        pairs = C.diagonal()[found], np.eye(9)[:, found]
        monkeypatch.setattr(lanczos, "lanczos", lambda *_, pairs=pairs, **__: pairs)
        assert (lanczos.checked_pairs(C, 2, lambda _: 0) is not None) == is_right


@pytest.mark.parametrize("shape", [(9000, 20), (20, 9000)])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_an_entry_that_is_not_finite_is_named_on_every_route(shape, bad):
    X = np.random.default_rng(0).standard_normal(shape)
    fitted = refpca.PCA(2).fit(X)
    X[-1, -1] = bad
    for call in (refpca.pca, refpca.PCA(2).fit, fitted.transform, fitted.score, fitted.partial_fit):
        with pytest.raises(refpca.InputError, match=rf"X\[{shape[0] - 1}, {shape[1] - 1}\] is"):
            call(X)


def test_an_entry_that_is_not_finite_is_named_in_a_feature_with_no_weight(monkeypatch):
    def skipping_zeros(block, columns, out):  # as the reference BLAS once did
        used = columns.any(axis=1)
        out[:] = block[:, used] @ columns[used]

    fitted = refpca.pca([[1, 5], [2, 5], [4, 5]], 1)
    monkeypatch.setattr(np, "matmul", skipping_zeros)
    with pytest.raises(refpca.InputError, match=r"X\[0, 1\] is NaN"):
        fitted.transform([[1, np.nan]])


@pytest.mark.parametrize("dtype", ["f4", "f2", "u1", "i4", "?", ">f8"])
@pytest.mark.parametrize("shape", [(3000, 30), (30, 200)])
def test_a_narrow_type_gives_the_bits_that_its_float64_copy_does(shape, dtype):
    X = (np.random.default_rng(0).exponential(9, shape) // 0.7 * 0.7).astype(dtype)
    for scale in (False, dtype != "?"):
        ours, copy = (refpca.pca(each, 3, scale=scale) for each in (X, X.astype(float)))
        assert np.array_equal(ours.components, copy.components)
        assert np.array_equal(ours.transform(X), copy.transform(X.astype(float)))


def test_a_narrow_type_is_not_copied_whole():
    X = np.random.default_rng(0).integers(0, 256, (100_000, 20), np.uint8)
    tracemalloc.start()
    refpca.pca(X, 1).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.size


@pytest.fixture
def all_sparse_data_is_large(monkeypatch):
    monkeypatch.setattr(sparse_auto, "DENSE_ENTRIES", 100)
    monkeypatch.setattr(sparse_auto, "_LITTLE_WORK", 0)
    monkeypatch.setattr(refpca.solvers.sparse, "DENSE_ENTRIES", 100)


COUNTS = scipy.sparse.random(300, 80, density=0.1, format="csr", random_state=0)
SPARSE = {
    "tall": COUNTS,
    "wide": COUNTS.T,
    "exact ties": scipy.sparse.kron(np.eye(6), COUNTS[:40, :15]),
    "wide ties": scipy.sparse.kron(np.eye(6), COUNTS[:15, :40]),
    "wide low rank": scipy.sparse.vstack([COUNTS[:3]] * 20),
    "one-hot": scipy.sparse.csr_array(np.tile(np.eye(60), (3, 1))),
    "low rank": scipy.sparse.hstack([COUNTS[:, :2]] * 30),
}


@pytest.mark.usefixtures("all_sparse_data_is_large")
@pytest.mark.parametrize("k", [7, 0.3, 50, None])
@pytest.mark.parametrize("name", SPARSE)
def test_large_sparse_data_is_as_accurate_as_dense(name, k):
    fitted = refpca.PCA(k).fit(SPARSE[name])
    if fitted.residual_ is not None:
        assert fitted.residual_ < 100 * EPS
        fitted.noise_variance_ = refpca.PCA(k).fit(SPARSE[name].toarray()).noise_variance_
    assert worst_ratio(fitted, SPARSE[name].toarray()) < 2
    assert (fitted.residual_ is None) == (k in (50, None)) or k == 0.3


@pytest.mark.usefixtures("all_sparse_data_is_large")
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_sparse_data_far_from_zero_is_centered_and_left_unchanged(form):
    dense = np.c_[COUNTS.toarray(), 1e12 + np.arange(300) % 7]
    X = scipy.sparse.csr_array(dense).asformat(form)
    for scale in (False, True):
        fitted = refpca.pca(X, 2, scale=scale)
        np.testing.assert_allclose(fitted.transform(X), fitted.transform(dense), atol=1e-13)
    assert np.array_equal(X.toarray(), dense)


def test_small_sparse_data_gives_what_its_dense_form_does():
    ours, dense = refpca.pca(COUNTS, 3, scale=True), refpca.pca(COUNTS.toarray(), 3, scale=True)
    np.testing.assert_allclose(ours.components, dense.components, atol=1e-13)
    assert ours.residual is None


def test_all_components_of_huge_sparse_data_are_refused_at_once():
    with pytest.raises(refpca.InputError, match="smaller number"):
        refpca.pca(scipy.sparse.eye(50_000))
