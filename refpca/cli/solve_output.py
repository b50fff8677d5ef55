"""A run of `refpca solve`, as the terminal shows it."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from refpca.analysis.compare import compare_solvers
from refpca.analysis.document import to_json
from refpca.analysis.files import NAMES, PAGE, write_files
from refpca.analysis.solution import Steps, solve_table
from refpca.analysis.terminal import to_text
from refpca.core.blocks import Progress
from refpca.core.errors import ConvergenceError, InputError
from refpca.core.outputs import Outputs
from refpca.reports.text import printable
from refpca.solvers import check_solver
from refpca.solvers.choice import Choice
from refpca.tables import Choices, read_table

MAX_DIGITS = 5000
_TABLE_SUFFIXES = (".csv", ".xlsx", ".json", ".html")
_SECONDS_BEFORE_A_BAR = 1.0


def solve_and_show(
    data: Path,
    choices: Choices,
    k: str | None,
    solver: str | None,
    *,
    scale: bool,
    digits: int | None,
    compare: bool,
    out: Path | None,
    force: bool,
    json: bool,
) -> None:
    kept = _choice(k)
    check_solver(solver or "auto")
    if digits is not None and not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"--digits must be from 1 to {MAX_DIGITS}, not {digits}")
    if out and out.suffix.lower() in _TABLE_SUFFIXES and not out.is_dir():
        raise InputError(
            f"--out takes a folder for several files, as in --out {out.with_suffix('')}"
        )
    outputs = Outputs("solve", out, NAMES, force=force, inputs=[data]) if out else None

    with _steps() as steps:
        steps("Reading")
        table = read_table(data, choices, exact=bool(digits) or compare or solver == "mpmath")
        solution = solve_table(
            table, kept, steps, solver=solver or "auto", scale=scale, digits=digits
        )
        accuracies = compare_solvers(solution, steps) if compare else []
        if outputs:
            write_files(outputs, solution, accuracies, steps)

    aside = sys.stderr if json else sys.stdout
    print(printable("\n".join(table.account())) + "\n" * (not json), file=aside)
    width = shutil.get_terminal_size((100, 24)).columns
    print(
        to_json(solution, accuracies) if json else to_text(solution, accuracies, width), flush=True
    )
    if out:
        written = f"Wrote {', '.join(NAMES[:-1])} in {out}; open {out / PAGE} for the plots."
        unproved = " The scores and the reconstruction are float64, with no proof."
        print("\n" + printable(written) + unproved * bool(digits), file=aside, flush=True)
    unused = [f"--digits has a method of its own, so --solver {solver} played no part."]
    for warning in (*solution.warnings, *(unused if digits and solver else ())):
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _choice(k: str | None) -> Choice:
    if k is None:
        return None
    if k == "elbow":
        return "elbow"
    with suppress(ValueError):
        if k.isdecimal() and int(k) > 0:
            return int(k)
        share = float(k.removesuffix("%") + "e-2" if k.endswith("%") else k)
        if 0 < share < 1:
            return share
    raise InputError(f"-k must be a count, a share between 0 and 1, or 'elbow', not {k!r}")


@contextmanager
def _steps() -> Iterator[Steps]:
    try:
        if sys.stderr.isatty():
            with _bar() as steps:
                yield steps
        else:
            yield lambda name: lambda done, total: None
    except ConvergenceError as error:
        raise InputError(f"{error}; try another --solver") from None
    except MemoryError:
        raise InputError(
            "there is not enough memory; --solver incremental streams an npy file"
        ) from None


@contextmanager
def _bar() -> Iterator[Steps]:
    """It appears only once a run has taken a while, and pulses until a step knows its length."""
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)

    def start(name: str) -> Progress:
        for task in bar.task_ids:
            bar.remove_task(task)
        task = bar.add_task(name, total=None)
        return lambda done, total: bar.update(task, completed=done, total=total)

    timer = threading.Timer(_SECONDS_BEFORE_A_BAR, bar.start)
    timer.start()
    try:
        yield start
    finally:
        timer.cancel()
        timer.join()
        bar.stop()
