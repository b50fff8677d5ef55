"""Rows that are not samples: notes below a table, and totals in it or below it."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from refpca.tables.cells import Unsaved, is_number, number_in, rough_value
from refpca.tables.header import is_comment
from refpca.tables.table import Grid, quoted
from refpca.tables.texts import Rows

SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sums?|summe|gesamt|somme|suma|totaal|итого|合計|合计|总计"
    r"|mean|average|avg|mittelwert|moyenne|median|min(imum)?|max(imum)?"
    r"|sd|std|st(d|andard)?\.? ?dev(iation)?|standardabweichung)[.:]?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*#]\D|[^\d:]+:(\s|$)|([^\s\d]+\s){3}")
_FEWEST_ROWS = 2
# In fewer rows than this, a row with nothing else odd about it can be a sum by chance.
_FEWEST_SUMMED = 4
_COLUMNS_SUMMED = 3


def find_end(grid: Grid, start: int, numeric: Sequence[int]) -> tuple[int, list[tuple[int, str]]]:
    """The index after the last row of data, and the lines from there on, with what they are."""
    end = len(grid.rows)
    while end > start + 1 and _is_note(grid, end - 1, numeric):
        end -= 1
    notes = [(line, "below the table") for line in grid.lines[end:]]

    stop, rows = end, grid.rows[start:end]
    while stop > start + _FEWEST_ROWS and _is_marked(rows, stop - 1 - start):
        stop -= 1
    if stop < end:
        if any(_summarizes(row, grid.rows[start:stop], numeric) for row in grid.rows[stop:end]):
            return stop, [(line, "totals") for line in grid.lines[stop:end]] + notes
        word = next(filter(SUMMARY.fullmatch, grid.rows[stop]))
        doubt = f"it says {quoted(word)}, but its numbers are not those of the rows above"
    else:
        stop = end - 1
        body, last = grid.rows[start:stop], grid.rows[stop]
        filled = [j for j in numeric if j < len(last) and is_number(last[j])][-_COLUMNS_SUMMED:]
        unlabelled = last.count("") > grid.rows[stop - 1].count("")
        if len(body) < (_FEWEST_ROWS if unlabelled else _FEWEST_SUMMED) or len(filled) < 2:
            return end, notes
        if not all(_adds_up(last, body, j, 1) for j in filled):
            return end, notes
        doubt = "its numbers are the sums of the rows above"
    raise grid.error(
        grid.lines[stop],
        f"{doubt}; leave it out with --last-line {grid.lines[stop - 1]}, or keep it with "
        f"--last-line {grid.lines[end - 1]}",
    )


def find_subtotals(grid: Grid, start: int, width: int, numeric: Sequence[int]) -> list[int]:
    """The indices of the rows that say Total, and are the sums of the rows since the last such."""
    rows, marked = grid.rows, set()
    for j in set(range(width)) - set(numeric):
        labels = rows.column(j).distinct()
        if words := {word for word in filter(SUMMARY.fullmatch, labels) if "total" in word.lower()}:
            marked |= set((start + np.flatnonzero(rows[start:].column(j).among(words))).tolist())
    found = []
    for before, i in pairwise([start - 1, *sorted(marked)]):
        row, group = rows[i], rows[before + 1 : i]
        filled = [j for j in numeric if j < len(row) and rough_value(row[j])][-_COLUMNS_SUMMED:]
        if (
            filled
            and len(group) >= _FEWEST_ROWS
            and all(_adds_up(row, group, j, 1) for j in filled)
        ):
            found.append(i)
    return found


def _is_marked(rows: Rows, i: int) -> bool:
    """Whether a row says Total and the row above does not, or alone has a word such as Mean."""
    return any(
        word not in rows[i - 1] if "total" in word.lower() else sum(word in r for r in rows) == 1
        for word in filter(SUMMARY.fullmatch, rows[i])
    )


def _summarizes(row: list[str], body: Rows, numeric: Sequence[int]) -> bool:
    cells = {j: row[j] for j in numeric if j < len(row)}
    if any(isinstance(cell, Unsaved) for cell in cells.values()):
        return True
    filled = [j for j, cell in cells.items() if is_number(cell)][-_COLUMNS_SUMMED:]
    return 2 * sum(_adds_up(row, body, j, 1, len(body)) for j in filled) >= len(filled) > 0


def _is_note(grid: Grid, i: int, numeric: Sequence[int]) -> bool:
    row = grid.rows[i]
    filled = [cell for cell in row if cell]
    numbers = sum(is_number(row[j]) for j in numeric if j < len(row))
    if is_comment(row):
        return True
    if numbers or any(isinstance(cell, Unsaved) for cell in row):
        return len(row) < len(grid.rows[i - 1]) and bool(_NOTE.match(filled[0]))
    after_a_gap = grid.lines[i] > grid.lines[i - 1] + 1
    alone = len(filled) == 1 or len(row) != len(grid.rows[i - 1])
    return alone and (after_a_gap or bool(_NOTE.match(" ".join(filled))))


def _adds_up(row: list[str], body: Rows, j: int, *divisors: int) -> bool:
    """Whether a cell is its column's sum over one of the divisors, to the digits that it shows."""
    number = number_in(row[j])
    for mark, text in number.readings.items() if number else ():
        stated = float(text)
        digits, _, exponent = text.partition("e")
        step = float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")
        values = (
            float(found.readings.get(mark, 0))
            for other in body
            if j < len(other) and (found := number_in(other[j]))
        )
        total = size = 0.0
        for count, value in enumerate(values, 1):
            total, size = total + value, size + abs(value)
            # Most last rows are data, and a few rows of a long table show it.
            if divisors == (1,) and count >= 100 and size > 10 * abs(stated):
                return False
        slack = step / 2 + len(body) * 2.0**-52 * size
        if stated and any(abs(total / divisor - stated) <= slack for divisor in divisors):
            return True
    return False
