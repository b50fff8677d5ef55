"""How a solver centered and scaled the data before it sought the components."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import fractions_of
from refpca.core.errors import InputError
from refpca.core.reals import TINY, point_and_remainder


@dataclass(frozen=True, eq=False)
class Frame:
    """The solver saw (X − origin − mean − remainder) / scale / 2**exponent, with a spread near 1.

    Attributes:
        count: n.
        divisor: n − ddof.
        mean: (d,), in the data's units.
        remainder: (d,), what rounding took from the mean.
        scale: (d,), in the data's units.
        origin: Fractions (d,) that came off before X was rounded to float64, or None.
    """

    count: int
    divisor: int
    mean: Floats
    remainder: Floats
    scale: Floats
    exponent: int
    origin: Numbers | None = None

    def __post_init__(self) -> None:
        for column in np.flatnonzero(np.isinf(self.scale) | (self.scale < TINY))[:1]:
            raise InputError(
                f"the standard deviation of column {column} is outside the range of float64; "
                "rescale the data, or use refpca.certify"
            )

    def whole_mean(self) -> tuple[Floats, Numbers]:
        """The data's mean in float64, and what rounding took from it."""
        if self.origin is None:
            return self.mean, self.remainder
        return point_and_remainder(
            self.origin + fractions_of(self.mean) + fractions_of(self.remainder)
        )

    @property
    def most(self) -> int:
        """How many components the data has: min(n, d)."""
        return min(self.count, len(self.mean))
