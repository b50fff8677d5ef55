"""A matrix of real numbers held exactly, and its way to float64: subtract first, then round."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import Long, fraction_of, fractions_of
from refpca.core.errors import InputError
from refpca.core.wholes import Wholes

#: Below this, a float64 has fewer than 53 bits.
TINY = float(np.finfo(np.float64).tiny)
_HUGE = Fraction(float(np.finfo(np.float64).max))
# Most columns vary within this many rows, which spares a pass over the rest.
_FIRST_ROWS = 64


@dataclass(frozen=True, eq=False)
class Reals:
    """Finite numbers (n, d), none of them rounded.

    Attributes:
        stored: (n, d), in float64 or in a type that float64 holds, such as float32. It may be the
            caller's own array, so it must not be changed.
        long: By index, the columns (n,) that float64 would round. What `stored` has in their
            place means nothing.
        scanned: False while `stored` may still hold NaN or infinity. `reals` checks for those.
    """

    stored: Numbers
    long: Mapping[int, Long] = field(default_factory=dict)
    scanned: bool = True

    @cached_property
    def floats(self) -> Floats:
        """`stored` in float64. Code that works a block at a time can do without this copy."""
        return self.stored.astype(np.float64, copy=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.stored.shape

    def __len__(self) -> int:
        return len(self.stored)

    def __getitem__(self, rows: slice | Numbers) -> "Reals":
        long = {j: column[rows] for j, column in self.long.items()}
        return Reals(self.stored[rows], long, self.scanned)

    def exact(self) -> Numbers:
        """One array: float64 if that holds every entry, else Fractions."""
        if not self.long:
            return self.floats
        exact = np.empty(self.shape, dtype=object)
        for j in range(self.shape[1]):
            column = self.long.get(j, self.floats[:, j])
            holds_fractions = isinstance(column, np.ndarray) and column.dtype == object
            exact[:, j] = column if holds_fractions else fractions_of(column)
        return exact

    def constant(self, *, center: bool = True) -> Numbers:
        """(d,), true for each column with one value throughout; without `center`, with zeros."""
        first = self.stored[0] if center else np.zeros(self.shape[1])
        same: Numbers = (self.stored[:_FIRST_ROWS] == first).all(axis=0)
        same[same] = (self.stored[:, same] == first[same]).all(axis=0)
        for j, column in self.long.items():
            same[j] = _is_constant(column, center=center)
        return same

    def less(self, point: Floats, remainder: Numbers) -> Floats:
        """Each row less (point + remainder), right to a few units in the difference's last place.

        `point` (d,) is that sum's nearest floats, and `remainder` may hold Fractions. A difference
        past float64's range is infinite.
        """
        differences = self.floats - point
        if remainder.any():
            differences -= remainder.astype(np.float64)
        for j, column in self.long.items():
            differences[:, j] = _less(column, Fraction(point[j]) + Fraction(remainder[j]))
        return differences

    def rounded(self, *, center: bool) -> tuple[Floats, Numbers | None]:
        """The matrix less an origin in float64, and that origin: Fractions (d,), or None for zero.

        With `center`, a long column's origin is its first entry. So rounding takes the last
        digits of its differences, however far the column lies from zero.
        """
        if not self.long:
            return self.floats, None
        floats, origin = self.floats.copy("K"), self.origin(center=center)
        for j, column in self.long.items():
            start = Fraction() if origin is None else origin[j]
            floats[:, j] = _less(column, start)
            largest = np.abs(floats[:, j]).max()
            if largest == inf:
                raise too_large()
            if largest < TINY and not _is_constant(column, center=center):
                raise too_small(j)
        return floats, origin

    def origin(self, *, center: bool) -> Numbers | None:
        """The origin that `rounded` subtracts."""
        if not (center and self.long):
            return None
        origin = np.full(self.shape[1], Fraction())
        for j, column in self.long.items():
            origin[j] = fractions_of(column[:1])[0]
        return origin


def point_and_remainder(exact: Numbers) -> tuple[Floats, Numbers]:
    """Fractions as their nearest floats, and the Fractions that are left."""
    try:
        point = exact.astype(np.float64)
    except OverflowError:
        raise too_large() from None
    return point, exact - fractions_of(point)


def too_large() -> InputError:
    return InputError("the data is too large for float64; refpca.certify can take it")


def too_small(column: int) -> InputError:
    return InputError(
        f"the spread of column {column} is outside the range of float64; "
        "rescale the data, or use refpca.certify"
    )


def _is_constant(column: Long, *, center: bool) -> bool:
    if isinstance(column, Wholes):
        return column.is_constant() and (center or not column.limbs.any())
    return bool((column == (column[0] if center else 0)).all())


def _less(column: Long, point: Fraction) -> Floats:
    if isinstance(column, Wholes):
        return _less(column.fractions(), point) if (quick := column.less(point)) is None else quick
    if column.dtype == object:
        a, b = point.as_integer_ratio()
        ratios = map(Fraction.as_integer_ratio, column)
        return np.array([_quotient(p * b - a * q, q * b) for p, q in ratios], dtype=np.float64)
    # From the nearest number of the column's own type, the difference is exact or nearly so.
    if column.dtype.kind == "f":
        high = float(max(-_HUGE, min(point, _HUGE)))
        low = _quotient(*(point - Fraction(high)).as_integer_ratio())
        if abs(low) == inf:
            raise too_large()
        near = column.dtype.type(high) + low
        with np.errstate(over="ignore", under="ignore"):
            gaps = (column - near).astype(np.float64)
    else:
        limits = np.iinfo(column.dtype)
        near = column.dtype.type(max(limits.min, min(round(point), limits.max)))
        # Modulo 2**64, the larger less the smaller is exact.
        sizes = (np.maximum(column, near) - np.minimum(column, near)).astype(np.uint64)
        gaps = np.where(column < near, -1.0, 1.0) * sizes
    differences: Floats = gaps - float(point - fraction_of(near))
    return differences


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except OverflowError:
        return inf if top > 0 else -inf
