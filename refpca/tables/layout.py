"""From a file's rows to named columns of equal length."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from refpca.core.errors import InputError
from refpca.tables.cells import is_number, is_word
from refpca.tables.footer import find_end, find_subtotals
from refpca.tables.header import find_top, is_comment
from refpca.tables.selection import unnamed
from refpca.tables.table import Choices, Grid, counted
from refpca.tables.texts import Cells, Rows

_SAMPLE_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Layout:
    """`titles` are the header's own cells, if there is one; `names` are unique and never empty.

    `short` are the indices of the rows that end early, and were filled up with empty cells.
    """

    grid: Grid
    titles: Sequence[str] | None
    names: Sequence[str]
    lines: Sequence[int]
    columns: Sequence[Cells]
    short: Sequence[int]
    skipped: tuple[tuple[int, str], ...]


def lay_out(whole: Grid, choices: Choices) -> Layout:
    count = bisect_right(whole.lines, choices.last_line) if choices.last_line else len(whole.rows)
    first = bisect_left(whole.lines, choices.first_line or 0)
    grid = replace(whole, lines=whole.lines[first:count], rows=whole.rows[first:count])
    before = whole.lines[:first]
    if choices.header in before:  # then --first-line is where the data starts
        between = set(before) - {choices.header}
        grid = replace(whole, lines=whole.lines[:count], rows=whole.rows[:count])
        grid, before = _without(grid, between), sorted(between)
    width, numeric = _shape(grid, choices.header or 0)
    top = find_top(grid, width, numeric, choices.header)
    sums = (grid.lines[i] for i in find_subtotals(grid, top.start, width, numeric))
    totals = [line for line in sums if line != choices.last_line]  # which the user says is data
    grid = _without(grid, set(totals))
    end, below = (len(grid.rows), []) if choices.last_line else find_end(grid, top.start, numeric)

    body = replace(grid, lines=grid.lines[top.start : end], rows=grid.rows[top.start : end])
    comments = _comments(body)
    body = _without(body, set(comments))
    rows, lines = body.rows, body.lines
    titles = None if top.header is None else _titles(grid, top.header, width, rows)
    if titles is None and choices.header is None:
        _refuse_one_column_of_decimal_commas(grid, top.start, width)
    short = []
    for i in np.flatnonzero(rows.widths() != width).tolist():
        row = rows[i]
        if any(row[width:]) or (len(row) < width and not choices.drop_incomplete):
            raise grid.error(
                lines[i], f"it has {counted(len(row), 'cell')}, and the table has {width}"
            )
        short += [i] * (len(row) < width)

    above = range(top.start if top.header is None else top.header)
    skipped = [
        *((line, "before --first-line") for line in before),
        *((grid.lines[i], "above the table") for i in above),
        *((grid.lines[i], "units") for i in range(len(above) + 1, top.start)),
        *((line, "comment") for line in comments),
        *((line, "totals") for line in totals),
        *below,
        *((line, "after --last-line") for line in whole.lines[count:]),
    ]
    if not rows:
        raise InputError(f"{grid.source} has no rows of numbers")
    columns = rows.columns(width)
    return Layout(grid, titles, _unique(titles or [""] * width), lines, columns, short, (*skipped,))


def _comments(grid: Grid) -> list[int]:
    firsts = grid.rows.column(0)
    if not any(mark in firsts.joined() for mark in (b"#", b"`")):
        return []
    return [line for line, cell in zip(grid.lines, firsts, strict=True) if is_comment([cell])]


def _without(grid: Grid, lines: set[int]) -> Grid:
    if not lines:
        return grid
    kept = ~np.isin(grid.lines, list(lines))
    return replace(grid, lines=list(compress(grid.lines, kept)), rows=grid.rows.where(kept))


def _shape(grid: Grid, after: int) -> tuple[int, list[int]]:
    """The table's width, and the columns in which most cells are numbers, from a sample."""
    rows = grid.rows[bisect_right(grid.lines, after) :]
    most = max(10, _SAMPLE_CELLS // rows.widths().max(initial=1))
    spread = rows[:: max(1, len(rows) // most)]
    sample = [row for row in spread if not is_comment(row) and any(map(is_number, row))]
    if not sample:
        raise InputError(f"{grid.source} has no rows of numbers")
    # Weighted by their numbers, so that many lines of "Name, 3" above a short table do not win.
    weights: Counter[int] = Counter()
    for row in sample:
        weights[len(row)] += len(list(islice(filter(is_number, row), 2)))
    width = weights.most_common(1)[0][0]
    sample = [row for row in sample if len(row) == width]
    while not grid.rows.column(width - 1).joined():
        width -= 1
    numeric = []
    for j in range(width):
        others = [row[j] for row in sample if not is_number(row[j])]
        if len(sample) - len(others) >= max(1, sum(map(is_word, others))):
            numeric.append(j)
    return width, numeric


def _titles(grid: Grid, at: int, width: int, rows: Rows) -> list[str] | None:
    titles = list(grid.rows[at])
    if titles[0] == "#" and grid.separator == " " and len(titles) != width:  # numpy's savetxt
        del titles[0]
    titles[0] = titles[0].removeprefix("# ")
    if len(titles) >= width and not any(titles[width:]):
        return titles[:width]
    if len(titles) == width - 1 and _are_row_names(list(rows.column(0)), grid.separator):
        return ["", *titles]  # R writes no cell above the row names
    raise grid.error(
        grid.lines[at],
        f"it has {counted(len(titles), 'name')} for {counted(width, 'column')}; mend it, or use "
        "--header 0 if it is no header, or --separator if the cells are cut wrongly",
    )


def _are_row_names(cells: list[str], separator: str | None) -> bool:
    if len(set(cells)) < len(cells):
        return False
    if separator == "," and all(map(str.isdecimal, cells)):  # else a decimal comma may have cut it
        return cells == [str(i) for i in range(1, len(cells) + 1)]
    return all(cell.isdecimal() or not is_number(cell) for cell in cells)


def _refuse_one_column_of_decimal_commas(grid: Grid, start: int, width: int) -> None:
    lone_name = start and len(grid.rows[start - 1]) == 1 and " " not in grid.rows[start - 1][0]
    pairs = grid.separator == "," and width == 2 and not is_comment(grid.rows[start - 1])
    if lone_name and pairs and all(row[-1].isdecimal() for row in grid.rows[start:]):
        raise grid.error(
            grid.lines[start],
            "this is one column with decimal commas, or two with no header; use --separator ';' "
            "or --header 0",
        )


def _unique(titles: Sequence[str]) -> list[str]:
    names = [" ".join(title.split()) or unnamed(j) for j, title in enumerate(titles)]
    counts = Counter(names)
    return [f"{name} ({unnamed(j)})" if counts[name] > 1 else name for j, name in enumerate(names)]
