"""Warnings: where a PCA is right, and may still mislead."""

from collections.abc import Sequence
from itertools import groupby
from math import sqrt

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.laws.tolerance import RESOLUTION, THRESHOLD, Level
from refpca.tables.table import listed

# At this ratio of standard deviations, the smaller column has 1% of the larger one's variance.
SCALES_DIFFER = 10
# At this relative gap, a change in the data's fourth digit can turn two components into each other.
NEARLY_TIED = 1e-3


def about_scales(features: Sequence[str], deviations: Floats, varies: Numbers) -> list[str]:
    said = []
    if constant := [features[j] for j in np.flatnonzero(~varies).tolist()]:
        said.append(f"No variance in {listed(constant)}: every row has the same value.")
    varying = np.flatnonzero(deviations)
    if varying.size:
        low, high = int(varying[deviations[varying].argmin()]), int(deviations.argmax())
        if deviations[high] / SCALES_DIFFER >= deviations[low]:
            said.append(
                f"The scales differ: the standard deviation of {features[high]} is "
                f"{deviations[high]:.3g}, and that of {features[low]} is {deviations[low]:.3g}. "
                "Large columns dominate; unless they share a unit, use --scale."
            )
    return said


def rounding_ties(
    lengths: Floats, offset: float, shape: tuple[int, int], level: Level
) -> tuple[int, list[bool]]:
    """The rank, and whether each variance ties with the next, as far as float64 can tell.

    `lengths` are the components' standard deviations and `offset` is the mean's length, as it
    was when the data was rounded. The bound is the error model's for a resolved direction. Its
    offset term has no factor n, because these solvers center in two passes: only the rounding of
    the data itself is left.
    """
    if not lengths[0]:
        return 0, [True] * (len(lengths) - 1)
    (n, d), s = shape, np.append(lengths / lengths[0], 0.0)
    delta = level.u * (10 + sqrt(n) + d + offset / lengths[0])

    def apart(a: Floats, b: Floats | float) -> list[bool]:
        bound = (2 if level.tau else a + b) * delta + delta**2 + level.tau
        return list(map(bool, THRESHOLD * bound < RESOLUTION * (a**2 - b**2)))

    return sum(apart(s, 0.0)), [not each for each in apart(s[:-2], s[1:-1])]


def about_ties(
    ratios: Floats, tied: Sequence[bool], rank: int, k: int, d: int, *, proved: bool
) -> list[str]:
    """`tied[i]` says that components i and i + 1 cannot be told apart. The first k are kept."""
    said = []
    exactly = tied[: max(rank - 1, 0)]
    nearly = [
        not each and bool(ratios[i] - ratios[i + 1] < NEARLY_TIED * ratios[i])
        for i, each in enumerate(exactly)
    ]
    if runs := _runs(exactly, k):
        said.append(
            f"Tied variances: {runs}. Within a tie the components are arbitrary: any rotation of "
            "them is as right, and only their span means anything."
        )
    if runs := _runs(nearly, k):
        said.append(
            f"Variances within {NEARLY_TIED:.1%} of each other: {runs}. A small change in the data "
            "would mix these components, so do not interpret them one by one."
        )
    # A lone direction with no variance is still determined: it is the one that is left.
    arbitrary = d - rank > 1
    if rank < k and (arbitrary or not proved):
        caveat = "" if proved else " that stands clear of rounding"
        ties = " Directions with none are tied, and so arbitrary." if arbitrary else ""
        said.append(f"There is no variance{caveat} in {_span(rank, k - 1)}.{ties}")
    return said


def _runs(joined: Sequence[bool], k: int) -> str:
    spans = []
    for together, run in groupby(range(len(joined)), key=joined.__getitem__):
        first, *others = run
        last = first + len(others) + 1
        if together and first < k:
            spans.append(_span(first, last) + f" (k = {k} cuts through them)" * (last >= k))
    return listed(spans, 6)


def _span(first: int, last: int) -> str:
    if first == last:
        return f"PC{first + 1}"
    return f"PC{first + 1} {'and' if last == first + 1 else 'to'} PC{last + 1}"
