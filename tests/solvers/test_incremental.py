import tracemalloc

import dask.array as da
import numpy as np
import pytest

import refpca
from refpca.spec.cases.named import named_cases
from tests.solvers.support import broken_laws, in_batches

CASES = named_cases()
SHIFTED = CASES["iris-shifted-1e9"]


@pytest.mark.slow
def test_a_mapped_file_is_read_in_blocks_with_progress_and_without_a_copy(tmp_path):
    X = np.random.default_rng(0).integers(200, size=(2_500_000, 4), dtype=np.uint8)
    np.save(tmp_path / "data.npy", X)
    mapped, done = np.load(tmp_path / "data.npy", mmap_mode="r"), []

    found = refpca.pca(mapped, solver="incremental", progress=lambda *rows: done.append(rows))
    tracemalloc.start()
    fitted = refpca.PCA(solver="incremental").fit(mapped)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    np.testing.assert_allclose(found.variances, np.linalg.eigvalsh(np.cov(X.T))[::-1], rtol=1e-12)
    assert np.array_equal(fitted.explained_variance_, found.variances)
    assert peak < X.size * 8 / 2
    assert len(done) > 1
    assert done[-1] == (len(X), len(X))


@pytest.mark.parametrize("chunks", [(150, 4), (7, 4), (40, 3), ((1, 0, 148, 1), (4,))])
def test_any_chunking_of_a_dask_array_keeps_the_laws(chunks):
    fitted = refpca.PCA(solver="incremental").fit(da.from_array(SHIFTED.X, chunks=chunks))
    assert not broken_laws(fitted, SHIFTED)


def test_a_dask_array_may_have_chunks_of_unknown_size():
    X = da.from_array(SHIFTED.X, chunks=(40, 4))
    assert not broken_laws(refpca.PCA(2, solver="incremental").fit(X[X[:, 0] > 0]), SHIFTED)


@pytest.mark.slow
def test_a_cluster_of_two_processes_gives_the_same_pca():
    from dask.distributed import Client

    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        X = da.from_array(SHIFTED.X, chunks=(4, 4))
        fitted = refpca.PCA(2, solver="incremental", scale=True).fit(X)
    assert not broken_laws(fitted, SHIFTED)


def test_batches_of_very_different_sizes_merge():
    X = CASES["plain"].X * np.repeat([0, 1e-140, 1, 1e140], 5)[:, None]
    for rows in (X[:10], X, X[::-1]):
        batched = in_batches(refpca.PCA(2), rows, range(5, len(rows), 5))
        expected = refpca.pca(rows, 2).variances
        np.testing.assert_allclose(batched.explained_variance_, expected, rtol=1e-13)


def test_a_bad_k_is_refused_before_any_row_is_read():
    with pytest.raises(refpca.InputError, match="k must be"):
        refpca.pca(SHIFTED.X, 5, solver="incremental", progress=pytest.fail)


def test_a_bad_entry_is_named_by_its_row_in_the_whole_array():
    X = SHIFTED.X.copy()
    X[123, 2] = np.nan
    with pytest.raises(refpca.InputError, match=r"X\[123, 2\] is NaN"):
        refpca.pca(da.from_array(X, chunks=(50, 4)), solver="incremental")
