"""Rows less an origin, in blocks that are used while they are still in the processor's cache."""

from collections.abc import Iterator

import numpy as np

from refpca.core.arrays import Floats, Numbers

MOST_ROWS = 2048
BLOCK_ENTRIES = 2**16


def cached_parts(matrix: Floats) -> list[tuple[slice, slice]]:
    """Indices that cut a matrix into runs of its rows, or of its columns if it is stored so."""
    (n, d), whole = matrix.shape, slice(None)
    if matrix.strides[0] < matrix.strides[1]:
        return [part[::-1] for part in cached_parts(matrix.T)]
    step = max(BLOCK_ENTRIES // d, 1)
    return [(slice(start, start + step), whole) for start in range(0, n, step)]


def shifted_blocks(
    data: Numbers, origin: Floats, fewest: int, entries: int = BLOCK_ENTRIES
) -> Iterator[Floats]:
    """data − origin in runs of about `entries` numbers, and of `fewest` to `MOST_ROWS` rows.

    Each run overwrites the last.
    """
    by_columns = data.strides[0] < data.strides[1]
    step = MOST_ROWS if by_columns else min(max(entries // len(origin), fewest), MOST_ROWS)
    buffer = np.empty_like(data[:step], np.float64, subok=False)
    # NumPy subtracts equal shapes in one loop, and a row from a matrix in a loop for each row.
    is_tiled = not by_columns and len(data) > step and buffer.size <= entries
    origins = np.tile(origin, (step if is_tiled else 1, 1))
    for start in range(0, len(data), step):
        rows = data[start : start + step]
        block = buffer[: len(rows)]
        if rows.dtype != np.float64:  # quicker than converting inside the subtraction
            np.copyto(block, rows)
            rows = block
        yield np.subtract(rows, origins[: len(rows)], out=block)
