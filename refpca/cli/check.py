"""`refpca check`."""

import ast
import sys
from pathlib import Path
from typing import Annotated

import typer

from refpca.cli.options import Force
from refpca.core.errors import InputError
from refpca.core.outputs import Outputs
from refpca.reports.text import printable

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
            help="A convention: divisor, center, standardize, signs, approximate, missing, "
            "default_k or refuses. Or an output, such as ratios=model.share; or ignore=MEMBER.",
        ),
    ] = None,
    core: Annotated[
        bool, typer.Option("--core", help="Check a plain fit only, and no further features.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time limit for each call.")
    ] = 30,
    python: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="Run it in this Python, which needs numpy and no refpca."
        ),
    ] = None,
    case: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A matrix of your own to check it on: CSV, xlsx or npy."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a snapshot for `refpca diff`.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page.")] = None,
    scripts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a standalone script for each failure.")
    ] = None,
    force: Force = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print the report as JSON, and nothing else.")
    ] = False,
) -> None:
    """Hold a library's PCA to every law, on easy and hard cases.

    The exit status is 0 when it meets the level, 1 when it does not or refpca cannot tell, and 2
    for a wrong call.
    """
    settings, conventions = _settings(options or []), _declared(declare or [])

    from rich.console import Console

    from refpca.checking.api import checked, report_of, runner_of
    from refpca.checking.feedback.junit import junit as junit_of
    from refpca.checking.feedback.page import check_page
    from refpca.checking.feedback.terminal import print_checked

    files = {"--save": save, "--junit": junit, "--html": html}
    named = [path.resolve() for path in (*files.values(), scripts) if path]
    if len(set(named)) < len(named):
        raise InputError("--save, --junit, --html and --scripts each need a path of their own")
    own = [Path(target), Path(target.rpartition(":")[0]), *(case or [])]
    outputs = {
        path: Outputs(f"check {option}", path.parent, [path.name], force=force, inputs=own)
        for option, path in files.items()
        if path
    }
    if scripts:
        # The new scripts' names are not known yet, so any that is named like one is in the way.
        earlier = sorted(path.name for path in scripts.glob("failure_[0-9]*_*.py"))
        names = [*earlier, "failure_1.py"]
        outputs[scripts] = Outputs("check --scripts", scripts, names, force=force, inputs=own)
    with Console(stderr=True).status("Checking"):
        runner = runner_of(timeout, python)
        result = checked(target, accuracy, settings, conventions, core, runner, case)

    report = report_of(result).to_json()
    if save:
        outputs[save].write({save.name: report + "\n"})
    if junit:
        outputs[junit].write({junit.name: junit_of(result)})
    if html:
        outputs[html].write({html.name: check_page(result)})
    if scripts:
        written = {
            f"failure_{number}_{failure.laws[0].replace('-', '_')}.py": failure.example.code
            for number, failure in enumerate(result.failures, 1)
        }
        scripts.mkdir(parents=True, exist_ok=True)
        outputs[scripts].write(written)
        for note in outputs[scripts].remove_stale(n for n in earlier if n not in written):
            print(printable(note), file=sys.stderr)
    if json:
        print(report)
    else:
        print_checked(Console(highlight=False), result, scripts_written=bool(scripts))
    raise typer.Exit(int(result.verdict != "correct"))


def _declared(pairs: list[str]) -> dict[str, object]:
    declared = _settings(pairs)
    for name in declared.keys() & {"refuses", "ignore"}:  # these lists may be given more than once
        given = (pair.partition("=") for pair in pairs)
        declared[name] = ",".join(text for key, _, text in given if key == name)
    for name in ("divisor", "standardize"):  # the divisor 1 is a word, like n-1
        if repr(declared.get(name)) == "1":
            declared[name] = "1"
    return declared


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
