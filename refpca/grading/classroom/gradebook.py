"""Fill in the instructor's own Canvas gradebook export, or Moodle grading worksheet."""

import csv
import html
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from refpca.core.errors import InputError
from refpca.grading.feedback.reveal import revealed
from refpca.grading.feedback.wording import brief
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.spreadsheet import to_csv
from refpca.tables import read_text

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_CANVAS_IDENTITY = ("Student", "SIS User ID", "SIS Login ID")


@dataclass(frozen=True)
class Filled:
    """`unmatched` are submissions with no row, and `absent` are rows with no submission."""

    text: str
    unmatched: list[str]
    absent: list[str]


@dataclass(frozen=True)
class Gradebook:
    """`students` gives, for each student's row, the platform's id and their other names."""

    platform: str
    rows: list[list[str]]
    delimiter: str
    students: dict[int, tuple[str, list[str]]]
    grade_column: int
    out_of: str
    feedback_column: int | None = None

    def filled(self, results: Sequence[Result], rules: Rules) -> Filled:
        rows = [list(row) for row in self.rows]
        matches = [self._row_of(result) for result in results]
        claims = Counter(matches)
        for result, row in zip(results, matches, strict=True):
            if row is not None and claims[row] == 1:
                rows[row][self.grade_column] = self._grade(result)
                if self.feedback_column is not None and result.score is not None:
                    rows[row][self.feedback_column] = html.escape(
                        brief(revealed(result, rules.reveal))
                    )
        return Filled(
            to_csv(rows, self.delimiter),
            [
                r.source
                for r, row in zip(results, matches, strict=True)
                if row is None or claims[row] > 1
            ],
            [
                names[0] or identity
                for row, (identity, names) in self.students.items()
                if claims[row] != 1
            ],
        )

    def _grade(self, result: Result) -> str:
        if result.score is None:
            return ""
        most = float(self.out_of.replace(",", ".")) if _NUMBER.fullmatch(self.out_of) else 0.0
        parts = sum(part.score for part in result.parts)  # the score, before it was rounded
        score = parts if round(parts, 2) == result.score else result.score
        grade = round(score * (most or result.max_score) / result.max_score, 2)
        if result.verdict != "correct" and most:  # rounding must not give a wrong PCA full marks
            grade = min(grade, most - 0.01)
        return f"{grade:.2f}".replace(".", "," if "," in self.out_of else ".")

    def _row_of(self, result: Result) -> int | None:
        """By the platform's id; failing that, by a name or login that only one student has."""
        if result.student and result.student.platform == self.platform:
            found = [
                row for row, (identity, _) in self.students.items() if identity == result.student.id
            ]
        else:
            name = (
                result.student.name
                if result.student
                else re.sub(r"\.(py|ipynb|zip)$", "", PurePosixPath(result.source).name)
            )
            found = self._by_name.get(_key(name), [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for row, (_, names) in self.students.items():
            spellings = {
                form
                for name in names
                for form in (
                    name,
                    name.partition("@")[0],
                    " ".join(reversed(name.split(", "))),
                    " ".join(reversed(name.rsplit(" ", 1))),
                )
            }
            for key in set(map(_key, spellings)) - {""}:
                index.setdefault(key, []).append(row)
        return index


def read_gradebook(path: Path, column: str | None, rules: Rules) -> Gradebook:
    text = read_text(path)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    try:
        rows = [
            row
            for row in csv.reader(io.StringIO(text), delimiter=delimiter)
            if any(map(str.strip, row))
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from None
    if len(rows) < 2:
        raise InputError(f"{path} has no students in it")
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    header = [title.strip() for title in rows[0]]
    if "ID" in header and {"Student", "LastName"} & set(header):
        return _canvas(path, rows, header, delimiter, column, rules)
    if all(re.fullmatch(r"\D+\d+", row[0].strip()) for row in rows[1:]):
        return _moodle(path, rows, header, delimiter, column)
    raise InputError(
        f"{path} is neither a Canvas gradebook export, whose first line has Student and ID, nor a "
        "Moodle grading worksheet, whose rows each start like 'Participant 12'"
    )


def _canvas(
    path: Path,
    rows: list[list[str]],
    header: list[str],
    delimiter: str,
    column: str | None,
    rules: Rules,
) -> Gradebook:
    titles = {
        j: found[1]
        for j, title in enumerate(header)
        if (found := re.fullmatch(r"(.*) \(\d+\)", title))
    }
    wanted = (column or rules.title).strip()
    chosen = [j for j in range(len(header)) if wanted in (header[j], titles.get(j))]
    if not chosen and not column and len(titles) == 1:
        chosen = list(titles)
    if len(chosen) > 1 or (not chosen and titles):
        listed = "; ".join(header[j] for j in titles)
        raise InputError(
            f"{path} has {'several columns' if chosen else 'no column'} called {wanted!r}. Choose "
            f"one with --column: {listed}"
        )
    possible = next((row for row in rows if "pointspossible" in map(_key, row)), None)
    if not chosen:  # the course has no assignment yet, and Canvas makes one from a new title
        for row in rows:
            row.append(wanted if row is rows[0] else f"{rules.points:g}" if row is possible else "")
        chosen = [len(header)]
    out_of = possible[chosen[0]].strip() if possible else ""
    if out_of and not _NUMBER.fullmatch(out_of):
        raise InputError(f"{path} gives {out_of!r} as the points possible; write a plain number")
    identity = header.index("ID")
    names = [j for j, title in enumerate(header) if title in (*_CANVAS_IDENTITY, "LastName")]
    students = {
        i: (row[identity].strip().removesuffix(".0"), [row[j].strip() for j in names])
        for i, row in enumerate(rows)
        if i and row[identity].strip() and row is not possible
    }
    return Gradebook(
        "canvas",
        rows,
        delimiter,
        students,
        chosen[0],
        out_of,
    )


def _moodle(
    path: Path, rows: list[list[str]], header: list[str], delimiter: str, column: str | None
) -> Gradebook:
    """The headers are translated, but the grade always stands just before the maximum grade."""
    same = [
        j
        for j in range(2, len(header))
        if len({row[j] for row in rows[1:]}) == 1 and _NUMBER.fullmatch(rows[1][j].strip())
    ]
    if column and column not in header:
        raise InputError(f"{path} has no column called {column!r}")
    if not (column or same):
        raise InputError(
            f"{path} has no maximum grade, as when the assignment is graded by a scale; name the "
            "grade's column with --column"
        )
    grade = (
        header.index(column)
        if column
        else header.index("Grade")
        if "Grade" in header
        else same[-1] - 1
    )
    students = {
        i: (
            re.sub(r"\D", "", row[0]),
            [cell.strip() for cell in row[1:grade] if "@" in cell or cell is row[1]],
        )
        for i, row in enumerate(rows)
        if i
    }
    # When there are feedback comments they come last, after a date that is never blank.
    blank_last = (
        grade < len(header) - 2
        and not any(row[-1].strip() for row in rows[1:])
        and bool(header[-1])
    )
    feedback = (
        header.index("Feedback comments")
        if "Feedback comments" in header
        else len(header) - 1
        if blank_last
        else None
    )
    return Gradebook(
        "moodle",
        rows,
        delimiter,
        students,
        grade,
        rows[1][grade + 1].strip() if grade + 1 in same else "",
        feedback,
    )


def _key(name: str) -> str:
    return "".join(
        char for char in unicodedata.normalize("NFKD", name).casefold() if char.isalnum()
    )
