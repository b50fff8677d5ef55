"""What to divide the scores by, so that they have unit variance and rounding is not magnified."""

from math import sqrt

import numpy as np

from refpca.core.arrays import Floats
from refpca.solvers.result import Decomposition

_EPS = float(np.finfo(np.float64).eps)


def whitening_divisors(found: Decomposition, count: int, *, from_covariance: bool) -> Floats:
    """The standard deviation along each of the first `count` components.

    Where rounding could explain that deviation, the component has no variance to speak of. It
    gets the first deviation instead: its scores stay near zero in any units, and can be undone.
    """
    frame = found.frame
    deviations = np.sqrt(found.spectrum[:count])
    if not deviations[0]:
        return np.ones(count)
    # The solver's error, which forming the covariance puts on the variance and not on its root.
    error = (10 + sqrt(frame.count) + len(frame.mean)) * _EPS
    floor = (sqrt(error) if from_covariance else error) * deviations[0]
    # The entries' own rounding, seen along each component: it shows on data far from zero.
    offsets = np.abs(found.components[:count]) @ np.abs(frame.mean / frame.scale)
    real = np.ldexp(deviations - floor, frame.exponent) > _EPS * offsets
    return np.ldexp(np.where(real, deviations, deviations[0]), frame.exponent)
