"""Each column's standard deviation, in one pass over data of any size."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.blocks import Progress, data_blocks
from refpca.core.entries import fractions_of
from refpca.core.inputs import reals
from refpca.core.reals import Reals, point_and_remainder
from refpca.solvers.moments import magnitudes
from refpca.tables import Table


@dataclass(frozen=True, eq=False)
class Spread:
    """A summary of n rows.

    Attributes:
        mean: (d,), the mean less the table's first row.
        length: (d,), the Euclidean length of each centered column.
        varying: (d,), true for each column that is not constant.
    """

    n: int
    mean: Floats
    length: Floats
    varying: Numbers

    @property
    def deviations(self) -> Floats:
        """With the divisor n − 1. That of a varying column can be too small for float64."""
        deviations: Floats = self.length / np.sqrt(self.n - 1)
        return deviations

    def merged(self, other: "Spread") -> "Spread":
        n, step = self.n + other.n, other.mean - self.mean
        between = step * np.sqrt(self.n * other.n / n)
        length = np.hypot(np.hypot(self.length, other.length), between)
        return Spread(n, self.mean + step * (other.n / n), length, self.varying | other.varying)


def _first_row(table: Table) -> Numbers:
    """(d,), in Fractions."""
    return fractions_of(reals(table.numbers[:1]).exact()[0])


def from_first_row(table: Table, rows: slice | Numbers) -> Floats:
    """Rows less the first one. Where the file has more digits than float64, none cancels."""
    return reals(table.numbers[rows]).less(*point_and_remainder(_first_row(table)))


@np.errstate(all="ignore")
def spread_of(table: Table, progress: Progress) -> Spread:
    first = _first_row(table)
    point, remainder = point_and_remainder(first)

    def measure(block: Reals) -> Spread:
        rows = block.less(point, remainder)
        unit = magnitudes(rows)  # so that no square overflows
        varying = unit > 0
        # Differences of zero may only be too small for float64.
        for j in np.flatnonzero(~varying).tolist():
            if j in block.long or remainder[j]:
                column = block.long.get(j, block.floats[:, j])
                varying[j] = (fractions_of(column) != first[j]).any()
        rows /= np.where(unit, unit, 1)
        mean = rows.mean(axis=0)
        rows -= mean
        mean += rows.mean(axis=0)  # what the first sum's rounding lost
        lengths = np.sqrt(np.einsum("ij,ij->j", rows, rows))
        return Spread(len(rows), mean * unit, lengths * unit, varying)

    return data_blocks(table.numbers, ddof=1).fold(measure, Spread.merged, progress)
