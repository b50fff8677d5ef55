"""What a column holds: measurements, or labels, dates and numbers that only name a row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from refpca.tables.cells import MISSING, is_number, is_word, rough_value
from refpca.tables.table import counted
from refpca.tables.texts import Cells

TEXT, EMPTY = "text", "empty"
# With more numbers than one in this many, the words are likelier to be slips than labels.
_WORDS_PER_STRAY_NUMBER = 5
_MOST_CLASSES = 10
# If this many cells from all over a column are numbers, it counts as a column of numbers.
_SAMPLE = 1000
# The first few cells rule out most warnings, which spares a pass over the rest.
_FIRST = 16
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}\b|\d{4}-\d\d$|\d\d?:\d\d|\d\d? \w{3,9} \d{4}")
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_INDEX = re.compile(r"unnamed: \d+|\.\.\.1|row\.?names?", re.IGNORECASE)
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_]?(no|number)\.?|zip|plz|(zip|post(al)?)[\W_]?code)|.*[a-z]I[Dd]"
)
_COUNTER = re.compile(
    r"(s\.? ?|.*[ _-])?n[or]\.?|#|index|idx|row|line|obs|case|sample|number", re.IGNORECASE
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datum|datetime|timestamp)", re.IGNORECASE)
_CLASS_NAME = re.compile(r"label|class|target|group|cluster|category|species|type", re.IGNORECASE)
_CODE = re.compile(r"0\d{3,}")
_YEAR = re.compile(r"(19|20)\d\d")
# A spreadsheet's serial number for 1927, and below any date written in seconds.
_EARLIEST_DATE = 10_000


def reason_to_leave(title: str | None, index: int, cells: Cells, plain: bool) -> str | None:
    """Why a column is not a feature. `plain` says that all its cells are known to be numbers."""
    present = cells if plain else cells.where(~cells.among(MISSING))
    if not present:
        return EMPTY
    if not plain and (reason := _words(present)):
        return reason
    if all(map(_COMPACT_DATE.fullmatch, present)):
        return "dates"
    if title is None:
        return None
    if (not title and index == 0) or _INDEX.fullmatch(title):
        return "row names"
    if _IDENTIFIER.fullmatch(title) and not any("." in cell.removesuffix(".0") for cell in present):
        return "an identifier"
    if _COUNTER.fullmatch(title) and min(_steps(present), default=0) > 0:
        return "row numbers"
    if _DATE_NAME.fullmatch(title) and (rough_value(present[0]) or 0) >= _EARLIEST_DATE:
        return "dates"
    return None


def warning_about(name: str, cells: Cells, *, at_edge: bool) -> str | None:
    """A warning if a feature looks like row numbers, years, codes or classes.

    Classes are looked for in the first and the last feature, and in those that are named so.
    """
    if len(cells) > _MOST_CLASSES // 2 and _steps(cells[:_FIRST]) == {1} == _steps(cells):
        return f"{name} only counts the rows; if it is no measurement, use --exclude."
    if all(map(_YEAR.fullmatch, cells)):
        return f"{name} seems to hold years; if it is no measurement, use --exclude or --label."
    if all(map(str.isdecimal, cells[:_FIRST])) and (code := _code_in(cells[:_SAMPLE])):
        return f"{name} has leading zeros, as in {code}; if it is a code, use --exclude."
    if not (at_edge or _CLASS_NAME.fullmatch(name)):
        return None
    if len(set(cells[:_FIRST])) > _MOST_CLASSES:
        return None
    values = cells.distinct()
    if 2 <= len(values) <= min(_MOST_CLASSES, len(cells) // 3) and all(map(_is_whole, values)):
        return (
            f"{name} has only {len(values)} different values, all whole; if they are classes, "
            "use --label."
        )
    return None


def _code_in(cells: Sequence[str]) -> str | None:
    return next(filter(_CODE.fullmatch, cells), None)


def _words(present: Sequence[str]) -> str | None:
    # 1.700.000 begins as 1.7.2024 does.
    if all(map(_DATE.match, present)) and not any(map(is_number, present[:_SAMPLE])):
        return "dates"
    if len(present) > _SAMPLE and not any(map(is_word, present[:: len(present) // _SAMPLE])):
        return None
    words = sum(count for cell, count in Counter(present).items() if is_word(cell))
    numbers = len(present) - words
    if not numbers:
        return TEXT
    if words > 1 and numbers <= max(1, words // _WORDS_PER_STRAY_NUMBER):
        return f"{TEXT}, but for {counted(numbers, 'number')}"
    return None


def _is_whole(cell: str) -> bool:
    return len(cell) < 19 and cell.removesuffix(".0").removeprefix("-").isdecimal()


def _steps(cells: Sequence[str]) -> set[int]:
    """The differences between neighbours, if all are whole numbers."""
    if not all(map(_is_whole, cells)):
        return set()
    return {b - a for a, b in pairwise(int(cell.removesuffix(".0")) for cell in cells)}
