"""What `--out` writes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from refpca.analysis.compare import Accuracy
from refpca.analysis.document import to_json
from refpca.analysis.figures import written_rows
from refpca.analysis.solution import Solution, Steps
from refpca.core.arrays import Numbers
from refpca.core.outputs import Outputs
from refpca.reports.spreadsheet import EXCEL_MARK, as_cell
from refpca.tables import Table

PAGE = "index.html"
NAMES = ("scores.csv", "components.csv", "reconstruction.csv", "variances.csv", "pca.json", PAGE)
_BLOCK_CELLS = 2**15
_FEWEST_ROWS = 8  # each block reads all of the components
_MOST_FOR_ONE_THREAD = 256  # components
_END = "\r\n"


def write_files(
    outputs: Outputs, solution: Solution, accuracies: Sequence[Accuracy], steps: Steps
) -> None:
    from refpca.analysis.page import to_html  # Jinja is slow to import

    table, figures, names = solution.table, solution.figures, [solution.names]
    variances = np.array([figures.variances, figures.ratios, figures.cumulative_ratios], object).T
    steps("Drawing")
    contents = (
        _samples(solution, steps, reconstructed=False),
        [_header(table, ["component", *table.features]), _rows(table, names, figures.components)],
        _samples(solution, steps, reconstructed=True),
        [
            _header(table, ["component", "variance", "ratio", "cumulative"]),
            _rows(table, names, variances),
        ],
        [to_json(solution, accuracies), "\n"],
        [to_html(solution, accuracies)],
    )
    # BLAS's threads spin between small products, while the numbers are being formatted.
    with threadpool_limits(1 if len(solution.names) <= _MOST_FOR_ONE_THREAD else None):
        outputs.write(dict(zip(NAMES, contents, strict=True)))


def _samples(solution: Solution, steps: Steps, *, reconstructed: bool) -> Iterator[str]:
    """A row for each sample: where it is in the file, its other columns, and its numbers."""
    table = solution.table
    progress = steps("Writing the reconstruction" if reconstructed else "Writing scores")
    carried = {each.name: each.cells for each in table.left_out if each.cells is not None}
    header = [*carried, *(table.features if reconstructed else solution.names)]
    place = table.row_word
    while place in header:
        place += "_"
    yield _header(table, [place, *header])
    n, d = table.values.shape
    step = max(_FEWEST_ROWS, _BLOCK_CELLS // d)
    for start in range(0, n, step):
        rows = slice(start, start + step)
        scores = solution.scores(rows)
        labels = [table.lines[rows], *(map(as_cell, each[rows]) for each in carried.values())]
        yield _rows(table, labels, solution.reconstruction(scores) if reconstructed else scores)
        progress(min(start + step, n), n)


def _header(table: Table, names: Sequence[str]) -> str:
    return EXCEL_MARK + _as_csv(table, [map(as_cell, names)])


def _rows(table: Table, labels: Sequence[Iterable[object]], numbers: Numbers) -> str:
    """Columns of labels, and then the numbers, which need no quotation marks and no guard."""
    # `as_cell` leaves no carriage return in a label, so only a row's end has one.
    starts = _as_csv(table, zip(*labels, strict=True)).split(_END)[:-1]
    rows = zip(starts, written_rows(numbers, table.separator, table.mark), strict=True)
    return _END.join(map(table.separator.join, rows)) + _END


def _as_csv(table: Table, rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=table.separator, lineterminator=_END).writerows(rows)
    return text.getvalue()
