"""`refpca golden`."""

from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force

app = typer.Typer(
    help="Reference PCAs, to 50 proved digits.", no_args_is_help=True, rich_markup_mode=None
)
_Folder = Annotated[Path, typer.Argument(metavar="DIR", show_default=False)]
_MOST_SHOWN = 10


@app.command()
def verify(folder: _Folder) -> None:
    """Prove the golden files' numbers again. The exit status is 1 if any digit differs."""
    from refpca.spec import golden

    differences = golden.verify(folder)
    for name, found in differences.items():
        print(f"{name}: {'DIFFERS' if found else 'proved'}")
        for each in found[:_MOST_SHOWN]:
            print(
                f"  {ascii(each.place)[1:-1]} is {each.found!a:.200}, and should be "
                f"{each.proved!a:.200}"
            )
    raise typer.Exit(int(any(differences.values())))


@app.command()
def write(folder: _Folder, force: Force = False) -> None:
    """Compute the golden files, and write them."""
    from refpca.spec import golden

    for path in golden.write(folder, force=force):
        print(f"Wrote {path}")
