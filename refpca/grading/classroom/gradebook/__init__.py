"""Fill in the instructor's own Canvas gradebook export, or Moodle grading worksheet."""

from pathlib import Path

from refpca.core.errors import InputError
from refpca.grading.classroom.gradebook import canvas, moodle
from refpca.grading.classroom.gradebook.book import Filled, Gradebook
from refpca.grading.classroom.sheet import read_sheet
from refpca.grading.rules import Rules

__all__ = ["Filled", "Gradebook", "read_gradebook"]


def read_gradebook(path: Path, column: str | None, rules: Rules) -> Gradebook:
    sheet = read_sheet(path)
    if not sheet.body:
        raise InputError(f"{path} has no students in it")
    for platform in (canvas, moodle):
        if platform.recognizes(sheet):
            book: Gradebook = platform.read(sheet, column, rules)
            return book
    raise InputError(
        f"{path} is neither a Canvas gradebook export, whose first line has Student and ID, nor a "
        "Moodle grading worksheet, whose rows each start like 'Participant 12'"
    )
