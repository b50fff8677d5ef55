"""The general reader of workbooks, openpyxl. It is slow, but shows formulas and streams sheets."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.functions import fromstring

from refpca.core.errors import InputError
from refpca.tables.cells import Unsaved
from refpca.tables.sheets import Sheet, check_size, choose, text_of

_EXCEL_ROWS = 2**20


def read_any(path: Path, name: str | None) -> Sheet:
    reader = ExcelReader(path, read_only=True, data_only=True)
    with closing(reader.archive):
        reader.read()
        visible = {each.title: each.sheet_state == "visible" for each in reader.wb.worksheets}
        title = choose(path, visible, name, lambda each: _rows(reader.wb[each], values_only=True))
        rows, valueless = _cells(path, reader.wb[title], computed=_is_computed(reader))
    if valueless:
        with closing(openpyxl.load_workbook(path, read_only=True)) as book:
            for line, cells in enumerate(islice(_rows(book[title]), max(valueless)), 1):
                for j in valueless.get(line, ()):
                    if cells[j].data_type == "f":
                        rows[line][j] = Unsaved("=")
    return title, rows


def _is_computed(reader: Any) -> bool:
    """Programs that cannot compute formulas save 0 for each, and ask for all to be recomputed."""
    # Not from openpyxl's `calculation`, which says True where the file says nothing.
    workbook = fromstring(reader.archive.read(reader.parser.workbook_part_name))
    settings = workbook.find("{*}calcPr")
    return settings is None or settings.get("fullCalcOnLoad") not in ("1", "true")


def _rows(sheet: Any, *, values_only: bool = False) -> Any:
    sheet.reset_dimensions()  # programs declare sizes that are too small, or absurdly large
    return sheet.iter_rows(values_only=values_only)


def _cells(
    path: Path, sheet: Any, *, computed: bool
) -> tuple[dict[int, list[str]], dict[int, list[int]]]:
    """By row number: the cells, and the positions of those that may be unsaved formulas."""
    rows, valueless, count = {}, {}, 0
    placeholders = (None,) if computed else (None, 0)
    for line, cells in enumerate(_rows(sheet), 1):
        count += len(cells)
        check_size(path, count)
        if line > _EXCEL_ROWS:
            raise InputError(f"{path} has more rows than a sheet can hold")
        if cells:
            rows[line] = [text_of(cell.value) for cell in cells]
            if suspects := [
                j
                for j, cell in enumerate(cells)
                if cell.value in placeholders and cell is not EMPTY_CELL and cell.data_type == "n"
            ]:
                valueless[line] = suspects
    return rows, valueless
