"""The one error model, from which every verdict's tolerances come. See docs/tolerances.md."""

from dataclasses import dataclass
from functools import lru_cache
from math import inf, sqrt, ulp
from typing import TYPE_CHECKING

import numpy as np

from refpca.core.arrays import Floats, Numbers

if TYPE_CHECKING:  # importing it loads FLINT, which `refpca solve` seldom needs
    from refpca.spec.laws.truth import Truth

#: A ratio above this fails.
THRESHOLD = 30.0
#: A bound wider than this share of the quantity that it bounds says nothing.
RESOLUTION = 0.1
# Half of float64's digits: rounding in numbers of ordinary size stays below it.
_NEAR_ZERO = 2.0**-26
#: Two honest roundings of one computation differ by less than these, in a ratio and in digits.
NOISE_FACTOR, NOISE_DIGITS = 4, 2


@dataclass(frozen=True)
class Level:
    """An accuracy level: a unit roundoff u, and τ for what a method may lose beyond rounding."""

    name: str
    u: float
    tau: float


LEVELS = {
    level.name: level
    for level in (
        Level("svd", 2.0**-52, 0.0),
        Level("covariance", 2.0**-52, 1e-12),
        Level("float32", 2.0**-23, 1e-5),
        Level("classroom", 2.0**-23, 1e-4),
    )
}
CLASSROOM = LEVELS["classroom"]
#: For advice on hard cases, where the classroom's own u would excuse any answer at an offset.
ADVICE = Level("advice", LEVELS["svd"].u, CLASSROOM.tau)

# A case is fair to a student's k components when even a slow iteration would find them.
_FAIR_STEP, _FAIR_FLOOR, _FAIR_SPREAD = 0.8, 0.01, (1.0, 1000.0)
#: Beyond these standard deviations, a variance leaves the range of single precision.
FLOAT32_SPREAD = (1e-15, 1e15)


@dataclass(frozen=True, eq=False)
class Bounds:
    """What rounding can explain on one case, in the truth's units.

    Attributes:
        unit: e, for the entries of a unit vector.
        data: D, for a row of data or of scores.
        pairs: B (d, d), for the covariance seen from components i and j.
        width: ρ, the smallest error in the first variance that fails, as a share of it.
    """

    unit: float
    data: float
    pairs: Floats
    width: float


@lru_cache(maxsize=2048)
@np.errstate(all="ignore")
def bounds_of(truth: "Truth", level: Level) -> Bounds:
    n, d = truth.centered.shape
    s = np.sqrt(truth.variances)
    growth = 10 + sqrt(n) + d
    # The mean's rounding grows with n, not √n: the errors of a constant column share a sign.
    offset = np.hypot.reduce(np.abs(np.ldexp(truth.mean / truth.scale, -truth.exponent)))
    delta = level.u * (growth * s[0] + (n + d) * offset)
    if level.tau:
        pairs = np.full((d, d), 2 * s[0] * delta + delta**2 + level.tau * s[0] ** 2)
    else:
        pairs = np.add.outer(s, s) * delta + delta**2
    # With no variance at all, the bounds are rounding of the mean, which is as tight as can be.
    width = THRESHOLD * pairs[0, 0] / s[0] ** 2 if s[0] else 0.0
    return Bounds(growth * level.u + level.tau, delta + level.tau * s[0], pairs, width)


def allowance(step: float) -> float:
    """What to add to a bound for an output that is rounded to `step`. That error is certain to be
    at most half a step, so it does not get the threshold's margin: an error of one step fails."""
    return step / THRESHOLD


@lru_cache(maxsize=2048)
def fair_depth(truth: "Truth", level: Level) -> int:
    """How many leading components a subject at this level can fairly be held to on this case."""
    d = len(truth.variances)
    if level.name in ("svd", "covariance"):
        return d
    low, high = _FAIR_SPREAD if level == CLASSROOM else FLOAT32_SPREAD
    # A subject that scales its features brings all data to one size, and must cope with that one.
    fair_size = low <= truth.deviations[0] <= high or (truth.scale != 1).any()
    if bounds_of(truth, level).width >= RESOLUTION or not fair_size:
        return 0
    return separated_depth(truth.variances) if level == CLASSROOM else d


def separated_depth(variances: Floats) -> int:
    """How many leading variances stand clear of the next one and of zero."""
    following = np.append(variances[1:], 0.0)
    clear = (following <= _FAIR_STEP * variances) & (variances > _FAIR_FLOOR * variances[0])
    return int(np.append(clear, False).argmin())


def mismatch(got: Numbers, expected: Numbers) -> float:
    """The largest difference as a share of the largest expected value; inf when shapes differ."""
    if got.shape != expected.shape or not got.size:
        return inf
    difference = largest(np.abs(got - expected))
    if not difference < inf:
        return inf
    return difference and difference / (largest(np.abs(expected)) or 1.0)


def largest(values: Floats) -> float:
    """Like `max`, NaN included, and several times quicker on a small array."""
    return float(values.item(values.argmax()))


def resembles(got: Numbers, expected: Numbers, step: float = 0.0) -> bool:
    """Whether two arrays agree to classroom accuracy. This reads and explains; it never judges."""
    # Zero gives no scale, and a value that is merely small does not resemble it.
    limit = THRESHOLD * CLASSROOM.tau if expected.any() else _NEAR_ZERO
    if step and expected.size:
        limit += step / (largest(np.abs(expected)) or 1.0)
    return mismatch(got, expected) <= limit


def negligible(values: Numbers, beside: Numbers) -> bool:
    """Whether values are zero to classroom accuracy, on the scale of others."""
    return bool(np.abs(values).max() <= THRESHOLD * CLASSROOM.tau * np.abs(beside).max())


def is_whole(values: Floats) -> bool:
    """Whether values are whole numbers or zero, but for rounding."""
    return bool((np.abs(values - np.rint(values)) <= _NEAR_ZERO).all())


def is_rounded(values: Floats, decimals: int) -> bool:
    first = values.item(0) if values.size and values.dtype == np.float64 else 0.0
    if abs(round(first, decimals) - first) > 16 * ulp(first):
        return False  # the usual case, seen without a pass over the array
    return bool((np.abs(values.round(decimals) - values) <= 4 * np.spacing(np.abs(values))).all())


def real_part(values: Numbers, level: Level) -> Floats:
    """`eig` returns a complex dtype freely. An imaginary part beyond rounding becomes NaN."""
    if values.dtype.kind != "c":
        return values.astype(np.float64, copy=False)
    limit = THRESHOLD * (level.u + level.tau) * np.abs(values).max(initial=0.0)
    return np.where(np.abs(values.imag) <= limit, values.real, np.nan)
