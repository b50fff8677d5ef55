"""What the instructor needs to settle one review without leaving the class page."""

from contextlib import suppress
from dataclasses import dataclass

from refpca.core.errors import InputError
from refpca.grading.classroom.overrides import COLUMNS
from refpca.grading.classroom.submission import Submission
from refpca.grading.feedback.settings import settling
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reader.source.cells import cells_of
from refpca.reports.spreadsheet import to_csv

#: Of each file. With more, a large class's page would be slow to open.
_MOST_CHARACTERS = 20_000
_MOST_FILES = 10


@dataclass(frozen=True)
class Review:
    """`setting` is for assignment.toml, and `override` for overrides.csv."""

    code: dict[str, str]
    setting: str | None
    override: str


def review_of(result: Result, submission: Submission, rules: Rules) -> Review:
    code = {}
    with suppress(InputError, OSError):  # the result's reason says so
        files = [each for each in submission.opened().members if each.is_code]
        for each in files[:_MOST_FILES]:
            code[each.name] = _listing(each.name, each.read() if each.read else b"")
    # A plain number could be in the gradebook's points. A spreadsheet would take 10/10 for a date.
    override = to_csv([COLUMNS, [result.source, "100%", "Checked by hand."]])
    return Review(code, settling(result, rules), "\n".join(override.splitlines()))


def _numbered(code: str) -> str:
    """A review's reason names its line."""
    lines = code.rstrip().expandtabs(4).split("\n")
    return "\n".join(f"{number:>3}  {line}".rstrip() for number, line in enumerate(lines, 1))


def _listing(name: str, content: bytes) -> str:
    cells = [cell for cell in cells_of({name: content}) if not cell.prose and cell.text.strip()]
    text = "\n\n".join(
        f"# cell {cell.number}\n" * bool(cell.number) + _numbered(cell.text) for cell in cells
    )
    cut = len(text) - _MOST_CHARACTERS
    return text[:_MOST_CHARACTERS] + (f"\n# ... and {cut:,} more characters" if cut > 0 else "")
