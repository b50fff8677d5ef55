"""From named columns of text to a `Table`: which are features, and which rows are complete."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.core.entries import Long
from refpca.core.errors import InputError
from refpca.core.reals import TINY, Reals
from refpca.tables import kinds
from refpca.tables.cells import MISSING
from refpca.tables.footer import SUMMARY
from refpca.tables.layout import Layout
from refpca.tables.marks import Column, Parsed, bare_numbers, parse
from refpca.tables.selection import NOT_CHOSEN, Selection
from refpca.tables.table import Aside, Choices, Table, counted, dialect, listed, quoted
from refpca.tables.texts import Cells
from refpca.tables.typed import SHORT, as_typed

_MOST_LABELS = 20
_TOTAL = re.compile(r"(grand |row )?(total|sum)|summe|gesamt|totale|totaal", re.IGNORECASE)
# A column this many times its range away from zero loses 8 bits of its spread to rounding.
_FAR = 256


def table_from(layout: Layout, choices: Choices, *, exact: bool) -> Table:
    grid, names = layout.grid, layout.names
    selection = Selection(grid.source, names, choices)
    quick = [bare_numbers(cells) for cells in layout.columns]
    reasons = _reasons(layout, selection, quick)
    used = [j for j in range(len(names)) if j not in reasons]
    if not used:
        found = listed([f"{names[j]} ({reason})" for j, reason in reasons.items()])
        raise InputError(f"{grid.source} has no column of numbers to use: {found}")

    # Rows are dropped only after every cell is read, so that a slip in one of them is still named.
    present = {j: ~layout.columns[j].among(MISSING) for j in used if quick[j] is None}
    columns = [_column(layout, j, present.get(j), quick[j]) for j in used]
    parsed, marks = parse(columns, choices.decimal)
    complete = _complete_rows(layout, present, drop=choices.drop_incomplete)
    picks = [complete[present[j]] if j in present else complete for j in used]

    asides = {
        j: Aside(names[j], reason)
        if reason in (NOT_CHOSEN, kinds.EMPTY)
        else Aside(names[j], reason, list(layout.columns[j].where(complete)))
        for j, reason in reasons.items()
    }
    lines = list(compress(layout.lines, complete.tolist()))
    values, typed, long = _numbers(columns, parsed, picks, exact=exact)
    separator, mark = dialect(grid.separator, marks)
    return Table(
        source=grid.source,
        features=tuple(names[j] for j in used),
        values=values,
        long=long,
        row_word=grid.row_word,
        lines=lines,
        decimals=Reals(values, typed) if exact else None,
        label=_likely_label(list(asides.values()))
        if selection.label is None
        else asides[selection.label],
        left_out=tuple(asides.values()),
        dropped=list(compress(layout.lines, (~complete).tolist())),
        skipped=layout.skipped,
        notes=tuple(note for each in parsed for note in each.notes),
        warnings=(
            *(() if selection.chosen else _warnings(columns, parsed, selection)),
            *(() if selection.chosen else _total_warning([names[j] for j in used])),
            *_subtotal_warning(layout, list(asides.values()), lines),
        ),
        separator=separator,
        mark=mark,
    )


def _numbers(
    columns: Sequence[Column], parsed: Sequence[Parsed], picks: Sequence[Numbers], *, exact: bool
) -> tuple[Floats, dict[int, Long], dict[int, Long]]:
    """The picked rows in float64, the columns kept as typed, and those that float64 would blur."""
    values = np.empty((picks[0].sum(), len(columns)), order="F")
    typed, long = {}, {}
    for j, (column, each, pick) in enumerate(zip(columns, parsed, picks, strict=True)):
        values[:, j] = each.values if pick.all() else each.values[pick]
        is_blurred = _is_blurred(values[:, j], each.texts)
        if is_blurred or (exact and len(values)):
            typed[j] = as_typed(column, each, pick)
        if is_blurred:
            long[j] = typed[j]
    return values, typed, long


def _reasons(layout: Layout, selection: Selection, quick: list[Parsed | None]) -> dict[int, str]:
    reasons = {}
    for j, cells in enumerate(layout.columns):
        reason = selection.reason_to_leave(j)
        if j != selection.label and (reason or not selection.chosen):
            title = layout.titles[j] if layout.titles else None
            reason = kinds.reason_to_leave(title, j, cells, quick[j] is not None) or reason
        if reason:
            reasons[j] = reason
    return reasons


def _column(layout: Layout, j: int, present: Numbers | None, quick: Parsed | None) -> Column:
    lines: Any = layout.lines
    cells = layout.columns[j]
    if present is not None and not present.all():
        lines, cells = np.array(lines)[present], cells.where(present)
        quick = bare_numbers(cells)
    return Column(layout.grid, layout.names[j], lines, cells, quick)


def _complete_rows(layout: Layout, present: dict[int, Numbers], *, drop: bool) -> Numbers:
    complete = np.ones(len(layout.lines), dtype=bool)
    for flags in present.values():
        complete &= flags
    if not drop and not complete.all():
        i = int(complete.argmin())
        j = next(j for j, flags in present.items() if not flags[i])
        cell = layout.columns[j][i]
        raise layout.grid.error(
            layout.lines[i],
            f"the value is missing{f' ({quoted(cell)})' if cell else ''}; fill it in, or leave out "
            f"{counted(int((~complete).sum()), 'incomplete row')} with --drop-incomplete",
            layout.names[j],
        )
    complete[list(layout.short)] = False
    return complete


def _is_blurred(values: Floats, texts: Cells) -> bool:
    """Whether rounding the cells to float64 takes digits from the differences between them."""
    if not values.size:
        return False
    low, high = float(values.min()), float(values.max())
    largest = max(-low, high)
    if largest >= TINY and largest / _FAR <= high - low:
        return False
    if 1 <= largest < 10**SHORT and _are_whole(values):
        return bool(texts.lengths().max() > SHORT)
    return low < high or len(texts.distinct()) > 1


def _are_whole(values: Floats) -> bool:
    # The first value settles most columns.
    return all((np.rint(part) == part).all() for part in (values[:1], values))


def _likely_label(asides: Sequence[Aside]) -> Aside | None:
    for aside in asides:
        cells = aside.cells or ()
        if aside.reason.startswith(kinds.TEXT) and 1 < len(set(cells)) <= min(
            _MOST_LABELS, len(cells) - 1
        ):
            return aside
    return None


def _warnings(
    columns: Sequence[Column], parsed: Sequence[Parsed], selection: Selection
) -> list[str]:
    # Among counts or ratings, few whole values are nothing special.
    whole = sum(_are_whole(each.values) for each in parsed)
    edges = (
        (columns[0], columns[-1]) if 2 * whole <= len(parsed) and selection.label is None else ()
    )
    found = (kinds.warning_about(each.name, each.cells, at_edge=each in edges) for each in columns)
    return list(filter(None, found))


def _total_warning(features: Sequence[str]) -> list[str]:
    """A column of totals counts the other columns twice."""
    totals = filter(_TOTAL.fullmatch, features if len(features) > 2 else ())
    return [f"{name} may be the sum of other columns; if so, use --exclude." for name in totals]


def _subtotal_warning(layout: Layout, asides: Sequence[Aside], lines: Sequence[int]) -> list[str]:
    for aside in asides:
        cells = aside.cells or ()
        for word in filter(SUMMARY.fullmatch, dict.fromkeys(cells)):
            if "total" in word.lower():
                where = f"{layout.grid.row_word} {lines[cells.index(word)]}"
                return [f"{where} says {quoted(word)}, and was used as a sample; delete such rows."]
    return []
