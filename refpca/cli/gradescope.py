"""`refpca gradescope`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force
from refpca.reports.text import printable


def gradescope(
    assignment: Annotated[
        Path, typer.Argument(metavar="ASSIGNMENT", help="An assignment.toml.", show_default=False)
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The zip to write.", show_default=False)
    ],
    force: Force = False,
) -> None:
    """Build a Gradescope autograder, with refpca inside it."""
    from refpca.grading.classroom.gradescope import build
    from refpca.grading.own_data import notices

    for line in notices(build(assignment, out, force=force)):
        print(printable(line), file=sys.stderr)
    print(f"Wrote {out}. Upload it under Configure Autograder.")
