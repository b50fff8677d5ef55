"""`refpca grade`."""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force
from refpca.core.errors import InputError
from refpca.engine.launch import Launcher
from refpca.reports.text import printable

# A folder with so few entries may be one student's files, and not a class.
_FEW = 5


def grade(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Code or a notebook, or a folder or zip with one entry for each student.",
            show_default=False,
        ),
    ],
    assignment: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An assignment.toml: see `refpca init`.")
    ] = None,
    single: Annotated[
        bool, typer.Option("--single", help="Take a folder or zip as one submission.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write grades, feedback and the report here. A second run resumes."
        ),
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A Canvas gradebook export or Moodle worksheet to fill in, under --out.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="The gradebook's column for this assignment."),
    ] = None,
    replace_grades: Annotated[
        bool,
        typer.Option("--replace-grades", help="Replace entries that the gradebook already holds."),
    ] = False,
    force: Force = False,
    pages: Annotated[bool, typer.Option(help="Write the HTML pages under --out.")] = True,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Submissions to grade at once.  [default: one for each core]"
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="CPU seconds for each call.  [default: 10]"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="What the cases are made from.  [default: 0]")
    ] = None,
    isolation: Annotated[bool, typer.Option(help="Lock each submission's process down.")] = True,
    fixes: Annotated[
        bool, typer.Option(help="Search wrong work for the faulty line, and a fix that passes.")
    ] = True,
    details: Annotated[
        bool, typer.Option("--details", help="Say how the work was called, even if it is correct.")
    ] = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print the report as JSON, and nothing else.")
    ] = False,
) -> None:
    """Grade a PCA as it was written, or a whole class's.

    The exit status is 0 when all are correct, 1 when one is not, and 2 when the input is unusable.
    """
    if gradebook and not out:
        raise InputError("--gradebook needs --out")
    if (column or replace_grades) and not gradebook:
        raise InputError(f"{'--column' if column else '--replace-grades'} needs --gradebook")
    with closing(Launcher(isolate=isolation)) as launcher:
        from refpca.cli.grade_output import grade_and_show
        from refpca.grading.api import load_rules
        from refpca.grading.classroom.intake import take_in
        from refpca.grading.own_data import notices

        rules = replace(load_rules(assignment, seed=seed, timeout=timeout), fixes=fixes)
        for line in (*(case.reason for case in rules.own_cases), *notices(rules)):
            print(printable(line), file=sys.stderr)
        own = [path for path in (assignment, out, gradebook) if path]
        intake = take_in(paths, single=single, ignoring=own)
        to = None
        if out:
            from refpca.grading.classroom.results_folder import Destination

            inputs = [*paths, *filter(None, [assignment])]
            to = Destination(out, gradebook, column, replace_grades, pages, force, inputs)
        all_correct = grade_and_show(
            intake, rules, launcher, to, jobs=jobs, json=json, details=details
        )
    if len(paths) == 1 < len(intake.submissions) <= _FEW and not (out or all_correct):
        print(
            "Each entry was taken as one student. For one's folder, add --single.", file=sys.stderr
        )
    raise typer.Exit(0 if all_correct else 1)
