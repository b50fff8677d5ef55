"""Which of the things that a PCA can yield an array is, by its values alone."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.quantities import QUANTITIES, further_values, true_value
from refpca.engine.reading import Standardization
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import truth_of

_FOR_EACH_K = ("reconstruction", "centered reconstruction", "projector")
# A row of the others is a result too, but a row of the eigenvector matrix is a known mistake.
_ROWS_ONLY = ("components", "loadings", "correlations", "squared components")
# A single number of these is about the components that were kept.
_AT_K = ("error", "variance retained", "noise variance")


@np.errstate(all="ignore")
def recognized(
    arrays: Mapping[Case, Floats],
    own: Standardization,
    step: float = 0.0,
    kept: Mapping[Case, int] | None = None,
) -> Iterator[str]:
    """The names of the quantities that it is, or is a part of, on every case.

    `step` is its rounding. With `kept`, the k of each case, its numbers must be those for that k.
    """
    others = (Standardization(), Standardization("sd"), Standardization("sd", "n"))
    for scaling in dict.fromkeys((own, *others)):
        for entries in zip(*(_table(case, scaling) for case in arrays), strict=True):
            name, pairs = entries[0][0], zip(arrays.items(), entries, strict=True)
            if all(
                _is_part(got, name, right, step, kept.get(case) if kept else None)
                for (case, got), (_, right) in pairs
            ):
                yield name


@lru_cache(maxsize=64)
def _table(case: Case, scaling: Standardization) -> list[tuple[str, Floats]]:
    truth, d = truth_of(case, scaling.scaling), case.X.shape[1]
    table = []
    for quantity in QUANTITIES:
        if quantity.transposed or quantity.diagonal:
            continue
        if quantity.name in _FOR_EACH_K:
            each_k = [true_value(quantity, scaling, truth, k) for k in range(1, d + 1)]
            table.append((quantity.name, np.array(each_k)))
        elif not quantity.follows_k:
            table.append((quantity.name, true_value(quantity, scaling, truth, d)))
    return [*table, *further_values(scaling, truth)]


def _is_part(got: Floats, name: str, right: Floats, step: float, k: int | None) -> bool:
    if right.ndim == 3:
        return any(_is_part(got, name, each, step, k) for each in right)
    if right.ndim == 1:
        if got.ndim == 2 and len(got) == len(got.T) and resembles(got, np.diag(got.diagonal())):
            got = got.diagonal()
        return got.ndim < 2 and _has_entries(np.atleast_1d(got), name, right, step, k)
    if got.ndim not in (1, 2):
        return False
    tables = [right] if name in _ROWS_ONLY else [right, right.T]
    for lines in (np.atleast_2d(got), got.T)[: got.ndim]:
        if any(_has_lines(lines, table, step) for table in tables):
            return True
        # One sample's scores, in which each entry has a sign of its own.
        leading = np.abs(right[:, : lines.shape[1]])
        if name.endswith("scores") and len(lines) == 1 and _has_lines(abs(lines), leading, step):
            return True
    return False


def _has_entries(got: Floats, name: str, right: Floats, step: float, k: int | None) -> bool:
    if k and len(got) == 1 and name in _AT_K:
        return resembles(got, right[k - 1 : k], step)
    right = np.append(right, 0.0)  # more samples than features add variances of zero
    return resembles(got, right[np.abs(got[:, None] - right).argmin(axis=1)], step)


def _has_lines(got: Floats, table: Floats, step: float) -> bool:
    """Whether each row is another of the table's, but for sign. A basis may go on past them."""
    if got.shape[1] != table.shape[1]:
        return False
    few, many = (table, got) if len(table) < len(got) == len(got.T) else (got, table)
    signed = np.vstack([many, -many])
    nearest = (np.sum(signed**2, axis=1) - 2 * few @ signed.T).argmin(axis=1)
    return len(set(nearest % len(many))) == len(few) and resembles(few, signed[nearest], step)
