"""How accurate an answer is: the best level that it meets, and its right digits."""

from dataclasses import replace
from math import log10

import numpy as np

from refpca.engine.outcome import Outcome
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.tolerance import LEVELS, fair_depth

APPROXIMATE = "approximate"
#: From the best to the worst. None is no level at all.
RANKS = (*LEVELS, APPROXIMATE, None)
ALL_DIGITS = 16.0
# A component has a sign only if its cosine with the true one is at least this.
_ALIGNED = 0.9


def best_level(outcome: Outcome) -> str | None:
    """The strictest level that it passes, among those that can tell right from wrong here."""
    answer, truth = outcome.answer, outcome.truth
    if answer is None or truth is None:
        return None
    exact = replace(answer, captures=None)
    single = truth.case.X.dtype == np.float32
    for level in LEVELS.values():
        fair = fair_depth(truth, level) >= outcome.case.k or (single and level.name == "float32")
        if fair and not any(check.status == "fail" for check in checks_of(exact, truth, level)):
            return level.name
    return APPROXIMATE if answer.captures and not outcome.failures else None


@np.errstate(all="ignore")
def right_digits(outcome: Outcome) -> float | None:
    """The digits left by the largest of these errors: each kept variance's, relative to itself;
    the components' residual as eigenvectors; and their departure from orthonormality."""
    if not (c := _comparison(outcome)):
        return None
    parts, true = c.parts, c.truth.variances[: c.k]
    spectra = [parts[role][: c.k] for role in ("variances", "singular_values") if role in parts]
    if not spectra and "scores" in parts:
        spectra = [np.sum(parts["scores"] ** 2, axis=0) / (c.n - 1)]
    errors = [np.abs(got - true)[true > 0] / true[true > 0] for got in spectra]
    if "components" in parts and true.any():
        V, Xc = parts["components"], c.truth.centered
        residual = V @ Xc.T @ Xc / (c.n - 1) - true[:, None] * V
        errors += [np.abs(residual).ravel() / true[0], np.abs(V @ V.T - np.eye(len(V))).ravel()]
    found = np.concatenate([[], *errors])
    if not found.size:
        return None
    error = float(np.nan_to_num(found, nan=1.0).max())
    return round(min(max(-log10(error), 0.0), ALL_DIGITS), 1) + 0.0 if error else ALL_DIGITS


@np.errstate(all="ignore")
def signs_of(outcome: Outcome) -> str:
    """For each component: + or -, as it points with or against the true one, or ? for neither."""
    if not (c := _comparison(outcome)):
        return ""
    V, Q = c.parts.get("components"), c.truth.components
    if V is None and "scores" in c.parts:
        V = c.parts["scores"].T @ c.truth.centered
    if V is None:
        return ""
    V = V[: len(Q)]
    cosines = np.sum(V * Q[: len(V)], axis=1) / np.linalg.norm(V, axis=1)
    return "".join("+" if c > _ALIGNED else "-" if c < -_ALIGNED else "?" for c in cosines)


def _comparison(outcome: Outcome) -> Comparison | None:
    seen = outcome.seen
    return Comparison(seen.answer, seen.truth, LEVELS["svd"]) if seen else None
