"""Names for the kinds of array that pass between packages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
#: Python objects in an array: integers of any size, fractions or mpmath numbers.
Numbers: TypeAlias = NDArray[Any]


def exponent_above(values: Floats) -> int:
    """The least e with every magnitude below 2**e, or 0 when all are zero."""
    return int(np.frexp(max(values.max(), -values.min()))[1])


def times_power_of_two(values: Floats, exponents: Numbers | int) -> Floats:
    """`np.ldexp`, but several times quicker where the powers are floats themselves."""
    if np.abs(exponents).max() < np.finfo(np.float64).maxexp:
        return np.asarray(values * np.ldexp(1.0, exponents))
    return np.ldexp(values, exponents)
