"""`refpca init`."""

from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force
from refpca.core.outputs import Outputs
from refpca.core.package import PACKAGE

_TEMPLATES = PACKAGE / "grading/classroom/templates"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", show_default=False)], force: Force = False
) -> None:
    """Write a commented assignment.toml, and a starter file for students."""
    templates = {"assignment.toml": "assignment.toml", "pca.py": "pca.py.txt"}
    outputs = Outputs("init", folder, templates, force=force)
    outputs.write({name: (_TEMPLATES / each).read_bytes() for name, each in templates.items()})
    for name in templates:
        print(f"Wrote {folder / name}")
