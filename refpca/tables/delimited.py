"""Text files: bytes to lines, and lines to cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from refpca.core.errors import InputError
from refpca.tables.cells import is_number
from refpca.tables.table import Grid
from refpca.tables.texts import Rows

MAX_BYTES = 256 * 2**20
MAX_CELLS = 25_000_000
# The separator is chosen from a sample of lines, which has fewer if they are long.
_SAMPLE_LINES, _FEWEST_LINES, _SAMPLE_CHARACTERS, _SAMPLE_CELLS = 300, 20, 2**20, 40
# From this many characters and lines on, Arrow repays its import and its calls for each column.
_LONG_TEXT, _LONG_LINES = 2**20, 300
# Titles and notes are looked for in this many characters at each end of a long file.
_END = 2**15
_NAMED = {"tab": "\t", "\\t": "\t", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n?")
_TOO_LARGE = "save it as .npy, which has no limit"


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8") from None


def read_delimited(path: Path, encoding: str | None, separator: str | None) -> Grid:
    text = _decoded(path, encoding)
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    separator = _NAMED.get(separator, separator) if separator else _separator_of(text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"--separator must be one character, tab or space, not {separator!r}")
    # Runs of spaces are one separator, so they cannot be counted as quickly.
    is_short = len(text) <= MAX_CELLS
    if not is_short and text.count("\n") + (separator != " ") * text.count(separator) > MAX_CELLS:
        raise _too_many_cells(path)
    grid = Grid(str(path), [], Rows([]), separator)
    if len(text) > _LONG_TEXT and (long := _long_grid(grid, text)):
        return long
    lines, rows = _split(grid, text)
    return replace(grid, lines=lines, rows=Rows(rows))


def _split(grid: Grid, text: str) -> tuple[list[int], list[list[str]]]:
    """The rows that are not blank, and the line on which each starts."""
    # Without `strict`, a stray quotation mark would swallow the rows up to the next one.
    reader = _reader((line[0] for line in _LINE.finditer(text)), str(grid.separator), strict=True)
    lines, rows, line, count = [], [], 1, 0
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                lines.append(line)
                rows.append(cells)
            line, count = reader.line_num + 1, count + len(row)
            if count > MAX_CELLS:
                raise _too_many_cells(grid.source)
    except csv.Error as error:
        raise grid.error(
            line, f"a quotation mark is out of place, or a cell is too long ({error})"
        ) from None
    return lines, rows


def _long_grid(grid: Grid, text: str) -> Grid | None:
    """The same rows as `_split` gives, if all between the file's two ends are alike."""
    start, stop = text.find("\n", _END) + 1, text.rfind("\n", 0, len(text) - _END) + 1
    if not 0 < start < stop or len(text) < _LONG_LINES * (text.find("\n", start) - start):
        return None
    try:
        (above, head), (below, tail) = _split(grid, text[:start]), _split(grid, text[stop:])
    except InputError:  # the fault may only be where the text was cut
        return None
    if not head:
        return None
    from refpca.tables.long_text import filled_rows, joined_rows, middle_columns

    middle = middle_columns(text, range(start, stop), str(grid.separator), len(head[-1]))
    if middle is None:
        return None
    rows, first = joined_rows(head, middle, tail), text.count("\n", 0, start) + 1
    if rows.widths().sum() > MAX_CELLS:
        raise _too_many_cells(grid.source)
    filled = filled_rows(middle)
    inside, after = (first + np.flatnonzero(filled)).tolist(), first + len(filled)
    lines = [*above, *inside, *(after - 1 + line for line in below)]
    kept = np.r_[np.ones(len(head), bool), filled, np.ones(len(tail), bool)]
    return replace(grid, lines=lines, rows=rows.where(kept))


def _too_many_cells(path: object) -> InputError:
    return InputError(f"{path} has more than {MAX_CELLS:,} cells; {_TOO_LARGE}")


def _decoded(path: Path, encoding: str | None) -> str:
    too_large = InputError(f"{path} is larger than {MAX_BYTES >> 20} MB; {_TOO_LARGE}")
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    problem = (
        f"{path} is not {encoding or 'UTF-8'} text; name its encoding, as in --encoding cp1252 "
        "or --encoding utf-16"
    )
    try:
        with path.open(encoding=encoding or "utf-8") as file:
            text = file.read(MAX_BYTES + 1)
    except UnicodeError:
        raise InputError(problem) from None
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}; try cp1252 or utf-16") from None
    if "\0" in text:
        raise InputError(problem)
    if len(text) > MAX_BYTES:  # a pipe has no size to ask for
        raise too_large
    return text.removeprefix("\ufeff").removesuffix("\x1a")


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator_of(text: str) -> str:
    """The separator that leaves the most digits standing in cells that are numbers."""
    with_digits = (line[0] for line in re.finditer(r"(?m)^[^\d\n]*\d.*", text))
    sample = [line[: csv.field_size_limit()] for line in islice(with_digits, _SAMPLE_LINES)]
    del sample[_FEWEST_LINES + _SAMPLE_CHARACTERS // max(map(len, sample), default=1) :]
    splits = {each: [next(_reader([line], each)) for line in sample] for each in "\t;|, "}
    scores = {each: _digits_in_numbers(rows) for each, rows in splits.items()}
    best = max("\t;|,", key=scores.__getitem__)
    if not scores[best]:
        return " " if scores[" "] else ","
    if scores[" "] <= scores[best]:
        return best
    # Spaces also cut labels such as "Run 12" apart, so they need more than a better score.
    if best == "\t":
        widths = {
            each: {len(row) for row in splits[each] if sum(map(is_number, row[:_SAMPLE_CELLS])) > 1}
            for each in "\t "
        }
        return " " if len(widths[" "]) == 1 < len(widths["\t"]) else best
    holding = [cell for row in splits[" "] for cell in row[:_SAMPLE_CELLS] if best in cell]
    return " " if 2 * sum(map(is_number, holding)) > len(holding) else best


def _digits_in_numbers(rows: list[list[str]]) -> float:
    """Summed over the rows of the usual width: the share of a row's digits that numbers hold."""
    width = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    total = 0.0
    for row in rows:
        if len(row) == width > 1:
            cells = [cell.strip() for cell in row[:_SAMPLE_CELLS]]
            digits = [sum(map(str.isdigit, cell)) for cell in cells]
            held = sum(count for count, cell in zip(digits, cells, strict=True) if is_number(cell))
            total += held / (sum(digits) or 1)
    return total
