"""Values that may be the components, each in the orientations that its shape allows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refpca.core.arrays import Floats
from refpca.reader.behaviour import Value
from refpca.spec.cases.case import Case
from refpca.spec.laws.tolerance import resembles


@dataclass(frozen=True, eq=False)
class Vectors:
    value: Value
    transposed: bool

    @property
    def full(self) -> bool:
        return self.value.shape == "dd"

    def on(self, case: Case) -> Floats:
        """In rows."""
        array = self.value.arrays[case]
        return np.atleast_2d(array.T if self.transposed else array)

    @cached_property
    def is_unit(self) -> bool:
        lengths = [np.linalg.norm(self.on(case), axis=1) for case in self.value.arrays]
        return all(resembles(each, np.ones_like(each), 2 * self.value.step) for each in lengths)


def candidates_in(value: Value) -> list[Vectors]:
    rows, columns = Vectors(value, False), Vectors(value, True)
    named_otherwise = value.meaning in ("other", "mean", "covariance")
    if named_otherwise and not (value.says("vec|compon") or rows.is_unit or columns.is_unit):
        return []
    if value.shape == "d":  # k fixed at 1
        found = columns if value.is_column else rows
        return [found] if value.meaning in ("components", None) and found.is_unit else []
    if value.shape == "dd":
        # A symmetric matrix is a covariance or the like, unless it is a reflection.
        symmetric = all(resembles(array, array.T) for array in value.arrays.values())
        if value.path.startswith("["):  # a list of vectors, each taken from its own pair
            return [rows]
        return [columns, rows] if rows.is_unit or not symmetric else []
    return {"kd": [rows], "dk": [columns]}.get(value.shape, [])


def parallel(a: Floats, b: Floats, step: float = 0.0) -> bool:
    """Whether the leading rows of two matrices lie along the same lines."""
    count = min(len(a), len(b))
    units = [rows[:count] / np.linalg.norm(rows[:count], axis=1, keepdims=True) for rows in (a, b)]
    signs = np.sign(np.sum(units[0] * units[1], axis=1, keepdims=True))
    return resembles(units[0] * signs, units[1], 2 * step)


def in_some_order(vectors: Floats, axes: Floats, step: float = 0.0) -> bool:
    """Whether each row lies along one of the axes."""
    if not np.isfinite(vectors).all():
        return False
    return parallel(vectors, axes[np.abs(vectors @ axes.T).argmax(axis=1)], step)
