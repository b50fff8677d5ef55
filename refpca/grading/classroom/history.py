"""What an output folder holds from earlier runs: whose results, and of which work."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from refpca.core.errors import InputError
from refpca.core.outputs import write_whole
from refpca.grading.classroom.output_names import HISTORY, OVERRIDES, REPORT
from refpca.grading.classroom.overrides import Override
from refpca.grading.classroom.submission import Submission
from refpca.grading.rules import Rules
from refpca.languages.known import without_suffix
from refpca.reports.wording import some_of

_SOURCE = re.compile(r'\{"source": ("(?:[^"\\]|\\.)*")')


class _Run(BaseModel):
    title: str = ""
    points: float | None = None
    #: The digest of each student's work.
    work: dict[str, str] = {}
    #: Each override, with the digest of the work that it was written for.
    overrides: dict[str, tuple[Override, str]] = {}


class History:
    """Raises InputError if the folder holds another class's results, or another assignment's."""

    def __init__(self, folder: Path, rules: Rules, submissions: Sequence[Submission]) -> None:
        self._path, title = folder / HISTORY, rules.title
        self._last = last = _last_run(folder)
        work = {each.source: each.digest() for each in submissions}
        #: Those who were graded last time and have no submission now.
        self.gone = _require_same_class(folder, list(last.work), list(work))
        #: Those who were graded last time on other work.
        self.changed = [
            s for s, digest in work.items() if last.work.get(s) not in (None, "", digest)
        ]
        all_is_new = len(work) > 1 and not set(last.work.values()) & set(work.values())
        if last.title not in ("", title) and all_is_new:
            raise InputError(
                f"{folder} holds the results of {last.title!r}, and this is other work under "
                "another title; choose another --out"
            )
        self._run = _Run(title=title, points=rules.points, work=work)

    def note_overrides(self, overrides: Mapping[str, Override]) -> list[str]:
        """Returns those whose work has changed since their override was written.

        Raises InputError if a row in points was written when the assignment had other points.
        """
        last, work = self._last, self._run.work
        in_old_points = []
        for source, override in overrides.items():
            was, digest = last.overrides.get(source, (None, ""))
            if was and was.written == override.written and override.is_in_points:
                in_old_points.append(source)
            # A new or edited row is about the work that the instructor saw in the last run.
            if not (was and (was.written, was.comment) == (override.written, override.comment)):
                digest = last.work.get(source) or work[source]
            self._run.overrides[source] = override, digest
        if in_old_points and last.points not in (None, self._run.points):
            score = overrides[in_old_points[0]].written
            raise InputError(
                f"{self._path.with_name(OVERRIDES)} has scores from when the assignment was out "
                f"of {last.points:g}, and it is now out of {self._run.points:g} "
                f"({some_of(in_old_points)}). Write each as a fraction, such as "
                f"{score}/{last.points:g}, or as a percentage"
            )
        return [s for s, (_, digest) in self._run.overrides.items() if digest != work[s]]

    def save(self) -> None:
        write_whole(self._path, self._run.model_dump_json())


def _last_run(folder: Path) -> _Run:
    try:
        return _Run.model_validate_json((folder / HISTORY).read_bytes())
    except (OSError, ValueError):
        if not (folder / REPORT).is_file():
            return _Run()
    # A report has a line for each result, and tells at least whose they are.
    with (folder / REPORT).open(encoding="utf-8", errors="replace") as report:
        return _Run(
            work={json.loads(found[1]): "" for found in map(_SOURCE.match, report) if found}
        )


def _require_same_class(folder: Path, earlier: list[str], now: list[str]) -> list[str]:
    """Refuse to overwrite another class's grades. Returns the students who have left."""
    before, after = set(map(without_suffix, earlier)), set(map(without_suffix, now))
    gone = [source for source in earlier if without_suffix(source) not in after]
    if 2 * len(gone) > len(earlier) or (2 * len(gone) == len(earlier) > 0 and after - before):
        raise InputError(
            f"{folder} already holds the grades of {len(gone)} other students ({some_of(gone)}). "
            "To add late work, name the class's download too, as in `refpca grade class.zip "
            "late.zip`. For another class, choose another --out"
        )
    return gone
