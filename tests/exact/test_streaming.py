import gc
import tracemalloc
from decimal import Decimal

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import refpca
from refpca.core import blocks
from refpca.exact import limits
from tests.exact.support import contents

RNG = np.random.default_rng(0)
# Rows of very different sizes, so that each block is cut into pieces in its own way.
TALL = RNG.normal(size=(3000, 14)) * 10.0 ** RNG.integers(-9, 3, (3000, 1))
# Only the blocks that hold the first row become Fractions.
LONG_INTEGERS = np.vstack([[2**60 + 1, 5, 7], RNG.integers(-999, 999, (40, 3))])
DATA = {
    "tall": TALL,
    "few columns": TALL[:50, :3],
    "wide": TALL[:14].T[:6],
    "long integers": LONG_INTEGERS,
    "wide long integers": LONG_INTEGERS.T,
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("scale", [False, True])
def test_the_certificate_is_identical_for_every_chunking(name, scale, tmp_path, monkeypatch):
    X = DATA[name]
    expected = contents(refpca.certify(X, scale=scale))
    np.save(tmp_path / "X.npy", X)
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", X.size // 5)
    for source in [
        np.load(tmp_path / "X.npy", mmap_mode="r"),
        da.from_array(X, chunks=(len(X) // 3, 2)),
        da.from_array(X[::-1], chunks=((1, 0, len(X) - 1), -1))[::-1],
    ]:
        assert contents(refpca.certify(source, scale=scale)) == expected


@pytest.mark.slow
def test_a_cluster_of_two_processes_gives_the_same_certificate_and_errors():
    spoiled = TALL.copy()
    spoiled[2345, 6] = np.nan
    told = []
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        chunked = da.from_array(TALL, chunks=(70, -1))
        proved = refpca.certify(chunked, progress=lambda *counts: told.append(counts))
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        with pytest.raises(refpca.InputError, match=r"X\[2345, 6\] is NaN"):
            refpca.certify(da.from_array(spoiled, chunks=(500, 5)))
    assert len(done) == 2
    assert all(done.values())
    assert contents(proved) == contents(refpca.certify(TALL))
    assert len(told) > 10


@pytest.mark.slow
def test_memory_does_not_grow_with_the_rows(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", 2**15)
    peaks = []
    for rows in (20_000, 200_000):
        X = RNG.normal(size=(rows, 4)).astype(np.float32)
        tracemalloc.start()
        refpca.certify(X)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_progress_rises_through_the_refinement_to_its_total():
    told = []
    refpca.certify(TALL[:20, :3], digits=500, progress=lambda *counts: told.append(counts))
    assert told == sorted(set(told))
    assert len(told) > 3
    assert told[-1][0] == told[-1][1] == told[0][1]
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("shape", "digits", "remedy"),
    [
        ((10**6, 2001), 50, "at most 49 digits"),
        ((10**6, 100), 10_000, "at most 9950 digits"),
        ((10**6, 10**5), 1, "fewer columns"),
        ((10, 10**7), 50, "fewer columns"),
    ],
)
def test_a_proof_past_the_limits_is_refused_before_any_entry_is_read(shape, digits, remedy):
    with pytest.raises(refpca.InputError, match=remedy):
        refpca.certify(np.broadcast_to(np.nan, shape), digits=digits)


def test_columns_of_too_different_sizes_are_refused_unless_they_are_scaled(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORK", 10**7)
    X = RNG.normal(size=(9, 3)) * [1e150, 1, 1e-150]
    with pytest.raises(refpca.InputError, match=r"span (599|600) decades"):
        refpca.certify(X)
    assert refpca.certify(X, scale=True).rank == 3


def test_a_decimal_too_long_to_write_out_is_refused():
    with pytest.raises(refpca.InputError, match=r"X\[1, 0\] is 1.000e-999999999"):
        refpca.certify([[Decimal("0e999999999")], [Decimal("1e-999999999")]])


@pytest.mark.parametrize("rows", [2, 9])
def test_a_constant_column_cannot_be_scaled(rows):
    X = TALL[:rows, :3] * [1, 0, 1] + [0, 7, 0]
    with pytest.raises(refpca.InputError, match="column 1 of X is constant"):
        refpca.certify(da.from_array(X, chunks=1), scale=True)
    assert refpca.certify(X, scale=True, center=False).rank == min(rows, 3)
