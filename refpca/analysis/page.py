"""A solution's page: one file, with no script and nothing fetched."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from refpca.analysis import plots
from refpca.analysis.compare import Accuracy
from refpca.analysis.groups import groups_of, rows_drawn
from refpca.analysis.solution import MOST_IN_SCREE, Solution
from refpca.analysis.summary import listings, method
from refpca.reports.pages import template


def to_html(solution: Solution, accuracies: Sequence[Accuracy]) -> str:
    # A page gets passed on, and need not say where its owner keeps files.
    table = replace(solution.table, source=PurePath(solution.table.source).name)
    rows = rows_drawn(len(table.values))
    places = [table.lines[i] for i in rows]
    points = np.column_stack([solution.scores(rows)[:, :2], places])[:, :2]
    return template(__package__, "solution.html").render(
        table=table,
        method=method(solution),
        warnings=solution.warnings,
        listings=listings(solution, accuracies),
        kept=len(solution.components),
        retained=float(solution.ratios[: len(solution.components)].sum()),
        groups=groups_of(table, rows),
        in_scree=min(MOST_IN_SCREE, len(solution.ratios)),
        found=min(table.values.shape),
        drawn=len(rows),
        scree=plots.scree(solution),
        cumulative=plots.cumulative(solution),
        scores=plots.scores(solution, points),
        biplot=plots.biplot(solution, points),
    )
