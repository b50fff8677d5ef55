"""A run of `refpca grade`, as the terminal shows it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from rich.console import Console
from rich.text import Text

from refpca.engine.launch import Launcher
from refpca.grading.classroom.adjustments import Adjustments
from refpca.grading.classroom.intake import Intake
from refpca.grading.classroom.output_names import FEEDBACK_ZIP, GRADEBOOK, GRADES, INDEX, STORE
from refpca.grading.classroom.run import Graded, grade_all
from refpca.grading.feedback.evidence import patterns
from refpca.grading.feedback.notes import ignored_listings, listings
from refpca.grading.feedback.terminal import print_result, summary_line
from refpca.grading.feedback.wording import for_student, verdict_counts
from refpca.grading.result import Result
from refpca.grading.rules import Rules
from refpca.reports.terminal import one_line
from refpca.reports.text import printable

if TYPE_CHECKING:
    from refpca.grading.classroom.results_folder import Destination

_MOST_IGNORED_NAMED = 5


def grade_and_show(
    intake: Intake,
    rules: Rules,
    launcher: Launcher,
    to: "Destination | None",
    *,
    jobs: int | None,
    json: bool,
    details: bool,
) -> bool:
    """Whether every submission is correct."""
    submissions, out = intake.submissions, to.out if to else None
    store = folder = None
    if to:
        from refpca.grading.classroom.results_folder import ResultsFolder
        from refpca.grading.classroom.store import Store

        folder = ResultsFolder(to, submissions, rules)
        store = Store(to.out / STORE, rules, isolate=launcher.isolate)

    if warning := launcher.isolation.warning:
        print(warning, file=sys.stderr)
    with _progress(len(submissions), out) as advance:

        def on_result(index: int, result: Result) -> None:
            if folder:
                folder.add(index, result)
            advance()

        graded = grade_all(
            submissions,
            rules,
            launcher,
            jobs=jobs,
            store=store,
            on_result=on_result,
            paths=intake.paths,
        )
    adjustments = folder.adjustments if folder else Adjustments(rules.late_penalty)
    graded = adjustments.of_class(graded, intake.ignored)
    is_class = len(submissions) > 1
    about_class = {
        "Under [students], with no submission": sorted(
            rules.students.keys() - {each.source for each in submissions}
        ),
        "Nothing says whether they were late, so give any penalty in overrides.csv": (
            adjustments.unknown_lateness(graded.results)
        ),
    }
    notes = listings(about_class) if is_class else []
    lines = folder.finish(graded, notes) if folder else [note.line() for note in notes]

    if json:
        print(graded.report.to_json())
    else:
        _show(graded, rules, out, details=details)
    _show_patterns(graded, rules, sys.stderr if json else sys.stdout)
    if to and folder and not json:
        page = f"; open {to.out / INDEX} for the class." if to.pages else "."
        uploads = [f"{to.out / GRADEBOOK} as grades"] * bool(to.gradebook)
        uploads += [f"{to.out / FEEDBACK_ZIP} as feedback"] * folder.has_feedback_zip
        upload = f"\nUpload {', and '.join(uploads)}." if uploads else ""
        print(printable(f"Grades are in {to.out / GRADES}{page}{upload}"), flush=True)
    if folder and any(_is_kept_back(result, rules) for result in graded.results):
        lines.append(
            "Students who may hand in again see the faulty line, and not the fix. To show it, set "
            'feedback.fix = "change".'
        )
    lines += [note.line(_MOST_IGNORED_NAMED) for note in ignored_listings(intake.ignored)]
    for line in lines:
        print(one_line(line), file=sys.stderr)
    return all(result.verdict == "correct" for result in graded.results)


def _is_kept_back(result: Result, rules: Rules) -> bool:
    return bool(result.fix and result.student) and rules.reveal == "all" and not rules.shown_fix


def _show_patterns(graded: Graded, rules: Rules, stream: TextIO) -> None:
    for pattern in patterns(graded.results, rules):
        setting = "".join(f"\n    {line}" for line in (pattern.setting or "").splitlines())
        print(
            printable(f"\n! {one_line(pattern.summary)}\n  {pattern.advice}{setting}"),
            file=stream,
        )


def _show(graded: Graded, rules: Rules, out: Path | None, *, details: bool) -> None:
    console = Console(highlight=False)
    if len(graded.results) == 1:
        result = for_student(graded.results[0], rules)
        print_result(console, result, details=details)
        if result.verdict == "correct" and result.readings and not details:
            console.print(Text("  Add --details to see how it was called.", "dim"))
    else:
        # With a folder of results to open, only what needs a person is listed.
        lines = [summary_line(r) for r in graded.results if not out or r.score is None]
        counts = ", ".join(f"{n} {name}" for name, n in verdict_counts(graded.results).items())
        reused = f" ({graded.reused} unchanged since the last run)" if graded.reused else ""
        console.print(
            Text("\n").join(
                [*lines, Text(f"{len(graded.results)} graded{reused}: {counts}.", "bold")]
            ),
            soft_wrap=True,
        )


@contextmanager
def _progress(total: int, out: Path | None) -> Iterator[Callable[[], None]]:
    try:
        if total > 1 and sys.stderr.isatty():
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            # With a thread to refresh it, the pool's processes could not be forked.
            bar = Progress(
                *columns, console=Console(stderr=True), transient=True, auto_refresh=False
            )
            with bar:
                task = bar.add_task("Grading", total=total)
                yield lambda: bar.update(task, advance=1, refresh=True)
        else:
            yield lambda: None
    except KeyboardInterrupt:
        print(
            "Stopped." + (" Run the same command to go on from here." if out else ""),
            file=sys.stderr,
        )
        sys.exit(130)
