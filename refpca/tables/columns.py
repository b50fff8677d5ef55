"""From named columns of text to a `Table`: which are features, and which rows are complete."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import compress

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.entries import fractions_of
from refpca.core.errors import InputError
from refpca.core.reals import TINY
from refpca.tables import kinds
from refpca.tables.cells import MISSING
from refpca.tables.footer import SUMMARY
from refpca.tables.layout import Layout
from refpca.tables.marks import Column, Parsed, bare_numbers, parse
from refpca.tables.selection import NOT_CHOSEN, Selection
from refpca.tables.table import Aside, Choices, Table, counted, listed, quoted

MAX_DECIMAL_PLACES = 1000
_MOST_LABELS = 20
# So many times its range away from zero, a column loses a byte of its digits to rounding.
_FAR = 256
# A cell of so many characters has no digit that its float does not show.
_SHORT = 15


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
    present = {
        j: [cell not in MISSING for cell in layout.columns[j]] for j in used if quick[j] is None
    }
    columns = [_column(layout, j, present.get(j), quick[j]) for j in used]
    parsed = parse(columns, choices.decimal)
    complete = _complete_rows(layout, present, drop=choices.drop_incomplete)
    keep = complete.tolist()
    picks = [complete[present[j]] if j in present else complete for j in used]

    asides = {
        j: Aside(names[j], reason)
        if reason in (NOT_CHOSEN, kinds.EMPTY)
        else Aside(names[j], reason, list(compress(layout.columns[j], keep)))
        for j, reason in reasons.items()
    }
    lines = list(compress(layout.lines, keep))
    long = {
        j: fractions_of(_decimals(column, each, pick))
        for j, (column, each, pick) in enumerate(zip(columns, parsed, picks, strict=True))
        if _is_blurred(each, pick)
    }
    return Table(
        source=grid.source,
        features=tuple(names[j] for j in used),
        values=np.column_stack([p.values[pick] for p, pick in zip(parsed, picks, strict=True)]),
        long=long,
        row_word=grid.row_word,
        lines=lines,
        decimals=np.column_stack(list(map(_decimals, columns, parsed, picks))) if exact else None,
        label=_likely_label(list(asides.values()))
        if selection.label is None
        else asides[selection.label],
        left_out=tuple(asides.values()),
        dropped=list(compress(layout.lines, (~complete).tolist())),
        skipped=layout.skipped,
        notes=tuple(note for each in parsed for note in each.notes),
        warnings=(
            *(() if selection.chosen else _doubts(columns, parsed, selection)),
            *_subtotals(layout, list(asides.values()), lines),
        ),
    )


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


def _column(layout: Layout, j: int, present: list[bool] | None, quick: Parsed | None) -> Column:
    lines, cells = layout.lines, layout.columns[j]
    if present is not None and not all(present):
        lines, cells = list(compress(lines, present)), list(compress(cells, present))
        quick = bare_numbers(cells)
    return Column(layout.grid, layout.names[j], lines, cells, quick)


def _complete_rows(layout: Layout, present: dict[int, list[bool]], *, drop: bool) -> Numbers:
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


def _is_blurred(parsed: Parsed, pick: Numbers) -> bool:
    """Whether rounding the cells to float64 takes digits from the differences between them."""
    values = parsed.values[pick]
    if not values.size:
        return False
    low, high = float(values.min()), float(values.max())
    largest = max(-low, high)
    if largest >= TINY and largest / _FAR <= high - low:
        return False
    if 1 <= largest < 10**_SHORT and (values % 1 == 0).all():
        return max(map(len, parsed.texts)) > _SHORT
    return len(set(parsed.texts)) > 1


def _decimals(column: Column, parsed: Parsed, pick: Numbers) -> Numbers:
    for i, text in enumerate(parsed.texts):
        if "e" in text or "E" in text or len(text) > MAX_DECIMAL_PLACES:
            digits, _, exponent = text.lower().partition("e")
            places = len(digits.partition(".")[2]) - float(exponent or 0)
            if abs(places) > MAX_DECIMAL_PLACES:
                raise column.error(i, f"has more than {MAX_DECIMAL_PLACES} decimal places")
    return np.array(list(map(Decimal, compress(parsed.texts, pick.tolist()))), dtype=object)


def _likely_label(asides: Sequence[Aside]) -> Aside | None:
    for aside in asides:
        cells = aside.cells or ()
        if aside.reason.startswith(kinds.TEXT) and 1 < len(set(cells)) <= min(
            _MOST_LABELS, len(cells) - 1
        ):
            return aside
    return None


def _doubts(columns: Sequence[Column], parsed: Sequence[Parsed], selection: Selection) -> list[str]:
    # Among counts or ratings, few whole values are nothing special.
    whole = sum(bool((each.values % 1 == 0).all()) for each in parsed)
    edges = (
        (columns[0], columns[-1]) if 2 * whole <= len(parsed) and selection.label is None else ()
    )
    found = (kinds.doubt_about(each.name, each.cells, at_edge=each in edges) for each in columns)
    return list(filter(None, found))


def _subtotals(layout: Layout, asides: Sequence[Aside], lines: Sequence[int]) -> list[str]:
    for aside in asides:
        cells = aside.cells or ()
        for word in filter(SUMMARY.fullmatch, dict.fromkeys(cells)):
            if "total" in word.lower():
                where = f"{layout.grid.row_word} {lines[cells.index(word)]}"
                return [f"{where} says {quoted(word)}, and was used as a sample; delete such rows."]
    return []
