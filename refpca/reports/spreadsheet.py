"""CSV in which people's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

#: Excel takes a CSV file for UTF-8 only when it starts with a byte-order mark.
EXCEL_MARK = "\ufeff"
# A spreadsheet runs a cell that starts so. A number or a lone dash is no formula.
_FORMULA = re.compile(r"(?![+-]?[\d.,]*$|-[\d.]+e[+-]?\d+$)\s*[=+\-@]|[\t\r]")


def to_csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    safe = (
        [("'" if _FORMULA.match(cell) else "") + cell.replace("\0", "") for cell in row]
        for row in rows
    )
    csv.writer(text, delimiter=delimiter).writerows(safe)
    return text.getvalue()
