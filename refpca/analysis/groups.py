"""The samples that are drawn, and the colour and shape of each label."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from refpca.core.arrays import Numbers
from refpca.tables import Table
from refpca.tables.table import counted

MOST_POINTS = 2000
# Okabe and Ito's colours, which stay apart in colour blindness. Shapes tell the rest apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ac12")
_SHAPES = (("circle", "●"), ("triangle", "▲"), ("square", "■"))
_GREY = "#8a93a3"
MOST_GROUPS = len(_COLOURS) * len(_SHAPES)


@dataclass(frozen=True, eq=False)
class Group:
    """`size` counts the whole table; `members` marks the group among the rows drawn."""

    name: str
    size: int
    members: Numbers
    colour: str
    shape: str = "circle"
    symbol: str = "●"


def rows_drawn(n: int) -> Numbers:
    """At random, since every tenth row might miss a label that comes round regularly."""
    if n <= MOST_POINTS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, MOST_POINTS, replace=False))


def groups_of(table: Table, rows: Numbers) -> list[Group]:
    """The commonest labels, in order of appearance, and then all the others as one group."""
    n = len(table.values)
    if table.label is None or table.label.cells is None:
        return [Group("", n, np.ones(len(rows), dtype=bool), _COLOURS[0])]
    sizes = Counter(table.label.cells)
    common = {name for name, _ in sizes.most_common(MOST_GROUPS)}
    labels = np.array([table.label.cells[i] for i in rows], dtype=object)
    groups = [
        Group(
            name or "(none)",
            sizes[name],
            labels == name,
            _COLOURS[i % len(_COLOURS)],
            *_SHAPES[i % len(_SHAPES)],
        )
        for i, name in enumerate(name for name in sizes if name in common)
    ]
    if others := len(sizes) - len(common):
        rest = ~np.any([group.members for group in groups], axis=0)
        size = n - sum(group.size for group in groups)
        groups.append(Group(counted(others, "other label"), size, rest, _GREY))
    return groups
