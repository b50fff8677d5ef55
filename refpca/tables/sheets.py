"""What both readers of workbooks share: the limits, the choice of a sheet, and a value's text."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from refpca.core.errors import InputError
from refpca.tables.cells import Stored, is_number
from refpca.tables.table import listed

MAX_CELLS = 3_000_000
ROWS_TO_PEEK_AT = 200
#: A sheet's title, and its cells by row number.
Sheet = tuple[str, dict[int, list[str]]]


def choose(
    path: Path,
    visible: dict[str, bool],
    name: str | None,
    values_of: Callable[[str], Iterable[Sequence[object]]],
) -> str:
    """The title of the sheet with this name or position, or else of the one that has numbers."""
    titles = list(visible)
    if name is not None:
        positions = [str(i) for i in range(1, len(titles) + 1)]
        for keys in (titles, positions):
            if name in keys:
                return titles[keys.index(name)]
        raise InputError(f"{path} has no sheet {name!r}; it has {listed(list(map(repr, titles)))}")
    if len(titles) == 1:
        return titles[0]
    tables = [title for title in titles if visible[title] and _has_numbers(values_of(title))]
    if len(tables) > 1:
        names = listed(list(map(repr, tables)))
        raise InputError(f"{path} has numbers on the sheets {names}; choose one with --sheet")
    return (tables or titles)[0]


def _has_numbers(rows: Iterable[Sequence[object]]) -> bool:
    first = islice(rows, ROWS_TO_PEEK_AT)
    return sum(any(is_number(text_of(value)) for value in row) for row in first) > 1


def check_size(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{path} spans more than {MAX_CELLS:,} cells; save the table as CSV")


def text_of(value: object) -> str:
    if type(value) is float or type(value) is int:
        # The shortest decimal that gives this float: what was typed.
        return Stored(repr(value).removesuffix(".0"))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).strip()
