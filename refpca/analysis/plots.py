"""What the page's four plots show. `templates/plots.html` draws them.

Places are in percent of a plot's width and height, from its lower left corner. So a plot fills any
screen while its text and marks keep their size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size

from refpca.analysis.axis import Axis
from refpca.analysis.groups import Group
from refpca.analysis.solution import MOST_IN_SCREE, Solution
from refpca.analysis.summary import heaviest
from refpca.core.arrays import Floats
from refpca.reports.text import printable

MOST_ARROWS = 16
_LONGEST_NAME = 24
# In percent: the space around the points, and the least between two arrows' names.
_MARGIN, _NAME_GAP = 4, 5.5


class Arrow(NamedTuple):
    """Its name stands at `name_height` beside the plot, on the side that it points to."""

    name: str
    base: Sequence[float]
    tip: Sequence[float]
    name_height: float


@dataclass(frozen=True, eq=False)
class Plot:
    """`points` (m, 2) are in the units of the axes."""

    x: Axis
    y: Axis
    points: Floats
    arrows: Sequence[Arrow] = ()

    def places(self, group: Group | None = None) -> list[tuple[float, float]]:
        x, y = self.points[group.members if group else slice(None)].T
        return list(zip(self.x.percent(x).tolist(), self.y.percent(y).tolist(), strict=True))

    @property
    def name_width(self) -> int:
        return max(cell_len(arrow.name) for arrow in self.arrows)


def scree(solution: Solution) -> Plot:
    shares = solution.ratios[:MOST_IN_SCREE]
    return _by_component(shares, "share of the variance", float(shares[0]) * 1.05 or 1)


def cumulative(solution: Solution) -> Plot:
    return _by_component(np.cumsum(solution.ratios), "cumulative share", 1.02)


def scores(solution: Solution, points: Floats) -> Plot:
    """`points` are PC1 and PC2, or with one component, PC1 and the place in the file."""
    (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    if len(solution.components) > 1:
        y = Axis(_title(solution, 1), bottom, top, _MARGIN)
    else:
        title = f"{solution.table.row_word} in the file"
        y = Axis(title, top, bottom, _MARGIN, form=".0f", whole=True)
    return Plot(Axis(_title(solution, 0), left, right, _MARGIN), y, points)


def biplot(solution: Solution, points: Floats) -> Plot:
    """Gabriel's form biplot: a point's projection on an arrow approximates its centered value."""
    shown, k = heaviest(solution, 2, MOST_ARROWS), len(solution.components)
    reach = float(np.abs(points[:, :k]).max()) or 1.0
    bases, loadings = np.zeros((2, len(shown), 2))
    loadings[:, :k] = solution.components[:2, shown].T
    x = Axis(_title(solution, 0), -reach, reach, _MARGIN)
    if k > 1:
        y = Axis(_title(solution, 1), -reach, reach, _MARGIN)
    else:  # a lane for each arrow, above one for the samples
        y = Axis("", -reach, reach, _MARGIN, form="")
        bases[:, 1] = np.linspace(0.9, -0.5, len(shown)) * reach
        points = np.column_stack([points[:, 0], np.full(len(points), -0.85 * reach)])
    tips = bases + loadings / np.abs(loadings).max() * (0.9 * reach)
    bases, tips = x.percent(bases), x.percent(tips)  # both axes have one scale
    names = [_shortened(solution.table.features[j]) for j in shown]
    arrows = map(Arrow, names, bases.tolist(), tips.tolist(), _name_heights(tips).tolist())
    return Plot(x, y, points, list(arrows))


def _by_component(shares: Floats, title: str, top: float) -> Plot:
    x = Axis("component", 1, len(shares), _MARGIN, form=".0f", whole=True)
    y = Axis(title, 0, top, form=".0%" if top > 0.06 else ".2%")
    return Plot(x, y, np.column_stack([np.arange(1, len(shares) + 1), shares]))


def _name_heights(tips: Floats) -> Floats:
    """Near the tips' own heights, but far enough apart on each side not to cover each other."""
    heights, rising = tips[:, 1].copy(), np.argsort(tips[:, 1], kind="stable")
    points_left = tips[rising, 0] < 50
    for side in (rising[points_left], rising[~points_left]):
        steps = _NAME_GAP * np.arange(len(side))
        lowered = heights[side] - steps
        level = (np.maximum.accumulate(lowered) + np.minimum.accumulate(lowered[::-1])[::-1]) / 2
        heights[side] = np.clip(level, _MARGIN, 100 - _MARGIN - steps.max(initial=0)) + steps
    return heights


def _title(solution: Solution, i: int) -> str:
    return f"PC{i + 1} ({solution.ratios[i]:.1%})"


def _shortened(name: str) -> str:
    """In the middle, since names that differ often do so at the end."""
    text, half = printable(name), _LONGEST_NAME // 2
    if cell_len(text) <= _LONGEST_NAME:
        return text
    return f"{set_cell_size(text, half).rstrip()}…{set_cell_size(text[::-1], half).rstrip()[::-1]}"
