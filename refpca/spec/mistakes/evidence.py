"""One answer, seen through a guess at how the subject centers.

Each stage is compared with what follows from the subject's own earlier stages, so one slip shows
in one stage. That explains a verdict. It never decides one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.cases.case import Case
from refpca.spec.laws.answer import Answer, Role
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import Truth
from refpca.spec.mistakes.textbook import Pairs, falling


@dataclass(frozen=True, eq=False)
class Observation:
    """An answer, its case's truth, and whether a law failed on it."""

    answer: Answer
    truth: Truth
    failed: bool
    _evidence: dict["Centering", "Evidence"] = field(default_factory=dict, init=False, repr=False)

    def under(self, centering: "Centering") -> "Evidence":
        """The same object each time, since it keeps what it has worked out."""
        if centering not in self._evidence:
            self._evidence[centering] = Evidence(self, centering)
        return self._evidence[centering]

    @cached_property
    def tall(self) -> bool:
        n, d = self.truth.centered.shape
        return bool(n > d + 1)

    @cached_property
    def components(self) -> Floats | None:
        """The components that it returned, or else those that its other outputs imply."""
        parts, data = self.answer.parts, self.truth.case.X / self.truth.scale
        if "components" in parts:
            return parts["components"]
        source = parts.get("scores", parts.get("reconstruction"))
        if source is None or source.ndim != 2 or len(source) != len(data) or not self.tall:
            return None
        linear: Floats = (affine_solver(self.truth.case) @ source)[1:] * self.truth.scale[:, None]
        if "scores" in parts:
            # Projecting unscaled data on a scaled PCA's components is a slip in the projection.
            return min(linear.T, linear.T / self.truth.scale, key=_distance_from_unit)
        if linear.shape != (data.shape[1],) * 2 or not np.isfinite(linear).all():
            return None
        projector = min(linear / self.truth.scale, linear, key=_distance_from_projector)
        spread = projector @ self.truth.centered.T @ self.truth.centered @ projector.T
        if not np.isfinite(spread).all():
            return None
        return falling(*np.linalg.eigh(spread))[1].T[: max(round(projector.trace()), 1)]


@dataclass(frozen=True)
class Centering:
    """`again` says that the covariance routine centers once more, as `np.cov` does."""

    center: Callable[[Numbers], Numbers]
    again: bool = False


@dataclass(frozen=True, eq=False)
class Evidence:
    seen: Observation
    centering: Centering

    @property
    def X(self) -> Numbers:
        return self.seen.truth.case.X

    @property
    def scale(self) -> Floats:
        return self.seen.truth.scale

    @cached_property
    def V(self) -> Floats:
        """The components in rows; empty when they do not show."""
        found = self.seen.components
        return np.empty((0, self.X.shape[1])) if found is None else found

    @cached_property
    def centered(self) -> Floats:
        return self.centering.center(self.X) / self.scale

    @cached_property
    def values(self) -> Floats:
        """The eigenvalues that follow from this centering, falling."""
        return eigenpairs(self.seen.truth, self.centering)[0]

    @property
    def ratios(self) -> Floats:
        return self.values / self.values.sum()

    @cached_property
    def axes(self) -> Floats:
        """Their eigenvectors, in rows."""
        return eigenpairs(self.seen.truth, self.centering)[1].T

    @property
    def well_shaped(self) -> bool:
        return self.V.ndim == 2 and self.V.shape[1] == self.X.shape[1] and len(self.V) > 0

    @cached_property
    def ranks(self) -> list[int] | None:
        """Which eigenvector each component is, when each is one."""
        if not self.well_shaped:
            return None
        ranks = np.abs(self.V @ self.axes.T).argmax(axis=1)
        return list(ranks.tolist()) if self.same_axes(self.V, self.axes[ranks]) else None

    def part(self, role: Role) -> Floats | None:
        return self.seen.answer.parts.get(role)

    def has(self, role: Role, expected: Floats) -> bool:
        """Whether it returned this part, with this value."""
        got = self.part(role)
        return got is not None and resembles(got, expected, self._step(role))

    def has_leading(self, role: Role, expected: Floats) -> bool:
        """The same for a spectrum, of which it may return any number."""
        got = self.part(role)
        count = 0 if got is None or got.ndim != 1 else len(got)
        return self.has(role, np.concatenate([expected, np.zeros(count)])[:count])

    def has_multiple(self, role: Role, expected: Floats) -> bool:
        """The same, but for one factor."""
        got = self.part(role)
        if got is None or not got.size or got.ndim != expected.ndim:
            return False
        expected = expected * got.flat[0] / expected.flat[0]
        return self.has_leading(role, expected) if got.ndim == 1 else self.has(role, expected)

    def same_axes(self, got: Floats, expected: Floats) -> bool:
        """Whether rows agree but for their signs."""
        if got.shape != expected.shape:
            return False
        opposite = np.add.reduce(got * expected, axis=1, keepdims=True) < 0
        return resembles(np.where(opposite, -got, got), expected, self._step("components"))

    def sizes_among(self, vectors: Floats, candidates: Floats) -> bool:
        """Whether each vector has the entries of some candidate row, in any order and signs."""
        # With two features a row has the same entries as a column, so nothing can be told.
        if not self.well_shaped or len(self.axes) <= 2:
            return False
        got, sizes = np.sort(np.abs(vectors)), np.sort(np.abs(candidates))
        nearest = np.abs(got[:, None] - sizes).max(axis=2).argmin(axis=1)
        return resembles(got, sizes[nearest], self._step("components"))

    def _step(self, role: Role) -> float:
        return self.seen.answer.rounding.get(role, 0.0)


@dataclass(frozen=True, eq=False)
class CrashState:
    """A crash on the data X: the subject's variables, and those named as values or as vectors."""

    X: Numbers
    variables: list[Floats]
    named_values: list[Floats]
    named_vectors: list[Floats]


@lru_cache(maxsize=1024)
def eigenpairs(truth: Truth, centering: Centering) -> Pairs:
    data = centering.center(truth.case.X) / truth.scale
    if centering.again:
        data = data - data.mean(axis=0)
    values, vectors = falling(*np.linalg.eigh(data.T @ data / (len(data) - 1)))
    return np.maximum(values, 0.0), vectors


@lru_cache(maxsize=1024)
def affine_solver(case: Case) -> Floats:
    """Times an output, it gives the intercept and then the linear part that fit the data best."""
    return np.linalg.pinv(np.column_stack([np.ones(len(case.X)), case.X]))


def _distance_from_unit(rows: Floats) -> float:
    return float(np.abs(np.linalg.norm(rows, axis=1) - 1).sum())


def _distance_from_projector(matrix: Floats) -> float:
    return float(np.abs(matrix @ matrix.T - matrix).sum())
