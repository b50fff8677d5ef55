"""Options that several commands share."""

from typing import Annotated, TypeAlias

import typer

Force: TypeAlias = Annotated[
    bool,
    typer.Option(
        "--force", help="Replace files that refpca did not write, or that were edited since."
    ),
]
