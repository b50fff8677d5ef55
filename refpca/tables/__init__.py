"""Read a table of numbers as people save one. An ambiguous file is refused, with advice."""

from pathlib import Path

from refpca.core.errors import InputError
from refpca.tables.columns import table_from
from refpca.tables.delimited import read_delimited, read_text
from refpca.tables.layout import lay_out
from refpca.tables.npy import read_npy
from refpca.tables.table import Choices, Table

__all__ = ["Choices", "Table", "read_table", "read_text"]

_WORKBOOKS = {".xlsx", ".xlsm"}
_OTHER_FORMATS = {
    ".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".npz", ".mat", ".h5", ".pkl",
    ".rds", ".sav", ".dta", ".json", ".zip", ".gz",
}  # fmt: skip
_NO_CHOICES = Choices()


def read_table(path: Path, choices: Choices = _NO_CHOICES, *, exact: bool = False) -> Table:
    """With `exact`, a text file's or a workbook's numbers are also kept as they were typed."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: {suffix} files are not read; save it as CSV, xlsx or npy")
    if min(choices.header or 0, choices.first_line or 0, choices.last_line or 0) < 0:
        raise InputError("--header, --first-line and --last-line count lines from 1")
    if choices.decimal not in (None, ".", ","):
        raise InputError(f"--decimal must be '.' or ',', not {choices.decimal!r}")
    if choices.sheet is not None and suffix not in _WORKBOOKS:
        raise InputError(f"--sheet is for xlsx files, and {path} is not one")
    if suffix == ".npy":
        if choices.header or choices.first_line or choices.last_line:
            raise InputError(f"{path} has no lines for --header, --first-line or --last-line")
        return read_npy(path, choices)
    if suffix in _WORKBOOKS:
        from refpca.tables.workbook import read_workbook

        grid = read_workbook(path, choices.sheet)
    else:
        grid = read_delimited(path, choices.encoding, choices.separator)
    return table_from(lay_out(grid, choices), choices, exact=exact)
