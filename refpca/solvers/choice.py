"""How many components to keep."""

from numbers import Real
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.inputs import is_whole

#: None for all, a count, a share of the variance, or those before the scree plot's elbow.
Choice: TypeAlias = int | float | Literal["elbow"] | None

# Ratios within this share of the first count as equal, so that rounding cannot move the elbow.
_LEVEL = 1e-8
# A sum of m ratios can lose (10 + m) times this to rounding.
_ROUNDING = 30 * 2.0**-52


def check_k(k: Choice, most: int, name: str = "k") -> None:
    if k is None or (isinstance(k, str) and k == "elbow"):
        return
    if is_whole(k):
        if not 1 <= int(k) <= most:
            raise InputError(f"{name} must be from 1 to min(n, d) = {most}, not {k}")
    elif not (isinstance(k, Real) and 0 < k < 1):
        raise InputError(
            f'{name} must be None, a whole number, a fraction between 0 and 1, or "elbow", '
            f"not {k!r}"
        )


def count_for(k: Choice, ratios: Floats) -> int:
    """The number of components that k asks for, given their falling ratios."""
    if k is None:
        return len(ratios)
    if k == "elbow":
        return _before_elbow(ratios)
    if is_whole(k):
        return int(k)
    # A sum that reaches the fraction but for rounding has reached it. With no variance, it is 0.
    cumulative, fraction = np.cumsum(ratios), float(k)
    slack = min(_ROUNDING * (10 + len(ratios)), fraction / 2, (1 - fraction) / 2)
    return int(np.searchsorted(cumulative, min(fraction - slack, cumulative[-1]))) + 1


def _before_elbow(ratios: Floats) -> int:
    """Cattell's scree test (1966): keep the components before the plot levels off.

    The elbow is the point farthest below the line from the first point to the last, which is the
    peak of Kneedle's difference curve (Satopää and others, 2011). The last of equals counts.
    """
    if not ratios.any():
        return 1
    tolerance = _LEVEL * ratios[0]
    if ratios[0] - ratios[-1] <= tolerance:  # a level plot has no elbow
        return len(ratios)
    depths = np.linspace(ratios[0], ratios[-1], len(ratios)) - ratios
    return int(np.flatnonzero(depths >= depths.max() - tolerance)[-1])
