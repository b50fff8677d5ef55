"""A column of whole numbers over one denominator: decimals, without an object for each entry."""

import decimal
from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers

LIMB_BITS = 44
_MASK = (1 << LIMB_BITS) - 1
# Longer numbers stay Fractions, so that nothing here leaves float64's range.
_MOST_DIGITS = 60
_FARTHEST = 1 << 900


@dataclass(frozen=True, eq=False)
class Wholes:
    """Entry i is Σₗ limbs[l, i] × 2**(LIMB_BITS × l) / denominator.

    Limbs are whole. The last has the sign and is below 2**52, and the others are in [0, 2**44).
    """

    limbs: Floats
    denominator: int

    @classmethod
    def of_integers(cls, values: Numbers, denominator: int = 1) -> "Wholes":
        """From 64-bit integers or Python's."""
        limbs = []
        while max(int(values.max(initial=0)), -int(values.min(initial=0))) >> 52:
            limbs.append(values & _MASK)
            values = values >> LIMB_BITS
        return cls(np.array([*limbs, values], dtype=np.float64), denominator)

    @classmethod
    def of_decimals(cls, values: Numbers) -> "Wholes | None":
        """In lowest terms, or None unless all are finite and span few enough digits."""
        numbers = values.tolist()
        try:
            with decimal.localcontext(decimal.Context(_MOST_DIGITS, traps=[decimal.Rounded])):
                # An exact sum has the decimal places of its finest term.
                total = sum(numbers, decimal.Decimal())
                if not total.is_finite() or -int(total.as_tuple().exponent) > _MOST_DIGITS:
                    return None
                unit = 10 ** -int(total.as_tuple().exponent)
                whole = list(map(int, map(decimal.Decimal(unit).__mul__, numbers)))
        except decimal.Rounded:  # overflow and underflow signal that too
            return None
        common = gcd(unit, *whole)
        return cls.of_integers(np.array(whole, dtype=object) // common, unit // common)

    def __len__(self) -> int:
        return int(self.limbs.shape[1])

    def __getitem__(self, rows: Any) -> "Wholes":
        return Wholes(self.limbs[:, rows], self.denominator)

    def fractions(self) -> Numbers:
        whole = sum(
            limb.astype(np.int64).astype(object) << LIMB_BITS * i
            for i, limb in enumerate(self.limbs)
        )
        return np.asarray(whole * Fraction(1, self.denominator))

    def is_constant(self) -> bool:
        return bool((self.limbs == self.limbs[:, :1]).all())

    def less(self, point: Fraction) -> Floats | None:
        """Each entry less the point, to a few roundings; None for a point that is too far."""
        near = round(point * self.denominator)
        if abs(near) > _FARTHEST:
            return None
        top = len(self.limbs) - 1
        # From the top down, so that each step is exact for as long as the leading limbs cancel.
        gaps = self.limbs[top] - float(near >> LIMB_BITS * top)
        for i in reversed(range(top)):
            gaps = gaps * 2.0**LIMB_BITS + (self.limbs[i] - float(near >> LIMB_BITS * i & _MASK))
        return np.asarray((gaps - float(point * self.denominator - near)) / float(self.denominator))
