"""How a solver centered and scaled the data before it sought the components."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Frame:
    """The solver saw (X − mean − remainder) / scale / 2**exponent, whose spread is near 1.

    Attributes:
        count: n.
        divisor: n − ddof.
        mean: (d,), in the data's units.
        remainder: (d,), what rounding took from the mean.
        scale: (d,), in the data's units.
    """

    count: int
    divisor: int
    mean: Floats
    remainder: Floats
    scale: Floats
    exponent: int

    def __post_init__(self) -> None:
        for column in np.flatnonzero(np.isinf(self.scale) | (self.scale == 0))[:1]:
            raise InputError(
                f"the standard deviation of column {column} is outside the range of float64; "
                "rescale the data, or use refpca.certify"
            )

    @property
    def most(self) -> int:
        """How many components the data has: min(n, d)."""
        return min(self.count, len(self.mean))
