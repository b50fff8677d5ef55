"""What a solver finds, before k is applied and the data's units are restored."""

from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.reals import TINY
from refpca.core.signs import with_sign_rule
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.frame import Frame
from refpca.solvers.result import PCAResult


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The components that a solver found: all min(n, d), or the leading ones.

    Attributes:
        spectrum: Their variances in the frame; times 4**`frame.exponent`, the real ones.
        residuals: For each, ‖Cv − λv‖ / λ₁, where the solver measures that.
        rest: The sum of the variances that it did not find, in the frame.
        covariance, rows: The covariance (d, d) or the centered data (n, d), in the frame. One is
            kept if only the leading components were found, so that `partial_fit` can go on.
    """

    frame: Frame
    spectrum: Floats
    components: Floats
    residuals: Floats | None = None
    rest: float = 0.0
    covariance: Floats | None = None
    rows: Floats | None = None

    @classmethod
    def of(cls, frame: Frame, variances: Floats, components: Floats) -> "Decomposition":
        # Rounding can leave a zero variance slightly negative.
        return cls(frame, np.maximum(variances[: frame.most], 0.0), components[: frame.most])

    @property
    def is_complete(self) -> bool:
        return len(self.spectrum) == self.frame.most

    @property
    def ratios(self) -> Floats:
        return self.spectrum / (self.spectrum.sum() + self.rest or 1.0)

    def mean_dropped(self, count: int) -> float:
        """The mean variance of the components after the first `count`, or 0 if there are none."""
        dropped = (self.spectrum[count:].sum() + self.rest) / max(self.frame.most - count, 1)
        return float(np.ldexp(dropped, 2 * self.frame.exponent))

    def keep(self, k: Choice) -> PCAResult:
        frame, ratios = self.frame, self.ratios
        count = count_for(k, ratios)
        spectrum = self.spectrum[:count]
        with np.errstate(over="ignore", under="ignore"):
            variances = np.ldexp(spectrum, 2 * frame.exponent)
        if spectrum[0] and not TINY <= variances[0] < np.inf:
            magnitude = np.log10(spectrum[0]) + frame.exponent * np.log10(4)
            raise InputError(
                f"the largest variance, about 1e{magnitude:.0f}, is outside the range of float64; "
                "rescale the data, or use refpca.certify"
            )
        mean, remainder = frame.whole_mean()
        return PCAResult(
            components=with_sign_rule(self.components[:count]),
            variances=variances,
            ratios=ratios[:count],
            singular_values=np.ldexp(np.sqrt(spectrum * frame.divisor), frame.exponent),
            mean=mean,
            scale=frame.scale,
            residual=None if self.residuals is None else float(self.residuals[:count].max()),
            _remainder=remainder,
        )
