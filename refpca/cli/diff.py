"""`refpca diff`."""

from pathlib import Path
from typing import Annotated

import typer


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", show_default=False)],
    new: Annotated[Path, typer.Argument(metavar="NEW", show_default=False)],
    json: Annotated[
        bool, typer.Option("--json", help="Print the changes as JSON, and nothing else.")
    ] = False,
) -> None:
    """Compare two snapshots from `refpca check --save`.

    The exit status is 1 on a regression: a new failure, lost digits or a changed convention.
    """
    from refpca.checking.changes import CHANGES_FORMAT, changes
    from refpca.checking.phrases import cases_text
    from refpca.checking.snapshots import read_snapshot
    from refpca.engine.report import to_json
    from refpca.reports.text import printable

    before, after = read_snapshot(old), read_snapshot(new)
    found = changes(before, after)
    regressed = any(change.regression for change in found)
    if json:
        print(to_json({"format": CHANGES_FORMAT, "regression": regressed, "changes": found}))
        raise typer.Exit(int(regressed))

    was, now = ({"subject": each.source, **each.versions} for each in (before, after))
    lines = [f"{name}: {was.get(name)} → {now[name]}" for name in now if was.get(name) != now[name]]
    families = {note.name: note.family for note in (*before.cases, *after.cases)}
    for change in found:
        where = f", on {cases_text(change.cases, families)}" if change.cases else ""
        mark = "✗" if change.regression else "·"
        lines.append(f"{mark} {change.kind.capitalize()}: {change.summary}{where}.")
    lines.append("It has regressed." if regressed else "No regression.")
    print(printable("\n".join(lines)))
    raise typer.Exit(int(regressed))
