"""What `--out` writes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import pydantic_core

from refpca.analysis.compare import Accuracy
from refpca.analysis.document import to_json
from refpca.analysis.solution import Solution, Steps
from refpca.core.blocks import Progress
from refpca.core.outputs import Outputs
from refpca.reports.spreadsheet import EXCEL_MARK, to_csv

PAGE = "index.html"
NAMES = ("scores.csv", "components.csv", "reconstruction.csv", "variances.csv", "pca.json", PAGE)
_BLOCK_CELLS = 2**17
_END = "\r\n"


def write_files(
    outputs: Outputs, solution: Solution, accuracies: Sequence[Accuracy], steps: Steps
) -> None:
    from refpca.analysis.page import to_html

    figures, names = solution.figures, solution.names
    variances = zip(figures.variances, figures.ratios, figures.cumulative_ratios, strict=True)
    steps("Drawing")
    page = to_html(solution, accuracies)
    contents = (
        _samples(solution, steps, reconstructed=False),
        _csv(["component", *solution.table.features], names, figures.components),
        _samples(solution, steps, reconstructed=True),
        _csv(["component", "variance", "ratio", "cumulative"], names, variances),
        [to_json(solution, accuracies), "\n"],
        [page],
    )
    outputs.write(
        {
            name: chain([EXCEL_MARK], content) if name.endswith(".csv") else content
            for name, content in zip(NAMES, contents, strict=True)
        }
    )


def _samples(solution: Solution, steps: Steps, *, reconstructed: bool) -> Iterator[str]:
    """A row for each sample: where it is in the file, its other columns, and its numbers."""
    table = solution.table
    progress: Progress = steps("Writing the reconstruction" if reconstructed else "Writing scores")
    carried = {each.name: each.cells for each in table.left_out if each.cells is not None}
    header = [*carried, *(table.features if reconstructed else solution.names)]
    place = table.row_word
    while place in header:
        place += "_"
    yield to_csv([[place, *header]])
    n, d = table.values.shape
    step = max(1, _BLOCK_CELLS // d)
    for start in range(0, n, step):
        rows = slice(start, start + step)
        scores = solution.scores(rows)
        numbers = solution.reconstruction(scores) if reconstructed else scores
        texts = [map(str, table.lines[rows]), *(_fields(each[rows]) for each in carried.values())]
        # The shortest decimals that read back as these floats, ten times as fast as `repr`.
        written = pydantic_core.to_json(numbers.tolist()).decode()[2:-2].split("],[")
        yield _END.join(map(",".join, zip(*texts, written, strict=True))) + _END
        progress(min(start + step, n), n)


def _csv(
    header: Sequence[str], names: Sequence[str], numbers: Iterable[Iterable[str]]
) -> list[str]:
    # A number is no formula, and needs no quotation marks.
    rows = zip(_fields(names), numbers, strict=True)
    return [to_csv([header]), *(",".join([name, *row]) + _END for name, row in rows)]


def _fields(cells: Sequence[str]) -> Iterator[str]:
    """Each cell as it stands among others in a row."""
    written = {cell: to_csv([[cell, ""]]).removesuffix("," + _END) for cell in set(cells)}
    return map(written.__getitem__, cells)
