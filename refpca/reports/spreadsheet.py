"""CSV in which people's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from refpca.reports.text import printable

#: Excel takes a CSV file for UTF-8 only when it starts with a byte-order mark.
EXCEL_MARK = "\ufeff"
# A spreadsheet runs a cell that starts so. A number or a lone dash is no formula.
_FORMULA = re.compile(r"(?![+-]?[\d.,]*$|-[\d.]+e[+-]?\d+$)\s*[=+\-@]|[\t\r]")


def as_cell(text: str) -> str:
    """With control characters spelled out, and an apostrophe before what would be a formula."""
    guard = "'" if _FORMULA.match(text) else ""
    return guard + (text if text.isprintable() else printable(text.replace("\r\n", "\n")))


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    return text.getvalue()
