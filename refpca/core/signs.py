"""The sign rule, which makes a component's arbitrary sign repeatable."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Matrix = TypeVar("_Matrix", bound=NDArray[Any])

# Entries this close count as equally large, so rounding cannot choose between them.
ONE_PART_IN = 10**8


def with_sign_rule(components: _Matrix) -> _Matrix:
    """Make positive, in each row, the first entry within a relative 1e-8 of the largest."""
    sizes = np.abs(components)
    largest = sizes.max(axis=1, keepdims=True)
    leading = ((largest - sizes) * ONE_PART_IN <= largest).argmax(axis=1)
    signed = components.copy()
    flipped = components[np.arange(len(components)), leading] < 0
    signed[flipped] = 0 - components[flipped]  # not negation, which would write -0.0
    return signed
