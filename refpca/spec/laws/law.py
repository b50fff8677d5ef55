"""What a law is, and how one becomes a check."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.answer import Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.tolerance import largest

Status: TypeAlias = Literal["pass", "fail", "error", "advice", "unchecked"]
Measure: TypeAlias = Callable[[Comparison], float | None]


@dataclass(frozen=True)
class Law:
    """A pure function from an answer and the truth to a ratio, or None when it does not apply.

    Attributes:
        needs: The parts that it reads. It applies when the answer has them all.
        unless: A part whose own laws are sharper. It does not apply when the answer has that.
        absolute: Its bound does not widen with an offset, so it always says something.
        any_subspace: It does not ask that the components be the best, so it holds for an
            approximation too.
        shows_pca: A pass is evidence that the subject is a PCA, and not only consistent.
    """

    name: str
    statement: str
    measure: Measure
    needs: tuple[Role, ...]
    unless: Role | None
    absolute: bool
    shows_pca: bool
    any_subspace: bool

    def applies_to(self, roles: Collection[Role]) -> bool:
        return self.unless not in roles and all(role in roles for role in self.needs)


@dataclass(frozen=True)
class Check:
    """One law on one case. `resolved` lists the components that a pass pinned down."""

    law: str
    case: str
    status: Status
    ratio: float | None = None
    reason: str | None = None
    resolved: tuple[int, ...] = ()


def as_advice(checks: Iterable[Check]) -> list[Check]:
    """The same checks, where a failure does not count."""
    return [replace(each, status="advice") if each.status == "fail" else each for each in checks]


LAWS: dict[str, Law] = {}


def law(
    name: str,
    *needs: Role,
    unless: Role | None = None,
    absolute: bool = False,
    shows_pca: bool = False,
    any_subspace: bool = False,
) -> Callable[[Measure], Measure]:
    """Define a law. The function's docstring is its statement."""

    def register(measure: Measure) -> Measure:
        statement = " ".join((measure.__doc__ or "").split())
        LAWS[name] = Law(name, statement, measure, needs, unless, absolute, shows_pca, any_subspace)
        return measure

    return register


def worst(error: Floats | float, bound: Floats | float) -> float:
    """The largest error over its bound. No error passes any bound, and NaN passes none."""
    ratios = np.asarray(np.abs(error) / bound)
    if not (ratio := largest(ratios)) >= 0:  # perhaps only from 0 / 0
        ratio = largest(np.where(error == 0, 0.0, ratios))
    return ratio if ratio == ratio else inf


def holds(condition: bool) -> float:
    """The ratio of a law that needs no tolerance."""
    return 0.0 if condition else inf


def rms(rows: Floats) -> float:
    return sqrt(np.vdot(rows, rows) / len(rows))
