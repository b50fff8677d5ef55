"""`refpca gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force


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

    build(assignment, out, force=force)
    print(f"Wrote {out}. Upload it under Configure Autograder.")
