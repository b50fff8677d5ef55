"""The count, mean and scatter of some rows, in a form that merges without losing digits.

Σx and Σxxᵀ would cancel at an offset, and the scatter matrix S = XcᵀXc squares the condition
number. So each run of rows is centered on its own mean, and S is kept as a root R, with RᵀR = S.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.inputs import rounded


@dataclass(frozen=True, eq=False)
class Moments:
    """Column j is in units of 2**`exponents[j]`, so that no square overflows or underflows.

    Attributes:
        count: How many rows there were.
        largest: (d,), each column's largest magnitude, in the data's own units.
        mean: (d,), zeros for data that is not centered.
        remainder: (d,), what rounding took from the mean.
        root: (m, d), any matrix with the scatter of the centered rows, such as those rows.
    """

    count: int
    largest: Floats
    mean: Floats
    remainder: Floats
    root: Floats

    @property
    def exponents(self) -> Numbers:
        return exponents_of(self.largest)

    def compressed(self) -> "Moments":
        """With a root of d rows at most: in root = QR, the factor R has the same scatter."""
        rows, d = self.root.shape
        return replace(self, root=np.linalg.qr(self.root, mode="r")) if rows > d else self

    def rescaled(self, largest: Floats) -> "Moments":
        """In the units for other magnitudes."""
        shift = self.exponents - exponents_of(largest)
        parts = (np.ldexp(part, shift) for part in (self.mean, self.remainder, self.root))
        return Moments(self.count, largest, *parts)


def moments_of(X: Numbers, *, center: bool) -> Moments:
    """The moments of one row or more. Their root is the centered data."""
    data = rounded(X)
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
    return Moments(len(data), largest, *two_sum(mean, drift), root)


def merged(first: Moments, second: Moments) -> Moments:
    """The moments of both runs of rows: S = S₁ + S₂ + (n₁n₂/n)·δδᵀ, where δ = m₂ − m₁."""
    largest = np.maximum(first.largest, second.largest)
    a, b = first.rescaled(largest), second.rescaled(largest)
    count = a.count + b.count
    # An offset cancels exactly in the first term, and the second restores the digits it hid.
    step = (b.mean - a.mean) + (b.remainder - a.remainder)
    mean, remainder = two_sum(a.mean, a.remainder + step * (b.count / count))
    root = np.vstack([a.root, b.root, step * sqrt(a.count * b.count / count)])
    return Moments(count, largest, mean, remainder, root).compressed()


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
