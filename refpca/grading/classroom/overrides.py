"""overrides.csv: the scores that the instructor sets or adjusts by hand."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from refpca.core.errors import InputError
from refpca.grading.classroom.sheet import NUMBER, number, read_sheet
from refpca.reports.spreadsheet import as_cell

COLUMNS = ("source", "score", "comment")
_MOST_ERRORS = 10
_SCORE = re.compile(
    rf"'?(?P<sign>[-+−–]?)\s*(?P<size>{NUMBER.pattern})\s*"
    rf"(?:(?P<percent>%)|/\s*(?P<out_of>{NUMBER.pattern}))?"
)


@dataclass(frozen=True)
class Override:
    """`points` is the score, or if `relative` a change to it. None leaves only the comment.
    `written` is the score's cell."""

    points: float | None
    relative: bool
    comment: str
    written: str = ""

    @property
    def is_in_points(self) -> bool:
        """Whether it is a plain number, whose worth changes with the full marks."""
        return bool(self.points) and not re.search("[%/]", self.written)


def read_overrides(
    path: Path, sources: Collection[str], full_marks: float, in_gradebook: float
) -> dict[str, Override]:
    """`full_marks` are the assignment's, and `in_gradebook` the gradebook's points possible."""
    if not path.exists():
        return {}
    sheet = read_sheet(path)
    header = [title.casefold() for title in sheet.header]
    if header and not set(COLUMNS[:2]) <= set(header):
        raise InputError(f"{path} must start with the line {','.join(COLUMNS)}")
    # A source may be copied from grades.csv, which guards it against spreadsheets.
    known = {as_cell(each).strip(): each for each in sources} | {s.strip(): s for s in sources}
    overrides: dict[str, Override] = {}

    def read(row: int) -> None:
        where = f"{path}, row {row + 1}"
        if any(map(str.strip, sheet.rows[row][len(header) :])):
            raise InputError(f"{where}, has too many cells; put a comment with a comma in quotes")
        source, score, comment = (
            sheet.cell(row, header.index(title)) if title in header else "" for title in COLUMNS
        )
        if [source, score] == list(COLUMNS[:2]):  # the class page gives this line with every row
            return
        if (source := unicodedata.normalize("NFC", source)) not in known:
            nearest = get_close_matches(source, known, n=1, cutoff=0)[0]
            raise InputError(
                f"{where}: no submission is called {source!r}; the nearest is {nearest!r}"
            )
        if known[source] in overrides:
            raise InputError(f"{where}: {source} has an earlier row too; keep one")
        overrides[known[source]] = Override(
            *_points(score, full_marks, in_gradebook, where), comment, score
        )

    errors = []
    for row in sheet.body:
        try:
            read(row)
        except InputError as error:
            errors.append(str(error))
        if len(errors) == _MOST_ERRORS:
            break
    if errors:
        raise InputError("\n".join(errors))
    return {
        name: each for name, each in overrides.items() if each.points is not None or each.comment
    }


def _points(
    score: str, full_marks: float, in_gradebook: float, where: str
) -> tuple[float | None, bool]:
    if not score:
        return None, False
    if not (found := _SCORE.fullmatch(score)):
        raise InputError(f"{where}: {score!r} is not a score such as 17, 17/20, 85%, +2 or -10%")
    size = number(found["size"])
    if found["percent"] or found["out_of"]:
        out_of = number(found["out_of"] or "100")
        if not out_of:
            raise InputError(f"{where}: {score} is out of no points")
        size = round(size * full_marks / out_of, 10)
    elif in_gradebook != full_marks and 0 < size <= min(full_marks, in_gradebook):
        raise InputError(
            f"{where}: {score} could be out of the assignment's {full_marks:g} points or the "
            f"gradebook's {in_gradebook:g}; write {score}/{in_gradebook:g} or "
            f"{score}/{full_marks:g}, or set points = {in_gradebook:g} in the assignment"
        )
    if size > full_marks:
        raise InputError(
            f"{where}: {score} is more than the assignment's {full_marks:g} points; write a "
            "percentage as 85%, and a bonus as +2"
        )
    return -size if found["sign"] not in ("", "+") else size, bool(found["sign"])
