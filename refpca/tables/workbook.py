"""xlsx files: one sheet's cells, as text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from refpca.core.errors import InputError
from refpca.tables.plain_workbook import read_plain
from refpca.tables.sheets import check_size
from refpca.tables.table import Grid
from refpca.tables.texts import Rows

MAX_UNPACKED_BYTES = 100 * 2**20


def read_workbook(path: Path, sheet: str | None) -> Grid:
    with _refusing_damage(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB; save the sheet "
                    "as CSV"
                )
            found = read_plain(path, archive, sheet)
        if found is None:
            from refpca.tables.any_workbook import read_any  # openpyxl is slow to import

            found = read_any(path, sheet)
    title, rows = found
    filled = {line: row for line, row in rows.items() if any(row)}
    width = max(map(len, filled.values()), default=0)
    check_size(path, width * len(filled))
    padded = [row + [""] * (width - len(row)) for row in filled.values()]
    return Grid(f"{path}, sheet {title!r}", list(filled), Rows(padded), None)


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
