"""A table's PCA, from a solver or with a proof."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from refpca.analysis import advice
from refpca.analysis.figures import Figures, Radii, float_figures, proved_figures
from refpca.analysis.limits import check_provable, too_large, working_digits
from refpca.analysis.spread import Spread, from_first_row, spread_of
from refpca.core.arrays import Floats, Numbers
from refpca.core.blocks import Progress
from refpca.core.errors import InputError
from refpca.core.inputs import Data
from refpca.core.reals import TINY
from refpca.solvers import SOLVERS, decompose
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.randomized import Sketch
from refpca.spec.laws.tolerance import LEVELS
from refpca.tables import Table
from refpca.tables.table import counted, listed

if TYPE_CHECKING:
    from refpca.exact.certificate import Certificate

#: Takes the name of the step that starts now, and returns the callback for its progress.
Steps: TypeAlias = Callable[[str], Progress]
MOST_IN_SCREE = 50
# Up to this many components, finding them all adds little to reading the table.
_ALL_ARE_CHEAP = 500


@dataclass(frozen=True, eq=False)
class Proved:
    digits: int
    radii: Radii
    rank: int
    clusters: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Solution:
    """The k components kept, as `figures` to print, and in float64 for scores and pictures.

    Attributes:
        solver: The solver's name, or "certify".
        ratios: Of every component that was found, kept or not.
        components: (k, d).
        center: (d,), the mean less the table's first row.
        scale: (d,), what the columns are divided by.
    """

    table: Table
    solver: str
    standardized: bool
    figures: Figures
    ratios: Floats
    components: Floats
    center: Floats
    scale: Floats
    warnings: tuple[str, ...]
    residual: float | None = None
    proved: Proved | None = None

    @property
    def names(self) -> list[str]:
        return [f"PC{i + 1}" for i in range(len(self.components))]

    def scores(self, rows: slice | Numbers) -> Floats:
        return np.asarray(
            (from_first_row(self.table, rows) - self.center) / self.scale @ self.components.T
        )

    def reconstruction(self, scores: Floats) -> Floats:
        first: Floats = self.table.values[0].astype(np.float64)
        return np.asarray(scores @ self.components * self.scale + self.center + first)


def solve_table(
    table: Table, k: Choice, steps: Steps, *, solver: str, scale: bool, digits: int | None
) -> Solution:
    """With `digits`, the result is certified, and `solver` plays no part."""
    n, d = table.values.shape
    if n < 2:
        raise InputError(f"PCA needs at least 2 rows, and {table.source} has {n} to use")
    if isinstance(k, int) and k > min(n, d):
        raise InputError(
            f"-k {k} is too many: {counted(n, 'row')} and {counted(d, 'column')} have "
            f"{counted(min(n, d), 'component')}"
        )
    if digits is None and (limit := too_large(solver, n, d)):
        raise InputError(
            f"the table is too large for the solver {solver}: {limit}; try --solver incremental, "
            "or --digits"
        )
    if digits is not None:
        check_provable(n, d, digits)  # before a pass over the data, which may be long
    spread = spread_of(table, steps("Measuring the columns"))
    _check_spread(table, spread, scale=scale, proved=digits is not None)
    solution = (
        _by_solver(table, k, steps("Solving"), spread, solver=solver, scale=scale)
        if digits is None
        else _by_proof(table, k, steps("Certifying"), spread, digits=digits, scale=scale)
    )
    scales = [] if scale else advice.about_scales(table.features, spread.deviations, spread.varying)
    return replace(solution, warnings=(*table.warnings, *scales, *solution.warnings))


def _check_spread(table: Table, spread: Spread, *, scale: bool, proved: bool) -> None:
    names = table.features
    for j in np.flatnonzero(~np.isfinite(spread.deviations))[:1]:
        raise InputError(f"{table.source}: the range of {names[j]} is past float64's; rescale it")
    if scale and not spread.varying.all():
        constant = [names[j] for j in np.flatnonzero(~spread.varying)]
        raise InputError(
            f"--scale cannot divide by a standard deviation of 0; --exclude {listed(constant)}"
        )
    if scale or not proved:
        for j in np.flatnonzero(spread.varying & (spread.deviations < TINY))[:1]:
            raise InputError(
                f"{table.source}: float64 cannot hold the values of {names[j]}, which differ by "
                f"less than {TINY:.0e}; rescale it, or use --digits" + " without --scale" * scale
            )


def exact_values(table: Table) -> Data:
    return table.numbers if table.decimals is None else table.decimals


def certificate_of(table: Table, progress: Progress, *, digits: int, scale: bool) -> "Certificate":
    from refpca.exact.certificate import certify

    return certify(
        exact_values(table), digits=working_digits(digits), scale=scale, progress=progress
    )


def _by_solver(
    table: Table, k: Choice, progress: Progress, spread: Spread, *, solver: str, scale: bool
) -> Solution:
    n, d = table.values.shape
    X = exact_values(table) if solver == "mpmath" else table.numbers
    # One more than is kept, to see whether k cuts through a tie.
    sought = min(k + 1, n, d) if isinstance(k, int) else k
    if solver == "auto":  # the scree plot goes on past the components kept
        is_few = isinstance(sought, int) and min(n, d) > _ALL_ARE_CHEAP
        sought = max(int(sought or 0), MOST_IN_SCREE) if is_few else None
    found = decompose(X, sought, solver, Sketch(), progress, ddof=1, center=True, scale=scale)
    kept, every = found.keep(k), found.keep(None)
    rank, tied = advice.rounding_ties(
        np.sqrt(every.variances),
        float(np.hypot.reduce(np.abs(found.frame.mean / kept.scale) * spread.varying)),
        (n, d),
        LEVELS.get(SOLVERS[solver], LEVELS["svd"]),
    )
    ties = advice.about_ties(found.ratios, tied, rank, len(kept.ratios), d, proved=False)
    return Solution(
        table=table,
        solver=solver,
        standardized=scale,
        figures=float_figures(kept),
        ratios=found.ratios,
        components=kept.components,
        center=spread.mean,
        scale=kept.scale,
        warnings=tuple(ties),
        residual=kept.residual,
    )


def _by_proof(
    table: Table, k: Choice, progress: Progress, spread: Spread, *, digits: int, scale: bool
) -> Solution:
    proved = certificate_of(table, progress, digits=digits, scale=scale)
    ratios = proved.ratios.astype(np.float64)
    count = count_for(k, ratios)
    figures, radii = proved_figures(proved, count, digits)
    tied = [i != cluster[-1] for cluster in proved.clusters for i in cluster][:-1]
    ties = advice.about_ties(ratios, tied, proved.rank, count, len(table.features), proved=True)
    return Solution(
        table=table,
        solver="certify",
        standardized=scale,
        figures=figures,
        ratios=ratios,
        components=proved.components[:count].astype(np.float64),
        center=spread.mean,
        scale=proved.scale.astype(np.float64),
        warnings=tuple(ties),
        proved=Proved(digits, radii, proved.rank, proved.clusters),
    )
