"""`refpca init`."""

import os
import shlex
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force
from refpca.core.errors import InputError
from refpca.core.outputs import Outputs
from refpca.core.package import PACKAGE
from refpca.engine.launch import Launcher
from refpca.reports.text import printable

_TEMPLATES = PACKAGE / "grading/classroom/templates"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", show_default=False)],
    solution: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="SOLUTION",
            help="Your model solution: a file of code, a notebook or a folder. It is run.",
        ),
    ] = None,
    starter: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The code that you hand out. Without it, one is written."
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Write an assignment.toml, and a starter file for students.

    With --from, every student is held to the calls that the model solution makes. The exit status
    is then 1 if the solution itself is wrong.
    """
    if starter and not solution:
        raise InputError("--starter needs --from")
    names = ["assignment.toml", *([] if starter else ["pca.py"])]
    inputs = [path for path in (solution, starter) if path]
    inputs += [inner for path in inputs if path.is_dir() for inner in path.iterdir()]
    outputs = Outputs("init", folder, names, force=force, inputs=inputs)
    if solution:
        texts, is_sound = _from_solution(folder, solution, starter)
    else:
        templates = ("assignment.toml", "pca.py.txt")
        texts = {
            n: (_TEMPLATES / each).read_text("utf-8")
            for n, each in zip(names, templates, strict=True)
        }
        is_sound = True
    outputs.write(texts)
    for name in texts:
        print(printable(f"Wrote {folder / name}"))
    if solution and is_sound:
        print("Set its title and points. Then grade the class with:")
        assignment = shlex.quote((folder / names[0]).as_posix())
        print(printable(f"  refpca grade submissions.zip --assignment {assignment} --out grades"))
    raise typer.Exit(0 if is_sound else 1)


def _from_solution(
    folder: Path, solution: Path, starter: Path | None
) -> tuple[dict[str, str], bool]:
    """The files' texts, and whether the solution passes its own assignment."""
    with closing(Launcher()) as launcher:
        from rich.console import Console
        from rich.text import Text

        from refpca.engine.process import Interrupted
        from refpca.grading.feedback.terminal import print_result
        from refpca.grading.solution.account import lines_about
        from refpca.grading.solution.draft import draft_from
        from refpca.grading.solution.writing import assignment_text
        from refpca.reports.terminal import print_lines

        with Console(stderr=True).status("Running the solution"):
            try:
                draft = draft_from(solution, starter, launcher.start)
            except Interrupted as error:
                raise InputError(f"{solution} could not be run: {error}") from None
    console = Console(highlight=False)
    print_result(console, replace(draft.result, readings=[]))
    print_lines(
        console, Text("\nThese calls will test every submission.", "bold"), lines_about(draft)
    )
    path = solution.resolve()
    if path.drive == folder.resolve().drive:  # no relative path leads to another drive
        path = Path(os.path.relpath(path, folder.resolve()))
    text = assignment_text(draft.course, path.as_posix(), draft.allowed, draft.offered)
    return {"assignment.toml": text, **draft.starters}, draft.is_sound
