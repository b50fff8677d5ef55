"""From the data to binary fractions over one odd denominator, with no rounding."""

from math import lcm

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.entries import Long
from refpca.core.reals import Reals
from refpca.core.wholes import LIMB_BITS, Wholes
from refpca.exact.fixed import Fixed, Pieces


def planes_of(
    data: Numbers | Reals, kind: type[Fixed] = Pieces
) -> tuple[Numbers, Fixed | None, int]:
    """Planes (l, n, d), factors (1, d) or None for ones, and an odd denominator.

    The data is Σᵢ planes[i] × 2**(LIMB_BITS × i) × factors / denominator. The planes are float64,
    or there is one of Fractions.
    """
    if not isinstance(data, Reals):
        return data[None], None, 1
    columns = {j: wholes for j, column in data.long.items() if (wholes := _wholes(column))}
    if not columns or len(columns) < len(data.long):
        return data.exact()[None], None, 1
    n, d = data.shape
    planes = np.zeros((max(len(each.limbs) for each in columns.values()), d, n)).swapaxes(1, 2)
    planes[0] = data.floats
    denominators = np.ones((1, d), dtype=object)
    for j, wholes in columns.items():
        planes[: len(wholes.limbs), :, j], denominators[0, j] = wholes.limbs, wholes.denominator
    common = lcm(*denominators.flat)
    twos = _twos_in(common)
    return planes, kind.of_integers(common // denominators, twos), common >> twos


def as_fixed(planes: Numbers, kind: type[Fixed]) -> tuple[Fixed, int]:
    """A and the least odd denominator, with the planes' sum = A / denominator."""
    if planes.dtype != object:
        total = kind.of_floats(planes[0])
        for i, plane in enumerate(planes[1:], 1):
            total += kind.of_floats(plane * 2.0 ** (LIMB_BITS * i))
        return total, 1
    ratios = [value.as_integer_ratio() for value in planes.ravel().tolist()]
    common = lcm(*{denominator for _, denominator in ratios})
    whole = np.array([top * (common // bottom) for top, bottom in ratios], dtype=object)
    twos = _twos_in(common)
    return kind.of_integers(whole.reshape(planes.shape[1:]), twos), common >> twos


def _wholes(column: Long) -> Wholes | None:
    if isinstance(column, Wholes):
        return column
    return Wholes.of_integers(column) if column.dtype.kind in "iu" else None


def _twos_in(number: int) -> int:
    return (number & -number).bit_length() - 1
