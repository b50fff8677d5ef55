"""What a solver finds, and what the caller gets."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats, Numbers
from refpca.core.containers import is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import Data, real_matrix, reals, rounded
from refpca.core.reals import TINY, Reals, too_large
from refpca.core.signs import with_sign_rule
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.frame import Frame
from refpca.solvers.sparse import shifted, sparse_matrix


@dataclass(frozen=True, eq=False)
class PCAResult:
    """The k leading components of some data, in float64.

    Attributes:
        components: (k, d), orthonormal rows, by falling variance.
        variances: (k,), the data's variance along each component.
        ratios: (k,), each variance's share of the total, kept or not.
        singular_values: (k,), of the centered, and scaled, data.
        mean: (d,), what was subtracted: zeros with `center=False`.
        scale: (d,), what was divided by: ones with `scale=False`.
        residual: From the `randomized` solver, the largest ‖Cv − λv‖ of a kept component, over
            the first variance: each λ is that close to an eigenvalue of the covariance C.
            None from the other solvers, which are right to rounding.
    """

    components: Floats
    variances: Floats
    ratios: Floats
    singular_values: Floats
    mean: Floats
    scale: Floats
    residual: float | None = None
    # What rounding took from the mean. Far from zero, the scores need it.
    _remainder: Numbers | None = field(default=None, repr=False)

    def transform(self, X: Data) -> Floats:
        """The scores (m, k) of the rows X (m, d), which may be sparse."""
        rows = sparse_matrix(X) if is_sparse(X) else reals(X)
        _check_columns(rows, "X", self.components.shape[1])
        remainder = np.zeros(len(self.mean)) if self._remainder is None else self._remainder
        if is_sparse(rows):
            standard = shifted(rows, self.mean, remainder.astype(np.float64), self.scale)
            return standard @ self.components.T
        centered = rows.less(self.mean, remainder)
        if rows.long and np.isinf(centered).any():
            raise too_large()
        centered /= self.scale
        return np.asarray(centered @ self.components.T)

    def inverse_transform(self, Z: ArrayLike) -> Floats:
        """The rows (m, d), in the data's units, that the scores Z (m, k) stand for."""
        scores = rounded(real_matrix(Z, "Z"))
        _check_columns(scores, "Z", self.components.shape[0])
        return np.asarray(scores @ self.components * self.scale + self.mean)


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The components that a solver found: all min(n, d), unless it is `randomized`.

    Attributes:
        spectrum: Their variances in the frame; times 4**`frame.exponent`, the real ones.
        residuals: For each, ‖Cv − λv‖ / λ₁, where the solver measures that.
        rest: The sum of the variances that it did not find, in the frame.
    """

    frame: Frame
    spectrum: Floats
    components: Floats
    residuals: Floats | None = None
    rest: float = 0.0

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


def _check_columns(matrix: Floats | Reals, name: str, columns: int) -> None:
    if matrix.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns, but it has {matrix.shape[1]}")
