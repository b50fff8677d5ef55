"""A case, and the cases that can be derived from it."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.cases.build import combined, orthonormal_rows


@dataclass(frozen=True, eq=False)
class Case:
    """Data X (n, d), a number of components to ask for, and rows (m, d) to project afterwards."""

    name: str
    reason: str
    X: Numbers
    k: int
    new_rows: Floats
    tags: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        # Cases are shared between subjects, so none may change one.
        self.X.flags.writeable = self.new_rows.flags.writeable = False


def case_of(name: str, reason: str, X: Numbers, k: int, *tags: str) -> Case:
    """A case whose n + 2 new rows are on the data's scale, with another mean and other axes."""
    data = X.astype(np.float64)
    n, d = data.shape
    rng = Random(name)
    steps = np.array([[rng.uniform(-0.25, 0.75) for _ in range(d)] for _ in range(n + 2)])
    new_rows = data[np.arange(n + 2) % n] + steps * (data.max(axis=0) - data.min(axis=0))
    return Case(name, reason, X, k, new_rows, frozenset(tags))


def shifted(case: Case, offset: float) -> Case:
    reason = "Moving the data far from zero should change only the mean, but it can cost digits."
    return _derived(
        case, f"shifted-{_short(offset)}", reason, case.X + offset, case.new_rows + offset, "offset"
    )


def scaled(case: Case, factor: float) -> Case:
    reason = "Data in tiny or huge units has the same components; a fixed threshold breaks that."
    return _derived(
        case, f"scaled-{_short(factor)}", reason, case.X * factor, case.new_rows * factor, "scale"
    )


def rotated(case: Case) -> Case:
    d = case.X.shape[1]
    rotation = orthonormal_rows(Random(case.name), d, d)
    reason = "Rotating the data rotates the components and keeps the variances."
    X, new_rows = combined(case.X, rotation), combined(case.new_rows, rotation)
    return _derived(case, "rotated", reason, X, new_rows)


def negated(case: Case) -> Case:
    reason = "Negating the data changes only signs; code that assumes positive data would not."
    return _derived(case, "negated", reason, -case.X, -case.new_rows)


def permuted(case: Case) -> Case:
    rng = Random(case.name)
    order = sorted(range(len(case.X)), key=lambda _: rng.random())
    reason = "The order of the samples changes nothing but the order of their scores."
    return _derived(case, "permuted", reason, case.X[order], case.new_rows)


def _derived(case: Case, how: str, reason: str, X: Numbers, new_rows: Floats, *tags: str) -> Case:
    return replace(
        case,
        name=f"{case.name}-{how}",
        reason=reason,
        X=X,
        new_rows=new_rows,
        tags=case.tags | {"derived", *tags},
    )


def _short(number: float) -> str:
    return f"{number:.0e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
