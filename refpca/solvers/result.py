"""What the caller of `pca` gets: the components, and the way to scores and back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refpca.core.arrays import Floats, Numbers
from refpca.core.containers import is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import Data, real_matrix, reals, rounded
from refpca.core.reals import Reals, too_large
from refpca.solvers.cached import row_by_row, shifted_blocks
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
            return shifted(rows, self.mean, self._lost.astype(np.float64), self.scale) @ V.T
        scores, start = np.empty((len(rows), len(V))), 0
        # BLAS is quicker with a few components in columns, and with many rows at once for many.
        columns, fewest = np.ascontiguousarray(V.T), max(_FEWEST_ROWS, 2 * len(V))
        with np.errstate(invalid="ignore"):
            for block in self._scaled(rows, fewest):
                np.matmul(block, columns, out=scores[start : start + len(block)])
                start += len(block)
        # A NaN or an infinity in X shows in the scores, unless BLAS skips a feature's zero weights.
        if not (np.isfinite(scores).all() and np.isfinite(rows.stored[:, ~V.any(axis=0)]).all()):
            reals(rows)  # which names it
        if not rows.long:
            lost = self._lost.astype(np.float64) / self.scale @ columns
            row_by_row(np.subtract, scores, lost, out=scores)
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
        parts = dense_blocks(rows) if is_sparse(rows) else [reals(rows)]
        for part in parts:
            lost = 0 if part.long else self._lost.astype(np.float64) / self.scale
            yield from (block - lost for block in self._scaled(part, _FEWEST_ROWS))

    def _checked(self, X: Data) -> Any:
        rows = sparse_matrix(X) if is_sparse(X) else reals(X, scan=False)
        _check_columns(rows, "X", self.components.shape[1])
        return rows

    def _scaled(self, rows: Reals, fewest: int) -> Iterator[Floats]:
        """Blocks of (rows − mean) / scale. Only long rows have the remainder taken off too."""
        blocks: Iterable[Floats] = shifted_blocks(rows.stored, self.mean, fewest)
        if rows.long:
            blocks = [centered := rows.less(self.mean, self._lost)]
            if np.isinf(centered).any():
                raise too_large()
        is_scaled = (self.scale != 1).any()
        for block in blocks:
            yield row_by_row(np.divide, block, self.scale, out=block) if is_scaled else block

    @property
    def _lost(self) -> Numbers:
        return np.zeros(len(self.mean)) if self._remainder is None else self._remainder


def _check_columns(matrix: Any, name: str, columns: int) -> None:
    if matrix.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns, but it has {matrix.shape[1]}")
