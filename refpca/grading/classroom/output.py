"""What goes in the output folder."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from refpca.core.errors import InputError
from refpca.grading.classroom.gradebook import Filled, Gradebook
from refpca.grading.classroom.intake import Submission
from refpca.grading.classroom.run import Graded
from refpca.grading.classroom.spreadsheet import grades_csv
from refpca.grading.classroom.store import write_whole
from refpca.grading.result import Result
from refpca.grading.rules import Rules

_PAGES = "feedback"
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class OutputFolder:
    def __init__(
        self, folder: Path, submissions: Sequence[Submission], rules: Rules, *, pages: bool
    ) -> None:
        self._folder, self._rules, self._pages = folder, rules, pages
        _require_same_class(folder / "grades.csv", submissions)
        self._links = [f"{_PAGES}/{name}.html" for name in _file_names(submissions)]
        (folder / _PAGES if pages else folder).mkdir(parents=True, exist_ok=True)

    def add(self, index: int, result: Result) -> None:
        if self._pages:
            from refpca.grading.feedback.pages import student_page

            write_whole(self._folder / self._links[index], student_page(result, self._rules))

    def finish(self, graded: Graded, gradebook: Gradebook | None) -> Filled | None:
        write_whole(self._folder / "report.json", graded.report.to_json() + "\n")
        # Excel takes a CSV for UTF-8 only when it starts with a byte-order mark.
        write_whole(
            self._folder / "grades.csv", grades_csv(graded.results, self._rules), "utf-8-sig"
        )
        filled = gradebook.filled(graded.results, self._rules) if gradebook else None
        if filled:
            write_whole(self._folder / "gradebook.csv", filled.text, "utf-8-sig")
        if self._pages:
            from refpca.grading.feedback.pages import class_page

            lists = (filled.unmatched, filled.absent) if filled else ([], [])
            page = class_page(
                graded.results, self._links, self._rules, graded.report.isolation, *lists
            )
            write_whole(self._folder / "index.html", page)
        return filled


def _require_same_class(grades: Path, submissions: Sequence[Submission]) -> None:
    """Regrading a few students into the class's folder would drop everyone else's grades."""
    if grades.is_file():
        with grades.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            earlier = sum(1 for _ in csv.reader(file)) - 1
        if 2 * len(submissions) < earlier:
            raise InputError(
                f"{grades} has {earlier} students' grades, which these {len(submissions)} would "
                "replace; grade the whole class again, or choose another --out"
            )


def _file_names(submissions: Sequence[Submission]) -> list[str]:
    """A name for each page that is safe on any system, and differs from the others in any case."""
    taken: set[str] = set()
    names = []
    for submission in submissions:
        stem = (
            re.sub(r"\W+", "_", re.sub(r"\.(py|ipynb|zip)$", "", submission.source))[:50].strip("_")
            or "student"
        )
        name, number = stem, 1
        while name.casefold() in taken or _WINDOWS_DEVICES.fullmatch(name.casefold()):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names.append(name)
    return names
