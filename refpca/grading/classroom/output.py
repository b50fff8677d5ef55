"""What goes in the output folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from refpca.core.outputs import Outputs
from refpca.grading.classroom import output_names as names
from refpca.grading.classroom.feedback_zip import feedback_zip, upload_name
from refpca.grading.classroom.gradebook import Filled
from refpca.grading.classroom.run import Graded
from refpca.grading.classroom.spreadsheet import grades_csv
from refpca.grading.classroom.submission import Submission
from refpca.grading.feedback.notes import Listing
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.languages.known import without_suffix
from refpca.reports.spreadsheet import EXCEL_MARK

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class OutputFolder:
    """Making one changes nothing, and raises InputError if a file is in the way."""

    def __init__(
        self,
        folder: Path,
        submissions: Sequence[Submission],
        rules: Rules,
        *,
        pages: bool,
        gradebook: bool,
        force: bool,
        inputs: Sequence[Path],
    ) -> None:
        self._folder, self._submissions, self._rules = folder, submissions, rules
        self._links = [f"{names.PAGES}/{name}.html" for name in _file_names(submissions) if pages]
        uploads = list(zip(map(upload_name, submissions), self._links, submissions, strict=False))
        self.uploads = {name: folder / link for name, link, _ in uploads if name}
        self.not_uploaded = [each.source for name, _, each in uploads if self.uploads and not name]
        optional = {
            names.INDEX: pages,
            names.GRADEBOOK: gradebook,
            names.FEEDBACK_ZIP: self.uploads,
        }
        planned = [names.GRADES, names.REPORT, *filter(optional.get, optional), *self._links]
        self._outputs = Outputs("grade", folder, planned, force=force, inputs=inputs)
        there = [f"{names.PAGES}/{page.name}" for page in (folder / names.PAGES).glob("*.html")]
        self._stale = sorted({*optional, *there} - set(planned))

    def add(self, index: int, result: Result) -> None:
        if self._links:
            from refpca.grading.feedback.pages import student_page

            self._outputs.write({self._links[index]: student_page(result, self._rules)})

    def finish(self, graded: Graded, filled: Filled | None, notes: Sequence[Listing]) -> list[str]:
        """Returns what to say about an earlier run's files."""
        contents: dict[str, str | bytes] = {
            names.REPORT: graded.report.to_json() + "\n",
            names.GRADES: EXCEL_MARK + grades_csv(graded.results, self._rules),
        }
        if filled:
            contents[names.GRADEBOOK] = filled.text
        if self.uploads:
            contents[names.FEEDBACK_ZIP] = feedback_zip(self.uploads)
        if self._links:
            from refpca.grading.feedback.pages import class_page

            contents[names.INDEX] = class_page(
                graded, self._submissions, self._links, self._rules, notes
            )
        self._outputs.write(contents)
        # Where the file system ignores case, the new ann.html is the old Ann.html.
        new = {link.casefold(): self._folder / link for link in self._links}
        return self._outputs.remove_stale(
            name
            for name in self._stale
            if not (name.casefold() in new and new[name.casefold()].samefile(self._folder / name))
        )


def _file_names(submissions: Sequence[Submission]) -> list[str]:
    """A name for each page that is safe on any system, and differs from the others in any case."""
    taken: set[str] = set()
    chosen = []
    for submission in submissions:
        stem = re.sub(r"\W+", "_", without_suffix(submission.source))[:50].strip("_") or "student"
        name, number = stem, 1
        while name.casefold() in taken or _WINDOWS_DEVICES.fullmatch(name.casefold()):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        chosen.append(name)
    return chosen
