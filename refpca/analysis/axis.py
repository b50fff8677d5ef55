"""A plot's axis: where values lie along it, and its ticks."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats
from refpca.core.reals import TINY

# So few that their labels stay apart on a phone.
_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    """From `low` to `high`, with `margin` percent of its length left empty at each end.

    Its ticks are written in the format `form`. `whole` puts them at whole numbers only, and an
    empty `form` leaves them out.
    """

    title: str
    low: float
    high: float
    margin: float = 0
    form: str = "g"
    whole: bool = False

    def percent(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies."""
        # In halves, so that no difference overflows.
        middle, half = self.low / 2 + self.high / 2, self.high / 2 - self.low / 2
        shares = (np.asarray(values, float) - middle) / (half if abs(half) >= TINY else np.inf)
        return np.asarray(np.round(50 + (50 - self.margin) * shares, 2))

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """The place and the label of each multiple of 1, 2 or 5 times a power of ten."""
        low, high = sorted((self.low, self.high))
        values = [low] if self.form else []
        if self.form and (least := high / _MOST_STEPS - low / _MOST_STEPS) >= TINY:
            power = 10.0 ** floor(log10(least))
            step = next(power * each for each in (1, 2, 5, 10) if power * each >= least)
            step = max(step, 1) if self.whole else step
            values = [i * step for i in range(ceil(low / step), floor(high / step) + 1)]
        labels = [format(value, self.form) for value in values]
        return list(zip(self.percent(values).tolist(), labels, strict=True))
