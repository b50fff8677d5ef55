"""The pictures, as SVG whose text is text: the browser has fonts for every script."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from rich.cells import cell_len, set_cell_size

from refpca.analysis.groups import Group
from refpca.analysis.solution import MOST_IN_SCREE, Solution
from refpca.analysis.summary import heaviest
from refpca.core.arrays import Floats
from refpca.reports.text import printable

MOST_ARROWS = 16
_SVG_DPI, _MARGIN_INCHES = 72, 0.1
_LONGEST_NAME = 24
# They show on a light page and on a dark one. Text is left black, and the page recolours it.
_LINE, _KEPT, _ARROW = "#8a93a3", "#2f7fd0", "#d6453d"
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "axes.edgecolor": _LINE,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def svg(size: tuple[float, float], draw: Callable[..., None], *arguments: object) -> str:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # a user's matplotlibrc could hand the names to LaTeX
        mpl.rcParams.update(_STYLE | {"svg.hashsalt": draw.__name__})
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = FigureCanvasSVG(Figure(figsize=size, dpi=_SVG_DPI)).figure
        axes = figure.subplots()
        axes.tick_params(color=_LINE)
        draw(axes, *arguments)
        text = io.StringIO()
        bare = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        # Asked for a "tight" box, matplotlib would draw everything twice.
        box = figure.get_tightbbox().padded(_MARGIN_INCHES)
        figure.savefig(text, format="svg", transparent=True, bbox_inches=box, metadata=bare)
    return "<svg" + text.getvalue().partition("<svg")[2]


def scree(axes: Any, solution: Solution) -> None:
    _by_component(axes, solution.ratios[:MOST_IN_SCREE], solution, "share of the variance")


def cumulative(axes: Any, solution: Solution) -> None:
    _by_component(axes, np.cumsum(solution.ratios), solution, "cumulative share")
    axes.set_ylim(0, 1.04)


def scores(axes: Any, solution: Solution, points: Floats, groups: Sequence[Group]) -> None:
    """`points` are PC1 and PC2, or with one component, PC1 and the place in the file."""
    _scatter(axes, points, groups, opacity=0.8)
    axes.set_xlabel(_axis(solution, 0))
    if len(solution.components) > 1:
        axes.set_ylabel(_axis(solution, 1))
    else:
        axes.set_ylabel(f"{solution.table.row_word} in the file")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.invert_yaxis()


def biplot(axes: Any, solution: Solution, points: Floats, groups: Sequence[Group]) -> None:
    """Gabriel's form biplot: a point's projection on an arrow approximates its centered value."""
    shown = heaviest(solution, 2, MOST_ARROWS)
    arrows = np.zeros((len(shown), 2))
    arrows[:, : len(solution.components)] = solution.components[:2, shown].T
    reach = float(np.abs(points[:, : len(solution.components)]).max()) or 1.0
    arrows *= 0.9 * reach / np.abs(arrows).max()
    bases = np.zeros_like(arrows)
    if len(solution.components) == 1:  # a lane for each arrow, above one for the samples
        bases[:, 1] = np.linspace(0.9, -0.5, len(shown)) * reach
        points = np.column_stack([points[:, 0], np.full(len(points), -0.85 * reach)])
        axes.set_yticks([])
    else:
        axes.set_title(_axis(solution, 1), fontsize="medium")
        axes.axhline(0, color=_LINE, linewidth=0.5)
    axes.spines["left"].set_position("zero")
    _scatter(axes, points, groups, opacity=0.45)
    edge = 1.06 * reach
    axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal", xlabel=_axis(solution, 0))

    tips = bases + arrows
    style = {"arrowstyle": "-|>", "color": _ARROW, "shrinkA": 0, "shrinkB": 0}
    for base, tip in zip(bases, tips, strict=True):
        axes.annotate("", tip, base, arrowprops=style)
    _name_arrows(axes, [solution.table.features[j] for j in shown], tips, edge)


def _name_arrows(axes: Any, names: Sequence[str], tips: Floats, edge: float) -> None:
    """In a column on each side of the plot, where names cannot cover each other."""
    rising = np.argsort(tips[:, 1], kind="stable")
    for side, align in ((-1, "right"), (1, "left")):
        own = rising[(tips[rising, 0] < 0) == (side < 0)]
        for i, height in zip(own, _apart(tips[own, 1] / edge, 0.1) * edge, strict=True):
            leader = ([tips[i, 0], side * edge], [tips[i, 1], height])
            axes.plot(*leader, color=_ARROW, linewidth=0.7, linestyle=":")
            axes.text(1.02 * side * edge, height, _name(names[i]), ha=align, va="center")


def _by_component(axes: Any, values: Floats, solution: Solution, label: str) -> None:
    numbers, k = np.arange(1, len(values) + 1), len(solution.components)
    marker = "o" if len(values) <= MOST_IN_SCREE else ""
    axes.plot(numbers, values, color=_LINE, marker=marker, markersize=3.5, clip_on=False)
    axes.plot(numbers[:k], values[:k], color=_KEPT, marker=marker, markersize=5, clip_on=False)
    axes.set(xlabel="component", ylabel=label, xlim=(0.5, len(values) + 0.5), ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _scatter(axes: Any, points: Floats, groups: Sequence[Group], opacity: float) -> None:
    size = float(np.clip(90 / np.sqrt(len(points)), 3, 6))
    for group in sorted(groups, key=lambda each: -each.size):  # the rare ones on top
        x, y = points[group.members].T
        axes.plot(x, y, group.marker, color=group.colour, alpha=opacity, ms=size, mew=0)


def _apart(heights: Floats, gap: float) -> Floats:
    """Rising heights in (−1, 1), moved up and down until they are a gap apart."""
    steps = gap * np.arange(len(heights))
    lowered = heights - steps
    level = (np.maximum.accumulate(lowered) + np.minimum.accumulate(lowered[::-1])[::-1]) / 2
    apart: Floats = np.clip(level, gap / 2 - 1, 1 - gap / 2 - steps.max(initial=0)) + steps
    return apart


def _axis(solution: Solution, i: int) -> str:
    return f"PC{i + 1} ({solution.ratios[i]:.1%})"


def _name(name: str) -> str:
    """Shortened in the middle, since names that differ often do so at the end."""
    text, half = printable(name), _LONGEST_NAME // 2
    if cell_len(text) <= _LONGEST_NAME:
        return text
    return f"{set_cell_size(text, half).rstrip()}…{set_cell_size(text[::-1], half).rstrip()[::-1]}"
