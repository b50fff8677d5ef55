import subprocess
import sys
from fractions import Fraction

import dask
import dask.array as da
import numpy as np
import pytest

from refpca import InputError
from refpca.core import blocks
from refpca.core.blocks import data_blocks

X = np.arange(300.0).reshape(100, 3)


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", 21)


def read(source, progress=None):
    return data_blocks(source, ddof=1).fold(lambda block: [block.exact()], list.__add__, progress)


def mapped(folder, array, mode="r"):
    np.save(folder / "X.npy", array)
    return np.load(folder / "X.npy", mmap_mode=mode)


def with_unknown_chunks(array):
    padded = da.from_array(np.vstack([np.full((20, 3), -1.0), array]), chunks=(9, 2))
    return padded[padded[:, 0] != -1]


SOURCES = {
    "array": lambda array: array,
    "list": lambda array: array.tolist(),
    "one chunk": lambda array: da.from_array(array, chunks=-1),
    "a chunk for each row": lambda array: da.from_array(array, chunks=(1, 3)),
    "column chunks": lambda array: da.from_array(array, chunks=(100, 1)),
    "empty chunks": lambda array: da.from_array(array, chunks=((0, 60, 0, 40, 0), 3)),
    "empty column chunks": lambda array: da.from_array(array, chunks=((0, 60, 40), (1, 0, 2))),
    "unknown chunks": with_unknown_chunks,
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_row_comes_once_in_order_in_small_blocks_with_progress(source):
    told = []
    parts = read(SOURCES[source](X), lambda *counts: told.append(counts))
    assert np.array_equal(np.vstack(parts), X)
    assert all(1 <= len(part) <= 7 for part in parts)
    assert told == sorted(set(told))
    assert told[-1] == (100, 100)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinite")])
def test_an_entry_that_is_not_finite_is_named(source, value, word):
    spoiled = X.copy()
    spoiled[83, 2] = value
    with pytest.raises(InputError, match=rf"X\[83, 2\] is {word}"):
        read(SOURCES[source](spoiled))


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f2", "f4", ">f8", np.longdouble])
@pytest.mark.parametrize("order", "CF")
def test_a_mapped_file_of_any_real_dtype_is_read_exactly(tmp_path, dtype, order):
    stored = (X % 200).astype(dtype, order=order)
    assert np.vstack(read(mapped(tmp_path, stored))).tolist() == stored.astype(float).tolist()


def test_integers_that_float64_would_round_come_as_fractions():
    assert read(np.array([[2**62 + 1], [1]]))[0][0, 0] == Fraction(2**62 + 1)


@pytest.mark.parametrize("mode", ["c", "r+"])
def test_unsaved_changes_to_a_mapped_file_are_kept(tmp_path, mode):
    changed = mapped(tmp_path, X, mode)
    changed[:] = -X
    assert np.array_equal(np.vstack(read(changed[10:])), -X[10:])
    assert np.array_equal(changed, -X)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (da.ones(5), "must be a matrix"),
        (da.ones((5, 2), dtype=complex), "complex"),
        (da.ones((1, 2)), "at least 2 rows"),
        (np.ones((5, 0)), "no columns"),
        (np.full((5, 2), "a"), "real numbers"),
    ],
)
def test_a_wrong_shape_or_dtype_is_refused_before_any_entry_is_read(source, cause):
    unread = dask.config.set(scheduler=lambda *_, **__: pytest.fail("it read the data"))
    with unread, pytest.raises(InputError, match=cause):
        data_blocks(source, ddof=1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_a_mapped_file_does_not_become_resident_and_dask_is_not_imported(tmp_path):
    np.lib.format.open_memmap(tmp_path / "X.npy", "w+", float, (2_500_000, 10))
    script = """
import re, sys, numpy as np
from refpca.core.blocks import data_blocks
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
assert data_blocks(np.load(sys.argv[1], mmap_mode="r"), ddof=1).fold(len, int.__add__) == 2_500_000
assert peak() - before < 50_000 and "dask" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "X.npy"], check=True)
