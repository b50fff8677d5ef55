"""What one cell says: a number, nothing, or words."""

import re
from dataclasses import dataclass

_SPREADSHEET_ERRORS = {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_WORDS = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "-nan", "Null", "None", "Missing", "n.a.")
MISSING = frozenset(
    {spelling for word in _WORDS for spelling in (word, word.lower(), word.upper())}
    | {"?", "-", "--", "–", "—", "−", ".", "..", "\\N"}
    | _SPREADSHEET_ERRORS
)

_PLAIN_SIGNS = str.maketrans(
    "０１２３４５６７８９．，＋－％−–\u00a0\u202f\u2009’", "0123456789.,+-%--   '", "\u200b\ufeff"
)
_NUMBER = re.compile(
    r"(?P<sign>[+-]?)(?P<before>(?:[A-Z]{0,2}\$|[€£¥₹₩₽])?) ?(?P<inner>[+-]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:(?:[eE]|[dD](?=[+-]))(?P<exponent>[+-]?\d{1,9}))?"
    r" ?(?P<after>[%$€£¥₹₩₽]?)",
    re.ASCII,
)
_USUAL = re.compile(r"-?\d+(?:[.,]\d+)?(?:e[+-]\d\d)?", re.ASCII)
# Thousands come in threes, or in twos before the last three, as in India.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ])\d{{3}}(?:\2\d{{3}})*"
        rf"|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
        rf"(?:[{mark}](\d*))?"
    )
    for mark, group in ((".", ","), (",", r"\."))
}


class Stored(str):
    """A number that a workbook holds as a number, so that its point is a decimal point."""

    __slots__ = ()


class Unsaved(str):
    """A formula whose value the workbook does not hold."""


@dataclass(frozen=True)
class Number:
    """A number in Python's spelling, for each decimal mark under which the cell is one."""

    readings: dict[str, str]
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark, if the cell shows which it is."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def number_in(cell: str) -> Number | None:
    if isinstance(cell, Stored):
        return Number({".": cell, ",": cell})
    text = cell if cell.isascii() else cell.translate(_PLAIN_SIGNS)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    found = _NUMBER.fullmatch(text)
    if not found or (found["sign"] and found["inner"]) or (found["before"] and found["after"]):
        return None
    unit = found["before"] or found["after"]
    exponent = int(found["exponent"] or 0) - 2 * (unit == "%")
    readings = {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(found["digits"]):
            whole = parts[1] if parts[1].isdigit() else re.sub(r"\D", "", parts[1])
            readings[mark] = (
                f"{found['sign']}{found['inner']}{whole}"
                + (f".{parts[3]}" if parts[3] else "")
                + (f"e{exponent}" if exponent else "")
            )
    return Number(readings, unit) if readings else None


def is_number(cell: str) -> bool:
    return bool(_USUAL.fullmatch(cell)) or number_in(cell) is not None


def is_word(cell: str) -> bool:
    return cell not in MISSING and not isinstance(cell, Unsaved) and not is_number(cell)


def rough_value(cell: str) -> float | None:
    """The cell's value under its likelier reading: for telling rows apart, never for results."""
    number = number_in(cell)
    return float(next(iter(number.readings.values()))) if number else None
