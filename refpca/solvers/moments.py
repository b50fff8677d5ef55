"""The count, mean and scatter of some rows, in a form that merges without losing digits.

Σx and Σxxᵀ would cancel at an offset, and the scatter matrix S = XcᵀXc squares the condition
number. So each run of rows is centered on its own mean, and S is kept as a root R, with RᵀR = S.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import fractions_of
from refpca.core.reals import TINY, Reals, point_and_remainder, too_small

# Some BLAS add a column's squares one after another, so the error of a QR of n rows grows as n and
# not as √n. Runs of this many rows, or of this many for each column, keep it small.
_QR_ROWS, _QR_ROWS_PER_COLUMN = 256, 16
# From this many columns on, updating a factor repays the import of SciPy.
_UPDATED_COLUMNS, _UPDATE_BLOCK = 128, 16


@dataclass(frozen=True, eq=False)
class Moments:
    """Column j is in units of 2**`exponents[j]`, so that no square overflows or underflows.

    Attributes:
        count: How many rows there were.
        largest: (d,), each column's largest magnitude, in the data's own units.
        mean: (d,), zeros for data that is not centered.
        remainder: (d,), what rounding took from the mean.
        root: (m, d), any matrix with the scatter of the centered rows, such as those rows.
        origin: Fractions (d,) that came off before the rows were rounded to float64, or None.
    """

    count: int
    largest: Floats
    mean: Floats
    remainder: Floats
    root: Floats
    origin: Numbers | None = None

    @classmethod
    def of_parts(
        cls,
        count: int,
        mean: Floats,
        remainder: Floats,
        root: Floats,
        units: Numbers,
        origin: Numbers | None,
    ) -> "Moments":
        """From a mean in the data's own units, and a root in units of 2**`units`."""
        with np.errstate(over="ignore"):  # a column's length can be past float64's range
            lengths = np.minimum(np.ldexp(magnitudes(root), units), np.finfo(np.float64).max)
        largest = np.maximum(lengths, np.abs(mean))
        exponents = exponents_of(largest)
        mean, remainder = np.ldexp([mean, remainder], -exponents)
        return cls(count, largest, mean, remainder, np.ldexp(root, units - exponents), origin)

    @property
    def exponents(self) -> Numbers:
        return exponents_of(self.largest)

    def compressed(self) -> "Moments":
        """With a root of d rows at most: in root = QR, the factor R has the same scatter."""
        return replace(self, root=triangular_factor(self.root))

    def about(self, origin: Numbers) -> "Moments":
        """Measured from another origin."""
        if self.origin is not None and (self.origin == origin).all():
            return self
        mean, remainder = np.ldexp([self.mean, self.remainder], self.exponents)
        step = -origin if self.origin is None else self.origin - origin
        exact = step + fractions_of(mean) + fractions_of(remainder)
        mean, rest = point_and_remainder(exact)
        remainder = rest.astype(np.float64)
        moved = Moments.of_parts(self.count, mean, remainder, self.root, self.exponents, origin)
        for column in np.flatnonzero((moved.largest < TINY) & (exact != 0) & (step != 0)).tolist():
            raise too_small(column)
        return moved

    def rescaled(self, largest: Floats) -> "Moments":
        """In the units for larger magnitudes. Only a column of zeros can get a smaller unit."""
        shift = self.exponents - exponents_of(largest)
        mean, remainder = np.ldexp([self.mean, self.remainder], shift)
        root = self.root * np.ldexp(1.0, np.minimum(shift, 0)) if shift.any() else self.root
        return Moments(self.count, largest, mean, remainder, root, self.origin)


def moments_of(X: Reals, *, center: bool) -> Moments:
    """The moments of one row or more. Their root is the centered data."""
    data, origin = X.rounded(center=center)
    largest = magnitudes(data)
    # Stored by columns, numpy sums them pairwise, and so the mean's error does not grow with n.
    root = np.ldexp(data, -exponents_of(largest), order="F")
    mean, drift = np.zeros((2, data.shape[1]))
    if center:
        mean = root.mean(axis=0)
        root -= mean
        # The second pass removes the first one's rounding, which a large offset makes large.
        drift = root.mean(axis=0)
        root -= drift
    return Moments(len(data), largest, *two_sum(mean, drift), root, origin)


def merged(first: Moments, second: Moments) -> Moments:
    """The moments of both runs of rows: S = S₁ + S₂ + (n₁n₂/n)·δδᵀ, where δ = m₂ − m₁."""
    if origins := [each.origin for each in (first, second) if each.origin is not None]:
        origin = np.where(origins[0] != 0, origins[0], origins[-1])
        first, second = first.about(origin), second.about(origin)
    largest = np.maximum(first.largest, second.largest)
    a, b = first.rescaled(largest), second.rescaled(largest)
    count = a.count + b.count
    # An offset cancels exactly in the first term, and the second restores the digits it hid.
    step = (b.mean - a.mean) + (b.remainder - a.remainder)
    mean, remainder = two_sum(a.mean, a.remainder + step * (b.count / count))
    rows = np.vstack([b.root, step * sqrt(a.count * b.count / count)])
    return Moments(count, largest, mean, remainder, _extended(a.root, rows), a.origin)


def _extended(root: Floats, rows: Floats) -> Floats:
    """A root of both, with d rows at most. A triangular one takes m more rows in O(md²)."""
    d = root.shape[1]
    if len(root) == d >= _UPDATED_COLUMNS:
        from scipy.linalg import bandwidth, lapack  # slow to import

        if not bandwidth(root)[0]:
            return np.asarray(lapack.dtpqrt(0, _UPDATE_BLOCK, root, rows)[0])
    return triangular_factor(np.vstack([root, rows]))


def triangular_factor(rows: Floats) -> Floats:
    """R in rows = QR, from the factors of short runs of rows. Wide rows are left as they are."""
    d = rows.shape[1]
    run = most_rows_in_qr(d) // 2
    while len(rows) > 2 * run:
        whole = len(rows) // run * run
        factors = np.linalg.qr(rows[:whole].reshape(-1, run, d), mode="r")
        rows = np.vstack([factors.reshape(-1, d), rows[whole:]])
    return np.asarray(np.linalg.qr(rows, mode="r")) if len(rows) > d else rows


def most_rows_in_qr(d: int) -> int:
    return 2 * max(_QR_ROWS, _QR_ROWS_PER_COLUMN * d)


def magnitudes(data: Floats) -> Floats:
    largest: Floats = np.maximum(data.max(axis=0), -data.min(axis=0))
    return largest


def exponents_of(values: Floats) -> Numbers:
    """For each value, the least e with its magnitude below 2**e, or 0 for a zero."""
    return np.frexp(values)[1]


def two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """a + b rounded, and exactly what that rounding lost (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)
