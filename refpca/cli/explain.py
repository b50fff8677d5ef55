"""`refpca explain`."""

import textwrap
from typing import Annotated

import typer

from refpca.core.errors import require_one_of


def explain(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", show_default=False)] = None,
) -> None:
    """Describe a mistake, a law, a case or a verdict. With no name, list them all."""
    from refpca.cli.glossary import entries

    known = entries()
    if name is None:
        for kind in ("mistake", "law", "case", "verdict"):
            names = ", ".join(dict.fromkeys(entry.name for entry in known if entry.kind == kind))
            print(f"{kind.capitalize()}s:\n{_filled(names)}\n")
        return
    require_one_of(name, [entry.name for entry in known], "a mistake, a law, a case or a verdict")
    found = [entry for entry in known if entry.name == name]
    for entry in found:
        print(
            f"{entry.name} (a {entry.kind})",
            *map(_filled, (entry.summary, *entry.details)),
            sep="\n",
        )


def _filled(text: str) -> str:
    return textwrap.fill(
        text, 88, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
