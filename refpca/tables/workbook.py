"""xlsx files: one sheet's cells, as text."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.functions import fromstring

from refpca.core.errors import InputError
from refpca.tables.cells import Stored, Unsaved, is_number
from refpca.tables.table import Grid, listed

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CELLS = 3_000_000
_EXCEL_ROWS = 2**20
_ROWS_TO_PEEK_AT = 200


def read_workbook(path: Path, sheet: str | None) -> Grid:
    with _refusing_damage(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB; save the sheet "
                    "as CSV"
                )
        reader = ExcelReader(path, read_only=True, data_only=True)
        with closing(reader.archive):
            reader.read()
            chosen = _choose(path, reader.wb.worksheets, sheet)
            rows, valueless = _cells(path, chosen, computed=_is_computed(reader))
        if valueless:
            with closing(openpyxl.load_workbook(path, read_only=True)) as book:
                for line, cells in enumerate(islice(_rows(book[chosen.title]), max(valueless)), 1):
                    for j in valueless.get(line, ()):
                        if cells[j].data_type == "f":
                            rows[line][j] = Unsaved("=")

    filled = {line: row for line, row in rows.items() if any(row)}
    width = max(map(len, filled.values()), default=0)
    _check_size(path, width * len(filled))
    padded = [row + [""] * (width - len(row)) for row in filled.values()]
    return Grid(f"{path}, sheet {chosen.title!r}", list(filled), padded, None)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        # openpyxl warns about styles and extensions, which hold no data.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # a damaged workbook fails in any of openpyxl's parsers' ways
        cause = " ".join(str(error).split())
        raise InputError(f"{path} is not a readable xlsx workbook: {cause}") from None


def _is_computed(reader: Any) -> bool:
    """Programs that cannot compute formulas save 0 for each, and ask for all to be recomputed."""
    # Not from openpyxl's `calculation`, which says True where the file says nothing.
    workbook = fromstring(reader.archive.read(reader.parser.workbook_part_name))
    settings = workbook.find("{*}calcPr")
    return settings is None or settings.get("fullCalcOnLoad") not in ("1", "true")


def _choose(path: Path, sheets: list[Any], name: str | None) -> Any:
    titles = [each.title for each in sheets]
    if name is not None:
        positions = [str(i) for i in range(1, len(sheets) + 1)]
        for keys in (titles, positions):
            if name in keys:
                return sheets[keys.index(name)]
        raise InputError(f"{path} has no sheet {name!r}; it has {listed(list(map(repr, titles)))}")
    tables = [each for each in sheets if each.sheet_state == "visible" and _has_numbers(each)]
    if len(tables) > 1:
        names = listed([repr(each.title) for each in tables])
        raise InputError(f"{path} has numbers on the sheets {names}; choose one with --sheet")
    return (tables or sheets)[0]


def _has_numbers(sheet: Any) -> bool:
    rows = islice(_rows(sheet), _ROWS_TO_PEEK_AT)
    return sum(any(is_number(_text(cell.value)) for cell in row) for row in rows) > 1


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # programs declare sizes that are too small, or absurdly large
    return sheet.iter_rows()


def _cells(
    path: Path, sheet: Any, *, computed: bool
) -> tuple[dict[int, list[str]], dict[int, list[int]]]:
    """By row number: the cells, and the positions of those that may be unsaved formulas."""
    rows, valueless, count = {}, {}, 0
    placeholders = (None,) if computed else (None, 0)
    for line, cells in enumerate(_rows(sheet), 1):
        count += len(cells)
        _check_size(path, count)
        if line > _EXCEL_ROWS:
            raise InputError(f"{path} has more rows than a sheet can hold")
        if cells:
            rows[line] = [_text(cell.value) for cell in cells]
            if suspects := [
                j
                for j, cell in enumerate(cells)
                if cell.value in placeholders and cell is not EMPTY_CELL and cell.data_type == "n"
            ]:
                valueless[line] = suspects
    return rows, valueless


def _check_size(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{path} spans more than {MAX_CELLS:,} cells; save the table as CSV")


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return Stored(repr(value))  # the shortest decimal that gives this float: what was typed
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip()
