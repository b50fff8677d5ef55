"""What a person reads of a solution, the same in the terminal and on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from refpca.analysis.compare import MOST_DIGITS, Accuracy
from refpca.analysis.solution import Solution
from refpca.tables.table import counted

MOST_COMPONENTS, MOST_LOADED_COMPONENTS, MOST_FEATURES = 100, 20, 100
_REST = "--json and --out have them all"


@dataclass(frozen=True)
class Listing:
    """A table whose rows start with a name."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def method(solution: Solution) -> str:
    matrix = "correlation" if solution.standardized else "covariance"
    if solution.proved:
        how = f"certified to {counted(solution.proved.digits, 'digit')}"
    else:
        how = f"by the {solution.solver} solver"
    if solution.residual is not None:
        how += f", an approximation whose residual is {solution.residual:.1e}"
    return f"PCA of the {matrix} matrix (divisor n − 1), {how}."


def listings(solution: Solution, accuracies: Sequence[Accuracy]) -> list[Listing]:
    comparison = _comparison(solution.names[:MOST_COMPONENTS], accuracies) if accuracies else []
    return [_variances(solution), _loadings(solution), *comparison]


def _variances(solution: Solution) -> Listing:
    figures, k = solution.figures, len(solution.components)
    columns = (
        _short(solution, figures.variances, "#.6g"),
        _short(solution, figures.ratios, ".6f"),
        _short(solution, figures.cumulative_ratios, ".6f"),
    )
    rows = list(zip(solution.names, *columns, strict=True))[:MOST_COMPONENTS]
    notes = [f"These are the first {len(rows)} of {k:,} components; {_REST}."] * (len(rows) < k)
    return Listing("Variances", ["variance", "ratio", "cumulative"], rows, notes)


def _loadings(solution: Solution) -> Listing:
    features, (k, d) = solution.table.features, solution.components.shape
    names = solution.names[:MOST_LOADED_COMPONENTS]
    shown = sorted(heaviest(solution, len(names), MOST_FEATURES))
    loadings = solution.figures.components[: len(names)]
    rows = [(features[j], *_short(solution, loadings[:, j].tolist(), ".6f")) for j in shown]
    notes = [f"These are the first {len(names)} of {k:,} components; {_REST}."] * (len(names) < k)
    notes += [f"These {len(rows)} of {d:,} features vary most in them; {_REST}."] * (len(rows) < d)
    return Listing("Loadings (each component is a unit vector)", names, rows, notes)


def heaviest(solution: Solution, components: int, most: int) -> list[int]:
    """The features with the most variance in the leading components."""
    leading = solution.components[:components]
    weights = solution.ratios[: len(leading)] @ leading**2
    return [int(j) for j in np.argsort(-weights, kind="stable")[:most]]


def _comparison(names: Sequence[str], accuracies: Sequence[Accuracy]) -> list[Listing]:
    ran = [each for each in accuracies if not each.skipped]
    skipped = [f"Skipped {each.solver}: {each.skipped}." for each in accuracies if each.skipped]

    def listing(what: str, digits: list[tuple[int, ...]], notes: Sequence[str] = ()) -> Listing:
        rows = [(name, *(str(each[i]) for each in digits)) for i, name in enumerate(names)]
        title = f"Right digits in each {what}, of float64's {MOST_DIGITS}"
        return Listing(title, [each.solver for each in ran], rows, notes)

    return [
        listing("variance", [each.variance_digits for each in ran]),
        listing("component", [each.component_digits for each in ran], skipped),
    ]


def _short(solution: Solution, texts: Sequence[str], form: str) -> Sequence[str]:
    """Proved digits are shown in full, and floats in this format, with no sign on a zero."""
    if solution.proved:
        return texts
    shown = (format(float(text), form).removesuffix(".") for text in texts)
    return [text if float(text) else text.removeprefix("-") for text in shown]
