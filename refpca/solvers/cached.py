"""Rows less an origin, in blocks that are used while they are still in the processor's cache."""

from collections.abc import Iterator

import numpy as np

from refpca.core.arrays import Floats, Numbers

MOST_ROWS = 2048
# A block of half this size fits the cache better, but BLAS would not share it between threads.
_BLOCK_ENTRIES = 2**17
# The size of NumPy's buffers, below which its loop over a row is slower.
_LONG_ROW = 8192


def cached_parts(matrix: Floats) -> list[tuple[slice, slice]]:
    """Indices that cut a matrix into runs of its rows, or of its columns if it is stored so."""
    (n, d), whole = matrix.shape, slice(None)
    if matrix.strides[0] < matrix.strides[1]:
        return [part[::-1] for part in cached_parts(matrix.T)]
    step = max(_BLOCK_ENTRIES // 2 // d, 1)
    return [(slice(start, start + step), whole) for start in range(0, n, step)]


def shifted_blocks(data: Numbers, origin: Floats, fewest: int) -> Iterator[Floats]:
    """data − origin in runs of about 2**17 numbers, and of `fewest` to `MOST_ROWS` rows.

    Each run overwrites the last.
    """
    by_columns = data.strides[0] < data.strides[1]
    step = MOST_ROWS if by_columns else min(max(_BLOCK_ENTRIES // len(origin), fewest), MOST_ROWS)
    buffer = np.empty_like(data[:step], np.float64, subok=False)
    origins = origin if by_columns else _copies(origin, len(buffer))
    for start in range(0, len(data), step):
        rows = data[start : start + step]
        block = buffer[: len(rows)]
        if rows.dtype != np.float64:  # quicker than converting inside the subtraction
            np.copyto(block, rows)
            rows = block
        yield row_by_row(np.subtract, rows, origins, out=block)


def row_by_row(operation: np.ufunc, rows: Floats, row: Floats, *, out: Floats) -> Floats:
    """`operation(rows, row, out=out)`, with short rows joined into long ones for speed.

    `row` is (d,), or its `_copies`, which serve for many blocks.
    """
    split = 0
    if rows.flags.c_contiguous and out.flags.c_contiguous:
        copies = row if row.ndim == 2 else _copies(row, len(rows))
        split, shape = len(rows) - len(rows) % len(copies), (-1, copies.size)
        operation(rows[:split].reshape(shape), copies.ravel(), out=out[:split].reshape(shape))
    if split < len(rows):
        operation(rows[split:], np.atleast_2d(row)[0], out=out[split:])
    return out


def _copies(row: Floats, most: int) -> Floats:
    return row[None].repeat(max(min(-(-_LONG_ROW // len(row)), most), 1), axis=0)
