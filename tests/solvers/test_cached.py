import numpy as np
import pytest

from refpca.solvers.cached import row_by_row, shifted_blocks


@pytest.mark.parametrize("shape", [(0, 3), (5, 3), (300, 100), (328, 100), (3, 9000)])
@pytest.mark.parametrize(("order", "out_order"), ["CC", "CF", "FC"])
def test_joining_rows_changes_no_result(shape, order, out_order):
    rng = np.random.default_rng(0)
    rows, row = np.asarray(rng.random(shape), order=order), rng.random(shape[1])
    out = np.zeros(shape, order=out_order)
    assert row_by_row(np.subtract, rows, row, out=out) is out
    assert np.array_equal(out, rows - row)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_blocks_make_up_the_shifted_data(dtype):
    data, origin = np.arange(300_000, dtype=dtype).reshape(-1, 100), np.arange(100) / 3
    blocks = [block.copy() for block in shifted_blocks(data, origin, 1)]
    assert len(blocks) > 1
    assert np.array_equal(np.vstack(blocks), data - origin)
