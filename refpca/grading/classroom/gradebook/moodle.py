"""Moodle's grading worksheet. Its headers are translated, but its columns keep their order:

identifier, [name, logins], status, [group], grade, maximum grade or scale, ..., [comments]
"""

import re

from refpca.core.errors import InputError
from refpca.grading.classroom.gradebook.book import Gradebook, Row
from refpca.grading.classroom.sheet import NUMBER, Sheet, number
from refpca.grading.rules import Rules

# As in "Submitted for grading - 2 days 3 hours late".
_LATE = re.compile(r"\d \w+ late\b")
_LOGINS = ("Username", "ID number")


def recognizes(sheet: Sheet) -> bool:
    return all(re.fullmatch(r"\D+\d+(\.0)?", cell) for cell in sheet.column(0))


def read(sheet: Sheet, column: str | None, rules: Rules) -> Gradebook:
    header, grade = sheet.header, _grade_column(sheet)
    if column and column.strip() != header[grade]:
        raise InputError(
            f"{sheet.path} takes grades in its column {header[grade]!r}, and not in {column!r}"
        )
    at = header.index("Maximum Grade") if "Maximum Grade" in header else grade + 1
    out_of = sheet.column(at)[0] if _is_maximum(sheet, at) else ""
    if "Maximum Grade" in header and not out_of:
        found = ", ".join(map(repr, sorted(set(sheet.column(at)))[:3]))
        raise InputError(f"{sheet.path} gives {found} as the maximum grade; write one plain number")
    status = header.index("Status") if {"Status", "Grade"} <= set(header) else None
    # In another language, the group may be in any column between the status and the grade.
    groups = [j for j in range(2, grade) if header[j] == "Group" or status is None]
    rows = []
    for i in sheet.body:
        before = {header[j]: sheet.cell(i, j) for j in range(1, grade)}
        rows.append(
            Row(
                i,
                re.findall(r"\d+", sheet.cell(i, 0))[0],
                "" if status == 1 or grade <= 2 else sheet.cell(i, 1),
                [cell for title, cell in before.items() if "@" in cell or title in _LOGINS],
                [sheet.cell(i, j) for j in groups],
                None if status is None else bool(_LATE.search(sheet.cell(i, status))),
            )
        )
    comments = _comments_column(sheet, grade)
    return Gradebook("moodle", sheet, rows, grade, out_of, comments, by_group="Group" in header)


def _grade_column(sheet: Sheet) -> int:
    header = sheet.header
    columns = range(2, len(header))
    maxima = [j for j in columns[:-1] if _is_maximum(sheet, j)]
    for j in columns:
        (first, *others) = set(sheet.column(j))
        # A scale is its steps, one on a line, in every row.
        is_steps = not others and "\n" in first and not any(each < j for each in maxima)
        if header[j] == "Scale" or is_steps:
            raise InputError(
                f"{sheet.path} is graded on the scale {', '.join(first.splitlines())}, which "
                "points cannot fill. Have Moodle grade by points, or leave --gradebook out"
            )
    if "Grade" in header:
        return header.index("Grade")
    if not maxima or maxima[-1] < 3:
        raise InputError(f"{sheet.path} has no grade with its maximum beside it; download it again")
    return maxima[-1] - 1


def _is_maximum(sheet: Sheet, column: int) -> bool:
    (first, *others) = set(sheet.column(column))
    return not others and bool(NUMBER.fullmatch(first)) and number(first) > 0


def _comments_column(sheet: Sheet, grade: int) -> int | None:
    if "Feedback comments" in sheet.header:
        return sheet.header.index("Feedback comments")
    # Without comments, the last column is a date that is never blank.
    last = len(sheet.header) - 1
    return last if last > grade + 2 and sheet.header[last] and not all(sheet.column(last)) else None
