"""A run that writes to `--out`: all that is read and checked before it, and written after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refpca.grading.classroom import output_names as names
from refpca.grading.classroom.adjustments import Adjustments
from refpca.grading.classroom.gradebook import Filled, read_gradebook
from refpca.grading.classroom.history import History
from refpca.grading.classroom.output import OutputFolder
from refpca.grading.classroom.overrides import read_overrides
from refpca.grading.classroom.run import Graded
from refpca.grading.classroom.sheet import number
from refpca.grading.classroom.submission import Submission
from refpca.grading.feedback.notes import (
    Listing,
    failed_search_listings,
    listings,
    override_listings,
)
from refpca.grading.result import Result
from refpca.grading.rules import Rules


@dataclass(frozen=True)
class Destination:
    """The options of `refpca grade` that say what to write, and the `inputs` to keep safe."""

    out: Path
    gradebook: Path | None = None
    column: str | None = None
    replace_grades: bool = False
    pages: bool = True
    force: bool = False
    inputs: Sequence[Path] = ()


class ResultsFolder:
    """Making one changes nothing, and raises InputError for whatever would stop the writing."""

    def __init__(self, to: Destination, submissions: Sequence[Submission], rules: Rules) -> None:
        self._to, self._rules = to, rules
        sources = [each.source for each in submissions]
        self._book = book = read_gradebook(to.gradebook, to.column, rules) if to.gradebook else None
        self._history = History(to.out, rules, submissions)
        in_gradebook = number(book.out_of) if book and book.out_of else rules.points
        overrides = read_overrides(to.out / names.OVERRIDES, sources, rules.points, in_gradebook)
        self._outdated = self._history.note_overrides(overrides)
        rows = dict(zip(sources, book.rows_of(submissions), strict=True)) if book else {}
        self.adjustments = Adjustments(rules.late_penalty, overrides, rows)
        self._folder = OutputFolder(
            to.out,
            submissions,
            rules,
            pages=to.pages,
            gradebook=bool(book),
            force=to.force,
            inputs=[*to.inputs, *filter(None, [to.gradebook])],
        )
        self.has_feedback_zip = bool(self._folder.uploads)

    def add(self, index: int, result: Result) -> None:
        self._folder.add(index, self.adjustments.applied(result))

    def finish(self, graded: Graded, notes: Sequence[Listing]) -> list[str]:
        """Takes the adjusted results and notes for the class page. Returns the lines to print."""
        filled = None
        if self._book:
            filled = self._book.filled(graded.results, self._rules, replace=self._to.replace_grades)
        notes = [*notes, *override_listings(graded.results), *self._notes(filled)]
        notes += failed_search_listings(graded.results)
        stale = self._folder.finish(graded, filled, notes)
        self._history.save()
        return [*(note.line() for note in notes), *stale]

    def _notes(self, filled: Filled | None) -> list[Listing]:
        notes = listings(
            {
                "Their work has changed since you wrote their override, which still holds; edit "
                "the row to confirm it": self._outdated,
                "Their work differs from the last run's, and its grade replaces the earlier one": (
                    self._history.changed
                ),
                "Graded last time, and with no submission now": self._history.gone,
                f"Not in {names.FEEDBACK_ZIP}, since the platform has no file of theirs to attach "
                "it to": self._folder.not_uploaded,
            }
        )
        if self._book and not self._book.out_of:
            points = f"{self._rules.points:g}"
            notes += [
                Listing(f"The gradebook has no points possible, so grades are out of {points}")
            ]
        if self._book and self._book.assumed_column:
            notes += [
                Listing(f"Grades went in the only assignment's column, {self._book.assumed_column}")
            ]
        if filled:
            kept = "" if self._to.replace_grades else ", unless you add --replace-grades"
            notes += listings(
                {
                    "No gradebook row matches; name the file by the student's login or full "
                    "name": filled.unmatched,
                    "In the gradebook, with no submission": filled.absent,
                    f"In the gradebook already, and kept{kept}": filled.kept,
                }
            )
        return notes
