"""Scaling centered columns, each in its own power of two, to a common unit near 1."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.inputs import check_scalable
from refpca.solvers.frame import Frame
from refpca.solvers.moments import Moments, exponents_of


@dataclass(frozen=True, eq=False)
class Columns:
    """What centering found in each of d columns, in units of 2**`exponents`."""

    count: int
    exponents: Numbers
    mean: Floats
    remainder: Floats
    sums_of_squares: Floats
    origin: Numbers | None = None

    def framed(self, *, ddof: int, scale: bool) -> tuple[Floats, Frame]:
        """The factors (d,) by which to multiply the centered columns, and the frame they give."""
        divisor = self.count - int(ddof)
        deviations = np.sqrt(self.sums_of_squares / divisor)
        varying = deviations > 0
        if scale:
            check_scalable(~varying)
            with np.errstate(over="ignore"):  # `Frame` refuses that
                scales = np.ldexp(deviations, self.exponents)
            factors, exponent = 1 / deviations, 0
        else:
            sizes = (exponents_of(deviations) + self.exponents)[varying]
            exponent = max(sizes.tolist(), default=0)
            factors = np.ldexp(varying.astype(np.float64), self.exponents - exponent)
            scales = np.ones(len(factors))
        mean, remainder = np.ldexp([self.mean, self.remainder], self.exponents)
        return factors, Frame(self.count, divisor, mean, remainder, scales, exponent, self.origin)


def standardized(moments: Moments, *, ddof: int, scale: bool) -> tuple[Floats, Frame]:
    """The moments' root, scaled if asked and brought near 1, and the frame that it is in."""
    root = moments.root
    squares = np.einsum("ij,ij->j", root, root)
    columns = Columns(
        moments.count, moments.exponents, moments.mean, moments.remainder, squares, moments.origin
    )
    factors, frame = columns.framed(ddof=ddof, scale=scale)
    return root * factors, frame
