"""The quick reader of workbooks, calamine, used when a scan of the XML shows that it is safe.

calamine sets aside memory for the whole box around a sheet's cells, and shows neither a formula
that has no value, nor an error, nor the digits of an integer past 2**53.
"""

import re
import zipfile
from functools import cache, reduce
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from refpca.tables import sheets
from refpca.tables.sheets import ROWS_TO_PEEK_AT, Sheet, choose, text_of

_BOX = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})([1-9]\d{0,6})"')
_UNUSUAL = (
    rb":c[\s>/]",  # cells under a prefix, which the other patterns would miss
    rb"</f>(?!<v>[^<])",
    rb"<f\b[^>]*/>(?!<v>[^<])",
    rb't=["\']e["\']',
    rb"<v>-?\d{16,}<",
)


def read_plain(path: Path, archive: zipfile.ZipFile, name: str | None) -> Sheet | None:
    parts = list(map(archive.read, archive.namelist()))
    is_computed = not any(b"fullCalcOnLoad" in part for part in parts)
    if not all(_is_plain(part, computed=is_computed) for part in parts if b"sheetData" in part):
        return None
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        visible = {
            each.name: each.visible == SheetVisibleEnum.Visible
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }
        opened: Any = cache(book.get_sheet_by_name)
        title = choose(
            path, visible, name, lambda each: opened(each).to_python(False, ROWS_TO_PEEK_AT)
        )
        rows = opened(title).to_python(skip_empty_area=False)
    except CalamineError:
        return None
    return title, {line: list(map(text_of, row)) for line, row in enumerate(rows, 1)}


def _is_plain(sheet: bytes, *, computed: bool) -> bool:
    if not (box := _BOX.search(sheet)) or (not computed and re.search(rb"<f[\s>/]", sheet)):
        return False
    column, row = box[1].decode(), box[2].decode()
    width = reduce(lambda total, letter: 26 * total + ord(letter) - ord("A") + 1, column, 0)
    outside = rf'<c(?! r="{_about_up_to(column, "A", "Z")}{_about_up_to(row, "0", "9")}")[\s>/]'
    return width * int(row) <= sheets.MAX_CELLS and not any(
        re.search(pattern, sheet) for pattern in (outside.encode(), *_UNUSUAL)
    )


def _about_up_to(last: str, low: str, high: str) -> str:
    """A pattern for column letters or row numbers: all up to `last`, and none past twice that."""
    rest = len(last) - 1
    return f"(?:[{low}-{last[0]}][{low}-{high}]{{{rest}}}|[{low}-{high}]{{0,{rest}}})"
