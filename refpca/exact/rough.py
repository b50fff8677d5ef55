"""Between `Fixed` matrices and float64, for the refinement, which needs no bounds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.exact.fixed import PIECE_BITS, Fixed

#: The right bits of what float64 gives.
FLOAT_BITS = 50
#: The exponent of zero.
NOTHING = -(2**28)
_THREE_PIECES = 2.0 ** (3 * PIECE_BITS)


@dataclass(frozen=True, eq=False)
class Rough:
    """fractions × 2**exponents: floats with no limit to their range."""

    fractions: Floats
    exponents: Numbers

    @classmethod
    def of(cls, matrix: Fixed) -> "Rough":
        fractions, exponents = matrix.frexp()
        exponents[fractions == 0] = NOTHING
        return cls(fractions, exponents)

    def __getitem__(self, index: Any) -> "Rough":
        return Rough(self.fractions[index], self.exponents[index])

    @property
    def size(self) -> int:
        """The largest exponent."""
        return int(self.exponents.max())

    def over(self, exponent: int) -> Floats:
        """In units of 2**exponent."""
        floats: Floats = np.ldexp(self.fractions, self.exponents - exponent)
        return floats


def nearly(values: Floats, kind: type[Fixed]) -> Fixed:
    """Floats that are not far above 1, without the tiny ones' many pieces."""
    return kind.of_floats(np.rint(values * _THREE_PIECES) / _THREE_PIECES)
