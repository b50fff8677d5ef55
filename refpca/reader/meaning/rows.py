"""Values with a row for each sample: scores, a reconstruction, or the centered data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.reading import Output
from refpca.reader.behaviour import Value
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import Probes
from refpca.spec.laws.tolerance import negligible, resembles
from refpca.spec.mistakes.evidence import affine_solver

SampleRole: TypeAlias = Literal["scores", "reconstruction", "centered"]


@dataclass(frozen=True, eq=False)
class Rows:
    value: Value

    @property
    def transposed(self) -> bool:
        return self.value.shape in ("kn", "dn")

    @property
    def full(self) -> bool:
        return "d" in self.value.shape

    @cached_property
    def case(self) -> Case:
        """The first probe that gave it."""
        return next(iter(self.value.arrays))

    def on(self, case: Case) -> Floats:
        array = self.value.arrays[case]
        return array[:, None] if array.ndim == 1 else array.T if self.transposed else array

    def linear(self, case: Case) -> Floats:
        """The linear part (d, width) of the affine map from the data that fits it best."""
        return np.asarray((affine_solver(case) @ self.on(case))[1:])

    @cached_property
    def is_affine(self) -> bool:
        rows, X = self.on(self.case), self.case.X
        fitted = (X - X.mean(axis=0)) @ self.linear(self.case) + rows.mean(axis=0)
        return resembles(fitted, rows, 2 * self.value.step)

    @cached_property
    def is_whitened(self) -> bool:
        """Whether every column has unit variance or unit length, on every probe."""
        for case in self.value.arrays:
            squares, n = np.sum(self.on(case) ** 2, axis=0), len(case.X)
            if not any(resembles(squares, np.full_like(squares, total)) for total in (1, n - 1, n)):
                return False
        return True

    def output(self, role: SampleRole) -> Output:
        full = role == "scores" and self.full
        return Output(role, self.value.path, transposed=self.transposed, full=full)


def sample_role(rows: Rows, probes: Probes) -> SampleRole | None:
    value = rows.value
    if value.shape not in ("n", "nk", "kn", "nd", "dn"):
        return None
    if value.shape == "n":  # the scores for k = 1, or anything else that each sample has one of
        return "scores" if rows.is_affine and value.varies and value.meaning != "other" else None
    if not rows.full:
        return "scores" if (value.deliberate and value.meaning != "other") or value.varies else None
    if probes.other_k in value.arrays and not value.same_on(probes.first, probes.other_k):
        is_padded = not any(rows.on(case)[:, case.k :].any() for case in value.arrays)
        return "scores" if is_padded and value.meaning != "reconstruction" else "reconstruction"
    if not np.isfinite(value.first).all() or not rows.is_affine:
        return value.meaning if value.meaning in ("scores", "reconstruction") else None
    return _role_of_square_map(rows)


def best_scores(candidates: list[Rows]) -> Rows | None:
    """The first, preferring plain to whitened, a matrix to a column, and k-wide to full."""

    def doubt(rows: Rows) -> tuple[bool, ...]:
        value = rows.value
        return (
            not (value.deliberate or rows.is_affine),
            rows.is_whitened,
            value.shape == "n",
            rows.full,
            not value.deliberate,
            value.meaning == "other",
            value.deliberate and value.meaning != "scores",
        )

    return min(candidates, key=doubt, default=None)


def _role_of_square_map(rows: Rows) -> SampleRole | None:
    """Centering is a diagonal map, a reconstruction a projection, and all the scores a rotation."""
    meaning, case = rows.value.meaning, rows.case
    linear, d = rows.linear(case), case.X.shape[1]
    if negligible(np.ptp(rows.on(case), axis=0), rows.on(case)):
        return None
    if resembles(rows.on(case), case.X):
        return "reconstruction" if meaning == "reconstruction" else None
    if resembles(linear, np.diag(linear.diagonal())) or resembles(linear, np.eye(d) - 1 / d):
        return "centered"
    spread = np.linalg.svd(np.nan_to_num(linear), compute_uv=False)
    loses_rank = negligible(spread[-1:], spread)
    return "reconstruction" if loses_rank or meaning == "reconstruction" else "scores"
