"""The `refpca` command. Each subcommand imports what it needs late, so that `--help` is quick."""

import gc
import os
import sys

import typer

from refpca.cli import check, diff, explain, golden, grade, gradescope, init, solve, vectors
from refpca.core.errors import InputError
from refpca.core.package import __version__

app = typer.Typer(
    help="The answer key for principal component analysis, and the grader built on it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    grade.grade, init.init, gradescope.gradescope, check.check, diff.diff, vectors.vectors,
    solve.solve, explain.explain,
):  # fmt: skip
    app.command()(command)
app.add_typer(golden.app, name="golden")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"refpca {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main() -> None:
    # The test cases are tiny, and starting BLAS's threads would take longer than using them saves.
    if sys.argv[1:2] != ["solve"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports make many objects that last, and each collection would visit them all.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file would get the code page, which lacks such signs as − and ✓.
        encoding = "utf-8" if sys.platform == "win32" else None
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="refpca")
    except (InputError, OSError) as error:
        from refpca.reports.text import printable

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"refpca: {printable(message)}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # spares the collection at exit
