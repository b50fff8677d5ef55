"""An instructor's CSV file, held so that it can be written back with only some cells changed."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refpca.core.errors import InputError
from refpca.reports.spreadsheet import EXCEL_MARK, as_cell

MAX_BYTES = 64 * 2**20
NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]+)?")


@dataclass(frozen=True)
class Sheet:
    """`rows` are as in the file, blank and short ones too, and `mark` is its byte-order mark."""

    path: Path
    rows: list[list[str]]
    delimiter: str
    mark: str

    @cached_property
    def _used(self) -> list[int]:
        return [i for i, row in enumerate(self.rows) if any(map(str.strip, row))]

    @property
    def header_row(self) -> int:
        return self._used[0]

    @cached_property
    def header(self) -> list[str]:
        return [" ".join(each.split()) for each in self.rows[self.header_row]] if self._used else []

    @cached_property
    def body(self) -> list[int]:
        return self._used[1:]

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    def column(self, column: int) -> list[str]:
        return [self.cell(row, column) for row in self.body]

    def text_with(self, changes: Mapping[tuple[int, int], str]) -> str:
        rows = [list(row) for row in self.rows]
        for (row, column), cell in changes.items():
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = as_cell(cell)
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(rows)
        return self.mark + text.getvalue()


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB")
    try:
        whole = path.read_bytes().decode()  # as bytes, so that line ends inside cells are kept
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it again as CSV in UTF-8") from None
    text = whole.removeprefix(EXCEL_MARK)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    # Without `strict`, a stray quotation mark would swallow the rows up to the next one.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        return Sheet(path, list(reader), delimiter, EXCEL_MARK if text != whole else "")
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}, is not valid CSV: {error}") from None


def number(text: str) -> float:
    return float(text.replace(",", "."))
