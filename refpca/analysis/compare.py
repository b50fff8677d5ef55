"""The five independent solvers beside the proved PCA: how many of their digits are right."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor, log10
from typing import TYPE_CHECKING

import numpy as np

from refpca.analysis.figures import fractions
from refpca.analysis.limits import too_large
from refpca.analysis.solution import Solution, Steps, certificate_of, exact_values
from refpca.core.arrays import Floats
from refpca.core.errors import ConvergenceError, InputError
from refpca.solvers import INDEPENDENT, pca

if TYPE_CHECKING:
    from refpca.exact.certificate import Certificate

#: All that a float64 result can have.
MOST_DIGITS = 16


@dataclass(frozen=True)
class Accuracy:
    """Right digits for each component kept, or why the solver gave none. These are JSON keys."""

    solver: str
    variance_digits: tuple[int, ...] = ()
    component_digits: tuple[int, ...] = ()
    skipped: str | None = None


def compare_solvers(solution: Solution, steps: Steps) -> list[Accuracy]:
    table, scale = solution.table, solution.standardized
    truth = certificate_of(table, steps("Certifying"), digits=MOST_DIGITS, scale=scale)
    accuracies = []
    for solver in INDEPENDENT:
        if limit := too_large(solver, *table.values.shape):
            accuracies.append(Accuracy(solver, skipped=limit))
            continue
        steps(f"Solving with {solver}")
        X = exact_values(table) if solver == "mpmath" else table.numbers
        try:
            found = pca(X, len(solution.components), solver=solver, scale=scale)
        except (InputError, ConvergenceError) as error:
            accuracies.append(Accuracy(solver, skipped=str(error)))
            continue
        variances = _variance_digits(found.variances, truth)
        accuracies.append(Accuracy(solver, variances, _component_digits(found.components, truth)))
    return accuracies


def _variance_digits(variances: Floats, truth: "Certificate") -> tuple[int, ...]:
    """A true zero has no digits of its own, so its error is measured against the first variance."""
    true = fractions(truth.variances)
    return tuple(
        _digits(abs(Fraction(got) - right) / (right or true[0] or 1))
        for got, right in zip(variances.tolist(), true, strict=False)
    )


def _component_digits(components: Floats, truth: "Certificate") -> tuple[int, ...]:
    """By the distance from the true span, so that no sign or turn within a tie counts as error."""
    true = truth.components.astype(np.float64)
    cluster_of = {i: list(cluster) for cluster in truth.clusters for i in cluster}
    digits = []
    for i, vector in enumerate(components):
        if i < truth.rank:
            span = true[cluster_of[i]]
            error = vector - vector @ span.T @ span
        else:  # any direction is right that has no part in those with variance
            error = true[: truth.rank] @ vector
        digits.append(_digits(float(np.linalg.norm(error))))
    return tuple(digits)


def _digits(error: Fraction | float) -> int:
    """p right digits mean a relative error of at most 10⁻ᵖ."""
    return min(MOST_DIGITS, floor(-log10(min(max(error, 1e-99), 1))))
