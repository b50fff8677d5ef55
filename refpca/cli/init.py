"""`refpca init`."""

from pathlib import Path
from typing import Annotated

import typer

from refpca.core.errors import InputError
from refpca.core.package import PACKAGE

_TEMPLATES = PACKAGE / "grading/classroom/templates"


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", show_default=False)]) -> None:
    """Write a commented assignment.toml, and a starter file for students."""
    files = {folder / "assignment.toml": "assignment.toml", folder / "pca.py": "pca.py.txt"}
    for path in files:
        if path.exists():
            raise InputError(f"{path} exists already, and nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for path, template in files.items():
        path.write_bytes((_TEMPLATES / template).read_bytes())
        print(f"Wrote {path}")
