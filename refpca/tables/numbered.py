"""Whether a first row of numbers may be a header: years, hours, wavelengths or column numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import prod

from refpca.tables.cells import MISSING, is_word, rough_value

_YEARS = range(1800, 2201)
_HEADING = re.compile(
    r"(.*[\W_])?(id|name|label|sample|subject|gene|probe|country|region|site|time|year)s?",
    re.IGNORECASE,
)
# The first row is suspected if a row of data would look like it with less than this chance.
_UNLIKELY = 0.01
_ENOUGH_ROWS = 2


def looks_like_names(
    first: Sequence[str], below: Sequence[Sequence[str]], named: list[int]
) -> bool:
    """`named` are the columns of numbers in which `first` has a number. Cells may be missing."""
    if len(named) < 2 or not below:
        return False
    names = _numbers([first[j] for j in named])
    columns = [_numbers([row[j] for row in below]) for j in named]
    rest = [row for row in (_numbers([row[j] for j in named]) for row in below) if row]
    whole, ordered = all(first[j].isdecimal() for j in named), _in_order(names)
    distinct = len(set(names)) == len(names)

    if distinct and (whole or ordered) and _has_heading(first, below):
        return True
    if whole and ordered and _are_years(names) and not any(map(_are_years, rest)):
        return True
    if len(rest) < _ENOUGH_ROWS:
        return False
    if distinct and whole and _chance_of_whole(below, named) < _UNLIKELY:
        return True
    filled = [(x, column) for x, column in zip(names, columns, strict=True) if column]
    if len(rest) >= 4 and all(_is_far(x, column) for x, column in filled):
        return True
    if not ordered:
        return False
    even = len({f"{b - a:.6g}" for a, b in pairwise(names)}) == 1
    disordered = sum(not _in_order(row) for row in rest) > len(rest) / 2
    fractional = sum(not all(x.is_integer() for x in row) for row in rest) > len(rest) / 2
    return (
        (whole and _are_years(names) and even and disordered and len(names) > 2)
        or (whole and fractional and (len(names) > (2 if even else 3) or names == [0, 1]))
        or (disordered and len(names) >= (4 if even else 8))
    )


def _has_heading(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A word such as "gene" that stands above labels, and is unlike them."""
    for j, cell in enumerate(first):
        labels = [row[j] for row in below if row[j] not in MISSING]
        if not (is_word(cell) and labels) or cell in labels or _has_digit(cell):
            continue
        if _HEADING.fullmatch(cell) and not any(map(_HEADING.fullmatch, labels)):
            return True
        if len(labels) > _ENOUGH_ROWS and all(map(_has_digit, labels)):
            return True
    return False


def _chance_of_whole(below: Sequence[Sequence[str]], named: list[int]) -> float:
    """The chance that a row like these has no decimals, by Laplace's rule of succession."""
    columns = ([row[j] for row in below if row[j] not in MISSING] for j in named)
    counts = [
        (sum(cell.lstrip("-").isdecimal() for cell in cells), len(cells)) for cells in columns
    ]
    # One row of whole numbers among the others shows that such rows occur.
    if any(all(row[j].lstrip("-").isdecimal() for j in named) for row in below):
        return 1.0
    return prod((whole + 1) / (count + 2) for whole, count in counts if 2 * whole < count)


def _is_far(x: float, column: list[float]) -> bool:
    margin = 3 * (max(column) - min(column))
    return not min(column) - margin <= x <= max(column) + margin


def _numbers(cells: Sequence[str]) -> list[float]:
    return [x for x in map(rough_value, cells) if x is not None]


def _are_years(row: list[float]) -> bool:
    return min(row) >= _YEARS[0] and max(row) <= _YEARS[-1]


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _in_order(row: list[float]) -> bool:
    return all(a < b for a, b in pairwise(row)) or all(a > b for a, b in pairwise(row))
