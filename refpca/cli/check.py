"""`refpca check`."""

import ast
from pathlib import Path
from typing import Annotated

import typer

from refpca.core.errors import InputError

_WORDS = {"true": True, "false": False, "none": None}


def check(
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET",
            help="A library's name, such as sklearn; module:name; file.py:name; or exec:COMMAND.",
            show_default=False,
        ),
    ],
    options: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help="Options for its constructor, such as svd_solver=full.",
            show_default=False,
        ),
    ] = None,
    accuracy: Annotated[
        str, typer.Option(metavar="LEVEL", help="svd, covariance, float32 or classroom.")
    ] = "covariance",
    declare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="A convention: divisor, center, standardize, signs or approximate.",
        ),
    ] = None,
    core: Annotated[
        bool, typer.Option("--core", help="Check a plain fit only, and no further features.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time limit for each call.")
    ] = 30,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a snapshot for `refpca diff`.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page.")] = None,
    scripts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a standalone script for each failure.")
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print the report as JSON, and nothing else.")
    ] = False,
) -> None:
    """Hold a library's PCA to every law, on easy and hard cases.

    The exit status is 0 when it meets the level, 1 when it does not, and 2 for a wrong call.
    """
    from rich.console import Console

    from refpca.checking.api import checked, report_of
    from refpca.checking.feedback.junit import junit as junit_of
    from refpca.checking.feedback.page import check_page
    from refpca.checking.feedback.terminal import print_checked

    for path in filter(None, (save, junit, html)):  # before the work, which would be lost
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        path.parent.mkdir(parents=True, exist_ok=True)
    if scripts:
        scripts.mkdir(parents=True, exist_ok=True)
    conventions = _settings(declare or [])
    conventions |= {n: "1" for n in ("divisor", "standardize") if repr(conventions.get(n)) == "1"}
    with Console(stderr=True).status("Checking"):
        result = checked(target, accuracy, _settings(options or []), conventions, core, timeout)

    report = report_of(result).to_json()
    if save:
        save.write_text(report + "\n", encoding="utf-8")
    if junit:
        junit.write_bytes(junit_of(result))
    if html:
        html.write_text(check_page(result), encoding="utf-8")
    for number, failure in enumerate(result.failures if scripts else (), 1):
        name = f"failure_{number}_{failure.laws[0].replace('-', '_')}.py"
        Path(str(scripts), name).write_text(failure.example.code, encoding="utf-8")
    if json:
        print(report)
    else:
        print_checked(Console(highlight=False), result, scripts_written=bool(scripts))
    raise typer.Exit(int(result.verdict != "correct"))


def _settings(pairs: list[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (equals and name.isidentifier()):
            raise InputError(f"{pair!r} is not of the form name=value")
        try:
            settings[name] = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError):
            settings[name] = _WORDS.get(text.lower(), text)
    return settings
