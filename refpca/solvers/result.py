"""What a solver finds, and what the caller gets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats, Numbers
from refpca.core.containers import is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import Data, is_finite, real_matrix, reals, rounded
from refpca.core.reals import TINY, Reals, too_large
from refpca.core.signs import with_sign_rule
from refpca.solvers.cached import shifted_blocks
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.frame import Frame
from refpca.solvers.sparse import dense_blocks, shifted, sparse_matrix

_FEWEST_ROWS = 16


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
        residual: From `randomized`, and from `auto` on large sparse data, the largest ‖Cv − λv‖
            of a kept component, over the first variance: each λ is that close to an eigenvalue
            of the covariance C. Otherwise None: the result is right to rounding.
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
        rows, V = self._checked(X), self.components
        if is_sparse(rows):
            standard = shifted(rows, self.mean, self._lost.astype(np.float64), self.scale)
            return standard @ V.T
        scores, start = np.empty((len(rows), len(V))), 0
        # BLAS is quicker with a few components in columns, and with many rows at once for many.
        columns, fewest = np.ascontiguousarray(V.T), max(_FEWEST_ROWS, 2 * len(V))
        for block in self._scaled(rows, fewest):
            np.matmul(block, columns, out=scores[start : start + len(block)])
            start += len(block)
        if not rows.long:
            scores -= self._lost.astype(np.float64) / self.scale @ columns
        return scores

    def inverse_transform(self, Z: ArrayLike) -> Floats:
        """The rows (m, d), in the data's units, that the scores Z (m, k) stand for."""
        scores = rounded(real_matrix(Z, "Z"))
        _check_columns(scores, "Z", self.components.shape[0])
        rows: Floats = scores @ self.components
        if (self.scale != 1).any():
            rows *= self.scale
        rows += self.mean
        return rows

    def _standardized(self, X: Data) -> Iterator[Floats]:
        """The rows of X, centered and scaled, in dense blocks."""
        rows = self._checked(X)
        parts = dense_blocks(rows) if is_sparse(rows) else [rows]
        for part in parts:
            lost = 0 if part.long else self._lost.astype(np.float64) / self.scale
            yield from (block - lost for block in self._scaled(part, _FEWEST_ROWS))

    def _checked(self, X: Data) -> Any:
        rows = sparse_matrix(X) if is_sparse(X) else reals(X, scan=False)
        _check_columns(rows, "X", self.components.shape[1])
        return rows

    def _scaled(self, rows: Reals, fewest: int) -> Iterator[Floats]:
        """Blocks of (rows − mean) / scale. Only long rows have the remainder taken off too."""
        blocks: Iterable[Floats] = shifted_blocks(rows.floats, self.mean, fewest)
        if rows.long:
            blocks = [centered := rows.less(self.mean, self._lost)]
            if np.isinf(centered).any():
                raise too_large()
        is_scaled = (self.scale != 1).any()
        for block in blocks:
            if not rows.scanned and not is_finite(block):
                rows = reals(rows)  # which names a NaN or an infinity, if that is the cause
            yield np.divide(block, self.scale, out=block) if is_scaled else block

    @property
    def _lost(self) -> Numbers:
        return np.zeros(len(self.mean)) if self._remainder is None else self._remainder


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The components that a solver found: all min(n, d), or the leading ones.

    Attributes:
        spectrum: Their variances in the frame; times 4**`frame.exponent`, the real ones.
        residuals: For each, ‖Cv − λv‖ / λ₁, where the solver measures that.
        rest: The sum of the variances that it did not find, in the frame.
        covariance, rows: Beside only the leading components, what later batches can be added
            to: the covariance (d, d) or the centered data (n, d), in the frame.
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


def _check_columns(matrix: Floats | Reals, name: str, columns: int) -> None:
    if matrix.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns, but it has {matrix.shape[1]}")
