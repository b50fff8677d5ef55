"""Each column's standard deviation, in one pass over data of any size."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.blocks import Progress, data_blocks
from refpca.core.inputs import rounded
from refpca.tables import Table


@dataclass(frozen=True, eq=False)
class _Spread:
    """Rows, their mean (d,), and the length (d,) of each centered column."""

    n: int
    mean: Floats
    length: Floats

    def merged(self, other: "_Spread") -> "_Spread":
        n, step = self.n + other.n, other.mean - self.mean
        between = step * np.sqrt(self.n * other.n / n)
        length = np.hypot(np.hypot(self.length, other.length), between)
        return _Spread(n, self.mean + step * (other.n / n), length)


def from_first_row(table: Table, rows: slice | Numbers) -> Floats:
    """Rows less the first one. Where the file has more digits than float64, none cancels."""
    source = table.values if table.decimals is None else table.decimals
    if source.dtype.kind in "iu" and source.itemsize == 8:
        block, first = source[rows], source[0]
        # Modulo 2**64, the larger less the smaller is exact.
        gaps = (np.maximum(block, first) - np.minimum(block, first)).astype(np.uint64)
        return rounded(np.where(block < first, -1.0, 1.0) * gaps)
    kind = np.result_type(source.dtype, np.float64)
    return rounded(source[rows].astype(kind, copy=False) - source[0].astype(kind))


@np.errstate(all="ignore")
def deviations_of(table: Table, progress: Progress) -> Floats:
    """(d,), with the divisor n − 1. A constant column's is exactly 0."""
    done = 0

    def measure(block: Numbers) -> _Spread:
        nonlocal done
        rows = from_first_row(table, slice(done, done + len(block)))
        done += len(block)
        unit = np.abs(rows).max(axis=0)  # so that no square overflows
        rows /= np.where(unit, unit, 1)
        mean = rows.mean(axis=0)
        return _Spread(len(rows), mean * unit, np.linalg.norm(rows - mean, axis=0) * unit)

    spread = data_blocks(table.values, ddof=1).fold(measure, _Spread.merged, progress)
    deviations: Floats = spread.length / np.sqrt(spread.n - 1)
    return deviations
