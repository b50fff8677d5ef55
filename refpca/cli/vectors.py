"""`refpca vectors`."""

from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force


def vectors(
    folder: Annotated[Path, typer.Argument(metavar="DIR", show_default=False)], force: Force = False
) -> None:
    """Write each case of `refpca check` with its proved PCA, as JSON for any language."""
    from refpca.spec.vectors import write

    print(f"Wrote {len(write(folder, force=force))} cases to {folder}")
