"""The readers' options, the rows that they find, and the table that they return."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from refpca.core.arrays import Numbers
from refpca.core.entries import Long
from refpca.core.errors import InputError
from refpca.core.reals import Reals
from refpca.tables.texts import Rows

_MOST_LISTED = 12
_LONGEST_QUOTED = 40


@dataclass(frozen=True)
class Choices:
    """What the file cannot say for itself. A column is a name, a position from 1, or "2-5".

    Attributes:
        header: The line that names the columns, or 0 when none does.
        first_line, last_line: Lines outside these are not looked at.
    """

    columns: Sequence[str] = ()
    exclude: Sequence[str] = ()
    label: str | None = None
    drop_incomplete: bool = False
    header: int | None = None
    first_line: int | None = None
    last_line: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Aside:
    """A column that is not a feature, with the reason, and its cells (n,) if they are labels."""

    name: str
    reason: str
    cells: Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """The numbers of a file, and an account of all else in it.

    Attributes:
        values: (n, d): float64, or an npy file's own type, mapped from the disk.
        decimals: (n, d), the same as typed, if they were asked for and the file has them.
        long: By index, the columns (n,) whose spread `values` would blur, as typed.
        row_word: What the file's rows are called: "line" or "row".
        lines: (n,), where each row is in the file, from 1.
        dropped: The lines of incomplete rows.
        skipped: The lines around the table that are neither data nor header, with the reason.
        notes: How marks in the numbers were read.
        warnings: What was used, and perhaps should not have been.
        separator, mark: The separator and the decimal mark for CSV files that the spreadsheet
            which saved this one would read rightly.
    """

    source: str
    features: tuple[str, ...]
    values: Numbers
    row_word: str
    lines: Sequence[int]
    decimals: Reals | None = None
    label: Aside | None = None
    left_out: tuple[Aside, ...] = ()
    dropped: Sequence[int] = ()
    skipped: tuple[tuple[int, str], ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    long: Mapping[int, Long] = field(default_factory=dict)
    separator: str = ","
    mark: str = "."

    @property
    def numbers(self) -> Numbers | Reals:
        """What a float64 solver is given: `values`, with the long columns as typed."""
        return Reals(self.values, self.long) if self.long else self.values

    def account(self) -> list[str]:
        """What was used and what was not, in sentences."""
        n, d = self.values.shape
        said = [
            f"Used {counted(n, 'row')} and {counted(d, 'column')} of {self.source}: "
            f"{listed(self.features, 40)}."
        ]
        if self.left_out:
            asides = [f"{each.name} ({each.reason})" for each in self.left_out]
            said.append(f"Left out {counted(len(asides), 'column')}: {listed(asides, 40)}.")
        if self.dropped:
            said.append(
                f"Left out {counted(len(self.dropped), 'incomplete row')}: "
                f"{self._lines(self.dropped)}."
            )
        for reason in dict.fromkeys(reason for _, reason in self.skipped):
            lines = [line for line, why in self.skipped if why == reason]
            said.append(f"Left out {self._lines(lines)} ({reason}).")
        return [*said, *self.notes]

    def _lines(self, lines: Sequence[int]) -> str:
        return f"{self.row_word}{'s' * (len(lines) > 1)} {listed(lines)}"


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's rows that are not blank, as text. A workbook has no separator."""

    source: str
    lines: list[int]
    rows: Rows
    separator: str | None

    @property
    def row_word(self) -> str:
        return "line" if self.separator else "row"

    def error(self, line: int, problem: str, column: str | None = None) -> InputError:
        place = f"{self.source}, {self.row_word} {line}" + (f", {column}" if column else "")
        return InputError(f"{place}: {problem}")


def dialect(separator: str | None, marks: Collection[str]) -> tuple[str, str]:
    """A `Table`'s separator and mark, from a file's separator and the decimal marks it uses.

    Spreadsheets use semicolons where the decimal mark is a comma, and in Switzerland with points.
    """
    if set(marks) == {","} or (separator == ";" and set(marks) != {"."}):
        return ";", ","
    return ";" if separator == ";" else ",", "."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[object], most: int = _MOST_LISTED) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= _LONGEST_QUOTED else cell[:_LONGEST_QUOTED] + "…")
