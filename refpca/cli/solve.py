"""`refpca solve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from refpca.cli.options import Force
from refpca.core.errors import InputError
from refpca.core.garbage import skip_at_exit, uncollected


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def _whole(option: str, text: str | None) -> int | None:
    try:
        return None if text is None else int(text)
    except ValueError:
        raise InputError(f"{option} must be a whole number, not {text!r}") from None


@uncollected()
def solve(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="CSV, TSV, whitespace-separated text, xlsx or npy, with a row for each sample.",
            show_default=False,
        ),
    ],
    k: Annotated[
        str | None,
        _option("K", "Keep K components, a share such as 95%, or 'elbow'.  [default: all]", "-k"),
    ] = None,
    solver: Annotated[
        str | None,
        _option(
            "NAME",
            "auto, svd, eigh, eig, power, mpmath, randomized or incremental.  [default: auto]",
        ),
    ] = None,
    scale: Annotated[
        bool,
        typer.Option("--scale", help="Standardize: divide each column by its standard deviation."),
    ] = False,
    digits: Annotated[
        str | None, _option("N", "Prove N digits, taking the file's decimals exactly as typed.")
    ] = None,
    compare: Annotated[
        bool, typer.Option("--compare", help="Run all five solvers, and count their right digits.")
    ] = False,
    out: Annotated[
        Path | None,
        _option("DIR", "Write the scores, components, reconstruction and a page of plots here."),
    ] = None,
    force: Force = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")
    ] = False,
    columns: Annotated[
        list[str] | None, _option("LIST", "Use these columns: names or positions, as in age,3-5.")
    ] = None,
    exclude: Annotated[list[str] | None, _option("LIST", "Leave these columns out.")] = None,
    label: Annotated[
        str | None, _option("COLUMN", "Colour the scores by this column, and leave it out.")
    ] = None,
    drop_incomplete: Annotated[
        bool, typer.Option("--drop-incomplete", help="Leave out the rows with a missing value.")
    ] = False,
    header: Annotated[
        str | None, _option("LINE", "The line that names the columns, or 0 if none does.")
    ] = None,
    first_line: Annotated[
        str | None, _option("LINE", "Leave out the lines before this, except the --header.")
    ] = None,
    last_line: Annotated[str | None, _option("LINE", "The table's last line.")] = None,
    separator: Annotated[
        str | None, _option("CHAR", "What stands between cells: a character, tab or space.")
    ] = None,
    decimal: Annotated[str | None, _option("MARK", "The decimal mark: '.' or ','.")] = None,
    encoding: Annotated[
        str | None, _option("NAME", "A text file's encoding, such as cp1252.  [default: utf-8]")
    ] = None,
    sheet: Annotated[
        str | None, _option("NAME", "A workbook's sheet, by name or position.")
    ] = None,
) -> None:
    """The PCA of your own table: variances, loadings, and with --out, scores and plots.

    The exit status is 0, or 2 when the call is wrong or the input is unusable.
    """
    from refpca.cli.solve_output import solve_and_show
    from refpca.tables import Choices

    skip_at_exit()
    choices = Choices(
        columns=columns or (),
        exclude=exclude or (),
        label=label,
        drop_incomplete=drop_incomplete,
        header=_whole("--header", header),
        first_line=_whole("--first-line", first_line),
        last_line=_whole("--last-line", last_line),
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    solve_and_show(
        data,
        choices,
        k,
        solver,
        scale=scale,
        digits=_whole("--digits", digits),
        compare=compare,
        out=out,
        force=force,
        json=json,
    )
