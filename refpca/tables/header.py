"""The top of a table: titles, the header, a row of units, and where the data starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from refpca.tables.cells import is_number, is_word
from refpca.tables.numbered import looks_like_names
from refpca.tables.table import Grid, quoted

_UNIT = re.compile(
    r"[-=:]*|[(\[].*[)\]]|.*[%°/²³$€£].*|per .*|units?|counts?|years?|days?|hours?|min|sec|deg"
    r"|pp[mb]|usd|eur|lbs?|in|ft|[kcdmµμun]?(m|g|l|s|h|v|a|w|j|n|k|hz|pa|mol|bar|cal)[23]?",
    re.IGNORECASE,
)
_ROWS_COMPARED = 50


@dataclass(frozen=True)
class Top:
    """Indices into the grid's rows. Those between the header and the data hold units."""

    header: int | None
    start: int


def is_comment(row: Sequence[str]) -> bool:
    return row[0] == "#" or row[0].startswith(("# ", "##", "```"))


@dataclass(frozen=True)
class _Rows:
    """A grid's rows, seen through the columns in which most cells are numbers."""

    grid: Grid
    width: int
    numeric: Sequence[int]

    def cells(self, i: int) -> list[str]:
        row = self.grid.rows[i]
        return [row[j] for j in self.numeric if j < len(row)]

    def numbers(self, i: int) -> int:
        return 0 if is_comment(self.grid.rows[i]) else sum(map(is_number, self.cells(i)))

    def wordy(self, i: int) -> bool:
        return not self.numbers(i) and any(map(is_word, self.cells(i)))

    def fits(self, i: int) -> bool:
        row = self.grid.rows[i]
        return len(row) >= self.width and not any(row[self.width :])

    def touches_next(self, i: int) -> bool:
        return self.grid.lines[i] + 1 == self.grid.lines[i + 1]

    def is_sound_data(self, i: int) -> bool:
        return self.fits(i) and 2 * self.numbers(i) > len(self.numeric)

    def may_be_data(self, i: int) -> bool:
        if self.fits(i):
            return bool(self.numbers(i)) or (all(self.cells(i)) and not self.wordy(i))
        return bool(self.numbers(i)) and not any(map(is_word, self.cells(i)))

    def may_be_header(self, i: int) -> bool:
        row = self.grid.rows[i]
        if not self.wordy(i) or sum(map(bool, row)) < min(2, self.width):
            return False
        if is_comment(row):
            return len(row) - (row[0] == "#" and self.grid.separator == " ") == self.width
        # Any title has several cells where spaces separate them. Elsewhere, a wrong count of
        # names shows that the data is cut wrongly.
        miscounted = self.grid.separator != " " and self.touches_next(i)
        return self.fits(i) or len(row) == self.width - 1 or miscounted


def find_top(grid: Grid, width: int, numeric: Sequence[int], header: int | None) -> Top:
    """`numeric` are the columns in which most cells are numbers."""
    rows, every = _Rows(grid, width, numeric), range(len(grid.rows))
    if header:
        if header not in grid.lines[:-1]:
            raise grid.error(header, "--header names it, but it is blank or has no rows below it")
        below = grid.lines.index(header) + 1
        units = rows.wordy(below) and not re.search(r"(?<![a-z])\d", " ".join(rows.cells(below)))
        return Top(below - 1, below + units)

    start = next(chain(filter(rows.is_sound_data, every), filter(rows.numbers, every)), 0)
    at = next(filter(rows.may_be_header, reversed(range(start))), None)
    if at is not None and header is None:
        no_units = set(grid.rows[at + 1]) <= {"", "-"}
        return Top(_names_or_units(rows, at), at + 1 + no_units)
    while start and rows.may_be_data(start - 1):
        start -= 1
    return _headless(grid, start, numeric) if header is None else Top(None, start)


def _names_or_units(rows: _Rows, at: int) -> int:
    """The header: the last row of words, or the one above it if that row holds units."""
    grid, above = rows.grid, at - 1
    if not (at and rows.wordy(above) and rows.fits(above) and rows.touches_next(above)):
        return at
    upper = rows.cells(above)
    if not all(upper) or len(set(upper)) < len(upper) or is_comment(grid.rows[above]):
        return at  # a title, or the names of groups of columns
    if _are_units(rows.cells(at)) and not _are_units(upper):
        return above
    name, cell = next(pair for pair in zip(upper, rows.cells(at), strict=False) if is_word(pair[1]))
    raise grid.error(
        grid.lines[at],
        f"{quoted(cell)} is not a number; mend it, or if this is a row of names or units, say "
        f"which is the header: --header {grid.lines[above]} or --header {grid.lines[at]}",
        " ".join(name.split()),
    )


def _are_units(cells: Sequence[str]) -> bool:
    """No list of units is complete, so most of the cells are enough, if none could be a number."""
    others = [cell for cell in cells if not _UNIT.fullmatch(cell)]
    known = sum(map(bool, cells)) - len(others)
    return not others or (known > len(others) and not re.search(r"\d", " ".join(others)))


def _headless(grid: Grid, start: int, numeric: Sequence[int]) -> Top:
    """No row of words stands above the numbers, but the first of them may be names."""
    first, line = grid.rows[start], grid.lines[start]
    choice = (
        f"for a header use --header {line}, for data --header 0, and for a title --first-line "
        f"{line + 1}"
    )
    if words := [j for j in numeric if j < len(first) and is_word(first[j])]:
        raise grid.error(
            line, f"{quoted(first[words[0]])} is not a number, unlike the rest; {choice}",
            f"column {words[0] + 1}",
        )  # fmt: skip
    named = [j for j in numeric if j < len(first) and is_number(first[j])]
    rows = grid.rows[start : start + _ROWS_COMPARED]
    below = [row for row in rows[1:] if len(row) >= len(first)]
    if not looks_like_names(first, below, named):
        return Top(None, start)
    if not first[0] and all(row[0] for row in rows[1:]):  # the empty corner above row names
        return Top(start, start + 1)
    sample = ", ".join(first[j] for j in named[:3])
    raise grid.error(line, f"{sample}… could be the columns' names; {choice}")
