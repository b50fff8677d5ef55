"""What to divide the scores by, so that they have unit variance and rounding is not magnified."""

from math import sqrt

import numpy as np

from refpca.core.arrays import Floats
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.moments import most_rows_in_qr

_EPS = float(np.finfo(np.float64).eps)


def rounding_floor(n: int, d: int, from_covariance: bool) -> float:
    """The part of the first standard deviation that a solver's rounding can give to any other."""
    # Where rows repeat, a sum's roundings share a sign: m terms added in turn lose up to m·eps/4.
    # Each reflection of the QR rests on two such sums, a squared length and an inner product.
    error = (10 + sqrt(n) + d + min(n, most_rows_in_qr(d)) / 2) * _EPS
    # Forming the covariance puts that error on the variance, and not on its root.
    return sqrt(error) if from_covariance else error


def whitening_divisors(found: Decomposition, count: int, *, from_covariance: bool) -> Floats:
    """The standard deviation along each of the first `count` components.

    Where rounding could explain that deviation, the component has no variance to speak of. It
    gets the first deviation instead: its scores stay near zero in any units, and can be undone.
    """
    frame = found.frame
    deviations = np.sqrt(found.spectrum[:count])
    if not deviations[0]:
        return np.ones(count)
    floor = deviations[0] * rounding_floor(frame.count, len(frame.mean), from_covariance)
    # The entries' own rounding, seen along each component: it shows on data far from zero.
    offsets = np.abs(found.components[:count]) @ np.abs(frame.mean / frame.scale)
    real = np.ldexp(deviations - floor, frame.exponent) > _EPS * offsets
    return np.ldexp(np.where(real, deviations, deviations[0]), frame.exponent)
