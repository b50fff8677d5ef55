"""A gradebook of either platform: whose each row is, and what goes in it."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Protocol

from refpca.grading.classroom.sheet import Sheet, number
from refpca.grading.feedback.wording import brief, for_student
from refpca.grading.result import Result, Student
from refpca.grading.rules import Rules
from refpca.languages.known import without_suffix


class Work(Protocol):
    """A submission, or its result."""

    @property
    def source(self) -> str: ...
    @property
    def student(self) -> Student | None: ...


@dataclass(frozen=True)
class Row:
    """A student. `name` is empty in anonymous grading, and `late` is None if it cannot be read."""

    index: int
    id: str
    name: str
    logins: list[str]
    groups: list[str] = field(default_factory=list)
    late: bool | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class Filled:
    """`unmatched` are submissions with no row, `absent` are rows with no submission, and `kept` are
    the entries that were there already and differ from refpca's."""

    text: str
    unmatched: list[str]
    absent: list[str]
    kept: list[str]


@dataclass(frozen=True)
class Gradebook:
    """`out_of` is the points possible as the sheet writes them, or empty if it has none to scale
    to. `added` are the cells of a new column, and `by_group` is whether the work is groups'."""

    platform: str
    sheet: Sheet
    rows: list[Row]
    grade_column: int
    out_of: str
    feedback_column: int | None = None
    added: Mapping[tuple[int, int], str] = field(default_factory=dict)
    by_group: bool = False
    #: The column's heading, if it was taken only because there is no other.
    assumed_column: str | None = None

    def rows_of(self, works: Sequence[Work]) -> list[list[Row]]:
        """For each, its student's row or its group's rows. A row that two claim goes to neither."""
        own = [w.student for w in works if w.student and w.student.platform == self.platform]
        # In group work a folder's number is the group's id, which may equal a participant's.
        by_group = self.by_group or any(_group_key(each.name) in self._by_group for each in own)
        found = [self._candidates(work, by_group=by_group) for work in works]
        claims = Counter(row.index for rows in found for row in rows)
        return [[row for row in rows if claims[row.index] == 1] for rows in found]

    def filled(self, results: Sequence[Result], rules: Rules, *, replace: bool = False) -> Filled:
        changes, kept = dict(self.added), []
        matches = list(zip(results, self.rows_of(results), strict=True))
        for result, row in ((result, row) for result, rows in matches for row in rows):
            there, grade = self.sheet.cell(row.index, self.grade_column), self._grade(result)
            if there and not (replace and grade):
                if there != grade:
                    kept.append(f"{row.label}: {there}" + (f", not {grade}" if grade else ""))
            elif grade:
                changes[row.index, self.grade_column] = grade
                if self.feedback_column is None:
                    continue
                if replace or not self.sheet.cell(row.index, self.feedback_column):
                    comment = html.escape(brief(for_student(result, rules)))
                    changes[row.index, self.feedback_column] = comment
                else:
                    kept.append(f"{row.label}: the comment")
        matched = {row.index for _, rows in matches for row in rows}
        return Filled(
            self.sheet.text_with(changes),
            [result.source for result, rows in matches if not rows],
            [row.label for row in self.rows if row.index not in matched],
            kept,
        )

    def _grade(self, result: Result) -> str:
        if result.score is None:
            return ""
        most = number(self.out_of) if self.out_of else result.max_score
        grade = round(result.score * most / result.max_score, 2)
        if result.score < result.max_score:  # rounding must not give a wrong PCA full marks
            grade = min(grade, max(most - 0.01, 0))
        return f"{grade:.2f}".replace(".", "," if "," in self.out_of else ".")

    def _candidates(self, work: Work, *, by_group: bool) -> list[Row]:
        """By the platform's id; failing that, by a name or login that only one student has."""
        student = work.student
        if student and student.platform == self.platform:
            if by_group and (members := self._by_group.get(_group_key(student.name))):
                return members
            found = self._by_id.get(student.id, [])
            if by_group:  # older Moodles hand out a group's work under each member's own name
                found = [row for row in found if row.name and key(row.name) in key(student.name)]
        else:
            stem = without_suffix(PurePosixPath(work.source).name)
            found = self._by_name.get(key(student.name if student else stem), [])
        return found if len(found) == 1 else []

    @cached_property
    def _by_id(self) -> dict[str, list[Row]]:
        return _index([(row, {row.id}) for row in self.rows])

    @cached_property
    def _by_group(self) -> dict[str, list[Row]]:
        return _index([(row, set(map(_group_key, row.groups))) for row in self.rows])

    @cached_property
    def _by_name(self) -> dict[str, list[Row]]:
        return _index([(row, set(map(key, _spellings(row)))) for row in self.rows])


def key(name: str) -> str:
    """A name without its case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _group_key(name: str) -> str:
    """As Moodle puts it in a file's name. Unlike `key`, it keeps Team 1.1 and Team 11 apart."""
    kept = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name))
    return " ".join(kept.replace("_", " ").split())


def _spellings(row: Row) -> list[str]:
    turned = (" ".join(reversed(row.name.split(", "))), " ".join(reversed(row.name.rsplit(" ", 1))))
    return [row.name, *turned, *row.logins, *(login.partition("@")[0] for login in row.logins)]


def _index(keyed: list[tuple[Row, set[str]]]) -> dict[str, list[Row]]:
    index: dict[str, list[Row]] = {}
    for row, keys in keyed:
        for each in keys - {""}:
            index.setdefault(each, []).append(row)
    return index
