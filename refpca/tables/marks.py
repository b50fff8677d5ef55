"""A column's numbers: which mark is the decimal one, and what each cell then says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.tables.cells import Number, Stored, Unsaved, number_in
from refpca.tables.table import Grid, quoted
from refpca.tables.texts import Cells

_BARE = b"0123456789eE+-"
# Cells that cannot show which mark is the decimal one.
_NO_CLEAR_MARK = "[^.,]*|-?[1-9][0-9]{0,2}[.,][0-9]{3}"
_WORD_FOR = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}


@dataclass(frozen=True, eq=False)
class Parsed:
    """A column's cells in Python's spelling, their values, and what was assumed on the way."""

    texts: Cells
    values: Floats
    mark: str
    notes: tuple[str, ...] = ()


def bare_numbers(cells: Cells) -> Parsed | None:
    """The quick way, for cells with digits and one kind of mark, taken as the decimal one."""
    others = cells.joined().translate(None, _BARE)
    mark = "," if b"," in others else "."
    if others.translate(None, mark.encode()):
        return None
    texts = cells if mark == "." else cells.with_points()
    return None if (values := texts.floats()) is None else Parsed(texts, values, mark)


@dataclass(frozen=True, eq=False)
class Column:
    """A feature's cells, none of them missing. `quick` is their `bare_numbers`, if any."""

    grid: Grid
    name: str
    lines: Sequence[int]
    cells: Cells
    quick: Parsed | None

    def error(self, i: int, problem: str) -> InputError:
        return self.grid.error(self.lines[i], f"{quoted(self.cells[i])} {problem}", self.name)


def parse(columns: Sequence[Column], decimal: str | None) -> tuple[list[Parsed], set[str]]:
    """Each column's numbers, and the decimal marks that are known to be in use.

    A cell such as 1,234 is settled by `decimal`, by its own column, or by all the others.
    """
    shown = [decimal or _mark_shown(column) for column in columns]
    in_file = set(filter(None, shown))
    usual = next(iter(in_file)) if len(in_file) == 1 else None
    parsed = []
    for column, own in zip(columns, shown, strict=True):
        mark = own or usual or _mark_by_default(column, commas_elsewhere="," in in_file)
        quick = column.quick
        if quick and (quick.mark == mark or quick.mark.encode() not in column.cells.joined()):
            parsed.append(quick)
        else:
            parsed.append(_cell_by_cell(column, mark, told=bool(decimal)))
        if not np.isfinite(parsed[-1].values).all():
            raise column.error(int(np.isinf(parsed[-1].values).argmax()), "is too large")
    return parsed, in_file


def _mark_shown(column: Column) -> str | None:
    if column.quick and column.quick.mark.encode() not in column.cells.joined():
        return None
    if all(isinstance(cell, Stored) for cell in column.cells):
        return None
    marked = map(number_in, column.cells.unlike(_NO_CLEAR_MARK))
    return next((number.mark for number in marked if number and number.mark), None)


def _mark_by_default(column: Column, *, commas_elsewhere: bool) -> str:
    """1.234 has a decimal point, except where commas are in use. 1,234 has no default."""
    suspect = ".," if commas_elsewhere or column.grid.separator == ";" else ","
    if not any(mark.encode() in column.cells.joined() for mark in suspect):
        return "."
    for i, cell in enumerate(column.cells):
        if any(mark in cell for mark in suspect) and (found := number_in(cell)) and found.ambiguous:
            raise _ambiguity(column, i)
    return "."


def _ambiguity(column: Column, i: int) -> InputError:
    return column.error(
        i,
        "has a mark for decimals or thousands; name the decimal one: --decimal . or --decimal ,",
    )


def _cell_by_cell(column: Column, mark: str, *, told: bool) -> Parsed:
    column = replace(column, cells=Cells(list(column.cells)))
    numbers = [_number(column, i, mark) for i in range(len(column.cells))]
    texts = [number.readings[mark] for number in numbers]
    values = np.fromiter(map(float, texts), np.float64, len(texts))
    notes = []

    grouped = [i for i, number in enumerate(numbers) if _is_grouped(column.cells[i], number, mark)]
    if grouped:
        # Among numbers with decimals, a lone 5,123 is as likely to be a slip for 5.123.
        unsure = all(numbers[i].ambiguous for i in grouped) and any("." in text for text in texts)
        if unsure and not told:
            raise _ambiguity(column, grouped[0])
        notes.append(
            f"In {column.name}, {quoted(column.cells[grouped[0]])} is {texts[grouped[0]]}."
        )

    # A plain number may be in any currency, but 12 among percentages may be 12% or 1200%.
    percent = next((i for i, number in enumerate(numbers) if number.unit == "%"), None)
    with_unit = [i for i, n in enumerate(numbers) if n.unit or (percent is not None and values[i])]
    for i in with_unit:
        if numbers[i].unit != numbers[first := with_unit[0]].unit:
            raise column.error(
                i,
                f"is not in the unit of {quoted(column.cells[first])} on "
                f"{column.grid.row_word} {column.lines[first]}",
            )
    if percent is not None:
        notes.append(f"In {column.name}, {quoted(column.cells[percent])} is {values[percent]:g}.")
    return Parsed(Cells(texts), values, mark, tuple(notes))


def _is_grouped(cell: str, number: Number, mark: str) -> bool:
    return _OTHER[mark] in cell and bool(number.mark or number.ambiguous)


def _number(column: Column, i: int, mark: str) -> Number:
    if isinstance(column.cells[i], Unsaved):
        raise column.grid.error(
            column.lines[i],
            "a formula has no saved value; open the workbook in a spreadsheet and save it again",
            column.name,
        )
    number = number_in(column.cells[i])
    if number is None:
        raise column.error(
            i,
            "is not a number; mend it, or leave the column out with --exclude. If it marks a "
            "missing value, empty the cell and add --drop-incomplete",
        )
    if mark not in number.readings:
        like = next((c for c in column.cells if (n := number_in(c)) and n.mark == mark), None)
        raise column.error(
            i,
            f"is not a number with a decimal {_WORD_FOR[mark]}"
            + (f", as {quoted(like)} is" if like else ""),
        )
    return number
