"""A run of `refpca grade`, as the terminal shows it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.grading.classroom.intake import Submission
from refpca.grading.classroom.run import Graded, grade_all
from refpca.grading.feedback.reveal import revealed
from refpca.grading.feedback.terminal import print_result, summary_line
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.text import printable

_MOST_NAMED = 20


def grade_and_show(
    submissions: Sequence[Submission],
    rules: Rules,
    launcher: Launcher,
    *,
    out: Path | None,
    gradebook: Path | None,
    column: str | None,
    pages: bool,
    jobs: int | None,
    json: bool,
) -> bool:
    """Whether every submission is correct."""
    store = folder = sheet = None
    if out:
        from refpca.grading.classroom.gradebook import read_gradebook
        from refpca.grading.classroom.output import OutputFolder
        from refpca.grading.classroom.store import Store

        if gradebook and gradebook.resolve() in (
            (out / name).resolve() for name in ("gradebook.csv", "grades.csv")
        ):
            raise InputError(f"{gradebook} would be written over; move it out of {out}")
        sheet = read_gradebook(gradebook, column, rules) if gradebook else None
        store = Store(out / ".refpca", rules, isolate=launcher.isolate)
        folder = OutputFolder(out, submissions, rules, pages=pages)

    with _progress(len(submissions), out) as advance:

        def on_result(index: int, result: Result) -> None:
            if folder:
                folder.add(index, result)
            advance()

        graded = grade_all(
            submissions, rules, launcher, jobs=jobs, store=store, on_result=on_result
        )
    filled = folder.finish(graded, sheet) if folder else None

    if json:
        print(graded.report.to_json())
    else:
        _show(graded, rules, out, pages=pages)
    notes = [graded.report.isolation.warning]
    if len(submissions) > 1:
        strangers = sorted(rules.students.keys() - {each.source for each in submissions})
        notes.append(_listing("Under [students], with no submission", strangers))
    if filled:
        notes.append(_listing("No gradebook row matches", filled.unmatched))
        notes.append(_listing("In the gradebook, with no submission", filled.absent))
    for note in filter(None, notes):
        print(printable(note), file=sys.stderr)
    return all(result.verdict == "correct" for result in graded.results)


def _show(graded: Graded, rules: Rules, out: Path | None, *, pages: bool) -> None:
    console = Console(highlight=False)
    if len(graded.results) == 1:
        print_result(console, revealed(graded.results[0], rules.reveal))
    else:
        # With a folder of results to open, only what needs a person is listed.
        lines = [summary_line(r) for r in graded.results if not out or r.verdict == "review"]
        counts = ", ".join(
            f"{n} {verdict}"
            for verdict, n in sorted(Counter(r.verdict for r in graded.results).items())
        )
        reused = f" ({graded.reused} unchanged since the last run)" if graded.reused else ""
        console.print(
            Text("\n").join(
                [*lines, Text(f"{len(graded.results)} graded{reused}: {counts}.", "bold")]
            ),
            soft_wrap=True,
        )
    if out:
        written = f"Grades are in {out / 'grades.csv'}" + (
            f"; open {out / 'index.html'} for the class." if pages else "."
        )
        console.print(Text(printable(written)), soft_wrap=True)


@contextmanager
def _progress(total: int, out: Path | None) -> Iterator[Callable[[], None]]:
    try:
        if total > 1 and sys.stderr.isatty():
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task("Grading", total=total)
                yield lambda: bar.advance(task)
        else:
            yield lambda: None
    except KeyboardInterrupt:
        print(
            "Stopped." + (" Run the same command to go on from here." if out else ""),
            file=sys.stderr,
        )
        sys.exit(130)


def _listing(heading: str, names: Sequence[str]) -> str | None:
    more = f"; and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"{heading} ({len(names)}): {'; '.join(names[:_MOST_NAMED])}{more}" if names else None
